//! Encoding and decoding of WebSocket text frames. Each frame is one JSON object.

use derive_new::new;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::analysis::Review;
use crate::common::VERSION;
use crate::error::{ErrorCode, Refusal};
use crate::event::RoomEvent;
use crate::id::{BadId, RequestId, TournamentId};
use crate::notice::Notice;
use crate::offer::OfferKind;
use crate::reply::Reply;
use crate::request::{Offer, Request};
use crate::ruleset::VariantFields;
use crate::tournament::{CreateTournament, System};

/// A message from a client to the server: one request, with an optional `id`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ClientMessage {
    /// The request's type and its own fields.
    #[serde(flatten)]
    pub request: Request,
    /// A number of the client's choice. The reply repeats it, so that the client can match the two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<RequestId>,
}

/// The error for a frame that is not a valid request. It holds what the server needs for its reply.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Unreadable {
    /// The frame's `id`, if it could be read.
    pub id: Option<RequestId>,
    /// The error to reply with.
    pub refusal: Refusal,
}

/// The fields that every request has. They are untyped, so that an invalid `type` does not lose the `id`.
#[derive(Deserialize)]
struct CommonFields {
    #[serde(default, rename = "type")]
    kind: Value,
    #[serde(default)]
    id: Value,
}

impl ClientMessage {
    /// Serializes the message as JSON.
    pub fn encode(&self) -> String {
        encode(self)
    }

    /// Parses a frame. If a field is invalid, the error names it.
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

/// Dispatches on `type` by hand. Serde can do that for a tagged enum, but its errors then name no field.
fn decode_request(kind: &Value, text: &str) -> Result<Request, Refusal> {
    Ok(match kind.as_str().ok_or_else(|| bad_message("Field `type` must be a string that names the request."))? {
        "hello" => Request::Hello(require_version(text).and_then(|()| decode_body(text))?),
        "rename" => Request::Rename(decode_body(text)?),
        "claim_name" => Request::ClaimName(decode_body(text)?),
        "erase" => Request::Erase,
        "new_token" => Request::NewToken,
        "revoke" => Request::Revoke(decode_body(text)?),
        "set_password" => Request::SetPassword(decode_body(text)?),
        "new_recovery_code" => Request::NewRecoveryCode,
        "confirm_password" => Request::ConfirmPassword(decode_body(text)?),
        "devices" => Request::Devices,
        "sign_out" => Request::SignOut(decode_body(text)?),
        "puzzle" => Request::Puzzle(decode_body(text)?),
        "solve" => Request::Solve(decode_body(text)?),
        "export" => Request::Export(decode_body(text)?),
        "create" => Request::Create(decode_with_ruleset(text)?),
        "join" => Request::Join(decode_body(text)?),
        "watch" => Request::Watch(decode_body(text)?),
        "leave" => Request::Leave(decode_body(text)?),
        "move" => Request::Move(decode_body(text)?),
        "choose" => Request::Choose(decode_body(text)?),
        "resign" => Request::Resign(decode_body(text)?),
        "resume" => Request::Resume(decode_body(text)?),
        "claim" => Request::Claim(decode_body(text)?),
        "discard" => Request::Discard(decode_body(text)?),
        "offer" => Request::Offer(decode_offer(text)?),
        "accept" => Request::Accept(decode_offer(text)?),
        "decline" => Request::Decline(decode_offer(text)?),
        "withdraw" => Request::Withdraw(decode_offer(text)?),
        "chat" => Request::Chat(decode_body(text)?),
        "mute" => Request::Mute(decode_body(text)?),
        "games" => Request::Games(decode_body(text)?),
        "replay" => Request::Replay(decode_body(text)?),
        "remind" => Request::Remind,
        "transfer" => Request::Transfer,
        "hint" => Request::Hint(decode_body(text)?),
        "review" => Request::Review(decode_with_ruleset(text)?),
        // The game is decoded alone first, because serde's error for a flattened field does not name it.
        "analyze" => Request::Analyze(decode_with_ruleset::<Review>(text).and_then(|_| decode_body(text))?),
        "stop_analysis" => Request::StopAnalysis,
        "position" => Request::Position(decode_with_ruleset(text)?),
        "library" => Request::Library(decode_body(text)?),
        "open_saved" => Request::OpenSaved(decode_body(text)?),
        "delete_saved" => Request::DeleteSaved(decode_body(text)?),
        "refuse" => Request::Refuse(decode_body(text)?),
        "lobby" => Request::Lobby(decode_body(text)?),
        "seek" => Request::Seek(decode_with_ruleset(text)?),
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
        "forfeit" => Request::Forfeit(decode_body(text)?),
        "host_entrant" => Request::HostEntrant(decode_body(text)?),
        "set_version" => Request::SetVersion(decode_body(text)?),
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
    match decode_with_ruleset(text)? {
        CreateTournament { system: Some(System::Unknown), .. } => {
            Err(bad_message("Field `system` must be round_robin, swiss or ladder."))
        }
        request => Ok(Box::new(request)),
    }
}

/// Checks the [`VariantFields`] alone first, because serde's error for a flattened field does not name it.
fn decode_with_ruleset<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    decode_body::<VariantFields>(text).and_then(|_| decode_body(text))
}

/// Checks the version before the rest of a `hello`, because other versions may have other fields.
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

/// Deserializes a request's fields, and turns serde's error into one that a client's author can act on.
fn decode_body<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    const COUNT: &str = "expected an integer from 0 up";
    // Tracking the path allocates for every field, so it is done only in a second pass after a failure.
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

/// A message from the server to a client: a reply, a room event or a notice.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "the variants are released, and an event is the common case")]
pub enum ServerMessage {
    /// The reply to a request. `state`, `lobby` and `tournament` are also pushed to subscribers, with no `id`.
    Reply {
        /// The reply's type and its own fields.
        #[serde(flatten)]
        reply: Reply,
        /// The `id` of the request that this answers, if the request had one.
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<RequestId>,
    },
    /// An event in a room that the connection is subscribed to.
    Event(RoomEvent),
    /// A notification that is neither a reply nor part of a room's event log.
    Notice(Notice),
}

impl ServerMessage {
    /// Serializes the message as JSON.
    pub fn encode(&self) -> String {
        encode(self)
    }

    /// Parses a frame. A `type` from a later release becomes the `Unknown` variant of a reply, event or notice.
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
