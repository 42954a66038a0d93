//! Replays a recorded conversation against today's server, as a client written for that release would.
//!
//! Each line is `WHO → JSON` for a frame to send, `WHO ← JSON` for one that must arrive, or `GET PATH BODY` for
//! a JSON body that must be served. The server may send more than was recorded: other frames, and extra fields.
//! The placeholders `<number>`, `<string>` and `<any>` match any such value. Any other, such as `<room1>`, is bound
//! to the first value that it matches, and must match the same value from then on.

use std::collections::HashMap;

use serde_json::Value;

use super::{Client, Server};

/// One message that was really sent or received during a replay.
pub(crate) struct Frame {
    pub is_request: bool,
    pub message: Value,
}

/// The value that each placeholder is bound to.
#[derive(Default, Clone)]
struct Placeholders(HashMap<String, String>);

impl Placeholders {
    fn fill_in(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (name, value)| text.replace(name, value))
    }

    /// Whether `actual` has everything in `recorded`. It binds new placeholders as it goes, even if it then fails.
    fn matches(&mut self, recorded: &Value, actual: &Value) -> bool {
        match (recorded, actual) {
            (Value::Object(recorded), Value::Object(actual)) => recorded
                .iter()
                .all(|(field, value)| actual.get(field).is_some_and(|actual| self.matches(value, actual))),
            (Value::Array(recorded), Value::Array(actual)) => {
                recorded.len() == actual.len()
                    && recorded.iter().zip(actual).all(|(one, other)| self.matches(one, other))
            }
            (Value::String(name), _) if name == "<any>" => true,
            (Value::String(name), _) if name == "<number>" => actual.is_number(),
            (Value::String(name), _) if name == "<string>" => actual.is_string(),
            (Value::String(name), Value::String(actual)) if name.starts_with('<') && name.ends_with('>') => {
                self.0.entry(name.clone()).or_insert_with(|| actual.clone()) == actual
            }
            (Value::String(text), Value::String(actual)) => self.fill_in(text) == *actual,
            _ => recorded == actual,
        }
    }

    /// Like [`Self::matches`], but binds nothing unless the whole message matches.
    fn bind_if_matches(&mut self, recorded: &Value, actual: &Value) -> bool {
        let mut trial = self.clone();
        trial.matches(recorded, actual).then(|| *self = trial).is_some()
    }
}

/// Panics at the first line that the server contradicts. Returns every message that was sent or received.
pub(crate) async fn replay(transcript: &str, server: &Server) -> Vec<Frame> {
    let (mut clients, mut placeholders, mut traffic) = (HashMap::new(), Placeholders::default(), Vec::new());
    for line in transcript.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [who, verb, text] = Vec::from_iter(line.splitn(3, ' '))[..] else { panic!("{line}") };
        if who == "GET" {
            let message = server.get(&placeholders.fill_in(verb)).await.1.parse().unwrap();
            assert!(placeholders.matches(&text.parse().unwrap(), &message), "{line}\nis now {message}");
            traffic.push(Frame { is_request: false, message });
            continue;
        }
        if !clients.contains_key(who) {
            clients.insert(who, (Client::open(server).await, Vec::new()));
        }
        let (client, unmatched) = clients.get_mut(who).unwrap();
        if verb == "→" {
            let message = placeholders.fill_in(text).parse().unwrap();
            client.send(&message).await;
            traffic.push(Frame { is_request: true, message });
            continue;
        }
        let recorded: Value = text.parse().unwrap();
        while unmatched.extract_if(.., |message| placeholders.bind_if_matches(&recorded, message)).next().is_none() {
            let is_answered = unmatched.iter().find(|it: &&Value| it.get("id").is_some() && it["id"] == recorded["id"]);
            assert!(is_answered.is_none(), "{line}\nis now {}", is_answered.unwrap());
            let message = super::with_timeout(line, client.next()).await;
            unmatched.push(message.clone());
            traffic.push(Frame { is_request: false, message });
        }
    }
    traffic
}
