//! How each event changes a tournament.

use oxo_protocol::{Seq, TournamentId};

use super::event::Pair;
use super::{Entrant, Event, Leg, Pairing, Slot, Tournament, Verdict};
use crate::domain::room::{BrokenLog, Ending};

impl Tournament {
    /// The tournament after these events, or `None` if there are none.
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
            pairings,
            is_cancelled: false,
            next: None,
        };
        rest.iter().try_for_each(|event| tournament.apply(event))?;
        Ok(Some(tournament))
    }

    /// After an error the tournament is in no defined state, and must be dropped.
    pub(crate) fn apply(&mut self, event: &Event) -> Result<(), BrokenLog> {
        self.seq += 1;
        self.change(event).ok_or(BrokenLog(Seq(self.seq)))
    }

    /// Returns `None` if the event makes no sense here.
    fn change(&mut self, event: &Event) -> Option<()> {
        match *event {
            Event::Created(_) => return None,
            Event::Entered { player, kind } => match self.index_of(player) {
                Some(index) => self.entrants[index].missed = 0,
                None => self.entrants.push(Entrant { player, kind, is_out: false, missed: 0, has_played: false }),
            },
            Event::Left { player, barred } => {
                self.barred.extend(barred.then_some(player));
                match (self.index_of(player), self.rounds) {
                    (Some(index), Some(_)) => self.entrants[index].is_out = true,
                    (Some(index), None) => _ = self.entrants.remove(index),
                    (None, _) => {}
                }
            }
            Event::Started { ref draw, rounds } => {
                let drawn = draw.iter().map(|&player| Some(self.entrants[self.index_of(player)?]));
                (self.entrants, self.rounds) = (drawn.collect::<Option<_>>()?, Some(rounds));
            }
            Event::Paired { ref pairs, bye } => {
                let mut named = pairs.iter().flat_map(|pair| pair.sides).chain(bye);
                named.all(|index| index < self.entrants.len()).then(|| self.byes.push(bye))?;
                let round = self.rounds_paired();
                let pairing = |Pair { sides, opening }| Pairing { round, sides, opening, legs: Default::default() };
                self.pairings.extend(pairs.iter().cloned().map(pairing));
            }
            Event::Exhausted => self.rounds = Some(self.rounds_paired()),
            Event::Begun { slot, room } => self.unscored_leg(slot)?.room = Some(room),
            Event::Scored { slot, verdict } => {
                let leg = self.unscored_leg(slot)?;
                leg.verdict = Some(verdict);
                if verdict.why.is_void() {
                    leg.give_up_replay();
                }
                self.note_attendance(slot, verdict);
            }
            Event::Reopened { slot } => {
                let pairing = self.pairings.get_mut(slot.pairing)?;
                let leg = pairing.legs.get_mut(slot.leg)?;
                *leg = Leg { room: None, verdict: None, earlier: Some((leg.room, leg.verdict?)) };
                pairing.sides.into_iter().for_each(|index| self.entrants[index].missed = 0);
            }
            Event::Cancelled => {
                self.is_cancelled = true;
                let legs = self.pairings.iter_mut().flat_map(|pairing| &mut pairing.legs);
                legs.filter(|leg| leg.room.is_none() && leg.verdict.is_none()).for_each(Leg::give_up_replay);
            }
            Event::Unlisted => self.settings.listed = false,
            Event::Repeated { next } => self.next = Some(next),
        }
        Some(())
    }

    fn unscored_leg(&mut self, slot: Slot) -> Option<&mut Leg> {
        self.pairings.get_mut(slot.pairing)?.legs.get_mut(slot.leg).filter(|leg| leg.verdict.is_none())
    }

    fn note_attendance(&mut self, slot: Slot, Verdict { winner, why }: Verdict) {
        for (side, index) in self.pairings[slot.pairing].sides.into_iter().enumerate() {
            let Entrant { missed, has_played, .. } = &mut self.entrants[index];
            match why {
                Ending::NoShow if winner != Some(side) => *missed = missed.saturating_add(1),
                // These say nothing of whether the winner was there.
                Ending::NoShow | Ending::Removed => {}
                _ => (*missed, *has_played) = (0, true),
            }
        }
    }
}
