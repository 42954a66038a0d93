//! What a bot's author is shown after a match: each kind of fault, and the first mistake of a lost game.

use std::path::Path;
use std::time::Duration;

use oxo_arena::{Lessons, SavedGame, mistakes};
use oxo_engine::Finding;
use oxo_protocol::{State, printable};
use oxo_rules::Move;
use oxo_runner::command_to_retry;
use oxo_submissions::{Fault, Turn};

/// How many of the last lines of a bot's output are shown with a fault.
const OUTPUT_LINES: usize = 25;

/// A submission that has played a match.
pub(crate) struct Author<'a> {
    pub bot: &'a Path,
    /// 0 for A, and 1 for B.
    pub contestant: usize,
    pub move_time: Duration,
}

impl Author<'_> {
    pub(crate) fn paragraphs(&self, Lessons { loss, faults, log }: &Lessons) -> Vec<String> {
        let faults = faults.values().filter_map(|(saved, count)| self.fault(saved, *count));
        let log = log.as_ref().map(|log| format!("What {} printed is in {}.", shown(self.bot), shown(log)));
        faults.chain(loss.as_ref().map(|saved| self.loss(saved))).chain(log).collect()
    }

    fn fault(&self, saved @ SavedGame { game, .. }: &SavedGame, count: usize) -> Option<String> {
        let ((_, fault), moves) = (game.forfeit.as_ref()?, game.end.moves().len());
        let games = if count == 1 { "one game".into() } else { format!("{count} games like this one") };
        let lines = [
            format!("{} forfeited {games}. At move {}: {fault}", shown(self.bot), moves + 1),
            last_lines(fault) + &position(&game.state_before(moves)),
            format!("To run just this position again: {}", self.command(saved)),
        ];
        Some(lines.join("\n"))
    }

    fn loss(&self, saved @ SavedGame { game, path }: &SavedGame) -> String {
        let (moves, mistakes) = (game.end.moves(), mistakes(game, self.contestant));
        let mut lines = vec![format!("The shortest loss of {} took {} moves.", shown(self.bot), moves.len())];
        if let Some((first, later)) = mistakes.split_first() {
            lines.push(format!("Its first mistake was {}", mistake(first, moves)));
            lines.push(position(&game.state_before(first.index)));
            lines.extend(later.last().map(|last| format!("Its last was {}", mistake(last, moves))));
            lines.push(format!("To ask it about this position: {} --move {}", self.command(saved), first.index + 1));
        } else {
            lines.push("No mistake stands out: it lost by small steps, or from the opening.".into());
        }
        let replay = shlex::try_join(["oxo", "replay", &path.to_string_lossy()]).expect("no path has a NUL");
        lines.push(format!("To replay the game: {}", printable(&replay)));
        lines.join("\n")
    }

    fn command(&self, SavedGame { game, path }: &SavedGame) -> String {
        command_to_retry(self.bot, &path.to_string_lossy(), Turn::within(self.move_time, game.seed))
    }
}

fn mistake(finding: &Finding, moves: &[Move]) -> String {
    let cell = |mark: &Move| format!("row {}, col {}", mark.row, mark.col);
    let kind = match finding.fault {
        oxo_engine::Fault::MissedWin => "missed a win",
        oxo_engine::Fault::LosingMove => "let the opponent force a win",
        oxo_engine::Fault::MissedBlock => "left a threat unblocked",
        _ => "made its chances worse",
    };
    let better = finding.better.first().map(|it| format!(" Better was {}.", cell(it))).unwrap_or_default();
    format!("move {}, at {}, which {kind}.{better}", finding.index + 1, cell(&moves[finding.index]))
}

/// The board, and which marks are those of the seat to move.
pub(crate) fn position(state: &State) -> String {
    let mover = state.turn.and_then(|seat| Some((seat.index(), &state.occupant(seat)?.symbol)));
    let mover = mover.map(|(seat, symbol)| format!("The bot is {symbol}, in seat {seat}, and is to move."));
    format!("{}\n{}", oxo_terminal::board_text(state), mover.unwrap_or_default())
}

fn last_lines(fault: &Fault) -> String {
    let lines = Vec::from_iter(fault.output.lines());
    lines[lines.len().saturating_sub(OUTPUT_LINES)..].iter().map(|line| format!("  {line:.200}\n")).collect()
}

/// A path as text that cannot steer a terminal.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
