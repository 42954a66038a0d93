//! A deterministic simulation test of the real room actor and the real client, in virtual time and with injected faults.
//!
//! `server` runs the actor over a store that can fail or crash, `client` connects to it over a network that can delay,
//! repeat and drop, `player` picks the requests, and `referee` checks every message against the stored log.
//!
//! Nothing runs concurrently. Each step does one thing that `choices` picks, so a seed always gives the same run.
//! `OXO_SEEDS=FIRST..END cargo test --release -p oxo-server simulation` runs other seeds. This folder is compiled only
//! for tests and for fuzzing.

mod choices;
mod client;
mod player;
mod referee;
mod server;

use oxo_protocol::PlayerId;
use uuid::Uuid;

use choices::Choices;
use client::Client;
use server::{CommitOutcome, SimServer};

const CLIENTS: usize = 4;
#[cfg(test)]
const STEPS: usize = 160;
/// Far more rounds than it takes for everything in flight to arrive.
const ROUNDS_TO_SETTLE: usize = 200;

/// Runs one simulation with choices taken from a fuzzer's `bytes`. It panics if a check fails.
pub fn run_on(bytes: &[u8]) {
    run(&mut Choices::from_bytes(bytes), bytes.len() / 3);
}

/// Runs `steps` random steps, lets everything in flight arrive, and checks the end state. Returns how many moves were
/// acknowledged.
fn run(choices: &mut Choices<'_>, steps: usize) -> usize {
    // The last client is a second socket of the first player, or somebody else.
    let players = [0, 1, 2, choices.below(2) * 3].map(|number| PlayerId(Uuid::from_u128(number as u128)));
    let Some(mut server) = SimServer::with_room(&player::any_room(choices), players[0]) else { return 0 };
    let mut clients = players.map(Client::new);
    clients.iter_mut().for_each(|client| client.begin(server.room(), choices));

    for _ in 0..steps {
        let client = &mut clients[choices.below(CLIENTS)];
        match choices.below(100) {
            // Without some rounds that are free of faults, few games would get as far as an undo or a rematch.
            0..7 => {
                clients.iter_mut().for_each(|client| client.act(choices));
                (0..2).for_each(|_| run_faultless_round(&mut server, &mut clients));
            }
            7..25 => client.act(choices),
            25..50 => client.deliver_request(&mut server, choices.below(20) == 0),
            50..70 => client.receive(),
            70..88 => server.finish_commit(CommitOutcome::Stored),
            88..90 => server.finish_commit([CommitOutcome::Failed, CommitOutcome::StoredButFailed][choices.below(2)]),
            90..92 => client.disconnect(&mut server, choices.below(2) == 0),
            92..96 => client.reconnect(&mut server),
            96..98 => server.wait(choices.below(8) as u64 * 250),
            98 => server.fail_next_load(),
            _ => {
                server.crash(choices.below(2) == 0);
                clients.iter_mut().for_each(Client::lose_server);
            }
        }
        server.poll_actor();
        clients.iter_mut().for_each(|client| client.collect(&server));
    }

    for round in 0.. {
        assert!(round < ROUNDS_TO_SETTLE, "the clients never came to rest");
        run_faultless_round(&mut server, &mut clients);
        if clients.iter().all(Client::is_idle) && !server.is_busy() && server.has_caught_up() {
            break;
        }
    }
    referee::check_log(&server.log());
    clients.iter().map(|client| client.check_final_state(&server)).sum()
}

/// Completes the pending commit, and delivers every client's requests and replies.
fn run_faultless_round(server: &mut SimServer, clients: &mut [Client]) {
    server.finish_commit(CommitOutcome::Stored);
    for client in &mut *clients {
        client.reconnect(server);
        client.deliver_request(server, false);
        server.poll_actor();
        client.collect(server);
        client.receive();
    }
    clients.iter_mut().for_each(|client| client.collect(server));
}

#[cfg(test)]
#[test]
fn nothing_acknowledged_is_lost_nothing_is_applied_twice_and_every_client_ends_with_the_rooms_state() {
    let seeds = std::env::var("OXO_SEEDS").unwrap_or("0..1500".into());
    let (first, end) = seeds.split_once("..").expect("OXO_SEEDS is FIRST..END");
    let (seeds, mut moves) = (first.parse().unwrap()..end.parse().unwrap(), 0);
    for seed in seeds.clone() {
        let outcome = std::panic::catch_unwind(|| run(&mut Choices::seeded(seed), STEPS));
        moves += outcome.unwrap_or_else(|_| panic!("seed {seed} breaks a promise"));
    }
    println!("{moves} moves were acknowledged");
    assert!(moves as u64 > 4 * (seeds.end - seeds.start), "the games hardly get going: {moves} moves");
}
