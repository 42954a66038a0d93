use oxo_protocol::{Chat, Play, Seq};
use serde_json::{Value, json};

use super::*;

const ROOM: &str = "k7m2xq9d";

fn receive(session: &mut Session, frame: Value) {
    session.receive(ServerMessage::decode(&frame.to_string()).unwrap());
}

fn sent(session: &mut Session) -> Vec<Value> {
    session.take_outgoing().iter().map(|frame| frame.parse().unwrap()).collect()
}

fn state(seq: u64) -> Value {
    json!({"type": "state", "room": ROOM, "seq": seq, "game": 1, "you": [0], "size": 3, "k": 3,
               "status": "playing", "seats": [null, null], "moves": [], "turn": 0, "winner": null})
}

fn moved(seq: u64) -> Value {
    json!({"type": "moved", "room": ROOM, "seq": seq, "seat": 0, "row": 0, "col": 0, "turn": 1})
}

fn in_a_room() -> Session {
    let mut session = Session::online(PlayerId(Default::default()));
    receive(&mut session, state(4));
    session.updates.clear();
    session
}

fn a_move() -> Request {
    Request::Move(Play::new(ROOM.parse().unwrap(), Seq(4), 0, 0))
}

#[test]
fn after_a_reconnect_rooms_are_entered_again_and_a_move_keeps_its_seq() {
    let mut session = in_a_room();
    session.request(a_move());
    let first = sent(&mut session);
    receive(&mut session, moved(5));
    session.disconnected();
    session.reconnected();
    assert_eq!(sent(&mut session), [json!({"type": "watch", "id": 2, "room": ROOM}), first[0].clone()]);
}

#[test]
fn a_request_refused_as_unavailable_is_retried_and_answered_once() {
    let mut session = in_a_room();
    let id = session.request(a_move());
    let first = sent(&mut session);
    receive(&mut session, json!({"type": "error", "id": id, "code": "unavailable", "message": ""}));
    assert!(session.retry_in() == Some(MIN_RETRY_DELAY) && session.updates.is_empty());
    session.retry();
    assert_eq!(sent(&mut session), first);
    receive(&mut session, json!({"type": "ok", "id": id, "seq": 5}));
    assert_eq!(session.updates, [Update::Reply { id, outcome: Ok(Reply::Ok { seq: Some(Seq(5)) }) }]);
}

#[test]
fn a_rate_limited_request_is_retried_after_the_delay_that_the_server_gives() {
    let mut session = in_a_room();
    let id = session.request(Request::Remind);
    receive(
        &mut session,
        json!({"type": "error", "id": id, "code": "rate_limited", "message": "", "retry_in_ms": 9000}),
    );
    assert_eq!(session.retry_in(), Some(Duration::from_secs(9)));
}

#[test]
fn a_gap_asks_once_for_a_fresh_state_and_a_repeat_is_ignored() {
    let mut session = in_a_room();
    [4, 6, 7].into_iter().for_each(|seq| receive(&mut session, moved(seq)));
    assert_eq!(sent(&mut session), [json!({"type": "watch", "id": 1, "room": ROOM})]);
    assert!(session.updates.is_empty());
}

#[test]
fn an_event_of_an_unknown_type_still_advances_the_seq() {
    let mut session = in_a_room();
    receive(&mut session, json!({"type": "from_the_future", "room": ROOM, "seq": 5}));
    receive(&mut session, moved(6));
    assert!(matches!(session.updates.pop_front(), Some(Update::Room { state, .. }) if state.seq == Seq(6)));
}

#[test]
fn the_move_that_ends_a_game_is_delivered_with_the_finished_state() {
    let mut session = in_a_room();
    receive(
        &mut session,
        json!({"type": "moved", "room": ROOM, "seq": 5, "seat": 0, "row": 0, "col": 0, "turn": null}),
    );
    assert!(session.updates.is_empty());
    receive(&mut session, json!({"type": "ended", "room": ROOM, "seq": 6, "winner": null, "reason": "full"}));
    let is_over = |update: &Update| matches!(update, Update::Room { state, .. } if state.reason.is_some());
    assert_eq!(Vec::from_iter(session.updates.iter().map(is_over)), [true, true]);
}

#[test]
fn subscriptions_are_renewed_after_a_reconnect_until_they_end() {
    let mut session = Session::online(PlayerId(Default::default()));
    let follow = |follow| Request::Lobby(oxo_protocol::Follow::new(Some(follow)));
    for request in [follow(true), Request::Remind, Request::Seek(Default::default()), follow(false)] {
        let id = session.request(request);
        receive(&mut session, json!({"type": "ok", "id": id}));
    }
    let after_a_reconnect = |session: &mut Session| {
        session.disconnected();
        session.reconnected();
        Vec::from_iter(sent(session).iter().map(|frame| frame["type"].clone()))
    };
    assert_eq!(after_a_reconnect(&mut session), ["remind", "seek"]);
    let id = session.request(Request::Seek(Default::default()));
    receive(&mut session, json!({"type": "matched", "room": ROOM}));
    receive(&mut session, json!({"type": "ok", "id": id}));
    assert_eq!(after_a_reconnect(&mut session), ["remind"]);
}

#[test]
fn chat_is_not_resent_after_a_reconnect() {
    let mut session = in_a_room();
    let id = session.request(Request::Chat(Chat::new(ROOM.parse().unwrap(), "hi".into())));
    session.disconnected();
    session.reconnected();
    assert!(sent(&mut session).iter().all(|frame| frame["type"] != "chat"));
    assert!(
        session.updates.iter().any(|it| matches!(it, Update::Reply { id: failed, outcome: Err(_) } if *failed == id))
    );
}

#[test]
fn each_event_replaces_the_clocks_wait_and_the_barred_offers() {
    let mut session = in_a_room();
    let mut held = moved(5);
    (held["clock_waits_ms"], held["barred"]) = (json!(60_000), json!([{"seat": 0, "what": "draw"}]));
    [held, moved(6)].into_iter().for_each(|event| receive(&mut session, event));
    let copied = |update: &Update| match update {
        Update::Room { state, .. } => (state.clock_waits_ms, state.barred.len()),
        other => panic!("{other:?}"),
    };
    assert_eq!(Vec::from_iter(session.updates.iter().map(copied)), [(Some(60_000), 1), (None, 0)]);
}

#[test]
fn a_search_that_was_ended_elsewhere_is_not_renewed_after_a_reconnect() {
    let mut session = Session::online(PlayerId(Default::default()));
    let id = session.request(Request::Seek(Default::default()));
    receive(&mut session, json!({"type": "ok", "id": id}));
    receive(&mut session, json!({"type": "seek_ended", "message": ""}));
    session.disconnected();
    session.reconnected();
    assert_eq!(sent(&mut session), [] as [Value; 0]);
}

#[test]
fn a_hidden_room_stays_hidden_after_a_reconnect_until_it_is_joined_in_view() {
    let mut session = in_a_room();
    let mut after_joining = |hidden| {
        let mut join = Join::new(ROOM.parse().unwrap(), None);
        join.hidden = hidden;
        let mut reply = state(4);
        reply["id"] = session.request(Request::Join(join)).into();
        receive(&mut session, reply);
        session.disconnected();
        session.reconnected();
        let frame = sent(&mut session).remove(0);
        (frame["type"].clone(), frame["hidden"].clone())
    };
    assert_eq!(after_joining(true), (json!("join"), json!(true)));
    assert_eq!(after_joining(false), (json!("watch"), Value::Null));
}
