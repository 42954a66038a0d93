//! The rules of rooms, tournaments and ratings, with no I/O.

pub(crate) mod confusables;
pub(crate) mod rating;
pub(crate) mod room;
pub(crate) mod tournament;
