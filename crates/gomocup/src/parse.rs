//! Parsing that both sides of the protocol need.

/// Parses exactly `N` integers that are separated by commas.
pub(crate) fn parse_numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}
