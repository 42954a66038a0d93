//! What all messages share.

/// The version of the protocol that these types speak.
pub const VERSION: i64 = 1;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
