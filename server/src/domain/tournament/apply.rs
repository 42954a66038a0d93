//! Applies events to a tournament. This is the only code that changes one.

use oxo_protocol::{Seq, TournamentId};

use super::event::Pair;
use super::{Entrant, Event, GameOutcome, Pairing, PairingGame, Slot, Tournament};
use crate::domain::room::{BrokenLog, Ending};

impl Tournament {
    /// Rebuilds a tournament from its log. Returns `None` if the log is empty.
    pub(crate) fn replay(id: TournamentId, log: &[Event]) -> Result<Option<Self>, BrokenLog> {
        let Some((first, rest)) = log.split_first() else { return Ok(None) };
        let Event::Created(settings) = first.clone() else { return Err(BrokenLog(Seq(1))) };
        let (entrants, barred, byes, pairings) = Default::default();
        let mut tournament = Self {
            id,
            seq: 1,
            settings,
            entrants,
            barred,
            rounds: None,
            byes,
            byes_break_ties: false,
            pairings,
            is_cancelled: false,
            next_run: None,
        };
        rest.iter().try_for_each(|event| tournament.apply(event))?;
        Ok(Some(tournament))
    }

    /// Applies the next event of the log. After an error the tournament may be half updated, and must be dropped.
    pub(crate) fn apply(&mut self, event: &Event) -> Result<(), BrokenLog> {
        self.seq += 1;
        self.apply_event(event).ok_or(BrokenLog(Seq(self.seq)))
    }

    /// Returns `None` if the event is impossible in the current state.
    fn apply_event(&mut self, event: &Event) -> Option<()> {
        match *event {
            Event::Created(_) => return None,
            Event::Entered { player, kind } => match self.index_of(player) {
                Some(index) => self.entrants[index].no_shows = 0,
                None => self.entrants.push(Entrant { player, kind, is_out: false, no_shows: 0, has_played: false }),
            },
            Event::Left { player, barred } => {
                self.barred.extend(barred.then_some(player));
                match (self.index_of(player), self.rounds) {
                    (Some(index), Some(_)) => self.entrants[index].is_out = true,
                    (Some(index), None) => _ = self.entrants.remove(index),
                    (None, _) => {}
                }
            }
            Event::Started { ref seeding, rounds, byes_break_ties } => {
                self.byes_break_ties = byes_break_ties;
                let seeded = seeding.iter().map(|&player| Some(self.entrants[self.index_of(player)?]));
                (self.entrants, self.rounds) = (seeded.collect::<Option<_>>()?, Some(rounds));
            }
            Event::Paired { ref pairs, bye } => {
                let mut named = pairs.iter().flat_map(|pair| pair.sides).chain(bye);
                named.all(|index| index < self.entrants.len()).then(|| self.byes.push(bye))?;
                let round = self.rounds_paired();
                let pairing = |Pair { sides, opening }| Pairing { round, sides, opening, games: Default::default() };
                self.pairings.extend(pairs.iter().cloned().map(pairing));
            }
            Event::PairingsExhausted => self.rounds = Some(self.rounds_paired()),
            Event::Begun { slot, room } => self.unscored_game(slot)?.room = Some(room),
            Event::Scored { slot, outcome } => {
                let game = self.unscored_game(slot)?;
                game.outcome = Some(outcome);
                if outcome.why.is_void() {
                    game.cancel_replay();
                }
                self.record_attendance(slot, outcome);
            }
            Event::Reopened { slot } => {
                let pairing = self.pairings.get_mut(slot.pairing)?;
                let game = pairing.games.get_mut(slot.game)?;
                *game = PairingGame { room: None, outcome: None, before_replay: Some((game.room, game.outcome?)) };
                pairing.sides.into_iter().for_each(|index| self.entrants[index].no_shows = 0);
            }
            Event::Cancelled => {
                self.is_cancelled = true;
                let games = self.pairings.iter_mut().flat_map(|pairing| &mut pairing.games);
                games.filter(|game| game.room.is_none() && game.outcome.is_none()).for_each(PairingGame::cancel_replay);
            }
            Event::Unlisted => self.settings.listed = false,
            Event::Repeated { next } => self.next_run = Some(next),
        }
        Some(())
    }

    fn unscored_game(&mut self, slot: Slot) -> Option<&mut PairingGame> {
        self.pairings.get_mut(slot.pairing)?.games.get_mut(slot.game).filter(|game| game.outcome.is_none())
    }

    fn record_attendance(&mut self, slot: Slot, GameOutcome { winner, why }: GameOutcome) {
        for (side, index) in self.pairings[slot.pairing].sides.into_iter().enumerate() {
            let Entrant { no_shows, has_played, .. } = &mut self.entrants[index];
            match why {
                Ending::NoShow if winner != Some(side) => *no_shows = no_shows.saturating_add(1),
                // These endings do not show whether this entrant was present.
                Ending::NoShow | Ending::Removed => {}
                _ => (*no_shows, *has_played) = (0, true),
            }
        }
    }
}
