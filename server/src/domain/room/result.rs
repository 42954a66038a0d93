//! What a finished game means for each player, and where it counts.

use std::cmp::Ordering;

use oxo_protocol::{PlayerId, Tally};
use oxo_rules::{Preset, Seat};

use super::play::winner_and_reason;
use super::{Ending, Phase, PlayerKind, Room};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Score {
    Loss,
    Draw,
    Win,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Participant {
    pub seat: Seat,
    pub player: PlayerId,
    pub kind: PlayerKind,
    pub score: Score,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct GameResult {
    pub participants: Vec<Participant>,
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
    pub(crate) fn result_matches_board(&self) -> bool {
        let on_board = self.current.game.outcome().map(winner_and_reason);
        match self.current.phase {
            Phase::Finished { winner, why: why @ (Ending::Line | Ending::Full | Ending::Blocked) } => {
                on_board == Some((winner, why))
            }
            _ => on_board.is_none(),
        }
    }

    /// `None` unless the game is over and was really played or lost.
    pub(crate) fn result(&self) -> Option<GameResult> {
        let Phase::Finished { winner, why } = self.current.phase else { return None };
        let score = |seat| match winner {
            Some(winner) if winner == seat => Score::Win,
            None if self.current.game.active().contains(seat) => Score::Draw,
            _ => Score::Loss,
        };
        let participants = self.seat_holders().map(|(seat, it)| Participant {
            seat,
            player: it.player,
            kind: it.kind,
            score: score(seat),
        });
        // A game that somebody never came to says nothing about anyone's strength.
        let is_rated = self.settings.rated && self.seats_that_moved() == self.all_seats();
        let rated = Preset::of(self.current.game.rules()).filter(|_| is_rated);
        // To withdraw from a game that one has begun is to resign it, but a host may still be sending the link.
        let was_played = match why {
            Ending::NoShow => false,
            Ending::Removed => self.seats_that_moved() == self.all_seats(),
            Ending::Timeout | Ending::Abandoned => !self.seats_that_moved().is_empty(),
            _ => !why.is_void(),
        };
        was_played.then(|| GameResult { participants: participants.collect(), rated })
    }
}

impl GameResult {
    /// Whether each seat had a player of its own, and none was the server's.
    pub(crate) fn counts_for_rivalries(&self) -> bool {
        let is_alone = |participant: &Participant| {
            self.participants.iter().filter(|other| other.player == participant.player).count() == 1
        };
        self.participants.iter().all(|participant| participant.kind != PlayerKind::Computer && is_alone(participant))
    }

    /// People and bots are ranked apart, so nobody climbs by beating a weak bot of their own.
    pub(crate) fn counts_for_leaderboard(&self) -> bool {
        self.counts_for_rivalries() && self.participants.windows(2).all(|pair| pair[0].kind == pair[1].kind)
    }

    /// How `participant` did against each of the others. Nothing was settled between two who both lost.
    pub(crate) fn pairwise_scores(&self, participant: Participant) -> impl Iterator<Item = (Participant, Score)> {
        self.participants.iter().filter(move |other| other.seat != participant.seat).filter_map(move |&other| {
            match participant.score.cmp(&other.score) {
                Ordering::Greater => Some((other, Score::Win)),
                Ordering::Less => Some((other, Score::Loss)),
                Ordering::Equal => (participant.score == Score::Draw).then_some((other, Score::Draw)),
            }
        })
    }
}
