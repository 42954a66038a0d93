//! Lag compensation: a player's clock is not charged for the time that the position and their move spend in transit.
//!
//! A client can make its round trip look longer than it is, by delaying its pongs. So refunds come out of a quota, as
//! on lichess, which bounds what that can gain.

use oxo_rules::{Rules, Seat};

use crate::common::constants::{LAG_QUOTA_MS, LAG_REFILL_MS};

/// By seat, the milliseconds of lag that can still be refunded. It is kept in memory only.
pub(super) struct LagQuotas([u16; Rules::MAX_PLAYERS as usize]);

impl LagQuotas {
    pub(super) fn full() -> Self {
        Self([LAG_QUOTA_MS; _])
    }

    /// What a move with this round trip would be refunded.
    pub(super) fn allowance_ms(&self, seat: Seat, round_trip_ms: u32) -> u64 {
        round_trip_ms.min(self.0[seat.index()].into()).into()
    }

    /// Takes one move's refund out of the quota, and refills it.
    pub(super) fn refund_ms(&mut self, seat: Seat, round_trip_ms: u32) -> u64 {
        let refund = self.allowance_ms(seat, round_trip_ms);
        let quota = &mut self.0[seat.index()];
        *quota = (*quota - refund as u16 + LAG_REFILL_MS).min(LAG_QUOTA_MS);
        refund
    }
}

#[cfg(test)]
#[test]
fn an_honest_link_is_refunded_in_full_and_a_faked_one_only_the_refill() {
    let refunds = |round_trips: [u32; 4]| {
        let mut quotas = LagQuotas::full();
        round_trips.map(|round_trip| quotas.refund_ms(Seat::FIRST, round_trip))
    };
    assert_eq!(refunds([300, 300, 900, 300]), [300, 300, 900, 300]);
    assert_eq!(refunds([60_000; 4]), [1000, 350, 350, 350]);
}
