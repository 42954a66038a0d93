//! The JSON in which events are stored.
//!
//! An entry with no refund is just its event, as in format 1. One with a refund is `{"refund_ms": …, "event": …}`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::common::uptime::Uptime;
use crate::domain::room::Entry;
use crate::store::error::{StoreError, StoreResult};

/// An entry as it is stored.
pub(super) struct StoredEntry {
    pub at: Uptime,
    pub json: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WithRefund<E> {
    refund_ms: u64,
    event: E,
}

pub(super) fn encode_entry(&Entry { refund_ms, ref event, .. }: &Entry) -> StoreResult<String> {
    Ok(if refund_ms == 0 {
        serde_json::to_string(event)
    } else {
        serde_json::to_string(&WithRefund { refund_ms, event })
    }?)
}

pub(super) fn decode_entry(&StoredEntry { at, ref json }: &StoredEntry) -> StoreResult<Entry> {
    if json.starts_with(r#"{"refund_ms""#) {
        decode_event(json).map(|WithRefund { refund_ms, event }| Entry { at, refund_ms, event })
    } else {
        decode_event(json).map(|event| Entry::new(at, event))
    }
}

/// Parses a part of a room's or a tournament's history, and tells a later release's additions from damage.
pub(in crate::store) fn decode_event<T: DeserializeOwned>(json: &str) -> StoreResult<T> {
    serde_json::from_str(json).map_err(|error| match error.to_string() {
        // Serde has no error kinds, only these messages.
        text if text.starts_with("unknown variant") || text.starts_with("unknown field") => {
            StoreError::UnknownEvent(text)
        }
        text => StoreError::Unreadable(text),
    })
}
