//! The general search, which plays any ruleset: Monte Carlo tree search (MCTS) with a solver.
//!
//! It knows only what a [`Position`] tells it: the legal actions, whose turn it is and who has won. So it needs no
//! change for a new variant, even one in which a line loses. Each iteration walks down the tree by the UCB1 rule, plays
//! a quick game from there with `playout`, and credits the result to the actions on the way. `node` holds the tree's
//! statistics and the solver, which passes exact results up from the ends of games. `lines` reads the result.

mod lines;
mod node;
mod playout;

use oxo_rules::{Action, Position, Seat};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

pub(crate) use playout::{play_out, winning_actions};

use crate::analysis::{Analysis, Request, SearchGoal, cell_of, seeded_rng};
use node::{Node, Solution};
use playout::{outcome_of, winner_of};

const NODES_BETWEEN_CHECKS: u64 = 256;
/// A leaf gets its children after this many playouts, so that no memory goes to actions that are tried only once.
const PLAYOUTS_BEFORE_EXPANSION: u32 = 2;
/// Progress is first reported after this many moves, and again whenever their number has doubled.
const FIRST_REPORT: u64 = 8000;
const ROOT: usize = 0;

/// The state of one search.
pub(crate) struct TreeSearch {
    /// The position of the node that is being visited.
    position: Position,
    /// The nodes, with the children of each side by side. The tree stops growing when the vector is at its capacity.
    tree: Vec<Node>,
    rng: Xoshiro256PlusPlus,
    /// The number of moves made so far, in the tree and in playouts. The budget counts these as its nodes.
    moves_made: u64,
    /// What a draw is worth to each player, where a win is worth 1.
    draw_points: f32,
}

impl TreeSearch {
    /// Prepares to compare the actions that the request allows, in a tree of at most `bytes`.
    pub(crate) fn new(position: &Position, request: Request<'_>, bytes: usize) -> Self {
        let (mut actions, rng) = (position.legal_actions(), seeded_rng(position, request.seed));
        actions.retain(|&action| cell_of(action).is_none_or(|at| request.goal.includes(at)));
        let mut tree = Vec::with_capacity((bytes / size_of::<Node>()).max(actions.len() + 1));
        tree.push(Node::new(actions[0], None));
        let draw_points = 1.0 / position.active().len() as f32;
        let mut search = Self { position: position.clone(), tree, rng, moves_made: 0, draw_points };
        search.expand(ROOT, actions);
        search.solve_actions_that_allow_a_win();
        search
    }

    /// Searches until the lines that are asked for are solved, or the budget is used up. If only a move is wanted, it
    /// stops as soon as only one action is left that does not lose.
    pub(crate) fn run(mut self, Request { goal, budget, lines, on_progress, .. }: Request<'_>) -> Vec<Analysis> {
        let skip_if_forced = matches!(goal, SearchGoal::Move | SearchGoal::Shallow);
        let (mut next_check, mut next_report) = (budget.min_nodes, FIRST_REPORT);
        while self.tree[ROOT].solution.is_none() || !self.has_solved(lines.get()) {
            if self.moves_made >= next_check {
                next_check = self.moves_made + NODES_BETWEEN_CHECKS;
                if budget.is_exhausted(self.moves_made) || skip_if_forced && self.is_forced() {
                    break;
                }
            }
            if self.moves_made >= next_report {
                next_report *= 2;
                on_progress(&self.best_lines(lines.get()));
            }
            // One win solves the root, but the further lines are still to be searched.
            self.tree[ROOT].solution = None;
            self.visit(ROOT);
            self.tree[ROOT].visits += 1;
        }
        self.best_lines(lines.get())
    }

    /// Whether this many of the root's actions are solved as wins, or all of them are solved.
    fn has_solved(&self, lines: usize) -> bool {
        let solutions = self.children(ROOT).iter().map(|child| child.solution);
        let wins = solutions.clone().flatten().filter(|it| it.winner == self.position.turn());
        wins.count() >= lines || solutions.into_iter().all(|it| it.is_some())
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
            if self.tree[child].solution.is_none() {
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
