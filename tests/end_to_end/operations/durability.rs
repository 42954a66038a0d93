//! What is acknowledged outlasts the server.

use futures::future::join_all;
use serde_json::json;

use crate::support::{Client, Server, Table, assert_has};

#[tokio::test]
async fn kill_9_during_play_loses_no_acknowledged_move_and_doubles_none() {
    let mut server = Server::start().await;
    let mut tables = join_all((0..8).map(|_| Table::start(&server, json!({"size": 20})))).await;
    let (cells, mut acknowledged) = (Table::long_game().collect::<Vec<_>>(), [0; 8]);

    for round in 1..=4 {
        let mut witness = Client::guest(&server, "Cy").await;
        let seq = witness.enter("watch", &tables[0].room).await["seq"].as_u64().unwrap();
        let play = tables.iter_mut().zip(&mut acknowledged).map(async |(table, count)| {
            while *count < cells.len() - 5 && table.try_move(cells[*count]).await.is_some() {
                *count += 1;
            }
        });
        let crash = async {
            witness.until(json!({"type": "moved", "seq": seq + 5 + round})).await;
            server.crash().await;
        };
        tokio::join!(join_all(play), crash);

        for (table, count) in tables.iter_mut().zip(&mut acknowledged) {
            table.reconnect(&server).await;
            let stored = table.seats[0].enter("watch", &table.room).await["moves"].as_array().unwrap().len();
            assert!(stored == *count || stored == *count + 1, "{count} acknowledged, {stored} stored");
            // The move that was under way, stored or not, is sent again as it was.
            table.play(&cells[*count..=*count]).await;
            *count += 1;
            let expected = cells[..*count].iter().zip([0, 1].iter().cycle());
            let expected: Vec<_> =
                expected.map(|((row, col), seat)| json!({"seat": seat, "row": row, "col": col})).collect();
            assert_has(&table.state(1).await, json!({"you": [1], "moves": expected}));
        }
    }
}

#[tokio::test]
async fn sigterm_closes_sockets_with_1012_and_exits_cleanly() {
    let mut server = Server::start().await;
    let mut table = Table::start(&server, json!({})).await;
    table.play(&[(1, 1)]).await;
    server.program.signal("TERM").await;
    assert_eq!(table.seats[1].close_code().await, Some(1012));
    assert!(server.program.finish().await.status.success());
    server.revive().await;
    table.reconnect(&server).await;
    assert_has(&table.state(1).await, json!({"seq": 5, "turn": 1}));
}

#[tokio::test]
async fn no_token_is_stored_in_the_clear() {
    let server = Server::start().await;
    let ada = Client::guest(&server, "Ada Lovelace").await;
    let stored = ["oxo.db", "oxo.db-wal"].map(|file| std::fs::read(server.home.path().join(file)).unwrap()).concat();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("Ada Lovelace") && !stored.contains(ada.welcome["token"].as_str().unwrap()));
}
