//! Everything that involves the engine: computer opponents, external engines, hints and reviews.

mod analysis;
mod arena;
mod bots;
mod engines;
mod variants;
