//! The real binary on real sockets. Messages are literal JSON, so that renaming a field fails a test.

mod admin;
mod bench;
mod bots;
mod client;
mod cluster;
mod conventions;
mod durability;
mod engines;
mod faults;
mod full_screen;
mod hall_in_lines;
mod limits;
mod line_client;
mod lobby;
mod manual;
mod operating;
mod play;
mod profiles;
mod promises;
mod room_life;
mod schema;
mod sockets;
mod start_up;
mod study;
mod support;
mod tournaments;
