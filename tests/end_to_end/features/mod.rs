//! What players and organisers can do through the socket and the HTTP API.
//!
//! These tests also run against a three-node cluster when `OXO_TEST_ON=cluster` is set, so they should not assume
//! SQLite or a single process.

mod admin;
mod clocks;
mod computer_record;
mod cookie;
mod lag_and_downtime;
mod leaderboards;
mod library;
mod link_previews;
mod lobby;
mod long_series;
mod offers;
mod passwords;
mod patches;
mod play;
mod profiles;
mod puzzles;
mod retention;
mod rooms;
mod slow_games;
mod tournament_fairness;
mod tournaments;
mod unseen_games;
mod variants;
