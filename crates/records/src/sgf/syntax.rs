//! The SGF tokenizer, with escaping.
//!
//! A game tree becomes a flat list of nodes, so that variations of any depth need no recursion.

use super::OPENING_PROPERTY;
use crate::error::{Cause, ParseError};

/// One value of a property. A property with several values yields one of these for each.
pub(super) struct Property<'a> {
    /// The identifier in upper case. It is empty if it is too long to be one that oxo reads.
    pub(super) name: String,
    /// The value between the brackets, still escaped.
    pub(super) value: &'a str,
    /// The span for error messages. It includes the identifier if this is the property's first value.
    pub(super) text: &'a str,
}

/// One node of a game tree. Nodes are listed in the file's order, so the main line comes first.
pub(super) struct Node<'a> {
    /// The index of the node before it.
    pub(super) parent: Option<usize>,
    pub(super) is_on_main_line: bool,
    /// Whether it is the first in a pair of brackets, other than the game's own.
    pub(super) starts_variation: bool,
    pub(super) properties: Vec<Property<'a>>,
}

/// The offset of the first game tree, if there is one. A `(` counts only if a node follows it, so prose is skipped.
pub(crate) fn find_start(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|at| {
        text[at + 1..].trim_start().strip_prefix(';').is_some_and(|node| {
            let name = node.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
            name.trim_start_matches(|c: char| c.is_ascii_alphabetic()).trim_start().starts_with(['[', '('])
        })
    })
}

/// The offset of each game tree.
pub(crate) fn starts(text: &str) -> Vec<usize> {
    let (mut starts, mut at) = (Vec::new(), 0);
    while let Some(found) = find_start(&text[at..]) {
        at += found;
        starts.push(at);
        let mut depth = 0;
        while let Some(byte) = text.as_bytes().get(at) {
            at += 1;
            match byte {
                b'[' => at = closing_bracket(&text[at..]).map_or(text.len(), |end| at + end),
                b'(' if depth > 0 && is_root(&text[at..]) => {
                    at -= 1;
                    break;
                }
                b'(' => depth += 1,
                b')' if depth == 1 => break,
                b')' => depth -= 1,
                _ => {}
            }
        }
    }
    starts
}

/// Whether `text` starts with the first node of a game. One within another game shows that that was never closed.
fn is_root(text: &str) -> bool {
    [";GM[", ";FF[", ";SZ[", ";CA["].iter().any(|start| text.starts_with(start))
}

/// The nodes of the game tree that `text` starts with.
pub(super) fn nodes(text: &str) -> Result<Vec<Node<'_>>, ParseError<'_>> {
    let (mut rest, mut nodes) = (text, Vec::<Node>::new());
    // `branches` has the node before each bracket that is open.
    let (mut branches, mut last, mut is_on_main_line) = (Vec::new(), None, true);
    loop {
        rest = rest.trim_start();
        match rest.chars().next() {
            None => return Err(Cause::Unclosed("the game's (").at(text.trim_end().lines().last())),
            Some('(') => branches.push(last),
            Some(')') if branches.len() <= 1 => break,
            Some(')') => (last, is_on_main_line) = (branches.pop().flatten(), false),
            Some(first) => {
                // A property after a bracket, with no semicolon between them, starts a node too.
                if first == ';' || last.is_none_or(|it| it + 1 < nodes.len()) || branches.last() == Some(&last) {
                    let starts_variation = last.is_some() && branches.last() == Some(&last);
                    nodes.push(Node { parent: last, is_on_main_line, starts_variation, properties: Vec::new() });
                    last = Some(nodes.len() - 1);
                }
                if let Some(node) = nodes.last_mut().filter(|_| first != ';') {
                    node.properties.extend(property(&mut rest)?);
                    continue;
                }
            }
        }
        rest = &rest[1..];
    }
    // Report a stray `)`, which would otherwise silently drop the moves after it.
    let after = rest[1..].trim_start();
    if after.starts_with([';', ']']) && after.lines().next().is_some_and(|line| line.contains(']')) {
        return Err(ParseError::expected("no more of the game after its closing )", first_line(after)));
    }
    Ok(nodes)
}

/// Parses one property with all its values, and advances `rest` past it.
fn property<'a>(rest: &mut &'a str) -> Result<Vec<Property<'a>>, ParseError<'a>> {
    let mut from = *rest;
    let (name, after) = from.split_at(from.bytes().take_while(u8::is_ascii_alphabetic).count());
    *rest = after.trim_start();
    if name.is_empty() || !rest.starts_with('[') {
        return Err(ParseError::expected("a property such as B[hh]", first_line(from)));
    }
    let name = short_name(name);
    let mut values = Vec::new();
    while let Some(inside) = rest.strip_prefix('[') {
        let end = closing_bracket(inside).ok_or(Cause::Unclosed("a [").at(*rest))?;
        let (value, after) = (&inside[..end], &inside[end + 1..]);
        values.push(Property { name: name.clone(), value, text: &from[..from.len() - after.len()] });
        *rest = after.trim_start();
        from = rest;
    }
    Ok(values)
}

/// Normalises an identifier. Old SGF versions spell them out, as in `AddBlack`, and only the capitals count.
fn short_name(name: &str) -> String {
    if name.eq_ignore_ascii_case(OPENING_PROPERTY) {
        return OPENING_PROPERTY.into();
    }
    let short = if name.len() <= 2 { name.to_ascii_uppercase() } else { name.replace(char::is_lowercase, "") };
    if short.len() <= 2 { short } else { String::new() }
}

fn closing_bracket(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b']' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or(text)
}

pub(super) fn unescape(value: &str) -> String {
    let mut chars = value.chars();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        text.extend(if c == '\\' { chars.next().filter(|&next| next != '\n') } else { Some(c) });
    }
    text
}

pub(super) fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace(']', r"\]")
}
