//! Tests that every message survives a round trip through JSON, and that an invalid request gets a helpful error.

use oxo_protocol::{ClientMessage, ErrorCode, Event, Notice, Reply, ServerMessage};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

type Json = BoxedStrategy<Value>;

fn any_of<T: Into<Value> + std::fmt::Debug + 'static>(strategy: impl Strategy<Value = T> + 'static) -> Json {
    strategy.prop_map(Into::into).boxed()
}

fn word(words: &'static str) -> Json {
    any_of(select(words.split(' ').collect::<Vec<_>>()))
}

fn list(item: Json) -> Json {
    any_of(prop::collection::vec(item, 1..4))
}

fn two(item: Json) -> Json {
    any_of(prop::collection::vec(item, 2))
}

fn nullable(value: Json) -> Json {
    prop_oneof![Just(Value::Null), value].boxed()
}

/// Generates an object with these fields, each written `name` or `name:kind`. One that ends in `?` is optional.
fn object(fields: &'static str) -> Json {
    let entry = |name: &'static str| {
        let (key, kind) = name.trim_end_matches('?').split_once(':').unwrap_or((name.trim_end_matches('?'), ""));
        let value = field(if kind.is_empty() { key } else { kind });
        (value, any::<bool>())
            .prop_map(move |(value, kept)| (kept || !name.ends_with('?')).then(|| (key.into(), value)))
    };
    let entries: Vec<_> = fields.split_whitespace().map(entry).collect();
    any_of(entries.prop_map(|entries| entries.into_iter().flatten().collect::<Map<_, _>>()))
}

/// Generates a value of the named kind.
fn field(kind: &str) -> Json {
    match kind {
        "v" => any_of(Just(1)),
        "room" => any_of("[a-z0-9]{8}"),
        "game_id" => any_of("[a-z0-9]{8}-[1-9][0-9]?"),
        "player" => any_of("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}"),
        "text" => any_of(any::<String>()),
        "name" | "symbol" => any_of("[\\p{L}\\p{So}\"\\\\]{1,8}"),
        "int" | "id" => any_of(any::<i64>()),
        "seq" => any_of(any::<u64>()),
        "count" | "row" | "col" | "size" | "k" | "game" => any_of(1..=255_u8),
        "seat" => any_of(0..19_u8),
        "turn" | "winner" => nullable(field("seat")),
        "bool" => any_of(any::<bool>()),
        "true" => any_of(Just(true)),
        "what" => word("draw undo redo pause rematch"),
        "status" => word("waiting playing paused finished"),
        "reason" => word(
            "line full blocked resigned timeout agreed abandoned discarded declined cancelled no_show illegal removed crashed",
        ),
        "code" => word("bad_message stale_seq not_a_player unavailable bad_access_code banned damaged"),
        "first" => word("creator opponent random"),
        "filter" => word("active finished challenges listed open live recent"),
        "clock" => object("initial_ms:int increment_ms:int per_move:true?"),
        "texts" => list(field("text")),
        "symbols" => list(field("symbol")),
        "counts" | "clocks" => list(field("count")),
        "you" | "awaiting" => list(field("seat")),
        "line" => list(any_of(any::<[u8; 2]>().prop_map(Vec::from))),
        "local" => list(object("name:text? symbol:text?")),
        "seats" => list(nullable(object("name symbol player bot:true? level:text?"))),
        "moves" => list(object("seat row col")),
        "offers" => list(object("seat what awaiting")),
        "decided" => word("win loss"),
        "estimate" | "draw" | "close_room" | "close_tournament" | "rename" | "ban" | "chat" => {
            any_of(Just(kind.to_owned()))
        }
        "verdict" => {
            prop_oneof![object("kind:decided plies:count"), object("kind:draw"), object("kind:estimate percent:count")]
                .boxed()
        }
        "maybe_verdict" => nullable(field("verdict")),
        "fault" => word("missed_win losing_move mistake"),
        "findings" => list(object("index:count fault before:verdict after:maybe_verdict better:moves")),
        "lines" => list(object("room player name seat:turn text:name")),
        "games" => list(object("game:game_id status size k seats you turn winner reason created_ms:int")),
        "preset" => word("classic four five party"),
        "presets" => list(field("preset")),
        "system" => word("round_robin swiss"),
        "stage" => word("open running finished cancelled"),
        "handle" => object("player name tag:name? bot:true?"),
        "rating" => object("rating:count deviation:count provisional:true? change:count?"),
        "ratings" => list(nullable(field("rating"))),
        "placings" => list(object("rank:count player name tag:name? wins:count losses:count draws:count rating?")),
        "points" => prop_oneof![field("count"), any_of(select(vec![0.25, 0.5, 10.75]))].boxed(),
        "settings" => object("title:name system rounds:turn size k move_ms:seq opening:bool rated:bool listed:bool"),
        "entrants" => list(object(
            "rank:count player name points buchholz:points sonneborn_berger:points wins:count losses:count draws:count
             forfeits:count byes:counts online:bool away:true? out:true?",
        )),
        "pairings" => list(object("round:count entrants:two_places games:two_legs")),
        "two_places" => two(field("count")),
        "two_points" => two(field("points")),
        "two_legs" => two(object("room? points:two_points? reason?")),
        other => panic!("no such kind of field: {other}"),
    }
}

/// Generates frames from a table of message types and their fields, and adds the `shared` fields to each.
fn frames(shapes: &'static [(&'static str, &'static str)], shared: &'static str) -> Json {
    let frame = move |(types, fields)| {
        (word(types), object(fields), object(shared)).prop_map(|(kind, mut frame, shared)| {
            frame["type"] = kind;
            frame.as_object_mut().unwrap().extend(shared.as_object().unwrap().clone());
            frame
        })
    };
    prop::strategy::Union::new(shapes.iter().copied().map(frame)).boxed()
}

const REQUESTS: &[(&str, &str)] = &[
    ("hello", "v name:text? token:text? code:text? bot:bool? access:text?"),
    ("admin", "secret:text order:close_room room"),
    ("admin", "secret:text order:close_tournament tournament:room"),
    ("admin", "secret:text order:rename player:text name:text"),
    ("admin", "secret:text order:ban player:text banned:bool"),
    ("admin", "secret:text order:chat on:bool"),
    ("rename claim_name", "name:text"),
    ("revoke", "keep:text"),
    ("export", "cursor:text?"),
    ("lobby", "follow:bool?"),
    ("seek", "size:int? k:int? players:int? clock? rated:bool? bots:bool? key:text?"),
    ("stay", "presets?"),
    ("profile", "player:text?"),
    ("leaderboard", "preset? bots:bool? cursor:text? limit:count?"),
    ("tournaments", "mine:bool? cursor:text? limit:count?"),
    (
        "create_tournament",
        "title:text? system? rounds:int? size:int? k:int? move_ms:int? opening:bool? rated:bool? listed:bool? key:text?",
    ),
    ("tournament", "tournament:room follow:bool?"),
    ("enter_tournament leave_tournament start_tournament cancel_tournament repeat_tournament", "tournament:room"),
    ("remove_entrant", "tournament:room player"),
    ("replay_pairing", "tournament:room pairing:count"),
    (
        "create",
        "size:int? k:int? players:int? symbol:text? symbols:texts? clock? opponent:text? opponents:texts? local?
         exact:bool? early_draw:bool? first? listed:bool? rated:bool? challenge:text? key:text?",
    ),
    ("join", "room symbol:text?"),
    ("watch leave refuse", "room"),
    ("move", "room seq row:int col:int"),
    ("resign resume claim discard hint", "room seq"),
    ("offer accept decline", "room seq what"),
    ("chat", "room text"),
    ("mute", "room muted:bool"),
    ("games", "filter? player:text? cursor:text? limit:count?"),
    ("review", "size:int k:int players:int? exact:bool? moves"),
    ("replay ratings", "game:game_id"),
    ("remind transfer erase new_token unseek ping", ""),
];

const REPLIES: &[(&str, &str)] = &[
    ("welcome", "v player name tag:name? bot:true? token:text levels:texts"),
    (
        "state record",
        "room seq game you size k status seats moves turn winner reason? line? score:counts draws:count? retired:you?
         offers? undone:count? clock? clocks? clocks_at_ms:seq? exact:true? early_draw:true? listed:true? symbols?
         rated:true? challenged:handle? tournament:room?",
    ),
    ("ok", "seq?"),
    ("games", "games next:text"),
    ("transfer", "code:text valid_ms:seq"),
    ("hint", "row col verdict:maybe_verdict"),
    ("review", "findings"),
    ("you", "player name tag:name? bot:true?"),
    ("token", "token:text"),
    ("ratings", "game:game_id ratings"),
    ("leaderboard", "players:placings next:text"),
    (
        "tournament",
        "tournament:room organiser:handle status:stage players:count created_ms:int settings rounds:count entrants pairings next_run:room",
    ),
    ("pong", ""),
    ("error", "code message:text room? seq? retry_in_ms:seq?"),
];

const EVENTS: &[(&str, &str)] = &[
    ("joined", "seat name symbol player bot:true? level:text?"),
    ("left paused resumed", "seat"),
    ("started", "game turn:seat"),
    ("moved", "seat row col turn redo:true?"),
    ("offered accepted", "seat what awaiting"),
    ("declined", "seat what"),
    ("undone", "moves:count turn:seat"),
    ("retired", "seat turn:seat reason"),
    ("ended", "winner reason line"),
    ("closed", ""),
];

const NOTICES: &[(&str, &str)] = &[
    ("presence", "connected:you watchers:count claim_in_ms:count?"),
    ("chat", "player name seat:turn text:name"),
    ("chat_log", "lines"),
    ("due", ""),
    ("matched", "tournament:room?"),
    ("scored", "tournament:room points reason message:text"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_request_survives_a_round_trip(frame in frames(REQUESTS, "id?")) {
        let message = ClientMessage::decode(&frame.to_string()).unwrap();
        prop_assert_eq!(message.encode().parse::<Value>().unwrap(), frame);
    }

    #[test]
    fn every_message_from_the_server_survives_a_round_trip(
        frame in prop_oneof![frames(REPLIES, "id?"), frames(EVENTS, "room seq clocks? clocks_at_ms:seq?"), frames(NOTICES, "room")]
    ) {
        let message = ServerMessage::decode(&frame.to_string()).unwrap();
        prop_assert_eq!(message.encode().parse::<Value>().unwrap(), frame);
    }
}

#[test]
fn a_frame_that_is_no_request_names_the_field_and_keeps_its_id() {
    use ErrorCode::{BadMessage, NoSuchRoom, UnsupportedVersion};
    for (text, id, code, words) in [
        ("", None, BadMessage, "JSON object"),
        (r#"["ping", 1]"#, None, BadMessage, "JSON object"),
        (r#"{"type":"ping""#, None, BadMessage, "not valid JSON"),
        (r#"{"type":"ping","id":"7"}"#, None, BadMessage, "`id`"),
        (r#"{"id":7}"#, Some(7), BadMessage, "`type`"),
        (r#"{"type":"fly","id":7}"#, Some(7), BadMessage, "fly"),
        (r#"{"type":"move","id":7,"room":"k7m2xq9d","seq":1,"row":0}"#, Some(7), BadMessage, "`col`"),
        (r#"{"type":"move","id":7,"room":"k7m2xq9d","seq":1,"row":"0","col":0}"#, Some(7), BadMessage, "`row`"),
        (r#"{"type":"create","clock":{"initial_ms":1.5}}"#, None, BadMessage, "`clock.initial_ms`"),
        (r#"{"type":"offer","room":"k7m2xq9d","seq":1,"what":"tea"}"#, None, BadMessage, "`what`"),
        (r#"{"type":"watch","room":7}"#, None, BadMessage, "`room`"),
        (r#"{"type":"watch","room":"nope"}"#, None, NoSuchRoom, "8 letters"),
        (r#"{"type":"hello","v":2,"name":{"given":"Ada"}}"#, None, UnsupportedVersion, "version 1"),
    ] {
        let unreadable = ClientMessage::decode(text).unwrap_err();
        assert_eq!((unreadable.id, unreadable.refusal.code), (id, code), "{text}");
        assert!(unreadable.refusal.message.contains(words), "{text}: {}", unreadable.refusal);
    }
}

#[test]
fn fields_and_types_from_a_later_version_are_passed_over() {
    assert!(ClientMessage::decode(r#"{"type":"watch","room":"K7M2XQ9D-2","colour":{"deep":[1]}}"#).is_ok());
    let decode = |frame: Value| ServerMessage::decode(&frame.to_string()).unwrap();
    let event = decode(json!({"type": "swapped", "room": "k7m2xq9d", "seq": 9}));
    assert!(matches!(event, ServerMessage::Event(event) if event.event == Event::Unknown && event.seq.0 == 9));
    assert_eq!(decode(json!({"type": "weather"})), ServerMessage::Notice(Notice::Unknown));
    assert_eq!(decode(json!({"type": "pong", "late": true})), ServerMessage::Reply { reply: Reply::Pong, id: None });
}

#[test]
fn a_value_from_a_later_version_costs_no_frame_and_is_no_request() {
    let ada = r#""player":"00000000-0000-0000-0000-000000000000","name":"Ada""#;
    let profile = format!(
        r#"{{"type":"profile",{ada},"online":true,"created_ms":0,"games":0,"wins":0,"losses":0,"draws":0,"rivals":[],
            "ratings":[{{"preset":"six"}},{{"preset":"five","rating":1500,"deviation":90,"games":1,"history":[]}}]}}"#
    );
    let Ok(ServerMessage::Reply { reply: Reply::Profile(profile), .. }) = ServerMessage::decode(&profile) else {
        panic!()
    };
    assert_eq!(profile.ratings.len(), 1);
    for frame in [
        r#"{"type":"offered","room":"k7m2xq9d","seq":5,"seat":0,"what":"swap"}"#,
        r#"{"type":"hint","row":0,"col":0,"verdict":{"kind":"wild","odds":3}}"#,
    ] {
        assert!(ServerMessage::decode(frame).is_ok(), "{frame}");
    }
    for (frame, field) in [
        (r#"{"type":"offer","room":"k7m2xq9d","seq":5,"what":"swap"}"#, "`what`"),
        (r#"{"type":"create_tournament","system":"knockout"}"#, "`system`"),
    ] {
        assert!(ClientMessage::decode(frame).unwrap_err().refusal.message.contains(field));
    }
}
