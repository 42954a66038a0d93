//! Plays and referees the two games of one opening.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{EndReason, Name, State, Status};
use oxo_rules::{Outcome, Position, Seat};
use oxo_submissions::{Answer, Fault, state_of};

use crate::contestant::Contestant;

/// A finished game. A contestant is 0 for A, and 1 for B.
#[derive(Clone)]
pub struct Game {
    pub end: Position,
    /// The contestant that lost by a fault, and the fault.
    pub forfeit: Option<(usize, Fault)>,
    pub seed: u64,
    /// What each contestant printed.
    pub(crate) outputs: [String; 2],
    /// How many of the moves were given.
    pub(crate) opening_moves: usize,
    /// The contestant in the first seat.
    first: usize,
    /// The names, in seat order.
    names: [Name; 2],
    times_ms: Vec<u32>,
}

impl Game {
    /// The points of [`Seat::FIRST`]: 1 for a win, 0.5 for a draw and 0 for a loss.
    pub(crate) fn first_players_points(&self) -> f64 {
        self.winner().map_or(0.5, |winner| f64::from(winner == Seat::FIRST))
    }

    fn winner(&self) -> Option<Seat> {
        match self.end.outcome() {
            Some(Outcome::Won(winner, _)) => Some(winner),
            Some(_) => None,
            // The seat to move has forfeited.
            None => self.end.active().after(self.end.turn()?),
        }
    }

    pub(crate) fn seat_of(&self, contestant: usize) -> Seat {
        Seat::all().nth(contestant ^ self.first).expect("there are two seats")
    }

    pub(crate) fn is_lost_by(&self, contestant: usize) -> bool {
        self.winner().is_some_and(|winner| winner != self.seat_of(contestant))
    }

    /// The state in which the move with this index was due.
    pub fn state_before(&self, index: usize) -> State {
        let mut position = self.end.clone();
        (index..self.end.moves().len()).for_each(|_| _ = position.undo());
        state_of(&position, &self.names.each_ref())
    }

    /// The finished game, as a replay has it.
    pub fn record(&self) -> State {
        let mut state = state_of(&self.end, &self.names.each_ref());
        (state.status, state.turn, state.winner) = (Status::Finished, None, self.winner());
        let on_board = if state.winner.is_some() { EndReason::Line } else { EndReason::Full };
        state.reason = Some(self.forfeit.as_ref().map_or(on_board, |(_, fault)| fault.reason));
        state.detail = self.forfeit.as_ref().map(|(_, fault)| fault.detail.clone());
        state.times_ms.clone_from(&self.times_ms);
        state
    }
}

/// Plays an opening with A in the first seat, and then with B. Returns `None` if `stop` is set meanwhile.
pub(crate) fn play_pair(
    contestants: &mut [Contestant; 2],
    opening: &Position,
    seed: u64,
    stop: &AtomicBool,
) -> Option<[Game; 2]> {
    // Two copies of one player would play the same game twice if both games had the same seed.
    let other_seed = if contestants[0].may_mirror(&contestants[1]) { seed ^ 1 << 32 } else { seed };
    Some([play(contestants, opening.clone(), 0, seed, stop)?, play(contestants, opening.clone(), 1, other_seed, stop)?])
}

fn play(
    contestants: &mut [Contestant; 2],
    mut end: Position,
    first: usize,
    seed: u64,
    stop: &AtomicBool,
) -> Option<Game> {
    let names = [first, 1 - first].map(|contestant| contestants[contestant].name.clone());
    let opening_moves = end.moves().len();
    let (mut times_ms, mut forfeit) = (vec![0; opening_moves], None);
    while let Some(seat) = end.turn().filter(|_| forfeit.is_none()) {
        let contestant = seat.index() ^ first;
        match contestants[contestant].choose(&end, &names.each_ref(), seed, stop) {
            _ if stop.load(Relaxed) => return None,
            Ok(Answer { action, time }) => {
                end.apply(action).expect("a contestant returns only legal actions");
                times_ms.resize(end.moves().len(), time.as_millis() as u32);
            }
            Err(fault) => forfeit = Some((contestant, fault)),
        }
    }
    let outputs = contestants.each_mut().map(Contestant::end_game);
    Some(Game { end, forfeit, seed, outputs, opening_moves, first, names, times_ms })
}
