//! The protocol's version, and the serde helper that all messages share.

/// The version of the protocol that these types implement.
pub const VERSION: i64 = 1;

/// For `skip_serializing_if`: optional fields are omitted when they are null, false, zero or empty.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
