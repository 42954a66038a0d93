//! Validated types for text that users choose: names, symbols, titles and chat messages.
//!
//! `FromStr` validates new text. `Deserialize` only replaces control characters, because it reads text that a server
//! has already accepted, perhaps with other limits or another version of Unicode.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

use crate::limits::{
    CHAT_LENGTH, CODE_POINTS_PER_CHARACTER, DETAIL_LENGTH, NAME_LENGTH, TAG_LENGTH, TITLE_LENGTH, VERSION_LENGTH,
};

/// The reason why text is invalid. Each variant holds the kind of text, such as "name", for its message.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadText {
    /// The text has no visible character.
    #[error("A {0} needs a visible character.")]
    Invisible(&'static str),
    /// The text has a character that could move a terminal's cursor, break a line or reorder the text around it.
    #[error("A {0} cannot hold control characters.")]
    Control(&'static str),
    /// The text has more characters than the given limit.
    #[error("A {0} has at most {1} {unit}.", unit = if *.1 == 1 { "character" } else { "characters" })]
    TooLong(&'static str, usize),
    /// One character has too many combining marks.
    #[error("A {0} cannot stack that many marks on one character.")]
    Stacked(&'static str),
}

/// Defines a string newtype that `validate` guards, given the word for it in errors and its maximum length.
macro_rules! validated_text {
    ($(#[$doc:meta])* $name:ident, $what:literal, $max_length:expr) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize, JsonSchema)]
        pub struct $name(Box<str>);

        impl $name {
            /// The text, which holds no control character.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = BadText;

            fn from_str(text: &str) -> Result<Self, BadText> {
                validate(text, $what, $max_length).map(Self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(Self(printable(&String::deserialize(deserializer)?).into()))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

validated_text!(
    /// A player's name: up to 32 characters in any script, trimmed, with at least one that is visible.
    Name, "name", NAME_LENGTH
);
validated_text!(
    /// The symbol that shows a seat's marks: one visible character, such as a letter or an emoji.
    Symbol, "symbol", 1
);
validated_text!(
    /// Four letters and digits that distinguish players who have the same name. They are derived from the player's id.
    Tag, "tag", TAG_LENGTH
);
validated_text!(
    /// The title of a tournament, of up to 80 characters.
    Title, "title", TITLE_LENGTH
);
validated_text!(
    /// The text of a chat message: one line of up to 300 characters.
    ChatText, "message", CHAT_LENGTH
);
validated_text!(
    /// What a bot did that forfeited a game, such as its move or its exception: one line of up to 200 characters.
    Detail, "detail", DETAIL_LENGTH
);
validated_text!(
    /// The label of one version of a bot, of up to 40 characters.
    VersionLabel, "version", VERSION_LENGTH
);

impl Detail {
    /// Makes any text fit, by joining its lines, replacing what cannot be shown, and cutting it short.
    pub fn fitted(text: &str) -> Self {
        Self(fit(text, DETAIL_LENGTH))
    }
}

impl Name {
    /// Makes any text fit, as [`Detail::fitted`] does. It is for a name that nobody typed, such as a file's.
    pub fn fitted(text: &str) -> Self {
        Self(fit(text, NAME_LENGTH))
    }

    /// The characters that are rendered: the visible ones and their combining marks.
    pub fn drawn(&self) -> impl Iterator<Item = char> {
        self.0.chars().filter(|&c| is_visible(c) || is_combining_mark(c) && !is_ignorable(c))
    }
}

impl Symbol {
    /// The symbols for players who choose none, in the order in which they are assigned. They are letters, because
    /// those are one column wide in every terminal.
    pub fn defaults() -> impl Iterator<Item = Self> {
        "XOABCDEFGHJKLMNPRST".chars().map(|letter| Self(letter.to_string().into()))
    }

    /// Whether the two are the same after Unicode normalisation, as `X` and the full-width `Ｘ` are.
    pub fn same_as(&self, other: &Self) -> bool {
        self.normalised().eq(other.normalised())
    }

    /// The NFKC form, without variation selectors and other invisible code points.
    fn normalised(&self) -> impl Iterator<Item = char> {
        // Tag characters are invisible, but after a black flag they select a region's flag and so must be kept.
        let is_flag = self.0.starts_with('\u{1F3F4}');
        self.0.nfkc().filter(move |&c| !is_ignorable(c) || is_flag && ('\u{E0020}'..='\u{E007F}').contains(&c))
    }
}

/// Replaces control characters and bidirectional overrides with U+FFFD, so that `text` is safe to print.
pub fn printable(text: &str) -> String {
    text.replace(is_control, "\u{FFFD}")
}

/// Normalises `text` to NFC, removes direction marks, trims invisible characters from both ends, and checks it against
/// the limits.
fn validate(text: &str, what: &'static str, max_length: usize) -> Result<Box<str>, BadText> {
    let text: String = text.chars().filter(|&c| !is_direction_mark(c)).nfc().collect();
    let characters: Vec<&str> = text.graphemes(true).collect();
    let visible = |character: &&str| character.chars().any(is_visible);
    let first = characters.iter().position(visible).ok_or(BadText::Invisible(what))?;
    let last = characters.iter().rposition(visible).unwrap_or(first);
    let trimmed = &characters[first..=last];
    if text.trim().contains(is_control) {
        Err(BadText::Control(what))
    } else if trimmed.len() > max_length {
        Err(BadText::TooLong(what, max_length))
    } else if trimmed.iter().any(|character| character.chars().count() > CODE_POINTS_PER_CHARACTER) {
        Err(BadText::Stacked(what))
    } else {
        Ok(trimmed.concat().into())
    }
}

/// The nearest text that [`validate`] accepts.
fn fit(text: &str, max_length: usize) -> Box<str> {
    let line = printable(&Vec::from_iter(text.split_whitespace()).join(" "));
    let unstack =
        |character| if str::chars(character).count() > CODE_POINTS_PER_CHARACTER { "\u{FFFD}" } else { character };
    let mut characters = Vec::from_iter(line.graphemes(true).take(max_length + 1).map(unstack));
    if characters.len() > max_length {
        characters.splice(max_length - 1.., ["…"]);
    }
    validate(&characters.concat(), "text", max_length).unwrap_or_else(|_| "\u{FFFD}".into())
}

/// Whether `c` is a control code, a line or paragraph separator, or a bidirectional override or isolate.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Whether `c` is a bidirectional control of the kind that programs put around copied text, unseen by the person who
/// pastes it. The right-to-left override is not one of them: it reverses what follows, and is refused.
fn is_direction_mark(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202D}' | '\u{2066}'..='\u{2069}')
}

/// Whether `c` is one of Unicode's default ignorable code points that can attach to another character.
fn is_ignorable(c: char) -> bool {
    matches!(c, '\u{34F}' | '\u{17B4}'..='\u{17B5}' | '\u{180B}'..='\u{180F}' | '\u{200C}'..='\u{200D}')
        || matches!(c, '\u{1160}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E0FFF}')
}

fn is_visible(c: char) -> bool {
    // These have a width but render as blank: a Hangul filler, blank Braille, annotation marks and a null note head.
    let blank = matches!(c, '\u{115F}' | '\u{2800}' | '\u{FFF9}'..='\u{FFFC}' | '\u{1D159}');
    c.width().is_some_and(|width| width > 0) && !c.is_whitespace() && !blank
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_any_script_are_trimmed_and_kept() {
        for name in ["Ada", "李雷", "Ольга", "محمد", "अनुष्का", "می\u{200C}نا", "👩‍👩‍👧", "Jo Ann", "<b>=1</b>"]
        {
            assert_eq!(format!(" \u{200B}{name}\t\r\n").parse::<Name>().unwrap().as_str(), name);
        }
    }

    #[test]
    fn a_name_that_shows_nothing_is_refused() {
        for name in ["", "   ", "\u{200B}\u{200D}", "\u{FEFF}", "\u{3164}", "\u{2800}", "\u{301}", "\u{A0}\u{3000}"] {
            assert_eq!(name.parse::<Name>(), Err(BadText::Invisible("name")), "{name:?}");
        }
    }

    #[test]
    fn a_name_cannot_steer_the_text_around_it() {
        for name in ["\x1b[2JAda", "A\nda", "A\u{9b}da", "Ada\u{202E}", "A\0"] {
            assert_eq!(name.parse::<Name>(), Err(BadText::Control("name")), "{name:?}");
        }
        assert_eq!(serde_json::from_str::<Name>(r#""\u001b[2J""#).unwrap().as_str(), "\u{FFFD}[2J");
    }

    #[test]
    fn direction_marks_around_pasted_text_are_dropped() {
        let pasted = "\u{2068}Ada\u{2069} \u{202D}555 0100\u{202C}";
        assert_eq!(pasted.parse::<ChatText>().unwrap().as_str(), "Ada 555 0100");
        assert_eq!(pasted.parse::<Name>().unwrap().as_str(), "Ada 555 0100");
    }

    #[test]
    fn length_counts_characters_as_a_reader_does() {
        assert!("👩‍👩‍👧".repeat(NAME_LENGTH).parse::<Name>().is_ok());
        assert_eq!("a".repeat(NAME_LENGTH + 1).parse::<Name>(), Err(BadText::TooLong("name", NAME_LENGTH)));
        assert_eq!(format!("a{}", "\u{301}".repeat(50)).parse::<Name>(), Err(BadText::Stacked("name")));
        assert_eq!("XO".parse::<Symbol>().unwrap_err().to_string(), "A symbol has at most 1 character.");
    }

    #[test]
    fn any_text_can_be_made_to_fit() {
        assert_eq!(Name::fitted(" Zoe\u{308}\n\x1b[2J ").as_str(), "Zoë \u{FFFD}[2J");
        assert_eq!(Name::fitted(&"é".repeat(33)).as_str(), format!("{}…", "é".repeat(31)));
        assert_eq!(Name::fitted(&format!("a{}b", "\u{301}".repeat(50))).as_str(), "\u{FFFD}b");
        assert_eq!(Detail::fitted("\u{200B}").as_str(), "\u{FFFD}");
    }

    #[test]
    fn symbols_are_compared_after_normalisation() {
        let same = |a: &str, b: &str| a.parse::<Symbol>().unwrap().same_as(&b.parse().unwrap());
        assert!(same("é", "e\u{301}") && same("X", "Ｘ") && same("❤", "❤\u{FE0F}") && same("X", "X\u{200D}"));
        assert!(same("X", "X\u{E0041}") && same("X", "X\u{180B}"));
        assert!(!same("🏴", "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}"));
        assert!(!same("X", "O") && !same("e", "é") && !same("🇫🇷", "🇮🇹") && !same("👍🏻", "👍🏿"));
    }
}
