//! `--size` and `--k`, for the subcommands that set up two-player games.

use oxo_rules::Rules;

use crate::error::{UsageError, usage_error};

#[derive(clap::Args)]
pub(crate) struct BoardFlags {
    /// The side of the board
    #[arg(long, value_name = "N", default_value_t = 15)]
    size: i64,
    /// How many in a row win [default: 5, or the size on a smaller board]
    #[arg(long)]
    k: Option<i64>,
}

impl BoardFlags {
    pub(crate) fn rules(&self) -> Result<Rules, UsageError> {
        two_player_rules(self.size, self.k)
    }
}

/// Checks the values of `--size` and `--k`, and supplies the default K.
pub(crate) fn two_player_rules(size: i64, k: Option<i64>) -> Result<Rules, UsageError> {
    Rules::new(size, k.unwrap_or(Rules::gomoku_k(size)), Rules::MIN_PLAYERS.into()).map_err(usage_error)
}
