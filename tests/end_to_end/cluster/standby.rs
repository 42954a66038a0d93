//! A standby of PostgreSQL: as a replica for lists, and as the primary after a failover.

use futures::future::join_all;
use oxo_testbed::Service;
use serde_json::json;

use crate::support::{Client, FIRST_WINS, Game, Server, eventually, pluck};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn public_lists_come_from_the_replica_and_what_is_new_or_ones_own_from_the_primary() {
    let primary = Service::postgres(None);
    let mut replica = primary.standby();
    let server = Server::launch(&["--db", &primary.url(), "--replica", &replica.url()]).await;
    let mut game = Game::start(&server, json!({})).await;
    eventually("the replica to catch up", async || {
        replica.sql("SELECT count(*) FROM pg_tables WHERE tablename = 'games'") == "1"
            && replica.sql("SELECT count(*) FROM games") == "1"
    })
    .await;
    replica.sql("SELECT pg_wal_replay_pause()");
    eventually("it to pause", async || replica.sql("SELECT pg_get_wal_replay_pause_state()") == "paused").await;
    game.play(&FIRST_WINS).await;

    let (mut cy, ada) = (Client::guest(&server, "Cy").await, game.seats[0].tagged_name());
    assert_eq!(server.api("leaderboard").await["players"], json!([]));
    assert_eq!(cy.request_ok(json!({"type": "profile", "player": ada})).await["wins"], 0);
    assert_eq!(game.seats[0].request_ok(json!({"type": "profile"})).await["wins"], 1);
    assert_eq!(pluck(&game.seats[0].request_ok(json!({"type": "games"})).await["games"], "status"), ["finished"]);
    assert_eq!(game.seats[0].request_ok(json!({"type": "profile", "player": ada})).await["wins"], 1);
    let mut listed = Game::between(game.seats, json!({"listed": true})).await;
    let of_ada = json!({"type": "games", "player": ada});
    assert_eq!(cy.request_ok(of_ada.clone()).await["games"], json!([]));
    assert_eq!(pluck(&listed.seats[0].request_ok(of_ada).await["games"], "status"), ["playing"]);
    listed.seats[0].request_ok(json!({"type": "profile", "player": cy.tagged_name()})).await;

    replica.crash();
    assert_eq!(pluck(&server.api("leaderboard").await["players"], "name"), ["Ada", "Bo"]);
    assert!(server.log().contains("in place of the replica"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_failover_to_a_synchronous_standby_during_play_loses_no_acknowledged_move() {
    let mut primary = Service::postgres(None);
    let standby = primary.standby();
    primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
    primary.sql("SELECT pg_reload_conf()");
    eventually("it to be synchronous", async || primary.sql("SELECT sync_state FROM pg_stat_replication") == "sync")
        .await;
    let hosts = primary.url().replace('@', &format!("@127.0.0.1:{},", standby.port));
    let server = Server::launch(&["--db", &format!("{hosts}?target_session_attrs=primary")]).await;
    let mut games = join_all((0..8).map(|_| Game::start(&server, json!({"size": 20})))).await;
    let (cells, mut witness) = (Vec::from_iter(Game::long_game_moves().take(100)), Client::guest(&server, "Cy").await);
    witness.watch(&games[0].room).await;

    let play = games.iter_mut().map(async |game| {
        for &cell in &cells {
            let request = game.move_request(cell);
            game.seq = game.seats[game.turn].request_with_retry(request).await["seq"].take();
            game.turn = 1 - game.turn;
        }
    });
    let fail_over = async {
        witness.wait_for(json!({"type": "moved", "seq": 30})).await;
        primary.crash();
        standby.sql("SELECT pg_promote()");
    };
    tokio::join!(join_all(play), fail_over);
    for game in &games {
        let moves = server.api(&format!("rooms/{}", game.room.as_str().unwrap())).await["moves"].take();
        assert_eq!(pluck(&moves, "row"), Vec::from_iter(cells.iter().map(|it| it.0)));
        assert_eq!(pluck(&moves, "col"), Vec::from_iter(cells.iter().map(|it| it.1)));
    }
    assert!(server.home.start(&["check", "--db", &standby.url()]).finish().await.status.success());
}
