//! A deterministic simulation test of the real room actor and the real client, in virtual time and with injected faults.
//!
//! `server` runs the actor in a process that can stall or crash, `client` connects to it over a network that can delay,
//! repeat and drop, and `player` picks the requests. `referee` checks every message against the stored log, and
//! `time_referee` every loss on time.
//!
//! Nothing runs concurrently. Each step does one thing that `choices` picks, so a seed always gives the same run.
//! `OXO_SEEDS=FIRST..END cargo test --release -p oxo-server simulation` runs other seeds. This folder is compiled only
//! for tests and for fuzzing.

mod choices;
mod client;
mod player;
mod referee;
mod server;
mod time_referee;

use std::collections::BTreeMap;
use std::time::Duration;

use oxo_protocol::PlayerId;
use uuid::Uuid;

use crate::common::constants::STORE_RETRY;
use choices::Choices;
use client::Client;
use server::{CommitOutcome, SimServer};
use time_referee::TimeReferee;

const CLIENTS: usize = 4;
/// The round trip of a slow link.
const SLOW_LINK_MS: u32 = 300;
#[cfg(test)]
const STEPS: usize = 160;
/// Far more rounds than it takes for everything in flight to arrive.
const ROUNDS_TO_SETTLE: usize = 200;

/// Runs one simulation with choices taken from a fuzzer's `bytes`. It panics if a check fails.
pub fn run_on(bytes: &[u8]) {
    run(&mut Choices::from_bytes(bytes), bytes.len() / 3);
}

/// What happened in a run, to show that the checks had something to check.
#[derive(Default)]
#[cfg_attr(not(test), expect(dead_code, reason = "a fuzzer looks only for panics"))]
struct Counts {
    moves: usize,
    losses_on_time: usize,
}

struct Simulation {
    server: SimServer,
    clients: [Client; CLIENTS],
    time_referee: TimeReferee,
}

/// Runs `steps` random steps, lets everything in flight arrive, and checks the end state.
fn run(choices: &mut Choices<'_>, steps: usize) -> Counts {
    // The last client is a second socket of the first player, or somebody else.
    let players = [0, 1, 2, choices.below(2) * 3].map(|number| PlayerId(Uuid::from_u128(number as u128)));
    let Some(server) = SimServer::with_room(&player::any_room(choices), players[0]) else { return Counts::default() };
    let round_trips = BTreeMap::from(players.map(|player| (player, choices.pick(&[0, SLOW_LINK_MS]))));
    let mut clients = players.map(|player| Client::new(player, round_trips[&player]));
    clients.iter_mut().for_each(|client| client.begin(server.room(), choices));
    let mut simulation = Simulation { server, clients, time_referee: TimeReferee::new(round_trips) };
    simulation.run_actor();

    (0..steps).for_each(|_| simulation.step(choices));
    simulation.settle();
    let Simulation { server, clients, time_referee } = simulation;
    referee::check_log(&server.log());
    let moves = clients.iter().map(|client| client.check_final_state(&server)).sum();
    Counts { moves, losses_on_time: time_referee.losses_on_time }
}

impl Simulation {
    fn step(&mut self, choices: &mut Choices<'_>) {
        let index = choices.below(CLIENTS);
        let Self { server, clients, .. } = self;
        let client = &mut clients[index];
        match choices.below(100) {
            // Without some rounds that are free of faults, few games would get as far as an undo or a rematch.
            0..7 => {
                clients.iter_mut().for_each(|client| client.act(choices));
                (0..2).for_each(|_| self.run_faultless_round());
            }
            7..25 => client.act(choices),
            25..48 => self.deliver_requests(index, choices.below(20) == 0),
            48..66 => client.receive(),
            66..84 => server.finish_commit(CommitOutcome::Stored),
            84..86 => server.finish_commit([CommitOutcome::Failed, CommitOutcome::StoredButFailed][choices.below(2)]),
            86..89 => client.disconnect(server, choices.below(2) == 0),
            89..93 => client.reconnect(server),
            93..97 => self.wait(Duration::from_millis(choices.pick(&[250, 250, 500, 750, 1250, 1750, 6000]))),
            97 => server.freeze(Duration::from_millis(choices.pick(&[250, 1500, 10_000]))),
            98 => server.fail_next_load(),
            // A room learns of a crash when it is next loaded. A second crash before that loses the first, and the time
            // between the two is charged.
            _ if server.has_unrecorded_downtime() => {}
            _ => {
                server.crash(choices.below(2) == 0);
                clients.iter_mut().for_each(Client::lose_server);
                self.time_referee.server_crashed(server);
            }
        }
        self.run_actor();
    }

    /// Delivers what a client has sent. A move first spends its link's round trip in transit.
    fn deliver_requests(&mut self, client: usize, repeats: bool) {
        self.wait(self.clients[client].time_in_transit());
        self.clients[client].deliver_request(&mut self.server, repeats);
        self.run_actor();
    }

    fn wait(&mut self, time: Duration) {
        self.time_referee.time_passed(time, &self.server);
        self.server.wait(time);
        self.run_actor();
    }

    /// Lets the actor run until it has to wait, and checks what it has done.
    fn run_actor(&mut self) {
        self.time_referee.observe(&self.server);
        self.server.poll_actor();
        self.time_referee.observe(&self.server);
        self.clients.iter_mut().for_each(|client| client.collect(&self.server));
    }

    /// Completes the pending commit, and delivers every client's requests and replies.
    fn run_faultless_round(&mut self) {
        self.server.finish_commit(CommitOutcome::Stored);
        self.run_actor();
        for client in 0..CLIENTS {
            self.clients[client].reconnect(&mut self.server);
            self.deliver_requests(client, false);
            self.clients[client].receive();
        }
    }

    /// Runs without faults until nothing is in flight.
    fn settle(&mut self) {
        for _ in 0..ROUNDS_TO_SETTLE {
            self.run_faultless_round();
            if self.clients.iter().all(Client::is_idle) && !self.server.is_busy() {
                if !self.server.take_doubt() {
                    return;
                }
                self.wait(STORE_RETRY);
            }
        }
        panic!("the clients never came to rest");
    }
}

#[cfg(test)]
#[test]
fn no_move_is_lost_or_applied_twice_every_loss_on_time_is_explained_and_every_client_ends_up_to_date() {
    let seeds = std::env::var("OXO_SEEDS").unwrap_or("0..1500".into());
    let (first, end) = seeds.split_once("..").expect("OXO_SEEDS is FIRST..END");
    let (seeds, mut moves, mut losses) = (first.parse().unwrap()..end.parse().unwrap(), 0, 0);
    for seed in seeds.clone() {
        let outcome = std::panic::catch_unwind(|| run(&mut Choices::seeded(seed), STEPS));
        let counts = outcome.unwrap_or_else(|_| panic!("seed {seed} breaks a promise"));
        (moves, losses) = (moves + counts.moves as u64, losses + counts.losses_on_time as u64);
    }
    println!("{moves} moves were acknowledged, and {losses} losses on time were explained");
    let runs = seeds.end - seeds.start;
    assert!(moves > 4 * runs && losses > runs / 10, "the games hardly get going: {moves} moves, {losses} losses");
}
