//! Reads the best lines and their verdicts out of the search tree.

use oxo_rules::Coord;

use super::node::{Node, Solution};
use super::playout::winning_actions;
use super::{ROOT, TreeSearch};
use crate::analysis::{Analysis, cell_of};
use crate::verdict::Verdict;

impl TreeSearch {
    /// The best `count` lines so far, best first. With three or more players a line has no verdict, unless it wins at
    /// once.
    pub(super) fn best_lines(&mut self, count: usize) -> Vec<Analysis> {
        let (mut rest, mut lines) = (Vec::from_iter(self.tree[ROOT].children()), Vec::new());
        let mut ceiling = 100;
        while let Some(child) = self.best_of(rest.iter().copied()).filter(|_| lines.len() < count) {
            let is_settled = rest.iter().all(|&it| self.tree[it].solution.is_some());
            let verdict = match self.verdict(&self.tree[child], is_settled) {
                // An action with few visits has an estimate near to even, which must not rank it above a better one.
                Verdict::Estimate(percent) => Verdict::Estimate(percent.min(ceiling)),
                proved => proved,
            };
            ceiling = verdict.percent();
            let verdict = Some(verdict).filter(|&it| self.position.active().len() <= 2 || it == Verdict::Win(1));
            let line = self.principal_variation(child);
            lines.push(Analysis { depth: line.len() as u16, line, choice: None, verdict, nodes: self.moves_made });
            rest.retain(|&it| it != child);
        }
        lines
    }

    /// The one of these siblings to play: a solved win, or else the most visited one, unless a solved draw is better
    /// than that. If all are solved, it is the best of them.
    fn best_of(&self, children: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let mover = self.position.turn()?;
        let solved = children.clone().filter_map(|child| Some((child, self.tree[child].solution?.rank_for(mover))));
        let unsolved = children.filter(|&child| self.tree[child].solution.is_none());
        let most_visited = unsolved.max_by(|&a, &b| self.tree[a].compare_visits(&self.tree[b]));
        let beats_unsolved = |&(_, rank): &(usize, i32)| {
            rank > 0 || most_visited.is_none_or(|it| rank == 0 && self.tree[it].points < self.draw_points)
        };
        solved.max_by_key(|&(_, rank)| rank).filter(beats_unsolved).map(|(child, _)| child).or(most_visited)
    }

    /// The verdict on a child of the root. A draw counts as proved only if no unsolved action might be better.
    fn verdict(&self, child: &Node, is_settled: bool) -> Verdict {
        match child.solution {
            Some(Solution { winner: None, .. }) if is_settled => Verdict::Draw,
            Some(Solution { winner: None, .. }) => Verdict::estimate(self.draw_points.into()),
            Some(Solution { winner, plies }) if winner == self.position.turn() => Verdict::Win(plies + 1),
            Some(Solution { plies, .. }) => Verdict::Loss(plies + 1),
            None => Verdict::estimate(child.cautious_points(self.draw_points).into()),
        }
    }

    /// Follows the best children, from this child of the root on.
    fn principal_variation(&mut self, first: usize) -> Vec<Coord> {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(child) = next {
            line.push(self.tree[child].action);
            self.position.apply(self.tree[child].action).expect("the tree holds only legal actions");
            next = self.best_of(self.tree[child].children());
        }
        let win = winning_actions(&self.position).next();
        line.iter().for_each(|_| _ = self.position.take_back());
        line.into_iter().chain(win).filter_map(cell_of).collect()
    }
}
