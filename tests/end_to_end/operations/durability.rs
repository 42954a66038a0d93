//! Whatever the server has acknowledged survives a crash or a shutdown.

use futures::future::join_all;
use serde_json::json;

use crate::support::{Client, Game, Server, Signal, assert_has};

#[tokio::test]
async fn kill_9_during_play_loses_no_acknowledged_move_and_doubles_none() {
    let mut server = Server::start().await;
    let mut games = join_all((0..8).map(|_| Game::start(&server, json!({"size": 20})))).await;
    let (cells, mut acknowledged) = (Game::long_game_moves().collect::<Vec<_>>(), [0; 8]);

    for round in 1..=4 {
        let mut witness = Client::guest(&server, "Cy").await;
        let seq = witness.watch(&games[0].room).await["seq"].as_u64().unwrap();
        let play = games.iter_mut().zip(&mut acknowledged).map(async |(game, count)| {
            while *count < cells.len() - 5 && game.try_move(cells[*count]).await.is_some() {
                *count += 1;
            }
        });
        let crash = async {
            witness.wait_for(json!({"type": "moved", "seq": seq + 5 + round})).await;
            server.kill_and_restart().await;
        };
        tokio::join!(join_all(play), crash);

        for (game, count) in games.iter_mut().zip(&mut acknowledged) {
            game.reconnect(&server).await;
            let stored = game.seats[0].watch(&game.room).await["moves"].as_array().unwrap().len();
            assert!(stored == *count || stored == *count + 1, "{count} acknowledged, {stored} stored");
            // Resending the move that was in flight must succeed whether or not it had been stored.
            game.play(&cells[*count..=*count]).await;
            *count += 1;
            let expected = cells[..*count].iter().zip([0, 1].iter().cycle());
            let expected: Vec<_> =
                expected.map(|((row, col), seat)| json!({"seat": seat, "row": row, "col": col})).collect();
            assert_has(&game.state(1).await, json!({"you": [1], "moves": expected}));
        }
    }
}

#[tokio::test]
async fn sigterm_closes_sockets_with_1012_and_exits_cleanly() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&[(1, 1)]).await;
    server.process.signal(Signal::TERM);
    assert_eq!(game.seats[1].close_code().await, Some(1012));
    assert!(server.process.finish().await.status.success());
    server.restart().await;
    game.reconnect(&server).await;
    assert_has(&game.state(1).await, json!({"seq": 5, "turn": 1}));
}

#[tokio::test]
async fn no_token_is_stored_in_the_clear() {
    let server = Server::start().await;
    let ada = Client::guest(&server, "Ada Lovelace").await;
    let stored = ["oxo.db", "oxo.db-wal"].map(|file| std::fs::read(server.home.path().join(file)).unwrap()).concat();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("Ada Lovelace") && !stored.contains(ada.welcome["token"].as_str().unwrap()));
}
