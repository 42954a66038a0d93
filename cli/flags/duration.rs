//! Parses and formats the value of every flag that takes a duration.

use std::time::Duration;

/// The longest duration accepted. It is more than any flag needs, and small enough to add to an `Instant` without
/// overflow.
const MAX: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Parses a duration such as `500ms` or `2min`. A bare number is seconds, and may have a decimal comma.
pub(crate) fn parse(text: &str) -> Result<Duration, &'static str> {
    let text = text.trim().replace(',', ".").to_lowercase();
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    time.filter(|&time| time <= MAX).ok_or("expected seconds, such as 10 or 0.5, or a time such as 500ms or 2min")
}

/// Formats a duration in a form that [`parse`] accepts, for `--help` and error messages.
pub(crate) fn format(time: Duration) -> String {
    humantime::format_duration(time).to_string()
}

#[cfg(test)]
#[test]
fn a_duration_is_parsed_as_people_write_it() {
    for (text, millis) in [("2", 2000), (" 0,5", 500), ("500ms", 500), ("1.5 s", 1500), ("2MIN", 120_000), ("0", 0)] {
        assert_eq!(parse(text), Ok(Duration::from_millis(millis)), "{text}");
    }
    for text in ["", "-5", "nan", "inf", "1e30", "soon"] {
        assert!(parse(text).is_err(), "{text}");
    }
}
