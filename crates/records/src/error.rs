//! The errors of reading and writing, and the means to trace a parse error to its line.

use std::fmt;

use oxo_protocol::printable;
use oxo_rules::{ActionError, Choice, RulesError, SetupError, Variant};

use crate::format::Format;

/// The size in bytes of the largest game, and of the largest file that [`read`](crate::read) accepts.
pub const MAX_BYTES: usize = 256 * 1024;

/// The reason why a file cannot be read as a game. It displays as a sentence, with the line number if there is one.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub struct ReadError {
    line: Option<usize>,
    cause: Cause,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "Line {line}: {}.", self.cause),
            None => write!(f, "Cannot read the game: {}.", self.cause),
        }
    }
}

/// The reason why a game cannot be written in a format.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The format supports only two players, and the game has the given number.
    #[error("The {0} format holds games of two players, and this one has {1}; JSON can hold it.")]
    Players(Format, usize),
    /// The format is for Gomoku and Renju, and the game has the given variant.
    #[error("The {0} format holds only Gomoku and Renju, and this game is {title}; JSON can hold it.", title = .1.title())]
    Variant(Format, Variant),
    /// The game does not follow rules that this release knows, as when its variant is from a later one.
    #[error("The {0} format holds only games that follow rules which this oxo knows; JSON can hold this one.")]
    UnknownRules(Format),
    /// The game starts from stones that were set up, and the format holds only moves in turn.
    #[error(
        "The {0} format holds only moves in turn, and this game starts from setup stones; SGF and JSON can hold it."
    )]
    SetupStones(Format),
}

/// What is wrong with a file, without the location.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("the game is larger than the limit of {} KiB ({MAX_BYTES} bytes)", MAX_BYTES / 1024)]
    TooLarge,
    #[error("the file is empty")]
    Empty,
    #[error("this is not oxo's JSON, SGF, a file of Piskvork, RenjuNet or PlayOK, or a list of moves such as h8 i9")]
    NoGame,
    #[error("the XML has no game")]
    NoGames,
    #[error("the XML cannot be read: {0}")]
    Xml(String),
    #[error("expected {0}, but found {1}")]
    Expected(&'static str, Excerpt),
    #[error("{0} is never closed, so the file seems to be cut short")]
    Unclosed(&'static str),
    #[error("the JSON is not a game record: {0}")]
    Json(String),
    #[error("the record has version {0}, which takes a newer oxo")]
    Version(u32),
    #[error(
        "the record is of {0} (GM[{1}]), not of Gomoku (GM[4]). To read it as Gomoku all the same, \
             change that to GM[4], or ask for that with --as-gomoku or on the page"
    )]
    OtherGame(&'static str, u32),
    #[error("the board is {0}×{1}, and this game is played only on square boards")]
    NotSquare(i64, i64),
    #[error("{}", as_clause(.0))]
    Rules(RulesError),
    #[error("{}", printable(.0.to_string().trim_end_matches('.')))]
    Ruleset(SetupError),
    #[error("there is no {0} {1}; it is misspelt, or takes a newer oxo")]
    Unknown(&'static str, Excerpt),
    #[error("the setting {0} is misspelt, or takes a newer oxo")]
    Setting(Excerpt),
    #[error("the game type is that of a variant, and no RU property names one")]
    NoVariant,
    #[error("the start is said to have {0} moves, and the game has only {1}")]
    ShortStart(usize, usize),
    #[error("the choice `{0}` is not one that an opening rule offers after {1} moves")]
    Choice(Choice, usize),
    #[error("seat {0} is said to hold Black, but the moves and choices give Black to seat {1}")]
    Black(usize, usize),
    #[error("a game of {1} players has no seat {0}")]
    NoSuchSeat(usize, u8),
    #[error("the setup stones cannot be used, because {0}")]
    Setup(&'static str),
    #[error("the setup stone {0} cannot be there. {why}", why = .1.to_string().trim_end_matches('.'))]
    SetupStone(Excerpt, ActionError),
    #[error("the variation with {0} is left out from there. {1}")]
    Variation(Excerpt, String),
    #[error("{0}. That move is left out, and the game is lost by its player")]
    IllegalLastMove(Box<Cause>),
    #[error("the {0} {1} is not one that oxo knows, and is ignored")]
    NotUnderstood(&'static str, Excerpt),
    #[error("the file states another result than its moves show, and the moves count")]
    OtherResult,
    #[error(
        "a move is off 15×15, so the board is taken to be 20×20, which shifts every row. Give the size if it is not"
    )]
    GuessedSize,
    #[error("oxo does not keep {0}")]
    NotKept(String),
    #[error("move {0}, {1}, {2}")]
    Move(usize, Excerpt, IllegalMove),
}

/// The reason why a move in a file is illegal. `guessed` means that K or the size was a default, so the message
/// suggests giving it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub(crate) enum IllegalMove {
    #[error("comes after the game was won{}", if *.guessed { "; if a win takes a longer line, give k" } else { "" })]
    AfterWin { guessed: bool },
    #[error("comes after the game was drawn")]
    AfterDraw,
    #[error("is out of turn")]
    OutOfTurn,
    #[error("is off the {columns}×{rows} board{}", if *.guessed { "; if the board is larger, give the size" } else { "" })]
    OffBoard { columns: u8, rows: u8, guessed: bool },
    #[error("is on an occupied cell")]
    Occupied,
    #[error("differs from the starting position")]
    NotTheStart,
    #[error("comes when the opening rule asks for a choice, and `chosen` does not give it")]
    BeforeChoice,
    /// `fits_upside_down` means that the move would be legal if rows counted from the bottom.
    #[error(
        "is illegal. {}{}",
        .rule.to_string().trim_end_matches('.'),
        if *.fits_upside_down { ". In this format, rows count from the top" } else { "" }
    )]
    Rule { rule: ActionError, fits_upside_down: bool },
}

fn as_clause(error: &RulesError) -> String {
    error.to_string().trim_end_matches('.').to_lowercase()
}

/// A piece of the file to quote in an error message, shortened and stripped of control characters.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("`{0}`")]
pub(crate) struct Excerpt(String);

impl From<&str> for Excerpt {
    fn from(text: &str) -> Self {
        const MAX_CHARS: usize = 40;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let cut = text.char_indices().nth(MAX_CHARS);
        Self(printable(&cut.map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))))
    }
}

/// A cause with its span, which is the slice of the decoded text that is at fault. Parsers carry slices instead of line
/// numbers, so that lines are counted only when there is an error.
pub(crate) struct ParseError<'a> {
    span: Option<&'a str>,
    cause: Cause,
}

impl Cause {
    pub(crate) fn xml(error: impl fmt::Display) -> Self {
        Self::Xml(printable(&format!("{:.120}", error.to_string())))
    }

    pub(crate) fn at<'a>(self, span: impl Into<Option<&'a str>>) -> ParseError<'a> {
        ParseError { span: span.into(), cause: self }
    }

    pub(crate) fn without_span<'a>(self) -> ParseError<'a> {
        self.at(None)
    }
}

impl<'a> ParseError<'a> {
    pub(crate) fn expected(what: &'static str, found: &'a str) -> Self {
        Cause::Expected(what, found.into()).at(found)
    }

    /// The same, as the warning that an illegal last move is left out. Also returns the cause alone, as text.
    pub(crate) fn of_last_move(self) -> (Self, String) {
        let detail = self.cause.to_string();
        (Cause::IllegalLastMove(Box::new(self.cause)).at(self.span), detail)
    }

    /// Like [`Self::into_read_error`], for what does not keep the game from being read.
    pub(crate) fn into_warning(self, text: &str, first_line: usize) -> String {
        match self.span {
            Some(_) => self.into_read_error(text, first_line).to_string(),
            None => format!("Note: {}.", self.cause),
        }
    }

    /// Converts the span to a line number. The span must be a slice of `text`, which starts on line `first_line`.
    pub(crate) fn into_read_error(self, text: &str, first_line: usize) -> ReadError {
        let line = |span| first_line + text.bytes().take(offset(text, span)).filter(|&byte| byte == b'\n').count();
        ReadError { line: self.span.map(line), cause: self.cause }
    }
}

/// The byte offset of `part` in `whole`, of which it must be a slice.
pub(crate) fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
