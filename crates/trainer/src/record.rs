//! The record of a self-play game, which is one line of text, and the training targets that follow from it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use oxo_rules::{Action, Coord, Position, Ruleset, Seat, Setup};

/// A score beyond this, in log-odds, is a proved win or loss.
pub(crate) const PROVED_SCORE: f32 = 100.0;
/// The λ of TD(λ): the weight in a position's target of what happened later. Its own search has the rest.
const LAMBDA: f32 = 0.7;

#[derive(PartialEq, Debug)]
pub(crate) struct Record {
    pub ruleset: Ruleset,
    pub turns: Vec<Turn>,
}

/// One move of a game.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Turn {
    pub played: Coord,
    /// The search's best move, and its score in log-odds for the mover. The moves of the opening have none.
    pub search: Option<(Coord, f32)>,
}

impl Record {
    /// The expected score of the mover before each turn that was searched, from 0 to 1.
    ///
    /// Later searches saw further, so each target blends in the next one. That stops at a move which was played to
    /// explore, because what followed it says nothing about the best move.
    pub(crate) fn targets(&self) -> Vec<Option<f32>> {
        let mut next: Option<f32> = None;
        let target = |turn: &Turn| {
            next = turn.search.map(|(best, score)| {
                let later = next.filter(|_| best == turn.played && score.abs() < PROVED_SCORE);
                later.map_or(sigmoid(score), |later| (1.0 - LAMBDA) * sigmoid(score) + LAMBDA * (1.0 - later))
            });
            next
        };
        let mut targets = Vec::from_iter(self.turns.iter().rev().map(target));
        targets.reverse();
        targets
    }
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The ruleset that is written `SIZE,K,RULE`, where the rule is `free`, `exact` or `renju`.
pub(crate) fn ruleset(text: &str) -> Result<Ruleset> {
    let [size, k, rule @ ("free" | "exact" | "renju")] = text.split(',').collect::<Vec<_>>()[..] else {
        bail!("{text:?} is not a ruleset such as 15,5,free, 15,5,exact or 15,5,renju");
    };
    let mut setup = Setup::default();
    (setup.size, setup.k, setup.exact) = (Some(size.parse()?), Some(k.parse()?), rule == "exact");
    setup.variant = (rule == "renju").then(|| rule.into());
    Ok(setup.ruleset()?)
}

/// Writes the ruleset, and then each turn as `ROW,COL[,SCORE[,BEST_ROW,BEST_COL]]`.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.ruleset.rules();
        let rule = self.ruleset.variant().map_or(if rules.exact() { "exact" } else { "free" }, |it| it.name());
        write!(f, "{},{},{rule}", rules.size(), rules.k())?;
        self.turns.iter().try_for_each(|&Turn { played, search }| {
            write!(f, " {},{}", played.row, played.col)?;
            match search {
                Some((best, score)) if best != played => write!(f, ",{score:.2},{},{}", best.row, best.col),
                Some((_, score)) => write!(f, ",{score:.2}"),
                None => Ok(()),
            }
        })
    }
}

impl FromStr for Record {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        let cell = |row: &str, col: &str| anyhow::Ok(Coord { row: row.parse()?, col: col.parse()? });
        let turn = |text: &str| {
            let (played, search) = match text.split(',').collect::<Vec<_>>()[..] {
                [row, col] => (cell(row, col)?, None),
                [row, col, score] => (cell(row, col)?, Some((cell(row, col)?, score.parse()?))),
                [row, col, score, best_row, best_col] => {
                    (cell(row, col)?, Some((cell(best_row, best_col)?, score.parse()?)))
                }
                _ => bail!("{text:?} is not a move"),
            };
            Ok(Turn { played, search })
        };
        let mut words = line.split(' ');
        let ruleset = ruleset(words.next().context("the line is empty")?)?;
        let turns: Vec<_> = words.map(turn).collect::<Result<_>>()?;
        let mut position = Position::new(ruleset.clone(), Seat::FIRST);
        for (number, Turn { played, search }) in (1..).zip(&turns) {
            ensure!(search.is_none_or(|(_, score)| score.is_finite()), "move {number} has no finite score");
            position.apply(Action::Place(*played)).with_context(|| format!("move {number} is illegal"))?;
        }
        Ok(Self { ruleset, turns })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_round_trips() {
        for line in ["15,5,renju 7,7 7,8,-0.25 8,8,1.50,6,6", "20,5,exact 0,19", "6,4,free"] {
            assert_eq!(line.parse::<Record>().unwrap().to_string(), line);
        }
    }

    #[test]
    fn a_win_raises_earlier_targets_as_far_back_as_an_exploring_move() {
        let record: Record = "15,5,free 7,7 7,8,0.00,9,9 8,8,0.00 6,6,-140.00".parse().unwrap();
        assert_eq!(record.targets(), [None, Some(0.5), Some(0.5 + LAMBDA / 2.0), Some(0.0)]);
    }
}
