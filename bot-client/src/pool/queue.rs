//! The pool's scheduling: which job runs next, and for how long. The time is an argument, so the tests need no clock.
//!
//! Jobs are queued by the player whom they are for, and the players take turns. A player's many or urgent jobs shorten
//! only that player's searches. Other players shorten them only by their number, once they outnumber the threads.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use oxo_protocol::PlayerId;

/// Whose share a job comes out of. All jobs that name nobody have one share between them.
pub(super) type Owner = Option<PlayerId>;

/// The two kinds of thread, and of job.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    /// For searches that use all the time that they are given.
    Deep,
    /// For jobs that take milliseconds, and for a deep one whose deadline has passed while other players had the threads.
    Quick,
}

/// What the queue needs to know about a job.
#[derive(Clone, Copy)]
pub(super) struct JobInfo {
    pub owner: Owner,
    pub lane: Lane,
    pub arrived: Instant,
    pub deadline: Instant,
}

pub(super) struct Queue<Job> {
    /// The most threads of each [`Lane`] that one owner uses at once.
    threads_per_owner: [u32; 2],
    /// The owners who have a job waiting or running.
    shares: HashMap<Owner, Share<Job>>,
    /// Counts arrivals and turns, to order them.
    counter: u64,
}

struct Share<Job> {
    /// The waiting jobs of each [`Lane`], by deadline and then by arrival.
    waiting: [BTreeMap<(Instant, u64), (JobInfo, Job)>; 2],
    /// How many of the owner's jobs the threads of each [`Lane`] are running.
    running: [u32; 2],
    /// When the owner last had a turn in each [`Lane`], or else when they came.
    last_turn: [u64; 2],
}

impl<Job> Queue<Job> {
    pub(super) fn new(deep_threads_per_owner: u32) -> Self {
        Self { threads_per_owner: [deep_threads_per_owner, 1], shares: HashMap::new(), counter: 0 }
    }

    /// How many threads a lane needs: one more than an owner may use, so that nobody can keep the others waiting.
    pub(super) fn threads(&self, lane: Lane) -> u32 {
        self.threads_per_owner[lane as usize] + 1
    }

    pub(super) fn push(&mut self, info: JobInfo, job: Job) {
        self.counter += 1;
        let new = || Share { waiting: Default::default(), running: [0; 2], last_turn: [self.counter; 2] };
        let share = self.shares.entry(info.owner).or_insert_with(new);
        share.waiting[info.lane as usize].insert((info.deadline, self.counter), (info, job));
    }

    /// Takes the next job for a thread of `lane`, which must call [`Self::finish`] afterwards.
    pub(super) fn pop(&mut self, lane: Lane, now: Instant) -> Option<(JobInfo, Job)> {
        let ready = self.shares.values_mut().filter_map(|share| {
            let is_overdue = share.overdue_at().is_some_and(|deadline| deadline <= now);
            let from = if lane == Lane::Quick && is_overdue { Lane::Deep } else { lane };
            let may_run = share.running[lane as usize] < self.threads_per_owner[lane as usize];
            (may_run && share.nearest_deadline(from).is_some()).then_some((share, from))
        });
        let (share, from) = ready.min_by_key(|(share, _)| share.last_turn[lane as usize])?;
        self.counter += 1;
        share.last_turn[lane as usize] = self.counter;
        share.running[lane as usize] += 1;
        share.waiting[from as usize].pop_first().map(|(_, job)| job)
    }

    pub(super) fn finish(&mut self, lane: Lane, owner: Owner) {
        if let Some(share) = self.shares.get_mut(&owner) {
            share.running[lane as usize] -= 1;
            if share.running == [0; 2] && share.waiting.iter().all(BTreeMap::is_empty) {
                self.shares.remove(&owner);
            }
        }
    }

    /// When a quick thread must next take over a deep job.
    pub(super) fn overdue_at(&self) -> Option<Instant> {
        self.shares.values().filter_map(Share::overdue_at).min()
    }

    /// How long a job that `began` then may run in all. It shrinks as more jobs arrive.
    pub(super) fn allowance(&self, info: JobInfo, began: Instant) -> Duration {
        let share = self.shares.get(&info.owner).filter(|_| info.lane == Lane::Deep);
        let Some(share) = share else { return info.deadline.saturating_duration_since(began) };
        // The owner's time until their nearest deadline is divided equally among their jobs.
        let nearest = share.nearest_deadline(Lane::Deep).map_or(info.deadline, |other| other.min(info.deadline));
        let own_threads = self.threads_per_owner[Lane::Deep as usize];
        let jobs = own_threads + share.waiting[Lane::Deep as usize].len() as u32;
        let among_own = nearest.saturating_duration_since(began) * own_threads / jobs;
        // And the threads are divided among the owners, none of whom can want more than their limit.
        let sharers = self.shares.values().map(|share| share.deep_jobs().min(own_threads));
        let (threads, wanted) = (self.threads(Lane::Deep), sharers.sum::<u32>());
        among_own.min((info.deadline - info.arrived) * threads / wanted.max(threads))
    }
}

impl<Job> Share<Job> {
    fn nearest_deadline(&self, lane: Lane) -> Option<Instant> {
        self.waiting[lane as usize].keys().next().map(|&(deadline, _)| deadline)
    }

    /// The deadline of the owner's most urgent deep job, if they have no thread at all.
    fn overdue_at(&self) -> Option<Instant> {
        self.nearest_deadline(Lane::Deep).filter(|_| self.running == [0; 2])
    }

    fn deep_jobs(&self) -> u32 {
        self.running[Lane::Deep as usize] + self.waiting[Lane::Deep as usize].len() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A queue for one thread per owner. Each job is its owner's number.
    struct Fixture(Queue<u8>, Instant);

    impl Fixture {
        fn new() -> Self {
            Self(Queue::new(1), Instant::now())
        }

        fn push(&mut self, owner: u8, lane: Lane, within_ms: u64) -> JobInfo {
            let player = PlayerId(format!("{owner:032}").parse().unwrap());
            let info = JobInfo { owner: Some(player), lane, arrived: self.1, deadline: self.at(within_ms) };
            self.0.push(info, owner);
            info
        }

        fn pop(&mut self, lane: Lane, ms: u64) -> Option<u8> {
            self.0.pop(lane, self.at(ms)).map(|(_, owner)| owner)
        }

        fn allowance_ms(&self, info: JobInfo) -> u128 {
            self.0.allowance(info, self.1).as_millis()
        }

        fn at(&self, ms: u64) -> Instant {
            self.1 + Duration::from_millis(ms)
        }
    }

    #[test]
    fn many_hurried_jobs_cut_only_their_owners_searches_and_leave_a_thread_for_others() {
        let mut it = Fixture::new();
        let greedy = [(); 100].map(|()| it.push(1, Lane::Deep, 200));
        assert_eq!([it.pop(Lane::Deep, 0), it.pop(Lane::Deep, 0)], [Some(1), None]);
        let other = it.push(2, Lane::Deep, 1000);
        assert_eq!(it.pop(Lane::Deep, 0), Some(2));
        assert_eq!([greedy[0], other].map(|info| it.allowance_ms(info)), [2, 1000]);
    }

    #[test]
    fn owners_who_outnumber_the_threads_share_them_equally_and_take_turns() {
        let mut it = Fixture::new();
        let jobs = [1, 2, 3, 4].map(|owner| it.push(owner, Lane::Deep, 1000));
        assert_eq!([it.pop(Lane::Deep, 0), it.pop(Lane::Deep, 0)], [Some(1), Some(2)]);
        assert_eq!(it.allowance_ms(jobs[0]), 500);
        it.push(1, Lane::Deep, 1);
        it.0.finish(Lane::Deep, jobs[0].owner);
        assert_eq!(it.pop(Lane::Deep, 0), Some(3));
    }

    #[test]
    fn quick_threads_run_one_job_for_each_owner_and_a_deep_one_only_when_it_is_overdue() {
        let mut it = Fixture::new();
        it.push(3, Lane::Deep, 50);
        _ = [1, 1, 2].map(|owner| it.push(owner, Lane::Quick, 1000));
        assert_eq!([0, 0, 49, 50].map(|ms| it.pop(Lane::Quick, ms)), [Some(1), Some(2), None, Some(3)]);
    }
}
