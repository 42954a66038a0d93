//! Reads PlayOK's text, which is like chess's PGN: lines such as `[Black "ada"]`, and then numbered moves.
//!
//! Its words alternate between the two seats, and the tags name the seats. Under Swap2 a word may be `black` or `white`,
//! for a choice, or `--` for no move, and the seat called Black may come to hold White.

use crate::colours::opponent;
use crate::error::{ParseError, offset};
use crate::move_list::{MOVE, parse_moves};
use crate::record::Record;
use crate::settings::{Size, Vocabulary};
use crate::stated_result::StatedResult;
use crate::tags::Tags;

/// The name and the value in a line such as `[Black "ada"]`.
fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    let value = value.trim().strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])?;
    name.chars().all(|c| c.is_ascii_alphabetic()).then_some((name, value.trim()))
}

pub(crate) fn find_start(text: &str) -> Option<usize> {
    text.lines().find(|line| tag(line).is_some()).map(|line| offset(text, line))
}

/// The offset of each game's first tag. That follows the moves of the game before, or repeats one of its tags.
pub(crate) fn starts(text: &str) -> Vec<usize> {
    let (mut starts, mut first_tag) = (Vec::new(), None);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        match tag(line) {
            Some((name, _)) if first_tag.is_none_or(|first| first == name) => {
                starts.push(offset(text, line));
                first_tag = Some(name);
            }
            Some(_) => {}
            None => first_tag = None,
        }
    }
    starts
}

pub(crate) fn read(text: &str, vocabulary: Vocabulary) -> Result<Record<'_>, ParseError<'_>> {
    let (mut record, mut tags) = (Record::by_colour(vocabulary), Tags::default());
    let (mut turns, mut is_swapped) = (0_usize, false);
    for line in text.lines() {
        if let Some((name, value)) = tag(line) {
            read_tag(&mut record, &mut tags, name, value)?;
            continue;
        }
        let words = line
            .split_whitespace()
            .map(|word| word.rsplit_once('.').filter(|(number, _)| is_number(number)).map_or(word, |it| it.1));
        for word in words.filter(|&word| !word.is_empty() && word != "*") {
            let is_black = match (word.to_ascii_lowercase().as_str(), parse_moves(word)) {
                (colour @ ("black" | "white"), _) => Some(colour == "black"),
                ("--", _) => None,
                (_, Some(moves)) => {
                    record.moves.extend(moves);
                    Some(!record.moves.len().is_multiple_of(2))
                }
                _ => {
                    record.result = Some(StatedResult::parse(word).ok_or_else(|| ParseError::expected(MOVE, word))?);
                    continue;
                }
            };
            // The last word that has a colour shows who holds which.
            is_swapped = is_black.map_or(is_swapped, |is_black| is_black != turns.is_multiple_of(2));
            turns += 1;
        }
    }
    tags.apply_to(&mut record, &text[..0]);
    if is_swapped {
        record.players.reverse();
        record.result = record.result.map(|result| StatedResult { winner: result.winner.map(opponent), ..result });
    }
    Ok(record)
}

fn is_number(text: &str) -> bool {
    text.trim_end_matches('.').parse::<u32>().is_ok_and(|number| number > 0)
}

fn read_tag<'a>(record: &mut Record<'a>, tags: &mut Tags, name: &str, value: &'a str) -> Result<(), ParseError<'a>> {
    match name.to_ascii_lowercase().as_str() {
        "black" => tags.names[0] = value.into(),
        "white" => tags.names[1] = value.into(),
        "result" => tags.result = value.into(),
        "date" => tags.date = value.into(),
        "event" => tags.event = value.trim_matches('?').into(),
        // This is the site's number for the game, which is 61 for Gomoku, and then the board's size.
        "gametype" => {
            let mut numbers = value.split(',').map(|number| number.trim().parse::<i64>().ok());
            if numbers.next() != Some(Some(61)) {
                return Err(ParseError::expected("the game type 61, for Gomoku", value));
            }
            record.settings.size = numbers.next().flatten().map(|columns| (Size { columns, rows: None }, value));
        }
        _ => {}
    }
    Ok(())
}
