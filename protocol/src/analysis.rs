//! Messages for the engine's analysis: a hint for the next move, the best lines in a position, and a review of a game.

use derive_new::new;
use oxo_rules::{Choice, Chosen, Coord, Game, Move, Position, Ruleset, Seat, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::error::{ErrorCode, Refusal};
use crate::ruleset::{HasRuleset, VariantFields};
use crate::state::State;

/// The engine's evaluation of a position for one player. `win`, `loss` and `draw` are proved, and `estimate` is not.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The player can force a win, whatever the opponent does.
    Win {
        /// The win takes at most this many moves, counting the moves of both players.
        plies: u16,
    },
    /// The player loses if the opponent plays correctly.
    Loss {
        /// The loss comes within this many moves, counting the moves of both players.
        plies: u16,
    },
    /// Neither player can force a win.
    Draw,
    /// The engine has proved no result, and gives an estimate.
    Estimate {
        /// The player's expected score in percent, where a win is 100 and a draw is 50.
        percent: u8,
    },
    /// A kind of verdict that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The move that the engine recommends to the player whose turn it is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Hint {
    /// The row of the move, counted from 0 at the top.
    pub row: u8,
    /// The column of the move, counted from 0 at the left.
    pub col: u8,
    /// The evaluation for the player to move. With three or more players it is `null`, unless the move wins at once.
    pub verdict: Option<Verdict>,
    /// If a choice is due, the one to make. `row` and `col` are then the best move for the side that moves after it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub choice: Option<Choice>,
}

/// The body of `review` and `position`: a game. It need not have been played on this server.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    /// The number of rows and of columns on the board.
    pub size: i64,
    /// The number of marks in a row that wins.
    pub k: i64,
    /// The number of players. The default is 2.
    #[serde(default, skip_serializing_if = "is_default")]
    pub players: Option<i64>,
    /// If true, a line longer than `k` does not win. The default is false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: Option<bool>,
    /// The game's moves, oldest first, including those of `start`.
    pub moves: Vec<Move>,
    /// The choices that were made under the opening rule. Any that are left out are worked out from the moves' seats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chosen: Vec<Chosen>,
    /// How many of the first `moves` are stones that were set up, in any number and order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub setup_stones: usize,
    /// The seat to move. It counts only if no move has been played, or if there are three or more players.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Option<Seat>,
    /// If true, the reply to `review` is `reviewed`, which has the chances after each move too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chances: bool,
    /// The variant, the opening rule and the starting moves.
    #[serde(flatten)]
    pub variant: VariantFields,
}

impl Review {
    /// Builds the request to review the game in `state`.
    pub fn of(state: &State) -> Self {
        let (players, exact) = (Some(state.seats.len() as i64), Some(state.exact));
        let (moves, chosen, variant) = (state.moves.clone(), state.playable.chosen.clone(), state.variant.clone());
        let (setup_stones, turn) =
            (state.setup_stones, state.turn.filter(|_| state.setup_stones > 0 || moves.is_empty()));
        let (size, k) = (state.size.into(), state.k.into());
        Self { size, k, players, exact, moves, chosen, setup_stones, turn, chances: false, variant }
    }

    /// Replays the moves and returns the last position. Fails if the settings conflict or a move is illegal.
    pub fn position(&self) -> Result<Position, Refusal> {
        let ruleset = self.ruleset().map_err(|error| Refusal::new(ErrorCode::BadSettings, error))?;
        let bad_moves = |error| Refusal::new(ErrorCode::BadMessage, format!("Field `moves`: {error}"));
        match self.setup_stones {
            0 => Position::replay(ruleset, &self.moves, &self.chosen, self.turn).map_err(bad_moves),
            stones => Position::replay_from_setup(ruleset, &self.moves, stones, self.turn).map_err(bad_moves),
        }
    }

    /// Like [`Self::position`], for a program that plays only plain K in a row. Fails for a variant too.
    pub fn game(&self) -> Result<Game, Refusal> {
        let not_plain = || Refusal::new(ErrorCode::BadSettings, "That game is not plain K in a row.");
        Game::of(&self.position()?).ok_or_else(not_plain)
    }
}

impl HasRuleset for Review {
    fn setup(&self) -> Setup {
        self.variant.setup(Some(self.size), Some(self.k), self.players, self.exact == Some(true))
    }

    fn set_ruleset(&mut self, ruleset: &Ruleset) {
        let rules = ruleset.rules();
        (self.size, self.k) = (rules.size().into(), rules.k().into());
        (self.players, self.exact) = (Some(rules.players().into()), Some(rules.exact()));
        self.variant = VariantFields::of(ruleset);
    }
}

/// The body of `analyze`, which asks for the best lines in the last position of a game.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Analyze {
    /// The game.
    #[serde(flatten)]
    pub game: Review,
    /// How many lines to find, from 1 to 10. The default is 3.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lines: Option<u8>,
    /// A number of the client's choice. With it the search lasts up to 15 s in place of one, and as it deepens the
    /// server pushes `analysis` with the same number. The sender's next `analyze` or `stop_analysis` ends it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub progress: Option<u32>,
}

/// The best lines in a position.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Analysis {
    /// The lines, best first, each with a different first move. There are none if the game is over, and only one while
    /// an opening rule applies.
    pub lines: Vec<BestLine>,
    /// How many moves ahead the search has looked.
    #[serde(default)]
    pub depth: u16,
    /// The `progress` of the request.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub progress: Option<u32>,
}

/// One line of play that the engine expects.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct BestLine {
    /// The moves, in turn, each as `[row, col]`.
    pub moves: Vec<Coord>,
    /// The evaluation for the player to move. It may be `null` within an opening rule, or with three or more players.
    pub verdict: Option<Verdict>,
    /// If a choice is due, the one to make. `moves` is then what follows it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choice: Option<Choice>,
}

/// All that a review found.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Reviewed {
    /// The moves that had a better alternative, in the order in which they were played.
    pub findings: Vec<Finding>,
    /// For the empty board and after each move, every seat's expected score in percent. An entry is empty for a position
    /// that was not reviewed, such as one within a start or an opening rule.
    #[serde(default)]
    #[new(default)]
    pub chances: Vec<Vec<u8>>,
}

/// The win that an opponent was threatening, and that a move did not stop.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Threat {
    /// The seat that threatens.
    pub seat: Seat,
    /// The cell that it is about to play.
    pub at: Coord,
    /// If true, that move wins. If not, it makes two threats of which only one can be blocked.
    pub wins_at_once: bool,
    /// Its marks that are part of the threat, row by row.
    pub marks: Vec<Coord>,
}

/// A move for which the review found a better alternative.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Finding {
    /// The index of the move in the request's `moves`, counted from 0.
    pub index: usize,
    /// The kind of error that the move was.
    pub fault: Fault,
    /// The evaluation for the player who moved, had they played `better`.
    pub before: Verdict,
    /// The evaluation for that player after the move that they played. It is `null` with three or more players.
    pub after: Option<Verdict>,
    /// The recommended move, followed by the continuation that the engine expects.
    pub better: Vec<Move>,
    /// The threat that the move left standing, though it could have been stopped.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub threat: Option<Threat>,
    /// True for the one move, if there is one, at which the game turned against its loser.
    #[serde(default, skip_serializing_if = "is_default")]
    #[new(default)]
    pub turning_point: bool,
}

/// The kind of error that a review found in a move.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// The player missed an immediate win, or had a forced win and the engine found none after the move.
    MissedWin,
    /// The move is proved to lose, and there was an alternative that is not proved to lose.
    LosingMove,
    /// The move lowered the player's expected score by 30 percentage points or more.
    Mistake,
    /// The move left a threat standing that could be stopped, where the game was lost already or has three players.
    MissedBlock = 4,
    /// The move lowered the expected score by less than a mistake does, and yet the game turned there.
    Inaccuracy,
    /// A kind of error that was added in a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown = 3,
}
