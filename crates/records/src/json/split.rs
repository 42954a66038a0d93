//! Finds the games in JSON: one object, one on each line as in an export, an array, or an `export` message.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::error::offset;

#[derive(Deserialize)]
struct Export<'a> {
    #[serde(borrow)]
    records: Vec<&'a RawValue>,
}

/// The offset of the JSON, if there is any. Pasted text may have a title or a Markdown fence before it.
pub(crate) fn find_start(text: &str) -> Option<usize> {
    let lines = text.lines().map(str::trim_start).filter(|line| !line.is_empty());
    lines.map(|line| offset(text, line)).enumerate().find_map(|(index, at)| {
        let (rest, is_first) = (&text[at..], index == 0);
        let object = rest.strip_prefix('[').filter(|_| is_first).map_or(rest, str::trim_start);
        object.strip_prefix('{').filter(|inside| is_first || inside.trim_start().starts_with('"')).map(|_| at)
    })
}

/// From the first value that is not valid JSON, the rest counts as one game, whose reader names the fault.
pub(crate) fn split(text: &str) -> Vec<Range<usize>> {
    let json = text[find_start(text).unwrap_or(0)..].trim_end().trim_end_matches('`');
    let range = |part: &str| offset(text, part)..offset(text, part) + part.len();
    let (mut values, mut ranges) = (Deserializer::from_str(json).into_iter::<&RawValue>(), Vec::new());
    loop {
        let rest = json[values.byte_offset()..].trim_start();
        match values.next() {
            Some(Ok(value)) => {
                let list = serde_json::from_str::<Vec<&RawValue>>(value.get());
                let games = list.or_else(|_| serde_json::from_str::<Export>(value.get()).map(|it| it.records));
                ranges.extend(games.unwrap_or_else(|_| vec![value]).iter().map(|game| range(game.get())));
            }
            Some(Err(_)) => return [ranges, vec![range(rest)]].concat(),
            None => return ranges,
        }
    }
}
