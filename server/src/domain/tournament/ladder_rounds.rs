//! When a ladder's next round is due, and who plays in it.

use oxo_protocol::PlayerId;
use rand::Rng;

use super::event::PairingSystem;
use super::ladder::Ladder;
use super::{Entrant, Event, Tournament, pairing};
use crate::common::constants::ROUNDS_PER_CHECKPOINT;

impl Tournament {
    /// The next step towards a ladder's next round, once all its games are over: `RoundBegan`, and then `Paired`.
    pub(super) fn next_ladder_round(
        &self,
        ladder: &Ladder,
        is_online: &impl Fn(PlayerId) -> bool,
        now_ms: i64,
        rng: &mut impl Rng,
    ) -> Vec<Event> {
        let is_unpaired = ladder.round > 0 && self.rounds_paired() == 0;
        if !is_unpaired {
            // The second test is for a clock that has been set back, which would otherwise stop the ladder.
            let is_early =
                self.next_round_ms().is_some_and(|next| now_ms < next) && ladder.round_began_ms <= Some(now_ms);
            let is_due = !is_early && self.awaits_round(is_online);
            return is_due.then_some(Event::RoundBegan { at_ms: now_ms }).into_iter().collect();
        }
        let rng = &mut self.rng_for(ladder.round, rng);
        let candidate = |entrant: usize| {
            let record = ladder.record(self.entrants[entrant].player);
            pairing::Rated { entrant, rating: record.strength.0.rating, deviation: record.strength.0.deviation }
        };
        let round = pairing::by_rating(self.available(is_online).map(candidate).collect(), rng);
        let is_log_long = ladder.round.is_multiple_of(ROUNDS_PER_CHECKPOINT);
        let checkpoint = is_log_long.then(|| Event::Checkpoint(Box::new(self.checkpoint(ladder))));
        checkpoint.into_iter().chain([self.with_openings(round, rng)]).collect()
    }

    /// The earliest time of a ladder's next round, if it has had one.
    pub(super) fn next_round_ms(&self) -> Option<i64> {
        let PairingSystem::Ladder { round_ms } = self.settings.system else { return None };
        Some(self.ladder.as_ref()?.round_began_ms? + round_ms.cast_signed()).filter(|_| !self.is_cancelled)
    }

    /// Whether it is a ladder that will have another round if its bots stay online. Each enters again when it
    /// reconnects, which starts the actor, so a ladder that nobody plays on costs nothing.
    pub(crate) fn awaits_round(&self, is_online: impl Fn(PlayerId) -> bool) -> bool {
        self.ladder.is_some() && !self.is_cancelled && self.available(&is_online).count() >= 2
    }

    /// The indexes of the entrants whom a ladder can pair.
    fn available(&self, is_online: &impl Fn(PlayerId) -> bool) -> impl Iterator<Item = usize> {
        let can_play = |it: Entrant| !it.is_out && !it.is_away() && self.fault_of(it).is_none() && is_online(it.player);
        (0..self.entrants.len()).filter(move |&index| can_play(self.entrants[index]))
    }
}
