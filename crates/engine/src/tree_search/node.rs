//! A node of the search tree: the statistics of one action, and its exact result once that is known.

use std::cmp::Ordering;
use std::ops::Range;

use oxo_rules::{Action, Seat};

/// The exploration constant of UCB1, which favours the actions that have had few playouts.
const EXPLORATION: f32 = 0.7;
/// Three times the largest standard deviation of one visit's result. The best of a few hundred averages is often that
/// many standard errors too high, by luck alone.
const NOISE: f32 = 1.5;

/// An action, and the position after it.
pub(super) struct Node {
    pub action: Action,
    pub visits: u32,
    /// The average result of the visits, from 0 to 1, for the seat that takes the action.
    pub points: f32,
    pub solution: Option<Solution>,
    first_child: u32,
    child_count: u16,
}

/// How a game ends from a position with best play.
///
/// With two players this is a proof. With more, it assumes that a player who cannot avoid losing holds out for as long
/// as they can, whoever gains by that.
#[derive(Clone, Copy)]
pub(super) struct Solution {
    /// The seat that wins, or `None` for a draw.
    pub winner: Option<Seat>,
    /// The winner needs at most this many more actions, counting those of all players.
    pub plies: u16,
}

impl Node {
    pub(super) fn new(action: Action, solution: Option<Solution>) -> Self {
        Self { action, visits: 0, points: 0.0, solution, first_child: 0, child_count: 0 }
    }

    /// The indices of the children in the tree. It is empty for a leaf.
    pub(super) fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }

    pub(super) fn set_children(&mut self, children: Range<usize>) {
        (self.first_child, self.child_count) = (children.start as u32, children.len() as u16);
    }

    /// Adds the result of one visit to the average.
    pub(super) fn record(&mut self, points: f32) {
        self.visits += 1;
        self.points += (points - self.points) / self.visits as f32;
    }

    /// The average result, moved towards `even` by as much as luck could explain. With few visits it is `even`.
    pub(super) fn cautious_points(&self, even: f32) -> f32 {
        let margin = NOISE / (self.visits as f32).sqrt();
        even.clamp(self.points - margin, self.points + margin)
    }

    /// The UCB1 value, given the logarithm of the parent's visits. An action that is untried comes first.
    pub(super) fn upper_bound(&self, log_parent_visits: f32) -> f32 {
        match self.visits {
            0 => f32::INFINITY,
            visits => self.points + EXPLORATION * (log_parent_visits / visits as f32).sqrt(),
        }
    }

    /// Orders nodes by their visits, and then by their results.
    pub(super) fn compare_visits(&self, other: &Self) -> Ordering {
        self.visits.cmp(&other.visits).then(self.points.total_cmp(&other.points))
    }

    pub(super) fn is_draw(&self) -> bool {
        self.solution.is_some_and(|solution| solution.winner.is_none())
    }
}

impl Solution {
    /// The solution of a position in which `mover` picks one of `children`. It is known once one of them wins for the
    /// mover, or all of them are solved.
    pub(super) fn of(children: &[Node], mover: Seat) -> Option<Self> {
        let best = children.iter().filter_map(|child| child.solution).max_by_key(|it| it.rank_for(mover))?;
        let is_certain = best.winner == Some(mover) || children.iter().all(|child| child.solution.is_some());
        is_certain.then_some(Self { plies: best.plies + 1, ..best })
    }

    /// How much `seat` wants this result. A quick win ranks highest, and a quick loss lowest.
    pub(super) fn rank_for(self, seat: Seat) -> i32 {
        let speed = i32::from(u16::MAX - self.plies);
        self.winner.map_or(0, |winner| if winner == seat { speed } else { -speed })
    }
}
