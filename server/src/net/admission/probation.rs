//! Probation: the few seconds that a connection gets when it arrives over a limit on connections or sockets.
//!
//! Nothing is known about a client before it has sent something. Refusing it at once would also refuse health checks,
//! the operator, and players who are reconnecting to a game. So it gets one of a small number of places in which to
//! show that it is one of those.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::{Address, Exceeded};
use crate::common::constants::PROBATION_TIME;

/// The connections that are on probation, oldest first.
pub(super) struct ProbationPool {
    capacity: usize,
    occupants: Mutex<Vec<Weak<Probation>>>,
}

/// One connection's place in the pool. Dropping it frees the place.
pub(crate) struct Probation {
    /// The limit that the connection is over, which it is told if it is turned away.
    pub exceeded: Exceeded,
    address: Address,
    deadline: Instant,
    eviction: CancellationToken,
}

impl ProbationPool {
    pub(super) fn new(capacity: u32) -> Self {
        Self { capacity: capacity as usize, occupants: Mutex::default() }
    }

    /// Gives a connection a place. If the pool is full, the address that holds the most places loses its oldest, so a
    /// flood from one address evicts only its own connections.
    pub(super) fn enter(&self, address: Address, exceeded: Exceeded) -> Arc<Probation> {
        let mut occupants = self.occupants.lock();
        let mut present: Vec<_> = occupants.iter().filter_map(Weak::upgrade).collect();
        if present.len() >= self.capacity {
            let mut places = HashMap::<_, usize>::new();
            present.iter().for_each(|it| *places.entry(it.address).or_default() += 1);
            let oldest_of_most = (0..present.len()).rev().max_by_key(|&index| places[&present[index].address]);
            oldest_of_most.into_iter().for_each(|index| present.remove(index).eviction.cancel());
        }
        let deadline = Instant::now() + PROBATION_TIME;
        let probation = Arc::new(Probation { exceeded, address, deadline, eviction: CancellationToken::new() });
        *occupants = present.iter().chain([&probation]).map(Arc::downgrade).collect();
        probation
    }
}

impl Probation {
    /// Resolves when the time is up, or when the place has gone to a newer connection.
    pub(crate) fn ended(&self) -> impl Future<Output = ()> + use<> {
        let ended = timeout_at(self.deadline, self.eviction.clone().cancelled_owned());
        async { _ = ended.await }
    }
}

#[cfg(test)]
#[test]
fn a_flood_from_one_address_evicts_only_its_own_connections_oldest_first() {
    let (pool, exceeded) = (ProbationPool::new(3), Exceeded { limit: super::Limit::Connections, wait: None });
    let enter = |host: u8| pool.enter(std::net::IpAddr::from([192, 0, 2, host]).into(), exceeded);
    drop(enter(3));
    let entered = [1, 2, 2, 2, 2].map(enter);
    assert_eq!(entered.each_ref().map(|it| it.eviction.is_cancelled()), [false, true, true, false, false]);
}
