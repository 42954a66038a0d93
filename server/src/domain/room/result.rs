//! What a finished game means for each player, and where it counts.

use std::cmp::Ordering;

use oxo_protocol::{PlayerId, Tally};
use oxo_rules::{Preset, Seat};

use super::play::ending_of;
use super::{Ending, Phase, PlayerKind, Room};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Score {
    Loss,
    Draw,
    Win,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Side {
    pub seat: Seat,
    pub player: PlayerId,
    pub kind: PlayerKind,
    pub score: Score,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct GameResult {
    pub sides: Vec<Side>,
    /// Set if the game is to be rated.
    pub rated: Option<Preset>,
}

impl Score {
    pub(crate) fn add_to(self, tally: &mut Tally) {
        *match self {
            Self::Win => &mut tally.wins,
            Self::Draw => &mut tally.draws,
            Self::Loss => &mut tally.losses,
        } += 1;
    }
}

impl Room {
    /// Whether a game that is over on the board has ended that way, and no other has.
    pub(crate) fn is_judged_rightly(&self) -> bool {
        let on_board = self.round.game.outcome().map(ending_of);
        match self.round.phase {
            Phase::Finished { winner, why: why @ (Ending::Line | Ending::Full | Ending::Blocked) } => {
                on_board == Some((winner, why))
            }
            _ => on_board.is_none(),
        }
    }

    /// `None` unless the game is over and was really played or lost.
    pub(crate) fn result(&self) -> Option<GameResult> {
        let Phase::Finished { winner, why } = self.round.phase else { return None };
        let score = |seat| match winner {
            Some(winner) if winner == seat => Score::Win,
            None if self.round.game.active().contains(seat) => Score::Draw,
            _ => Score::Loss,
        };
        let sides =
            self.seat_holders().map(|(seat, it)| Side { seat, player: it.player, kind: it.kind, score: score(seat) });
        // A game that somebody never came to says nothing about anyone's strength.
        let is_rated = self.settings.rated && self.movers() == self.all_seats();
        let rated = Preset::of(self.round.game.rules()).filter(|_| is_rated);
        // To withdraw from a game that one has begun is to resign it, but a host may still be sending the link.
        let was_played = match why {
            Ending::NoShow => false,
            Ending::Removed => self.movers() == self.all_seats(),
            Ending::Timeout | Ending::Abandoned => !self.movers().is_empty(),
            _ => !why.is_void(),
        };
        was_played.then(|| GameResult { sides: sides.collect(), rated })
    }
}

impl GameResult {
    /// Whether each seat had a player of its own, and none was the server's.
    pub(crate) fn is_between_rivals(&self) -> bool {
        let is_alone = |side: &Side| self.sides.iter().filter(|other| other.player == side.player).count() == 1;
        self.sides.iter().all(|side| side.kind != PlayerKind::Computer && is_alone(side))
    }

    /// People and bots are ranked apart, so nobody climbs by beating a weak bot of their own.
    pub(crate) fn counts_for_leaderboard(&self) -> bool {
        self.is_between_rivals() && self.sides.windows(2).all(|pair| pair[0].kind == pair[1].kind)
    }

    /// How `side` did against each of the others. Nothing was settled between two who both lost.
    pub(crate) fn duels(&self, side: Side) -> impl Iterator<Item = (Side, Score)> {
        self.sides.iter().filter(move |other| other.seat != side.seat).filter_map(move |&other| {
            match side.score.cmp(&other.score) {
                Ordering::Greater => Some((other, Score::Win)),
                Ordering::Less => Some((other, Score::Loss)),
                Ordering::Equal => (side.score == Score::Draw).then_some((other, Score::Draw)),
            }
        })
    }
}
