//! The general search, which plays any ruleset: Monte Carlo tree search (MCTS) with a solver.
//!
//! It knows only what a [`Position`] tells it: the legal actions, whose turn it is and who has won. So it needs no
//! change for a new variant, even one in which a line loses. Each iteration walks down the tree by the UCB1 rule, plays
//! a quick game from there with `playout`, and credits the result to the actions on the way. `node` holds the tree's
//! statistics and the solver, which passes exact results up from the ends of games.

mod node;
mod playout;

use oxo_rules::{Action, Position, Seat};
use rand::Rng;
use rand::seq::SliceRandom;

pub(crate) use playout::{play_out, winning_actions};

use crate::budget::Budget;
use crate::verdict::Verdict;
use node::{Node, Solution};
use playout::{outcome_of, winner_of};

/// The moves that are played whatever the budget says. They take from a millisecond to about ten, on the largest board.
pub(crate) const MIN_NODES: u64 = 2000;
const NODES_BETWEEN_CHECKS: u64 = 256;
/// A leaf gets its children after this many playouts, so that no memory goes to actions that are tried only once.
const PLAYOUTS_BEFORE_EXPANSION: u32 = 2;
const ROOT: usize = 0;

/// The state of one search.
pub(crate) struct TreeSearch<R> {
    /// The position of the node that is being visited.
    position: Position,
    /// The nodes, with the children of each side by side. The tree stops growing when the vector is at its capacity.
    tree: Vec<Node>,
    rng: R,
    /// The number of moves made so far, in the tree and in playouts. The budget counts these as its nodes.
    moves_made: u64,
    /// What a draw is worth to each player, where a win is worth 1.
    draw_points: f32,
}

pub(crate) struct TreeResult {
    /// The best action, followed by the expected continuation. It is never empty.
    pub line: Vec<Action>,
    /// The evaluation for the seat to move. With three or more players it is `None`, unless the action wins at once.
    pub verdict: Option<Verdict>,
    pub nodes: u64,
}

impl<R: Rng> TreeSearch<R> {
    /// Prepares to compare `actions`, which must be legal and not empty, in a tree of at most `bytes`.
    pub(crate) fn new(position: &Position, actions: Vec<Action>, bytes: usize, rng: R) -> Self {
        let mut tree = Vec::with_capacity((bytes / size_of::<Node>()).max(actions.len() + 1));
        tree.push(Node::new(actions[0], None));
        let draw_points = 1.0 / position.active().len() as f32;
        let mut search = Self { position: position.clone(), tree, rng, moves_made: 0, draw_points };
        search.expand(ROOT, actions);
        search.solve_actions_that_allow_a_win();
        search
    }

    /// Searches until the root is solved or the budget is used up. With `skip_if_forced`, it stops as soon as only one
    /// action is left that does not lose.
    pub(crate) fn run(mut self, budget: Budget<'_>, skip_if_forced: bool) -> TreeResult {
        let mut next_check = MIN_NODES;
        while self.tree[ROOT].solution.is_none() {
            if self.moves_made >= next_check {
                next_check = self.moves_made + NODES_BETWEEN_CHECKS;
                if budget.is_exhausted(self.moves_made) || skip_if_forced && self.is_forced() {
                    break;
                }
            }
            self.visit(ROOT);
            self.tree[ROOT].visits += 1;
        }
        TreeResult { verdict: self.verdict(), line: self.principal_variation(), nodes: self.moves_made }
    }

    /// Runs one iteration below an unsolved node, and returns the winner of the game that it played.
    fn visit(&mut self, index: usize) -> Option<Seat> {
        if self.tree[index].children().is_empty() {
            let is_ready = self.tree[index].visits >= PLAYOUTS_BEFORE_EXPANSION;
            if !(is_ready && self.expand(index, self.position.legal_actions())) {
                let (winner, moves) = play_out(&mut self.position, &mut self.rng);
                self.moves_made += moves;
                return winner;
            }
        }
        if let Some(solution) = self.tree[index].solution {
            return solution.winner;
        }
        let (mover, child) = (self.mover(), self.select(index));
        self.apply(self.tree[child].action);
        let winner = self.visit(child);
        self.position.take_back();
        self.tree[child].record(winner.map_or(self.draw_points, |winner| f32::from(winner == mover)));
        if self.tree[child].solution.is_some() {
            self.solve(index);
        }
        // Only unsolved actions are explored, but the mover would take a solved draw rather than a worse one of those.
        let prefers_draw = self.tree[child].points < self.draw_points && self.children(index).iter().any(Node::is_draw);
        self.tree[index].solution.map_or(winner.filter(|_| !prefers_draw), |solution| solution.winner)
    }

    /// The unsolved child with the highest upper confidence bound.
    fn select(&self, index: usize) -> usize {
        let log_visits = (self.tree[index].visits.max(1) as f32).ln();
        let unsolved = self.tree[index].children().filter(|&child| self.tree[child].solution.is_none());
        let bounds = unsolved.map(|child| (child, self.tree[child].upper_bound(log_visits)));
        bounds.max_by(|a, b| a.1.total_cmp(&b.1)).expect("an unsolved node has an unsolved child").0
    }

    /// Gives a leaf its children, in random order. Returns false if the tree has no room for them.
    fn expand(&mut self, index: usize, mut actions: Vec<Action>) -> bool {
        let first = self.tree.len();
        if first + actions.len() > self.tree.capacity() {
            return false;
        }
        actions.shuffle(&mut self.rng);
        for action in actions {
            let solution = outcome_of(&self.position, action).map(|it| Solution { winner: winner_of(it), plies: 0 });
            self.tree.push(Node::new(action, solution));
        }
        let end = self.tree.len();
        self.tree[index].set_children(first..end);
        self.solve(index);
        true
    }

    /// Solves the actions at the root after which the next player wins at once, so that no budget is too small to see
    /// such a threat.
    fn solve_actions_that_allow_a_win(&mut self) {
        for child in self.tree[ROOT].children() {
            if self.tree[ROOT].solution.is_none() && self.tree[child].solution.is_none() {
                self.apply(self.tree[child].action);
                if winning_actions(&self.position).next().is_some() {
                    self.tree[child].solution = Some(Solution { winner: self.position.turn(), plies: 1 });
                }
                self.position.take_back();
            }
        }
        self.solve(ROOT);
    }

    fn solve(&mut self, index: usize) {
        self.tree[index].solution = Solution::of(self.children(index), self.mover());
    }

    fn is_forced(&self) -> bool {
        self.children(ROOT).iter().filter(|child| child.solution.is_none() || child.is_draw()).nth(1).is_none()
    }

    /// The child to play, or `None` at a leaf: the one that solves the node, or else the most visited one, unless a
    /// solved draw is better than that.
    fn best_child(&self, index: usize) -> Option<usize> {
        let (mover, children) = (self.position.turn()?, self.tree[index].children());
        let solved = children.clone().filter_map(|child| Some((child, self.tree[child].solution?.rank_for(mover))));
        let best_solved = solved.max_by_key(|&(_, rank)| rank).map(|(child, _)| child);
        if self.tree[index].solution.is_some() {
            return best_solved;
        }
        let unsolved = children.filter(|&child| self.tree[child].solution.is_none());
        let most_visited = unsolved.max_by(|&a, &b| self.tree[a].compare_visits(&self.tree[b]))?;
        let draw = best_solved.filter(|&child| self.tree[child].is_draw());
        draw.filter(|_| self.tree[most_visited].points < self.draw_points).or(Some(most_visited))
    }

    fn verdict(&self) -> Option<Verdict> {
        let verdict = match self.tree[ROOT].solution {
            Some(Solution { winner: None, .. }) => Verdict::Draw,
            Some(Solution { winner, plies }) if winner == self.position.turn() => Verdict::Win(plies),
            Some(Solution { plies, .. }) => Verdict::Loss(plies),
            None => {
                let best = &self.tree[self.best_child(ROOT)?];
                Verdict::estimate(f64::from(if best.is_draw() {
                    self.draw_points
                } else {
                    best.cautious_points(self.draw_points)
                }))
            }
        };
        Some(verdict).filter(|&verdict| self.position.active().len() <= 2 || verdict == Verdict::Win(1))
    }

    /// Follows the best children from the root. It leaves the position at the end of the line.
    fn principal_variation(&mut self) -> Vec<Action> {
        let (mut line, mut index) = (Vec::new(), ROOT);
        while let Some(child) = self.best_child(index) {
            line.push(self.tree[child].action);
            self.position.apply(self.tree[child].action).expect("the tree holds only legal actions");
            index = child;
        }
        line.extend(winning_actions(&self.position).next());
        line
    }

    fn children(&self, index: usize) -> &[Node] {
        &self.tree[self.tree[index].children()]
    }

    fn mover(&self) -> Seat {
        self.position.turn().expect("the end of a game is solved, and so is never visited")
    }

    fn apply(&mut self, action: Action) {
        self.moves_made += 1;
        self.position.apply(action).expect("the tree holds only legal actions");
    }
}
