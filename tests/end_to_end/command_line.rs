//! The conventions that shells and scripts rely on: exit codes, pipes, man pages, completions and pasted URLs.

use std::process::Stdio;

use oxo_client::ServerUrl;
use serde_json::json;

use crate::support::{FIRST_WINS, Game, Process, Server, Signal, TempHome};

#[tokio::test]
async fn a_mistake_in_the_arguments_exits_2_and_a_failure_1() {
    for (line, code) in [
        ("--version", 0),
        ("serve --help", 0),
        ("", 2),
        ("serve --colour", 2),
        ("serve --db mysql://db", 2),
        ("serve --db oxo.db --nats localhost", 2),
        ("serve --admin-secret short", 2),
        ("bot --level easy", 2),
        ("bot --tournament localhost:1/r/k7m2xq9d", 2),
        ("arena easy easy --k 99", 2),
        ("tournament --rounds 3", 2),
        ("tournament --size 9 --results games", 2),
        ("tournament --start-at 100", 2),
        ("tournament --move-time 1ms", 2),
        ("tournament k7m2xq9d --size 9", 2),
        ("admin chat off", 2),
        ("migrate oxo.db other.db", 2),
        ("check --db missing.db", 1),
        ("export missing.sgf", 1),
    ] {
        let run = TempHome::new().start(&Vec::from_iter(line.split_whitespace())).finish().await;
        assert_eq!(
            (run.status.code(), run.stderr.is_empty(), run.stdout.is_empty()),
            (Some(code), code == 0, code != 0),
            "{line}: {}",
            run.stderr
        );
    }
}

#[tokio::test]
async fn a_closed_pipe_is_not_a_failure_and_a_pipe_gets_no_progress_bar() {
    let home = TempHome::new();
    std::fs::write(home.path().join("game.txt"), "h8 i9").unwrap();
    for line in
        ["export game.txt", "analyze game.txt --move-time 1ms", "arena easy easy --pairs 1", "man", "completions zsh"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = home.command(&Vec::from_iter(line.split(' ')));
        let run = command.stdin(Stdio::null()).stdout(writer).spawn().unwrap().wait_with_output().await.unwrap();
        assert!(run.status.success() && run.stderr.is_empty(), "{line}: {run:?}");
    }
}

#[tokio::test]
async fn every_command_has_a_man_page_and_bash_completes_its_flags() {
    let home = TempHome::new();
    assert!(home.start(&["man", "pages"]).finish().await.status.success());
    let page = std::fs::read_to_string(home.path().join("pages/oxo-serve.1")).unwrap();
    assert!(
        page.contains("OXO_LISTEN") && page.contains(".SH EXAMPLES") && page.contains("oxo serve \\-\\-listen"),
        "{page}"
    );

    std::fs::write(home.path().join("oxo.bash"), home.start(&["completions", "bash"]).finish().await.stdout).unwrap();
    let complete = "source oxo.bash; COMP_WORDS=(oxo serve --lis); COMP_CWORD=2; _oxo oxo --lis serve; echo $COMPREPLY";
    let bash = std::process::Command::new("bash").args(["-c", complete]).current_dir(home.path()).output().unwrap();
    assert_eq!(bash.stdout, b"--listen\n");
}

#[tokio::test]
async fn the_url_of_any_page_is_accepted_as_the_servers_address() {
    let server = Server::start().await;
    let routes = include_str!("../../server/src/net/http/mod.rs").lines().filter(|line| line.contains("get(page::"));
    let paths = Vec::from_iter(routes.map(|line| line.split('"').nth(1).unwrap().replace("{id}", "k7m2xq9d")));
    assert!(paths.len() > 9);
    for path in paths {
        let pasted = format!("http://{}{}", server.address, path.replace("{name}", "Ada"));
        assert_eq!(pasted.parse::<ServerUrl>().unwrap().to_string(), format!("http://{}", server.address));
    }
}

#[tokio::test]
async fn a_read_only_command_does_not_change_the_remembered_server() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut game = Game::start(&server, json!({})).await;
    game.play(&FIRST_WINS).await;
    let link = format!("http://{}/w/{}", server.address, game.room.as_str().unwrap());
    assert!(home.start(&["export", &link]).finish().await.status.success());
    assert!(!home.path().join(".config/oxo/preferences.json").exists());
}

#[tokio::test]
async fn oxo_tournament_uses_the_same_database_as_serve_and_prints_how_to_resume() {
    let home = TempHome::new();
    let mut command = home.command(&["tournament", "--listen", "127.0.0.1:0", "--name", "Ms Lee"]);
    command.env("OXO_DB", "class.db");
    let mut teacher = Process::start(command);
    let link = teacher.expect("Link: ").await;
    let pupils = TempHome::new();
    let mut bo = pupils.start(&["play", "--name", "Bo"]);
    bo.write(&format!("5\n{link}\n")).await;
    bo.expect("Round robin").await;
    teacher.expect("Bo").await;
    teacher.signal(Signal::TERM);
    let way_back = shlex::split(&teacher.expect("return to it with: oxo ").await).unwrap();
    assert!(teacher.finish().await.status.success() && home.path().join("class.db").exists());
    assert_eq!(way_back[2..], ["--name", "Ms Lee", "--db", "class.db", "--listen", "127.0.0.1:0"]);
    // The printed command reopens the tournament on another port. Only its organiser is offered `[cancel]`.
    home.start(&Vec::from_iter(way_back.iter().map(String::as_str))).expect("[cancel]").await;
}
