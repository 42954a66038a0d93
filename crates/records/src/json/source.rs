//! Parses JSON with keys in any case, and keeps each value's span for error messages.

use oxo_protocol::printable;
use oxo_rules::Seat;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::error::{Cause, ParseError, offset};

/// The text with a lower-case copy. The copy is what is parsed, which makes keys case-insensitive. The two have the
/// same offsets, so names and error spans are taken from the original.
pub(super) struct Source<'a> {
    text: &'a str,
    lower: String,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, lower: text.to_ascii_lowercase() }
    }

    pub(super) fn parse<'b, T: Deserialize<'b>>(&'b self) -> Result<T, ParseError<'a>> {
        serde_json::from_str(&self.lower).map_err(|error| {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            let message = if error.is_eof() { "it seems to be cut short" } else { message };
            let line = self.text.lines().take(error.line()).last();
            Cause::Json(printable(&message.chars().take(120).collect::<String>())).at(line)
        })
    }

    /// The slice of the original text that corresponds to a value in the lower-case copy.
    pub(super) fn original(&self, raw: &RawValue) -> &'a str {
        &self.text[offset(&self.lower, raw.get())..][..raw.get().len()]
    }

    /// Parses a raw value, and returns it with its span. `what` describes the expected value for an error.
    pub(super) fn value<T: DeserializeOwned>(
        &self,
        raw: &RawValue,
        what: &'static str,
    ) -> Result<(T, &'a str), ParseError<'a>> {
        let span = self.original(raw);
        Ok((serde_json::from_str(raw.get()).map_err(|_| ParseError::expected(what, span))?, span))
    }

    pub(super) fn number(&self, raw: Option<&RawValue>) -> Result<Option<(i64, &'a str)>, ParseError<'a>> {
        raw.map(|raw| self.value(raw, "a whole number")).transpose()
    }

    pub(super) fn seat(&self, raw: &RawValue) -> Result<(Seat, &'a str), ParseError<'a>> {
        self.value(raw, "a seat's number")
    }

    pub(super) fn string(&self, raw: Option<&RawValue>) -> String {
        raw.and_then(|raw| serde_json::from_str(self.original(raw)).ok()).unwrap_or_default()
    }
}
