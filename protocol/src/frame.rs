//! Messages as text frames: one JSON object each.

use derive_new::new;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::common::VERSION;
use crate::error::{ErrorCode, Refusal};
use crate::event::RoomEvent;
use crate::id::{BadId, RequestId, TournamentId};
use crate::notice::Notice;
use crate::reply::Reply;
use crate::request::{Offer, Request};
use crate::state::OfferKind;
use crate::tournament::{CreateTournament, System};

/// A frame from a client.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ClientMessage {
    /// What is asked.
    #[serde(flatten)]
    pub request: Request,
    /// Repeated in the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
}

/// A frame that is no request, and the reply that it is owed.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Unreadable {
    /// The frame's `id`, if that much could be read.
    pub id: Option<RequestId>,
    /// What is wrong.
    pub refusal: Refusal,
}

/// The fields that every request shares, loosely typed so that a fault in one still lets the other be read.
#[derive(Deserialize)]
struct CommonFields {
    #[serde(default, rename = "type")]
    kind: Value,
    #[serde(default)]
    id: Value,
}

impl ClientMessage {
    /// The frame's text.
    pub fn encode(&self) -> String {
        encode(self)
    }

    /// Reads a frame. A refusal names the field at fault.
    pub fn decode(text: &str) -> Result<Self, Unreadable> {
        let without_id = |refusal| Unreadable { id: None, refusal };
        if !text.trim_start().starts_with('{') {
            return Err(without_id(bad_message("A message is one JSON object.")));
        }
        let CommonFields { kind, id } = serde_json::from_str(text)
            .map_err(|error| without_id(bad_message(format!("The message is not valid JSON: {error}."))))?;
        let id = serde_json::from_value(id).map_err(|_| without_id(bad_message("Field `id` must be an integer.")))?;
        match decode_request(&kind, text) {
            Ok(request) => Ok(Self { request, id }),
            Err(refusal) => Err(Unreadable { id, refusal }),
        }
    }
}

/// Serde can pick the variant by itself, but its errors would then name no field.
fn decode_request(kind: &Value, text: &str) -> Result<Request, Refusal> {
    Ok(match kind.as_str().ok_or_else(|| bad_message("Field `type` must be a string that names the request."))? {
        "hello" => Request::Hello(require_version(text).and_then(|()| decode_body(text))?),
        "rename" => Request::Rename(decode_body(text)?),
        "claim_name" => Request::ClaimName(decode_body(text)?),
        "erase" => Request::Erase,
        "new_token" => Request::NewToken,
        "revoke" => Request::Revoke(decode_body(text)?),
        "export" => Request::Export(decode_body(text)?),
        "create" => Request::Create(decode_body(text)?),
        "join" => Request::Join(decode_body(text)?),
        "watch" => Request::Watch(decode_body(text)?),
        "leave" => Request::Leave(decode_body(text)?),
        "move" => Request::Move(decode_body(text)?),
        "resign" => Request::Resign(decode_body(text)?),
        "resume" => Request::Resume(decode_body(text)?),
        "claim" => Request::Claim(decode_body(text)?),
        "discard" => Request::Discard(decode_body(text)?),
        "offer" => Request::Offer(decode_offer(text)?),
        "accept" => Request::Accept(decode_offer(text)?),
        "decline" => Request::Decline(decode_offer(text)?),
        "chat" => Request::Chat(decode_body(text)?),
        "mute" => Request::Mute(decode_body(text)?),
        "games" => Request::Games(decode_body(text)?),
        "replay" => Request::Replay(decode_body(text)?),
        "remind" => Request::Remind,
        "transfer" => Request::Transfer,
        "hint" => Request::Hint(decode_body(text)?),
        "review" => Request::Review(decode_body(text)?),
        "refuse" => Request::Refuse(decode_body(text)?),
        "lobby" => Request::Lobby(decode_body(text)?),
        "seek" => Request::Seek(decode_body(text)?),
        "stay" => Request::Stay(decode_body(text)?),
        "profile" => Request::Profile(decode_body(text)?),
        "leaderboard" => Request::Leaderboard(decode_body(text)?),
        "ratings" => Request::Ratings(decode_body(text)?),
        "tournaments" => Request::Tournaments(decode_body(text)?),
        "create_tournament" => Request::CreateTournament(decode_create_tournament(text)?),
        "tournament" => Request::Tournament(decode_body(text)?),
        "enter_tournament" => Request::EnterTournament(decode_body(text)?),
        "leave_tournament" => Request::LeaveTournament(decode_body(text)?),
        "start_tournament" => Request::StartTournament(decode_body(text)?),
        "cancel_tournament" => Request::CancelTournament(decode_body(text)?),
        "repeat_tournament" => Request::RepeatTournament(decode_body(text)?),
        "remove_entrant" => Request::RemoveEntrant(decode_body(text)?),
        "replay_pairing" => Request::ReplayPairing(decode_body(text)?),
        "unseek" => Request::Unseek,
        "admin" => Request::Admin(decode_body(text)?),
        "ping" => Request::Ping,
        other => return Err(bad_message(format!("Field `type` names no request: {other:.40}."))),
    })
}

fn decode_offer(text: &str) -> Result<Offer, Refusal> {
    match decode_body(text)? {
        Offer { what: OfferKind::Unknown, .. } => {
            Err(bad_message("Field `what` must be draw, undo, redo, pause or rematch."))
        }
        offer => Ok(offer),
    }
}

fn decode_create_tournament(text: &str) -> Result<Box<CreateTournament>, Refusal> {
    match decode_body(text)? {
        CreateTournament { system: Some(System::Unknown), .. } => {
            Err(bad_message("Field `system` must be round_robin or swiss."))
        }
        request => Ok(Box::new(request)),
    }
}

/// The version is judged before the rest of a `hello`, whose shape may differ in other versions.
fn require_version(text: &str) -> Result<(), Refusal> {
    #[derive(Deserialize)]
    struct Version {
        v: i64,
    }
    match decode_body::<Version>(text)?.v {
        VERSION => Ok(()),
        asked => {
            let message = format!("This server speaks version {VERSION} of the protocol, not {asked}.");
            Err(Refusal::new(ErrorCode::UnsupportedVersion, message))
        }
    }
}

fn decode_body<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    const COUNT: &str = "expected an integer from 0 up";
    // Keeping track of the field allocates for each one, so that is left to a second reading.
    let tracked = |_| serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text));
    serde_json::from_str(text).or_else(tracked).map_err(|error| {
        let (field, cause) = (error.path().to_string(), error.inner().to_string());
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        if cause == BadId.to_string() {
            BadId.into()
        } else if cause == TournamentId::EXPECTED {
            Refusal::new(ErrorCode::NoSuchTournament, format!("No tournament has that id: {cause}."))
        } else if field == "." {
            bad_message(format!(
                "The message has {} {cause:.200}.",
                if cause.starts_with(['i', 'u']) { "an" } else { "a" }
            ))
        } else {
            let cause = cause
                .replace("expected i64", "expected an integer")
                .replace("struct Move with 3 elements", "{seat, row, col}");
            let cause = cause.replace("expected u64", COUNT).replace("expected u32", COUNT);
            bad_message(format!("Field `{field:.40}`: {cause:.200}."))
        }
    })
}

fn bad_message(message: impl ToString) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, message)
}

/// A frame from the server.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ServerMessage {
    /// The answer to a request, or a `state`, `lobby` or `tournament` that comes unasked.
    Reply {
        /// The answer.
        #[serde(flatten)]
        reply: Reply,
        /// The request's `id`.
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<RequestId>,
    },
    /// A change to a room's record.
    Event(RoomEvent),
    /// Anything else.
    Notice(Notice),
}

impl ServerMessage {
    /// The frame's text.
    pub fn encode(&self) -> String {
        encode(self)
    }

    /// Reads a frame. A type from a later version becomes the `Unknown` of its kind.
    pub fn decode(text: &str) -> Result<Self, serde_json::Error> {
        let frame: Value = serde_json::from_str(text)?;
        let (reply, id) = (Reply::deserialize(&frame)?, frame["id"].as_i64());
        if reply != Reply::Unknown || id.is_some() {
            Ok(Self::Reply { reply, id })
        } else if frame["seq"].is_u64() && frame["room"].is_string() {
            RoomEvent::deserialize(&frame).map(Self::Event)
        } else {
            Notice::deserialize(&frame).map(Self::Notice)
        }
    }
}

fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("every message is a JSON object with string keys")
}
