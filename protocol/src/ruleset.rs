//! How a ruleset travels in messages.
//!
//! A message has the basic settings, such as `size` and `k`, as fields of its own, and the rest in [`VariantFields`].
//! [`HasRuleset`] reads and writes them all as one value, so no other code has to know which there are.

use oxo_rules::{Ruleset, Setup, SetupError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;

/// The settings that go beyond plain K in a row. They are text and numbers as sent, so that a list can still be read
/// when one of its games has a variant from a later release.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct VariantFields {
    /// The name of the variant, such as `renju`. `welcome` lists them. It is omitted for plain K in a row.
    #[serde(skip_serializing_if = "is_default")]
    pub variant: Option<String>,
    /// The number of rows, from 3 to 20, in a variant whose board need not be square. `size` is then the number of
    /// columns.
    #[serde(skip_serializing_if = "is_default")]
    pub rows: Option<i64>,
    /// The name of the opening rule, such as `swap2`. It is omitted if the players simply move in turn.
    #[serde(skip_serializing_if = "is_default")]
    pub opening_rule: Option<String>,
    /// The moves that are already made when a game begins, in turn, each as `[row, col]`. They cannot be undone, and
    /// the game cannot be rated.
    #[serde(skip_serializing_if = "is_default")]
    pub start: Option<Vec<[i64; 2]>>,
}

impl VariantFields {
    /// These fields of `ruleset`.
    pub(crate) fn of(ruleset: &Ruleset) -> Self {
        let Setup { variant, rows, opening_rule, start, .. } = ruleset.setup();
        Self { variant, rows, opening_rule, start: Some(start).filter(|start| !start.is_empty()) }
    }

    /// The whole setup, given a message's basic settings.
    pub(crate) fn setup(&self, size: Option<i64>, k: Option<i64>, players: Option<i64>, exact: bool) -> Setup {
        let (mut setup, Self { variant, rows, opening_rule, start }) = (Setup::default(), self.clone());
        (setup.size, setup.k, setup.players, setup.exact) = (size, k, players, exact);
        (setup.variant, setup.rows, setup.opening_rule) = (variant, rows, opening_rule);
        setup.start = start.unwrap_or_default();
        setup
    }
}

/// A message that says which game is played.
pub trait HasRuleset {
    /// The message's settings, not validated.
    fn setup(&self) -> Setup;

    /// Writes `ruleset` to the message's fields. A setting for which the message has no field is left out.
    fn set_ruleset(&mut self, ruleset: &Ruleset);

    /// The message's ruleset. Fails if the settings conflict, or name a variant from a later release.
    fn ruleset(&self) -> Result<Ruleset, SetupError> {
        self.setup().ruleset()
    }

    /// The message with `ruleset` written to its fields.
    #[must_use]
    fn with_ruleset(mut self, ruleset: &Ruleset) -> Self
    where
        Self: Sized,
    {
        self.set_ruleset(ruleset);
        self
    }
}
