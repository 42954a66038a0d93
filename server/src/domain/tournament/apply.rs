//! Applies events to a tournament. This is the only code that changes one.

use oxo_protocol::{Seq, TournamentId};

use super::event::{Pair, PairingSystem};
use super::ladder::Ladder;
use super::{Entrant, Event, GameOutcome, Pairing, PairingGame, Settings, Slot, Tournament};
use crate::domain::room::{BrokenLog, Ending};

impl Tournament {
    /// Rebuilds a tournament from its log. Returns `None` if the log is empty.
    pub(crate) fn replay(id: TournamentId, log: &[Event]) -> Result<Option<Self>, BrokenLog> {
        let Some((first, rest)) = log.split_first() else { return Ok(None) };
        let mut tournament = match first.clone() {
            Event::Created(settings) => Self::new(id, settings),
            Event::Checkpoint(checkpoint) => Self::from_checkpoint(id, *checkpoint),
            _ => return Err(BrokenLog(Seq(1))),
        };
        rest.iter().try_for_each(|event| tournament.apply(event))?;
        Ok(Some(tournament))
    }

    pub(super) fn new(id: TournamentId, settings: Settings) -> Self {
        let is_ladder = matches!(settings.system, PairingSystem::Ladder { .. });
        let (entrants, barred, hosted, byes, pairings) = Default::default();
        Self {
            id,
            seq: 1,
            settings,
            entrants,
            barred,
            hosted,
            ladder: is_ladder.then(Ladder::default),
            rounds: is_ladder.then_some(u32::MAX),
            byes,
            byes_break_ties: false,
            pairings,
            is_cancelled: false,
            next_run: None,
        }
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
                Some(index) => (self.entrants[index].no_shows, self.entrants[index].is_out) = (0, false),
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
                let (round, games) = (self.round_number(), Default::default());
                let pairing = |Pair { sides, opening }| Pairing { round, sides, opening, games, details: [None, None] };
                self.pairings.extend(pairs.iter().cloned().map(pairing));
            }
            Event::PairingsExhausted => self.rounds = Some(self.rounds_paired()),
            Event::Begun { slot, room } => self.unscored_game(slot)?.room = Some(room),
            Event::Scored { slot, outcome, ref detail } => {
                let game = self.unscored_game(slot)?;
                game.outcome = Some(outcome);
                if outcome.why.is_void() {
                    game.cancel_replay();
                } else {
                    self.pairings[slot.pairing].details[slot.game].clone_from(detail);
                }
                self.record_attendance(slot, outcome);
                self.rate_on_ladder(slot, outcome.why);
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
            Event::Hosted { player, ref fault } => _ = self.hosted.insert(player, fault.clone()),
            Event::Versioned { player, ref label, at_ms } => {
                self.ladder.as_mut()?.add_version(player, label.clone(), at_ms);
            }
            Event::RoundBegan { at_ms } => {
                self.entrants.retain(|entrant| !entrant.is_out);
                (self.pairings, self.byes) = Default::default();
                self.ladder.as_mut()?.begin_round(at_ms, |player| self.entrants.iter().any(|it| it.player == player));
            }
            Event::Checkpoint(ref checkpoint) => (checkpoint.seq == self.seq).then_some(())?,
        }
        Some(())
    }

    fn unscored_game(&mut self, slot: Slot) -> Option<&mut PairingGame> {
        self.pairings.get_mut(slot.pairing)?.games.get_mut(slot.game).filter(|game| game.outcome.is_none())
    }

    fn rate_on_ladder(&mut self, slot: Slot, why: Ending) {
        let (pairing, sides) = (&self.pairings[slot.pairing], self.sides(slot.pairing));
        let scores = [0, 1].map(|side| Some((sides[side].player, pairing.score(slot.game, side)?)));
        if let (Some(ladder), [Some(a), Some(b)]) = (&mut self.ladder, scores) {
            ladder.add_game([a, b], why, self.pairings[slot.pairing].games[slot.game].room.is_some());
        }
    }

    fn record_attendance(&mut self, slot: Slot, GameOutcome { winner, why }: GameOutcome) {
        let is_unplayed = self.pairings[slot.pairing].games[slot.game].room.is_none();
        for (side, index) in self.pairings[slot.pairing].sides.into_iter().enumerate() {
            let Entrant { no_shows, has_played, .. } = &mut self.entrants[index];
            match why {
                Ending::NoShow if winner != Some(side) => *no_shows = no_shows.saturating_add(1),
                // These endings do not show whether this entrant was present.
                Ending::NoShow | Ending::Removed => {}
                Ending::Crashed | Ending::Timeout | Ending::Illegal if is_unplayed => {}
                _ => (*no_shows, *has_played) = (0, true),
            }
        }
    }
}
