//! Offers, chat, series of games, lists of games, and reminders.

use serde_json::{Value, json};

use crate::support::{Client, FIRST_WINS, Game, Server, assert_has};

#[tokio::test]
async fn an_undo_accepted_just_after_the_position_changed_is_stale() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&[(0, 0)]).await;
    let seq = game.command(0, "offer", "undo").await["seq"].take();
    game.play(&[(1, 1)]).await;
    let accept = json!({"type": "accept", "room": game.room, "seq": seq, "what": "undo"});
    assert_has(&game.seats[1].request(accept).await, json!({"code": "stale_seq"}));
    assert_eq!(game.state(0).await["moves"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn players_hear_spectators_only_between_games_and_nobody_when_muted() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    let (mut cy, room) = (Client::guest(&server, "Cy").await, game.room.clone());
    let say = |text| json!({"type": "chat", "room": room, "text": text});
    assert_has(&cy.request(say("from outside")).await, json!({"code": "not_allowed"}));
    cy.watch(&room).await;
    assert_has(&cy.request(say("\x1b[2J")).await, json!({"code": "bad_message"}));

    game.seats[1].request_ok(json!({"type": "mute", "room": room, "muted": true})).await;
    cy.request_ok(say("take the corner")).await;
    game.seats[0].request_ok(say("hello")).await;
    let mut tab = game.seats[0].new_socket(&server).await;
    tab.join(&room).await;
    game.play(&FIRST_WINS).await;
    cy.request_ok(say("well played")).await;

    let heard = async |client: &mut Client| {
        client.watch(&room).await;
        let lines = client.inbox.iter().flat_map(|it| it["lines"].as_array().cloned().unwrap_or(vec![it.clone()]));
        lines.filter_map(|line| line["text"].as_str().map(String::from)).collect::<Vec<_>>()
    };
    assert_eq!(heard(&mut cy).await, ["take the corner", "hello", "well played"]);
    assert_eq!(heard(&mut game.seats[0]).await, ["hello", "well played"]);
    assert_eq!(heard(&mut tab).await, ["hello", "well played"]);
    assert_eq!(heard(&mut game.seats[1]).await, [""; 0]);
}

#[tokio::test]
async fn each_game_of_a_series_can_be_replayed_by_itself() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&FIRST_WINS).await;
    game.command(1, "offer", "rematch").await;
    game.command(0, "accept", "rematch").await;
    game.play(&[(2, 2)]).await;

    let (mut cy, room) = (Client::guest(&server, "Cy").await, game.room.as_str().unwrap());
    let mut replay = async |suffix| cy.request(json!({"type": "replay", "game": format!("{room}{suffix}")})).await;
    let first = replay("-1").await;
    assert_has(&first, json!({"type": "record", "game": 1, "status": "finished", "winner": 0}));
    assert_eq!(first["moves"].as_array().unwrap().len(), 5);
    assert_has(&replay("").await, json!({"game": 2, "score": [1, 0], "moves": [{"seat": 1, "row": 2, "col": 2}]}));
    for suffix in ["-0", "-3"] {
        assert_has(&replay(suffix).await, json!({"code": "no_such_room"}));
    }
}

#[tokio::test]
async fn games_are_listed_in_pages_and_private_ones_to_their_players_only() {
    let server = Server::start().await;
    let (mut ada, mut bo) = (Client::guest(&server, "Ada").await, Client::guest(&server, "Bo").await);
    let mut ids = Vec::new();
    for (listed, ending) in [(false, "resign"), (true, "ping"), (true, "discard"), (false, "ping"), (true, "resign")] {
        let room = ada.request_ok(json!({"type": "create", "local": [{}, {}], "listed": listed})).await["room"].take();
        ada.request_ok(json!({"type": ending, "room": room, "seq": 4})).await;
        ids.push(format!("{}-1", room.as_str().unwrap()));
    }
    let list = async |client: &mut Client, filter: Value| {
        let (mut found, mut cursor) = (Vec::new(), Value::Null);
        loop {
            let mut page =
                client.request_ok(json!({"type": "games", "filter": filter, "cursor": cursor, "limit": 3})).await;
            let games = page["games"].as_array().unwrap().iter();
            found.extend(games.map(|game| ids.iter().position(|id| game["game"] == *id).unwrap()));
            cursor = page["next"].take();
            if cursor.is_null() {
                return found;
            }
        }
    };
    assert_eq!(list(&mut ada, Value::Null).await, [4, 3, 1, 0]);
    assert_eq!(list(&mut ada, "active".into()).await, [3, 1]);
    assert_eq!(list(&mut ada, "finished".into()).await, [4, 0]);
    assert_eq!(list(&mut bo, "listed".into()).await, [1]);
    assert_eq!(list(&mut bo, Value::Null).await, [0; 0]);
}

#[tokio::test]
async fn a_player_who_subscribes_to_reminders_gets_them_without_being_in_the_room() {
    let server = Server::start().await;
    let mut game = Game::start(&server, json!({})).await;
    game.play(&FIRST_WINS).await;
    game.command(0, "offer", "rematch").await;
    let mut subscriber = game.seats[1].new_socket(&server).await;
    subscriber.request_ok(json!({"type": "remind"})).await;
    assert_eq!(subscriber.inbox.pop_front(), Some(json!({"type": "due", "room": game.room})));
    game.command(1, "accept", "rematch").await;
    assert_eq!(subscriber.next().await, json!({"type": "due", "room": game.room}));
}
