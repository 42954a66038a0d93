//! The limits on passwords: how many may be guessed, and how many are hashed at once.
//!
//! Guesses are counted by address, by name, and by the two together. A name's own limit refuses nobody, or a stranger
//! could lock its owner out. Once it is reached, each address only gets fewer tries at that name.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::Instant;

use oxo_protocol::Refusal;

use super::{Address, Admission, Exceeded, Limit, Subject};
use crate::common::low_priority::run_at_low_priority;

impl Admission {
    /// Runs `is_right`, which checks a password for `name`, and counts it if it is wrong. The guess is charged first and
    /// refunded afterwards, so that guesses which arrive together cannot all pass the same check.
    pub(crate) async fn check_guess(
        &self,
        name: impl Hash,
        address: Address,
        is_right: impl FnOnce() -> bool + Send + 'static,
    ) -> Result<bool, Refusal> {
        let charged = self.charge_guess(name, address, Instant::now())?;
        let outcome = self.run_hash(address, is_right).await;
        if outcome != Ok(false) {
            charged.into_iter().for_each(|(limit, who)| self.limiter.refund(limit, who));
        }
        outcome
    }

    /// Returns the limits that were charged. A guess that is refused is charged to none.
    fn charge_guess(&self, name: impl Hash, address: Address, now: Instant) -> Result<Vec<(Limit, Subject)>, Exceeded> {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let (pair, name) = (Subject::Login(hasher.hash_one((&name, address))), Subject::Login(hasher.hash_one(&name)));
        let is_late = self.limiter.check(Limit::NameGuesses, name, now).is_err();
        let limits = [
            (Limit::PairGuesses, pair, true),
            (Limit::AddressGuesses, Subject::Address(address), true),
            (Limit::LatePairGuesses, pair, is_late),
            (Limit::NameGuesses, name, false),
        ];
        let mut charged = Vec::new();
        for (limit, who, refuses) in limits {
            match self.limiter.spend(limit, who, now) {
                Ok(()) => charged.push((limit, who)),
                Err(exceeded) if refuses => {
                    charged.into_iter().for_each(|(limit, who)| self.limiter.refund(limit, who));
                    return Err(exceeded);
                }
                Err(_) => {}
            }
        }
        Ok(charged)
    }

    /// Runs work that hashes a password, away from the threads that serve moves. Addresses take turns, so a flood from
    /// one delays another's sign-in by one hash.
    pub(crate) async fn run_hash<T: Send + 'static>(
        &self,
        address: Address,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let own_turn = self.limiter.wait_for(Limit::AddressPasswords, Subject::Address(address)).await;
        let place = self.limiter.acquire(Limit::Passwords, Subject::Server)?;
        let thread = self.limiter.wait_for(Limit::PasswordThreads, Subject::Server).await;
        run_at_low_priority(move || {
            let _permits = (own_turn, place, thread);
            work()
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;
    use std::sync::Arc;
    use std::sync::atomic::AtomicU32;
    use std::sync::atomic::Ordering::SeqCst;

    use futures::future::join_all;

    use super::*;
    use crate::net::admission::Policy;

    fn address(number: u8) -> Address {
        IpAddr::from([192, 0, 2, number]).into()
    }

    /// How many wrong guesses at a name an address gets before it is refused.
    fn tries(admission: &Admission, name: &str, from: u8) -> usize {
        (0..1000).take_while(|_| admission.charge_guess(name, address(from), Instant::now()).is_ok()).count()
    }

    #[tokio::test]
    async fn strangers_get_ever_fewer_tries_at_a_name_and_its_owner_still_signs_in() {
        let admission = Admission::new(Policy::default(), 0);
        assert_eq!([1, 2, 3, 4, 5].map(|from| tries(&admission, "Ada", from)), [10, 10, 10, 2, 2]);
        for _ in 0..20 {
            assert_eq!(admission.check_guess("Ada", address(6), || true).await, Ok(true));
        }
        assert_eq!(tries(&admission, "Bo", 1), 10);
    }

    #[test]
    fn an_address_cannot_go_on_guessing_by_changing_the_name() {
        let admission = Admission::new(Policy::default(), 0);
        assert_eq!((0..50).map(|name| tries(&admission, &name.to_string(), 1)).sum::<usize>(), 120);
    }

    #[tokio::test]
    async fn one_password_is_hashed_at_a_time() {
        let (admission, running) = (Admission::new(Policy::default(), 0), Arc::new(AtomicU32::new(0)));
        let hashes = (0..20).map(|from| {
            let running = Arc::clone(&running);
            admission.run_hash(address(from), move || {
                running.fetch_add(1, SeqCst);
                std::thread::sleep(std::time::Duration::from_millis(2));
                running.fetch_sub(1, SeqCst)
            })
        });
        assert_eq!(join_all(hashes).await, vec![Ok(1); 20]);
    }
}
