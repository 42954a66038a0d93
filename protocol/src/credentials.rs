//! Messages about how a player signs in: their password, their recovery code and their devices.

use derive_new::new;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::common::is_default;
use crate::id::Token;
use crate::text::Name;

/// The body of `set_password`, which sets or changes the sender's password.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct SetPassword {
    /// The new password, of 8 to 128 characters. One that is very easy to guess is refused.
    pub password: Token,
}

/// The body of `confirm_password`, which shows that the sender knows their password.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct ConfirmPassword {
    /// The present password.
    pub password: Token,
}

/// The body of `sign_out`, which invalidates the token of one of the sender's devices.
#[derive(Clone, PartialEq, Eq, Default, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct SignOut {
    /// The device's id, from `devices`. The default is the device that sends this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub device: Option<String>,
}

/// The ways in which a player can sign in.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Devices {
    /// The devices that hold a token, the most recently used first. At most 100 are listed.
    pub devices: Vec<Device>,
    /// True if the player has a password.
    pub has_password: bool,
    /// True if the player has a recovery code that has not been used.
    pub has_recovery_code: bool,
}

/// A browser, terminal or program that holds one of a player's tokens.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema, new)]
#[non_exhaustive]
pub struct Device {
    /// The id to give to `sign_out`. It is no secret.
    pub device: String,
    /// What the device called itself in `hello`, or `null` if it gave no name.
    pub name: Option<Name>,
    /// When it last signed in, as Unix time in milliseconds, which may be up to a day too early. It is `null` if that is
    /// not known.
    pub seen_ms: Option<i64>,
    /// True for the device that asked.
    pub current: bool,
}
