//! What players and organisers can do through the socket and the HTTP API.
//!
//! These tests also run against a three-node cluster when `OXO_TEST_ON=cluster` is set, so they should not assume
//! SQLite or a single process.

mod admin;
mod clocks;
mod cookie;
mod lag_and_downtime;
mod leaderboards;
mod library;
mod lobby;
mod long_series;
mod offers;
mod play;
mod profiles;
mod rooms;
mod tournament_fairness;
mod tournaments;
mod unseen_games;
mod variants;
