//! `oxo bench`, the load generator. These tests check what it counts and reports, never how fast the server is.

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Process, Server, Signal, TempHome, assert_has, eventually};

fn start_bench(home: &TempHome, flags: &str) -> Process {
    Process::start(home.command(&Vec::from_iter("bench --duration 1".split(' ').chain(flags.split(' ')))))
}

async fn json_report(mut process: Process) -> Value {
    let run = process.finish().await;
    assert!(run.status.success() && run.stderr.is_empty(), "{}", run.stderr);
    run.stdout.parse().unwrap()
}

async fn error_of(flags: &str) -> String {
    let run = start_bench(&TempHome::new(), flags).finish().await;
    assert!(!run.status.success() && run.stdout.is_empty(), "{}", run.stdout);
    run.stderr
}

#[tokio::test]
async fn at_a_fixed_rate_it_plays_every_scheduled_move_in_real_games() {
    let server = Server::without_rate_limits().await;
    let flags = format!("--json --server {} --rooms 2 --spectators 3 --size 3 --rate 60 --clock", server.address);
    let report = json_report(start_bench(&server.home, &flags)).await;
    assert_has(&report, json!({"moves": 60, "sockets": 10, "server": null}));
    assert_eq!(server.metric("oxo_moves_total").await, 60);
    assert!(report["games"].as_u64().unwrap() >= 6);
    assert_eq!(report["games"], server.count_rows("games") - 2);
}

#[tokio::test]
async fn a_server_stall_adds_to_the_latency_of_every_move_scheduled_during_it() {
    let server = Server::without_rate_limits().await;
    let flags = ["bench", "--json", "--server", &server.address, "--rooms", "1", "--rate", "100", "--duration", "3"];
    let process = server.home.start(&flags);
    eventually("the first move", async || server.metric("oxo_moves_total").await > 0).await;
    server.process.suspend().await;
    // The length of the stall is the subject: it covers the rest of the run.
    tokio::time::sleep(std::time::Duration::from_secs(3)).await;
    server.process.signal(Signal::CONT);
    let report = json_report(process).await;
    let [since_due, since_sent] = ["latency_ms", "since_sent_ms"].map(|from| report[from]["p50"].as_f64().unwrap());
    assert!(since_due > 500.0 && since_sent < since_due / 2.0, "{report}");
}

#[tokio::test]
async fn without_a_server_it_starts_one_measures_it_restarts_it_and_deletes_its_database() {
    let home = TempHome::new();
    let mut command = home.command(&["bench", "--duration", "1", "--rooms", "3", "--spectators", "1", "--restart"]);
    command.env("OXO_TLS_CERT", "meant for another server");
    let run = Process::start(command).finish().await;
    for line in ["Sockets             9,", "µs a move", "KiB a socket", "every room played again", "p99.9"] {
        assert!(run.stdout.contains(line), "{line}: {}{}", run.stdout, run.stderr);
    }
    assert_eq!(std::fs::read_dir(home.path().join(".local/share/oxo")).unwrap().count(), 0);
}

#[tokio::test]
async fn an_event_out_of_order_fails_the_run() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let flags = format!("--rooms 1 --server {}", listener.local_addr().unwrap());
    let skip_an_event = async |stream| {
        let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
        while let Some(Ok(Message::Text(request))) = socket.next().await {
            let replies = match request.parse::<Value>().unwrap()["type"].as_str().unwrap() {
                "ping" => vec![json!({"type": "pong"})],
                "hello" => vec![json!({"type": "welcome"})],
                "create" => vec![
                    json!({"type": "state", "room": "k7m2xq9d", "seq": 2}),
                    json!({"type": "started", "room": "k7m2xq9d", "seq": 4}),
                ],
                _ => vec![json!({"type": "state", "room": "k7m2xq9d", "seq": 4})],
            };
            for reply in replies {
                socket.send(Message::text(reply.to_string())).await.unwrap();
            }
        }
    };
    tokio::spawn(async move {
        loop {
            tokio::spawn(skip_an_event(listener.accept().await.unwrap().0));
        }
    });
    assert!(error_of(&flags).await.contains("in room k7m2xq9d, event 4 came where 3 was due"));
}

#[tokio::test]
async fn a_run_that_cannot_work_is_refused_with_the_reason() {
    let server = Server::with_flags(&["--limit", "identities-per-address=3/1h"]).await;
    for (flags, cause) in [
        (format!("--server {}", server.address), "start it with --rate-limits off"),
        (format!("--server {} --restart", server.address), "cannot be used with"),
        ("--size 21".into(), "The size must be from 3 to 20"),
        ("--rate 0".into(), "--rate"),
        ("--rooms 4000000000 --spectators 4000000000".into(), "the limit on open files"),
    ] {
        let output = error_of(&flags).await;
        assert!(output.contains(cause), "{flags}: {output}");
    }
}
