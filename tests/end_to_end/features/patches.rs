//! Following the lobby or a tournament by patches.

use serde_json::{Value, json};

use crate::support::{Client, Game, Server};

/// Applies what the client is sent to `view`, until that equals `expected`. Returns how many patches that took.
async fn follow_until(client: &mut Client, view: &mut Value, mut expected: Value) -> usize {
    let mut patches = 0;
    for message in [&mut *view, &mut expected] {
        message.as_object_mut().unwrap().remove("id");
    }
    while *view != expected {
        let mut message = client.next().await;
        if message["type"] == "patch" {
            json_patch::patch(view, &serde_json::from_value::<json_patch::Patch>(message["patch"].take()).unwrap())
                .unwrap();
            patches += 1;
        } else if message["type"] == view["type"] {
            *view = message;
        }
    }
    patches
}

#[tokio::test]
async fn patches_keep_the_lobby_up_to_date_and_other_followers_get_it_whole() {
    let server = Server::start().await;
    let mut games = Vec::new();
    for _ in 0..4 {
        games.push(Game::start(&server, json!({"listed": true})).await);
    }
    let (mut cy, mut di) = (Client::guest(&server, "Cy").await, Client::guest(&server, "Di").await);
    let mut view = cy.request_ok(json!({"type": "lobby", "follow": true, "patches": true})).await;
    let mut whole = di.request_ok(json!({"type": "lobby", "follow": true})).await;
    for _ in 0..2 {
        games.push(Game::start(&server, json!({"listed": true})).await);
        assert!(follow_until(&mut cy, &mut view, server.api("lobby").await).await > 0);
        assert_eq!(follow_until(&mut di, &mut whole, server.api("lobby").await).await, 0);
    }
}

#[tokio::test]
async fn patches_keep_a_tournament_up_to_date_also_after_a_reply_to_another_request() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Ada").await;
    let id = ada.request_ok(json!({"type": "create_tournament"})).await["tournament"].take();
    let mut view =
        ada.request_ok(json!({"type": "tournament", "tournament": id, "follow": true, "patches": true})).await;
    let (enter, mut entrants) = (json!({"type": "enter_tournament", "tournament": id}), Vec::new());
    for name in ["Bo", "Cy"] {
        let mut entrant = Client::guest(&server, name).await;
        assert!(follow_until(&mut ada, &mut view, entrant.request_ok(enter.clone()).await).await > 0);
        entrants.push(entrant);
    }
    let entered = ada.request_ok(enter).await;
    follow_until(&mut ada, &mut view, entered).await;
    let left = entrants[0].request_ok(json!({"type": "leave_tournament", "tournament": id})).await;
    assert!(follow_until(&mut ada, &mut view, left).await > 0);
}
