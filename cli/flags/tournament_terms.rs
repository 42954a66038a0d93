//! The flags for what a tournament and a ladder have in common: their title, their game and its clock.

use std::time::Duration;

use anyhow::{Result, ensure};
use oxo_protocol::limits::INITIAL_MS;
use oxo_protocol::{CreateTournament, HasRuleset, Title};

use crate::error::usage_error;
use crate::flags::board::{BoardFlags, USUAL_SIZE};
use crate::flags::duration;

#[derive(clap::Args)]
pub(crate) struct TournamentTerms {
    /// What it is called [default: Tournament, or Ladder]
    #[arg(long)]
    title: Option<Title>,
    #[command(flatten)]
    board: BoardFlags,
    /// The time for each move: seconds, or as in 500ms
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = duration::parse)]
    move_time: Duration,
    /// Rate its games on the server's leaderboards
    #[arg(long)]
    rated: bool,
    /// Show it and its games in the lobby
    #[arg(long)]
    listed: bool,
}

impl TournamentTerms {
    /// Validates the flags and builds a request. It leaves none of these fields to the server's defaults, so that it can
    /// be compared with the settings of an existing tournament.
    pub(crate) fn request(&self, usual_title: &str) -> Result<CreateTournament> {
        let mut request = CreateTournament::default().with_ruleset(&self.board.ruleset(USUAL_SIZE)?);
        let [shortest, longest] = [INITIAL_MS.start(), INITIAL_MS.end()].map(|&ms| Duration::from_millis(ms as u64));
        let range = format!("--move-time must be from {} to {}", duration::format(shortest), duration::format(longest));
        ensure!((shortest..=longest).contains(&self.move_time), usage_error(range));
        request.title = Some(self.title.as_ref().map_or(usual_title, Title::as_str).into());
        request.move_ms = Some(self.move_time.as_millis() as i64);
        (request.rated, request.listed) = (Some(self.rated), Some(self.listed));
        Ok(request)
    }
}
