//! The examples in `docs/` run as shown, and its tables of limits match the code.

use std::collections::HashMap;

use oxo_protocol::limits;
use serde_json::Value;

use crate::support::{Client, Server};

const PROTOCOL: &str = include_str!("../../../docs/protocol.md");

/// Each message in the protocol page's `exchange` blocks, as the client's name, the arrow, and the JSON.
fn exchanges() -> Vec<(String, String, String)> {
    let blocks = PROTOCOL.split("```exchange\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let unfolded = blocks.collect::<String>().replace("\n ", "");
    let parts = |line: &str| {
        let (head, message) = line.split_at(line.find('{').unwrap());
        let (who, arrow) = head.trim().split_once(' ').unwrap();
        (who.into(), arrow.trim().into(), message.into())
    };
    unfolded.lines().map(parts).collect()
}

/// Records which real value each example id, token or timestamp in `shown` stands for.
fn bind_placeholders(shown: &Value, actual: &Value, known: &mut HashMap<String, String>) {
    for key in ["room", "player", "tag", "token"] {
        if let (Some(shown), Some(actual)) = (shown[key].as_str(), actual[key].as_str()) {
            known.entry(shown.into()).or_insert(actual.into());
        }
    }
    if let Some(created) = shown.pointer("/games/0/created_ms") {
        known.insert(created.to_string(), actual["games"][0]["created_ms"].to_string());
    }
}

#[tokio::test]
async fn the_examples_in_the_protocol_page_match_a_real_conversation() {
    let server = Server::start().await;
    let (mut clients, mut known) = (HashMap::new(), HashMap::new());
    let filled_in = |text: &str, known: &HashMap<String, String>| -> Value {
        known.iter().fold(text.to_owned(), |text, (shown, actual)| text.replace(shown, actual)).parse().unwrap()
    };
    assert!(exchanges().len() > 30);
    for (who, arrow, text) in exchanges() {
        if !clients.contains_key(&who) {
            clients.insert(who.clone(), Client::open(&server).await);
        }
        let (client, shown) = (clients.get_mut(&who).unwrap(), text.parse::<Value>().unwrap());
        if arrow == "→" {
            client.send(&filled_in(&text, &known)).await;
        } else {
            let mut actual =
                if shown["type"] == "presence" { client.next().await } else { client.next_except_presence().await };
            actual.as_object_mut().unwrap().remove("all_levels");
            bind_placeholders(&shown, &actual, &mut known);
            assert_eq!(actual, filled_in(&text, &known));
        }
    }
}

#[test]
fn the_protocols_table_of_limits_matches_the_code() {
    let range = |range: std::ops::RangeInclusive<i64>| format!("{} to {}", range.start(), range.end());
    for (what, value) in [
        ("Bytes in a message", limits::MESSAGE_BYTES.to_string()),
        ("Characters in a name", limits::NAME_LENGTH.to_string()),
        (
            "Code points in a password",
            format!("{} to {}", limits::PASSWORD_LENGTH.start(), limits::PASSWORD_LENGTH.end()),
        ),
        ("Devices in a list", limits::DEVICES.to_string()),
        ("Characters in a line of chat", limits::CHAT_LENGTH.to_string()),
        ("Code points in one character", limits::CODE_POINTS_PER_CHARACTER.to_string()),
        ("Bytes in a `key`", limits::KEY_BYTES.to_string()),
        ("Symbols in a room's set", limits::SYMBOL_SET.to_string()),
        ("`initial_ms`", range(limits::INITIAL_MS)),
        ("`increment_ms`", range(limits::INCREMENT_MS)),
        ("Milliseconds on a clock from which nobody can `claim`", limits::SLOW_CLOCK_MS.to_string()),
        ("Characters in a title", limits::TITLE_LENGTH.to_string()),
        ("Entrants in a round robin", limits::ROUND_ROBIN_ENTRANTS.to_string()),
        ("Entrants in a Swiss tournament", limits::SWISS_ENTRANTS.to_string()),
        ("`rounds`", range(limits::SWISS_ROUNDS)),
        ("Entrants on a ladder", limits::LADDER_ENTRANTS.to_string()),
        ("`round_ms`", range(limits::ROUND_MS)),
        (
            "Points and versions that a ladder keeps of a bot",
            format!("{} and {}", limits::LADDER_POINTS, limits::LADDER_VERSIONS),
        ),
        ("Characters in a `version`", limits::VERSION_LENGTH.to_string()),
        ("Characters in a `detail`", limits::DETAIL_LENGTH.to_string()),
        ("Illegal moves that forfeit a bot's game in a tournament", limits::ILLEGAL_MOVES.to_string()),
        ("Points in a rating's `history`", limits::HISTORY_POINTS.to_string()),
        ("`lines` in an `analyze`", limits::ANALYSIS_LINES.to_string()),
        ("Games that one request searches", limits::SEARCHED_GAMES.to_string()),
        ("`rivals`", limits::RIVALS.to_string()),
        ("Rows in a page, by default", limits::PAGE_DEFAULT.to_string()),
        ("Rows in a page, at most", limits::PAGE_MAX.to_string()),
    ] {
        assert!(PROTOCOL.contains(&format!("| {what} | {value} |")), "{what} is {value}");
    }
}

#[test]
fn the_operators_table_of_limits_matches_the_code() {
    let page = include_str!("../../../docs/operating.md");
    let rows: Vec<Vec<_>> =
        page.lines().map(|line| line.split('|').map(|cell| cell.trim().trim_matches('`')).collect()).collect();
    let columns = ["", "", "", "socket", "player", "address"];
    let mut listed = Vec::new();
    for row in rows.iter().skip_while(|row| row.get(1) != Some(&"Limit")).skip(2).take_while(|row| row.len() > 1) {
        for (index, value) in row.iter().enumerate().take(columns.len()).skip(2).filter(|(_, value)| !value.is_empty())
        {
            listed
                .push((if index == 2 { row[1].into() } else { format!("{}-per-{}", row[1], columns[index]) }, *value));
        }
    }
    let mut defaults: Vec<_> = oxo_server::Limits::defaults().map(|(name, value)| (name.to_owned(), value)).collect();
    listed.sort();
    defaults.sort();
    assert_eq!(listed, defaults);
}
