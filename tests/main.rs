//! The real binary on real sockets. Messages are literal JSON, so that renaming a field fails a test.

mod bots;
mod client;
mod durability;
mod engines;
mod full_screen;
mod line_client;
mod manual;
mod play;
mod room_life;
mod sockets;
mod start_up;
mod study;
mod support;
