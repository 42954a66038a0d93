//! The result of a finished game for each player, and which leaderboards and ratings it counts towards.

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

/// One seat of a finished game: who held it, and how they did.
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
    /// The preset whose ratings the game changes, or `None` if it is not rated.
    pub rated: Option<Preset>,
    /// Whether the winner and at least one other seat made a move.
    is_won_by_play: bool,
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
    /// A consistency check: a game has ended by a line or a full or blocked board exactly if the board shows that.
    pub(crate) fn result_matches_board(&self) -> bool {
        let on_board = self.current.position.outcome().map(winner_and_reason);
        match self.current.phase {
            Phase::Finished { winner, why: why @ (Ending::Line | Ending::Full | Ending::Blocked) } => {
                on_board == Some((winner, why))
            }
            _ => on_board.is_none(),
        }
    }

    /// The game's result. It is `None` if the game is not over, was called off, or ended before it was really played.
    pub(crate) fn result(&self) -> Option<GameResult> {
        let Phase::Finished { winner, why } = self.current.phase else { return None };
        let score = |seat| match winner {
            Some(winner) if winner == seat => Score::Win,
            None if self.current.position.active().contains(seat) => Score::Draw,
            _ => Score::Loss,
        };
        let participants = self.seat_holders().map(|(seat, it)| Participant {
            seat,
            player: it.player,
            kind: it.kind,
            score: score(seat),
        });
        // A game in which somebody never moved says nothing about anyone's strength.
        let has_everyone_moved = self.has_everyone_moved();
        let is_rated = self.settings.rated && has_everyone_moved;
        let rated = Preset::of_ruleset(self.ruleset()).filter(|_| is_rated);
        // Withdrawing from a tournament counts as a loss only once everyone has moved. A timeout or an absence counts
        // only once somebody has moved, since until then the host may still be sending the invitation link.
        let was_played = match why {
            Ending::NoShow => false,
            Ending::Removed => has_everyone_moved,
            Ending::Timeout | Ending::Abandoned => !self.seats_that_moved().is_empty(),
            _ => !why.is_void(),
        };
        let moved = self.seats_that_moved();
        let is_won_by_play = winner.is_some_and(|winner| moved.contains(winner)) && moved.len() > 1;
        was_played.then(|| GameResult { participants: participants.collect(), rated, is_won_by_play })
    }
}

impl GameResult {
    /// Whether the game counts in head-to-head records: each seat had a different player, and none was the computer.
    pub(crate) fn counts_for_rivalries(&self) -> bool {
        let is_alone = |participant: &Participant| {
            self.participants.iter().filter(|other| other.player == participant.player).count() == 1
        };
        self.participants.iter().all(|participant| participant.kind != PlayerKind::Computer && is_alone(participant))
    }

    /// Whether the game counts on the leaderboards. People and bots are ranked separately and a game between them does
    /// not count, so that nobody climbs by beating a weak bot of their own.
    pub(crate) fn counts_for_leaderboard(&self) -> bool {
        self.counts_for_rivalries() && self.participants.windows(2).all(|pair| pair[0].kind == pair[1].kind)
    }

    /// If one player faced one level of the computer in all other seats: that player, and the computer.
    pub(crate) fn against_computer(&self) -> Option<(Participant, PlayerId)> {
        let (computers, others): (Vec<Participant>, Vec<_>) =
            self.participants.iter().partition(|it| it.kind == PlayerKind::Computer);
        let (computer, &[own]) = (computers.first()?.player, &others[..]) else { return None };
        computers.iter().all(|it| it.player == computer).then_some((own, computer))
    }

    /// Whether a player's record takes this score. A game that ends before two players have moved is a loss for whoever gave
    /// it up, but a win for nobody, so that wins cannot be collected without playing.
    pub(crate) fn is_recorded(&self, score: Score) -> bool {
        self.is_won_by_play || score != Score::Win
    }

    /// The score of `participant` against each of the others. Two players who both lost have no score between them.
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
