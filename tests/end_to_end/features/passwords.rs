//! Passwords, recovery codes and devices.

use serde_json::{Value, json};

use crate::support::{Client, Server, assert_has, pluck};

const PASSWORD: &str = "seven otters on a raft";
const NEW_PASSWORD: &str = "marmalade under the bridge";
const POLICY_CLOSE: Option<u16> = Some(1008);

async fn with_password(server: &Server, name: &str) -> Client {
    let mut client = Client::guest(server, name).await;
    client.request_ok(json!({"type": "claim_name", "name": name})).await;
    assert_eq!(client.request_ok(json!({"type": "set_password", "password": PASSWORD})).await["type"], "ok");
    client
}

/// The reply to a `hello` with these fields, on a socket that a trusted proxy says is from `address`.
async fn hello_from(server: &Server, address: &str, mut fields: Value) -> Value {
    (fields["type"], fields["v"]) = ("hello".into(), 1.into());
    Client::with_headers(server, &[("x-forwarded-for", address)]).await.unwrap().request(fields).await
}

async fn try_hello(server: &Server, fields: Value) -> Value {
    hello_from(server, "192.0.2.1", fields).await
}

async fn sign_in(server: &Server, login: &str, device: &str) -> Client {
    let hello = json!({"type": "hello", "v": 1, "login": login, "password": PASSWORD, "device": device});
    Client::open(server).await.hello(hello).await
}

#[tokio::test]
async fn a_password_needs_a_claimed_name_and_then_signs_in_with_a_new_token() {
    let mut server = Server::start().await;
    let refusal =
        Client::guest(&server, "Bo").await.request(json!({"type": "set_password", "password": PASSWORD})).await;
    assert_eq!(refusal["code"], "not_allowed");
    let ada = with_password(&server, "Ada").await;
    server.kill_and_restart().await;
    let phone = sign_in(&server, " ada ", "Phone").await;
    assert!(phone.welcome["player"] == ada.welcome["player"] && phone.welcome["token"] != ada.welcome["token"]);
    assert_eq!(phone.new_socket(&server).await.welcome["name"], "Ada");
    assert_eq!(server.count_rows("passwords WHERE hash LIKE '$argon2id$%'"), 1);
    assert!(!server.log().contains(PASSWORD));
}

#[tokio::test]
async fn a_wrong_name_a_wrong_password_and_a_player_without_one_get_the_same_answer() {
    let server = Server::start().await;
    with_password(&server, "Ada").await;
    Client::guest(&server, "Bo").await.request_ok(json!({"type": "claim_name", "name": "Bo"})).await;
    let wrong = try_hello(&server, json!({"login": "Ada", "password": NEW_PASSWORD})).await;
    assert_eq!(wrong["code"], "bad_login");
    for login in ["Nobody", "Bo", "Computer (easy)", ""] {
        assert_eq!(try_hello(&server, json!({"login": login, "password": PASSWORD})).await, wrong, "{login}");
    }
    assert_eq!(try_hello(&server, json!({"login": "Ada", "name": "Ada"})).await["code"], "bad_message");
}

#[tokio::test]
async fn a_token_alone_cannot_change_how_its_player_signs_in_and_a_new_password_signs_other_devices_out() {
    let server = Server::start().await;
    let mut ada = with_password(&server, "Ada").await.new_socket(&server).await;
    let mut phone = sign_in(&server, "Ada", "Phone").await;
    let change = json!({"type": "set_password", "password": NEW_PASSWORD});
    for request in [
        json!({"type": "confirm_password", "password": NEW_PASSWORD}),
        change.clone(),
        json!({"type": "new_recovery_code"}),
        json!({"type": "rename", "name": "Ada"}),
        json!({"type": "claim_name", "name": "Thief"}),
        json!({"type": "erase"}),
    ] {
        assert_eq!(ada.request(request.clone()).await["code"], "bad_login", "{request}");
    }
    ada.request_ok(json!({"type": "claim_name", "name": "Ada"})).await;
    ada.request_ok(json!({"type": "confirm_password", "password": PASSWORD})).await;
    ada.request_ok(change).await;
    assert_eq!(phone.close_code().await, POLICY_CLOSE);
    assert_eq!(try_hello(&server, json!({"token": phone.welcome["token"]})).await["code"], "bad_token");
    assert_eq!(try_hello(&server, json!({"token": ada.welcome["token"]})).await["type"], "welcome");
    assert_eq!(try_hello(&server, json!({"login": "Ada", "password": PASSWORD})).await["code"], "bad_login");
    assert_eq!(try_hello(&server, json!({"login": "Ada", "password": NEW_PASSWORD})).await["type"], "welcome");
}

#[tokio::test]
async fn a_recovery_code_works_once_and_is_not_used_up_by_a_weak_password() {
    let server = Server::start().await;
    let mut ada = with_password(&server, "Ada").await;
    let code = ada.request_ok(json!({"type": "new_recovery_code"})).await["code"].take();
    let typed = code.as_str().unwrap().to_lowercase().replace('-', " ");
    let recover = |password| json!({"login": "Ada", "recovery_code": typed, "password": password});
    assert_eq!(try_hello(&server, recover("12345678")).await["code"], "bad_password");
    let welcome = try_hello(&server, recover(NEW_PASSWORD)).await;
    assert!(welcome["player"] == ada.welcome["player"] && welcome["recovery_code"].is_string(), "{welcome}");
    assert_eq!(ada.close_code().await, POLICY_CLOSE);
    assert_eq!(try_hello(&server, json!({"token": ada.welcome["token"]})).await["code"], "bad_token");
    assert_eq!(try_hello(&server, recover(PASSWORD)).await["code"], "bad_login");
    assert_eq!(try_hello(&server, json!({"login": "Ada", "password": NEW_PASSWORD})).await["type"], "welcome");
}

#[tokio::test]
async fn the_operators_reset_leaves_only_the_code_that_it_prints() {
    let secret = "a secret of some length";
    let server = Server::with_flags(&["--admin-secret", secret]).await;
    let ada = with_password(&server, "Ada").await;
    let reset = ["admin", "--server", &server.address, "--admin-secret", secret, "reset-password", "ada"];
    let printed = server.home.start(&reset).finish().await.stdout;
    assert_eq!(try_hello(&server, json!({"token": ada.welcome["token"]})).await["code"], "bad_token");
    assert_eq!(try_hello(&server, json!({"login": "Ada", "password": PASSWORD})).await["code"], "bad_login");
    let recover = json!({"login": "Ada", "recovery_code": printed.lines().last(), "password": NEW_PASSWORD});
    assert_eq!(try_hello(&server, recover).await["player"], ada.welcome["player"]);
}

#[tokio::test]
async fn a_player_lists_their_devices_and_signs_out_only_their_own() {
    let server = Server::start().await;
    let mut ada = with_password(&server, "Ada").await;
    let mut phone = sign_in(&server, "Ada", "Safari\non iPhone").await;
    let code = phone.request_ok(json!({"type": "transfer"})).await["code"].take();
    let listed = ada.request_ok(json!({"type": "devices"})).await;
    assert_has(&listed, json!({"has_password": true, "has_recovery_code": false}));
    assert_eq!(pluck(&listed["devices"], "name"), [json!("Safari on iPhone"), json!(null)]);
    assert_eq!(pluck(&listed["devices"], "current"), [false, true]);

    let sign_out = json!({"type": "sign_out", "device": listed["devices"][0]["device"]});
    Client::guest(&server, "Bo").await.request_ok(sign_out.clone()).await;
    phone.request_ok(json!({"type": "profile"})).await;
    ada.request_ok(sign_out).await;
    assert_eq!(phone.close_code().await, POLICY_CLOSE);
    for hello in [json!({"token": phone.welcome["token"]}), json!({"code": code})] {
        assert_eq!(try_hello(&server, hello).await["code"], "bad_token");
    }
    ada.request_ok(json!({"type": "sign_out"})).await;
    assert_eq!(ada.close_code().await, POLICY_CLOSE);
}

#[tokio::test]
async fn a_stranger_who_guesses_is_stopped_and_the_owner_is_not() {
    let limits = "guesses-per-name-and-address=2/1h,guesses-per-name=2/1h";
    let server = Server::with_flags(&["--trust-proxy", "127.0.0.1", "--limit", limits]).await;
    let code =
        with_password(&server, "Ada").await.request_ok(json!({"type": "new_recovery_code"})).await["code"].take();
    // One socket keeps the guesses on one node of a cluster, whose limits are its own.
    let mut stranger = Client::with_headers(&server, &[("x-forwarded-for", "192.0.2.1")]).await.unwrap();
    for (login, password, answer) in
        [("Ada", "a", "bad_login"), ("ADA", "b", "bad_login"), ("ada", PASSWORD, "rate_limited")]
    {
        assert_eq!(
            stranger.request(json!({"type": "hello", "v": 1, "login": login, "password": password})).await["code"],
            answer
        );
    }
    assert_eq!(
        hello_from(&server, "192.0.2.2", json!({"login": "Ada", "password": PASSWORD})).await["type"],
        "welcome"
    );
    // The owner may be behind the stranger's own address.
    stranger
        .request_ok(json!({"type": "hello", "v": 1, "login": "Ada", "recovery_code": code, "password": NEW_PASSWORD}))
        .await;
}

#[tokio::test]
async fn a_renamed_player_signs_in_with_their_tag_and_erasing_deletes_the_password() {
    let server = Server::start().await;
    let mut ada = with_password(&server, "Ada").await;
    let tag = ada.request_ok(json!({"type": "rename", "name": "Adele"})).await["tag"].take();
    sign_in(&server, &format!("Adele#{}", tag.as_str().unwrap()), "Phone").await;
    ada.request_ok(json!({"type": "erase"})).await;
    assert_eq!(server.count_rows("passwords"), 0);
}

#[tokio::test]
async fn a_player_with_a_password_or_a_puzzle_rating_never_expires() {
    let server = Server::with_flags(&["--limit", "guest-expiry=2s"]).await;
    with_password(&server, "Ada").await;
    let mut bo = Client::guest(&server, "Bo").await;
    bo.request_ok(json!({"type": "solve", "puzzle": "daily", "help": "hint"})).await;
    drop((bo, Client::guest(&server, "Cy").await));
    crate::support::eventually("Cy expires", async || server.count_rows("players WHERE name = 'Cy'") == 0).await;
    assert_eq!(server.count_rows("players WHERE level IS NULL"), 2);
}
