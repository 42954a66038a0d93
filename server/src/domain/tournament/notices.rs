//! What a tournament's entrants are told: each game's result, and each change that concerns them.

use oxo_protocol::{Handle, Notice, PlayerId, TournamentChange, TournamentStatus};

use super::standings::{StandingsRow, points};
use super::{Slot, Tournament};
use crate::domain::room::{Ending, Score};

/// What the entrants know of a tournament. [`Tournament::updates_since`] compares it with a later state.
pub(crate) struct Known {
    status: TournamentStatus,
    away: Vec<PlayerId>,
    removals: usize,
}

impl Tournament {
    pub(crate) fn known(&self) -> Known {
        Known { status: self.status(), away: self.away().collect(), removals: self.barred.len() }
    }

    /// The notices of what has changed since `before`, each with its recipient.
    pub(crate) fn updates_since(&self, before: &Known, name: impl Fn(PlayerId) -> Handle) -> Vec<(PlayerId, Notice)> {
        let new_status = match self.status() {
            status if status == before.status => None,
            TournamentStatus::Running if before.status == TournamentStatus::Open => Some(TournamentChange::Started),
            TournamentStatus::Finished => Some(TournamentChange::Finished),
            TournamentStatus::Cancelled => Some(TournamentChange::Cancelled),
            _ => None,
        };
        let removed = self.barred[before.removals..].iter().map(|&player| (player, TournamentChange::Removed));
        let away = self.away().filter(|it| !before.away.contains(it) && !self.status().is_over());
        let everyone = new_status.into_iter().flat_map(|what| self.remaining().map(move |player| (player, what)));
        let changes = removed.chain(away.map(|player| (player, TournamentChange::Away))).chain(everyone);
        let standings = if new_status == Some(TournamentChange::Finished) { self.standings() } else { Vec::new() };
        let notice = |player, what| match self.update(what) {
            Notice::TournamentUpdate { tournament, what: TournamentChange::Finished, message } => {
                let message = format!("{message} {}", self.final_result(&standings, player, &name));
                Notice::TournamentUpdate { tournament, what, message }
            }
            notice => notice,
        };
        changes.map(|(player, what)| (player, notice(player, what))).collect()
    }

    /// Tells the entrant `to` their own rank, and who won.
    fn final_result(&self, standings: &[StandingsRow], to: PlayerId, name: impl Fn(PlayerId) -> Handle) -> String {
        let player = |row: &StandingsRow| self.entrants[row.entrant].player;
        let rank = standings.iter().find(|row| player(row) == to).map_or(0, |row| row.rank);
        let winners = match standings.partition_point(|row| row.rank == 1) {
            1 => format!("{} won", name(player(&standings[0]))),
            2 => format!("{} and {} won", name(player(&standings[0])), name(player(&standings[1]))),
            count => format!("{count} entrants share first place"),
        };
        format!("Your rank is {rank} of {}, and {winners}.", standings.len())
    }

    /// The notices for the entrants whom the organiser has entered in this run of an earlier tournament.
    pub(crate) fn entry_updates(&self) -> impl Iterator<Item = (PlayerId, Notice)> {
        self.remaining().map(|player| (player, self.update(TournamentChange::Entered)))
    }

    fn update(&self, what: TournamentChange) -> Notice {
        let title = &self.settings.title;
        let message = match what {
            TournamentChange::Entered => format!("“{title}” is being run again, and you are entered."),
            TournamentChange::Removed => format!("The organiser has removed you from “{title}”."),
            TournamentChange::Away => format!("You missed two games in “{title}”. Say that you are back to play on."),
            TournamentChange::Started => format!("“{title}” has started."),
            TournamentChange::Cancelled => format!("“{title}” was cancelled."),
            _ => format!("“{title}” is over."),
        };
        Notice::TournamentUpdate { tournament: self.id, what, message }
    }

    fn remaining(&self) -> impl Iterator<Item = PlayerId> {
        self.entrants.iter().filter(|it| !it.is_out).map(|it| it.player)
    }

    fn away(&self) -> impl Iterator<Item = PlayerId> {
        self.entrants.iter().filter(|it| !it.is_out && it.is_away()).map(|it| it.player)
    }

    /// The notice that tells the player `to` the outcome of a game. It is `None` if there is no outcome, or the game is
    /// not theirs.
    pub(crate) fn report(&self, slot: Slot, to: PlayerId, name: impl Fn(PlayerId) -> Handle) -> Option<Notice> {
        let (pairing, sides) = (&self.pairings[slot.pairing], self.sides(slot.pairing));
        let (game, side) = (pairing.games[slot.game], sides.iter().position(|entrant| entrant.player == to)?);
        let (why, score, opponent) = (game.outcome?.why, pairing.score(slot.game, side), name(sides[1 - side].player));
        let message = match (score, self.forfeit_reason(why)) {
            (None, _) => format!("Your game against {opponent} was cancelled with the tournament."),
            (Some(Score::Draw), _) => format!("You drew with {opponent}."),
            (Some(Score::Win), None) => format!("You beat {opponent}."),
            (Some(Score::Loss), None) => format!("You lost to {opponent}."),
            (Some(Score::Win), Some(reason)) => format!("You win by forfeit: {opponent} {reason}."),
            (Some(Score::Loss), Some(reason)) => format!("You forfeit a game against {opponent}: you {reason}."),
        };
        let message = pairing.details[slot.game].as_ref().map_or(message.clone(), |it| format!("{message} [{it}]"));
        let points = score.map(points).unwrap_or_default();
        Some(Notice::Scored { tournament: self.id, room: game.room, points, reason: why.into(), message })
    }

    /// The games that `player` has lost by forfeit.
    pub(crate) fn forfeits_of(&self, player: PlayerId) -> impl Iterator<Item = Slot> {
        let forfeited = self.games().filter(|(_, game)| game.outcome.is_some_and(|outcome| outcome.why.is_forfeit()));
        forfeited.map(|(slot, _)| slot).filter(move |slot| {
            let side = self.sides(slot.pairing).iter().position(|entrant| entrant.player == player);
            side.and_then(|side| self.pairings[slot.pairing].score(slot.game, side)) == Some(Score::Loss)
        })
    }

    /// What the loser did, worded to follow their name. It is `None` if the ending is not a forfeit.
    fn forfeit_reason(&self, why: Ending) -> Option<String> {
        let seconds = self.settings.move_ms as f64 / 1000.0;
        Some(match why {
            Ending::NoShow => "did not show up".into(),
            Ending::Timeout => format!("made no move within {seconds} s"),
            Ending::Abandoned => "left and did not come back".into(),
            Ending::Illegal => "made an illegal move".into(),
            Ending::Crashed => "crashed".into(),
            Ending::Removed => "withdrew or got removed".into(),
            _ => return None,
        })
    }
}
