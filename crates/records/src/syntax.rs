//! The kinds of file that can be read: how each is recognised, split into games, and parsed.

use std::ops::Range;

use crate::error::{Cause, ParseError};
use crate::record::Record;
use crate::ruleset::DEFAULT_SIZE;
use crate::settings::{Assumed, Vocabulary};
use crate::tags::Part;
use crate::{json, move_list, playok, psq, rec, rif, sgf};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Json,
    Sgf,
    Psq,
    Rec,
    Rif,
    PlayOk,
    /// A list of moves, with rows from the top.
    Moves,
    /// A list of moves, with rows from the bottom.
    Pos,
}

impl Syntax {
    /// Picks the syntax whose opening marker comes first, because a later name or comment may contain another's marker.
    /// A file with no marker is a list of moves.
    pub(crate) fn detect(text: &str, assumed: Assumed) -> Self {
        let starts = [
            (json::find_start(text), Self::Json),
            (sgf::find_start(text), Self::Sgf),
            (psq::find_start(text), Self::Psq),
            (rec::find_start(text), Self::Rec),
            (rif::find_start(text), Self::Rif),
            (playok::find_start(text), Self::PlayOk),
        ];
        let found = starts.into_iter().filter_map(|(start, syntax)| Some((start?, syntax)));
        // A line that names a player is a comment in a list of moves, whatever the name looks like.
        let found =
            found.filter(|&(start, _)| !text[..start].rsplit('\n').next().is_some_and(|it| it.starts_with("# ")));
        let list = if assumed.is_pos { Self::Pos } else { Self::Moves };
        found.min_by_key(|&(start, _)| start).map_or(list, |(_, syntax)| syntax)
    }

    /// The games, in order. There is at least one.
    pub(crate) fn split(self, text: &str) -> Result<Vec<Part>, ParseError<'_>> {
        let mut ranges = match self {
            Self::Rif => return rif::split(text),
            Self::Json => json::split(text),
            Self::Sgf => between(&sgf::starts(text), text),
            Self::Psq => between(&Vec::from_iter(psq::starts(text)), text),
            Self::PlayOk => between(&playok::starts(text), text),
            Self::Pos => between(&move_list::pos_starts(text), text),
            Self::Rec | Self::Moves => Vec::new(),
        };
        ranges.extend(ranges.is_empty().then_some(0..text.len()));
        Ok(ranges.into_iter().map(|range| Part { range, tags: None }).collect())
    }

    pub(crate) fn parse<'a>(
        self,
        text: &'a str,
        part: &Part,
        vocabulary: Vocabulary,
        assumed: Assumed,
    ) -> Result<Record<'a>, ParseError<'a>> {
        let mut record = match self {
            Self::Json => return json::read(text, vocabulary),
            Self::Sgf => return sgf::read(text, vocabulary, assumed.as_gomoku),
            Self::Rif => return rif::read(text, part.tags.as_deref(), vocabulary),
            Self::Psq => psq::read(text, vocabulary)?,
            Self::Rec => rec::read(text, vocabulary)?,
            Self::PlayOk => playok::read(text, vocabulary)?,
            Self::Moves | Self::Pos => {
                Record { rows_from_bottom: self == Self::Pos, ..move_list::read(text, vocabulary)? }
            }
        };
        let is_guessed = self == Self::Pos && record.settings.size.is_none() && assumed.size.is_none();
        record.warnings.extend(
            (is_guessed && record.inferred_size > Some(DEFAULT_SIZE)).then(|| Cause::GuessedSize.without_span()),
        );
        if let Some(variant) = assumed.variant.filter(|_| !record.settings.go_beyond_plain()) {
            record.settings.name_variant(variant, &text[..0]);
        }
        Ok(record)
    }
}

/// The ranges from each start to the next, and from the last to the end.
fn between(starts: &[usize], text: &str) -> Vec<Range<usize>> {
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
}
