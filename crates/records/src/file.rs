//! A file of any number of games, which are parsed one at a time.

use oxo_protocol::State;

use crate::error::{Cause, MAX_BYTES, ParseError, ReadError};
use crate::record::Record;
use crate::settings::{Assumed, Vocabulary};
use crate::syntax::Syntax;
use crate::tags::Part;
use crate::{decode, replay, state};

/// A file whose games have been found, and not yet parsed. Time and memory grow in proportion to its size.
pub struct RecordFile {
    text: String,
    syntax: Syntax,
    /// Each game, with the number of the line that it starts on. There is at least one.
    parts: Vec<(Part, usize)>,
    assumed: Assumed,
}

/// A game from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGame {
    /// Game 1 of a room whose id is `imported`.
    pub state: State,
    /// Sentences for the user about what was left out, or was read otherwise than the file says.
    pub warnings: Vec<String>,
}

impl RecordFile {
    /// Detects the format, and finds the games. Each may have [`MAX_BYTES`], and the caller limits the whole.
    pub fn open(bytes: &[u8], assumed: Assumed) -> Result<Self, ReadError> {
        let text = decode::text(bytes);
        let syntax = Syntax::detect(&text, assumed);
        let parts = syntax.split(&text).map_err(|error| error.into_read_error(&text, 1))?;
        let (mut line, mut counted) = (1, 0);
        let with_line = |part: Part| {
            line += text[counted..part.range.start].matches('\n').count();
            counted = part.range.start;
            (part, line)
        };
        let parts = parts.into_iter().map(with_line).collect();
        Ok(Self { text, syntax, parts, assumed })
    }

    /// The number of games, readable or not. It is at least 1.
    pub fn count(&self) -> usize {
        self.parts.len()
    }

    /// The first game.
    pub fn first(&self) -> Result<ReadGame, ReadError> {
        self.game(0).expect("a file has at least one game")
    }

    /// Every game in order. One that cannot be read does not keep the others from being read.
    pub fn games(&self) -> impl Iterator<Item = Result<ReadGame, ReadError>> {
        (0..).map_while(|index| self.game(index))
    }

    /// The game with this index, counted from 0.
    pub fn game(&self, index: usize) -> Option<Result<ReadGame, ReadError>> {
        let (part, line) = self.parts.get(index)?;
        let text = &self.text[part.range.clone()];
        Some(self.read(text, part, *line).map_err(|error| error.into_read_error(text, *line)))
    }

    /// Reads the game by the variant that the file names, or else as plain K in a row.
    ///
    /// Gomoku programs save games as Renju that go on after a forbidden move, or are on another board. Such a file is
    /// read as plain too, with a warning.
    fn read<'a>(&self, text: &'a str, part: &Part, line: usize) -> Result<ReadGame, ParseError<'a>> {
        if text.len() > MAX_BYTES {
            return Err(Cause::TooLarge.at(&text[..0]));
        }
        let parse = |vocabulary| self.syntax.parse(text, part, vocabulary, self.assumed);
        let validate = |mut record: Record<'a>| {
            let (ruleset, position) = replay::replay(&mut record, self.assumed)?;
            let (state, warnings) = state::build(record, &ruleset, &position);
            Ok::<_, ParseError<'a>>(ReadGame {
                state,
                warnings: warnings.into_iter().map(|it| it.into_warning(text, line)).collect(),
            })
        };
        let (record, mut fallback) = (parse(Vocabulary::Full)?, None);
        if record.settings.go_beyond_plain() {
            let may_be_plain = record.settings.may_be_plain() && record.settings.chosen.is_empty();
            match validate(record) {
                Err(error) if may_be_plain => fallback = Some(error.into_warning(text, line)),
                outcome => return outcome,
            }
        }
        let mut game = validate(parse(Vocabulary::Plain)?)?;
        game.warnings.extend(fallback.map(|why| format!("{why} So the game is read as five or more in a row.")));
        Ok(game)
    }
}
