//! Decodes a file's bytes to text.
//!
//! `encoding_rs` does the decoding, and this file only selects the encoding, by the rules that `docs/records.md`
//! documents. A statistical detector such as `chardetng` cannot take their place. Often the only non-ASCII text in a
//! record is one name, which is too little to guess from, and such a detector knows neither SGF's `CA` property nor
//! UTF-16 without a byte order mark.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The file's text, with every line ending as `\n`, and without trailing NULs, DOS end-of-file marks or colour codes.
pub(crate) fn text(bytes: &[u8]) -> String {
    let encoding = utf_16_without_bom(bytes)
        .or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8))
        .or_else(|| declared_by_sgf(bytes))
        .unwrap_or(WINDOWS_1252);
    // If there is a byte order mark, `decode` follows it and ignores `encoding`.
    let (text, ..) = encoding.decode(bytes);
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\0', '\x1A']);
    without_colour_codes(&text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Removes the colour codes of text that was captured from a terminal. They would make a line of settings or a result
/// look like a remark.
fn without_colour_codes(text: &str) -> String {
    let mut parts = text.split("\x1B[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => plain += rest,
            None => plain.extend(["\x1B[", part]),
        }
    }
    plain
}

/// Recognises UTF-16 by its zero bytes. Records are mostly ASCII, which in UTF-16 has a zero in every other byte.
fn utf_16_without_bom(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    (even.abs_diff(odd) > bytes.len() / 8).then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// The legacy encoding that an SGF file's `CA` property declares. A Unicode label is ignored, because the bytes have
/// already failed to be Unicode: editors convert a file and leave its `CA` as it was.
fn declared_by_sgf(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|encoding| encoding.output_encoding() != UTF_8)
}
