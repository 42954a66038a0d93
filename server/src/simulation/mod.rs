//! The real actor, room and client, driven in virtual time through every fault that a seed can think of.
//!
//! Nothing here is concurrent: each step does one thing that the dice choose, so a seed always tells the same story.
//! `OXO_SEEDS=FIRST..END cargo test --release -p oxo-server simulation` runs other seeds.

mod dice;
mod network;
mod player;
mod referee;
mod world;

use oxo_protocol::PlayerId;
use uuid::Uuid;

use dice::Dice;
use network::Client;
use world::{Node, Outcome};

const CLIENTS: usize = 4;
#[cfg(test)]
const STEPS: usize = 160;
/// Far more rounds than it takes for everything in flight to arrive.
const ROUNDS_TO_SETTLE: usize = 200;

/// Takes its choices from `bytes`, for a fuzzer. It panics if a promise is broken.
pub fn run_on(bytes: &[u8]) {
    run(&mut Dice::loaded(bytes), bytes.len() / 3);
}

/// Returns how many moves were acknowledged.
fn run(dice: &mut Dice<'_>, steps: usize) -> usize {
    // The last client is a second socket of the first player, or somebody else.
    let players = [0, 1, 2, dice.below(2) * 3].map(|number| PlayerId(Uuid::from_u128(number as u128)));
    let Some(mut node) = Node::with_room(&player::any_room(dice), players[0]) else { return 0 };
    let mut clients = players.map(Client::new);
    clients.iter_mut().for_each(|client| client.begin(node.room(), dice));

    for _ in 0..steps {
        let client = &mut clients[dice.below(CLIENTS)];
        match dice.below(100) {
            // Without calm spells, few games would get as far as an undo or a rematch.
            0..7 => {
                clients.iter_mut().for_each(|client| client.act(dice));
                (0..2).for_each(|_| pass_everything_on(&mut node, &mut clients));
            }
            7..25 => client.act(dice),
            25..50 => client.deliver_request(&mut node, dice.below(20) == 0),
            50..70 => client.receive(),
            70..88 => node.finish_commit(Outcome::Stored),
            88..90 => node.finish_commit([Outcome::Failed, Outcome::StoredButFailed][dice.below(2)]),
            90..92 => client.disconnect(&mut node, dice.below(2) == 0),
            92..96 => client.reconnect(&mut node),
            96..98 => node.wait(dice.below(8) as u64 * 250),
            98 => node.fail_next_load(),
            _ => {
                node.crash(dice.below(2) == 0);
                clients.iter_mut().for_each(Client::lose_server);
            }
        }
        node.work();
        clients.iter_mut().for_each(|client| client.collect(&node));
    }

    for round in 0.. {
        assert!(round < ROUNDS_TO_SETTLE, "the clients never came to rest");
        pass_everything_on(&mut node, &mut clients);
        if clients.iter().all(Client::is_at_rest) && !node.is_busy() && node.has_caught_up() {
            break;
        }
    }
    referee::judge_log(&node.log());
    clients.iter().map(|client| client.judge(&node)).sum()
}

/// One round in which nothing goes wrong.
fn pass_everything_on(node: &mut Node, clients: &mut [Client]) {
    node.finish_commit(Outcome::Stored);
    for client in &mut *clients {
        client.reconnect(node);
        client.deliver_request(node, false);
        node.work();
        client.collect(node);
        client.receive();
    }
    clients.iter_mut().for_each(|client| client.collect(node));
}

#[cfg(test)]
#[test]
fn nothing_acknowledged_is_lost_nothing_is_applied_twice_and_every_mirror_ends_equal_to_the_room() {
    let seeds = std::env::var("OXO_SEEDS").unwrap_or("0..1500".into());
    let (first, end) = seeds.split_once("..").expect("OXO_SEEDS is FIRST..END");
    let (seeds, mut moves) = (first.parse().unwrap()..end.parse().unwrap(), 0);
    for seed in seeds.clone() {
        let outcome = std::panic::catch_unwind(|| run(&mut Dice::seeded(seed), STEPS));
        moves += outcome.unwrap_or_else(|_| panic!("seed {seed} breaks a promise"));
    }
    println!("{moves} moves were acknowledged");
    assert!(moves as u64 > 4 * (seeds.end - seeds.start), "the games hardly get going: {moves} moves");
}
