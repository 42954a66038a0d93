//! The results of a match so far.

use std::fmt;

use oxo_protocol::Detail;

use crate::first_player::FirstPlayerScore;
use crate::game::Game;
use crate::score::Score;

/// The results of a match.
#[derive(Default)]
pub struct Results {
    /// The score of A, the first contestant.
    pub score: Score,
    pub first_player: FirstPlayerScore,
    /// The games that were lost by a fault, in order. They count in the scores.
    pub forfeits: Vec<Forfeit>,
}

/// A game that a contestant lost by crashing, hanging or playing an illegal move.
pub struct Forfeit {
    /// The number of the game, counted from 1.
    game: u32,
    /// The number of the move that was due, counted from 1.
    move_number: usize,
    /// 0 for A, and 1 for B.
    pub contestant: usize,
    fault: Detail,
}

impl Results {
    /// Adds the games of one opening. A was the first player in the first of them.
    pub(crate) fn add_pair(&mut self, games: &[Game; 2]) {
        let (earlier, [first, second]) = (self.score.games(), games.each_ref().map(Game::first_players_points));
        self.score.0.add_pair([first, 1.0 - second]);
        self.first_player.add_pair([first, second], games.each_ref().map(|game| &game.end));
        for (game, Game { end, forfeit, .. }) in (earlier + 1..).zip(games) {
            let move_number = end.moves().len() + 1;
            if let &Some((contestant, ref fault)) = forfeit {
                self.forfeits.push(Forfeit { game, move_number, contestant, fault: fault.detail.clone() });
            }
        }
    }
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, move_number, contestant, fault } = self;
        write!(f, "{} forfeits game {game} at move {move_number}: {fault}", ["A", "B"][*contestant])
    }
}
