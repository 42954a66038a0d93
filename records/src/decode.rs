//! From bytes as any editor saves them to text whose lines end in `\n`.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(crate) fn text(bytes: &[u8]) -> String {
    let encoding = utf_16(bytes)
        .or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8))
        .or_else(|| declared_by_sgf(bytes))
        .unwrap_or(WINDOWS_1252);
    // A byte order mark overrules the guess.
    let (text, ..) = encoding.decode(bytes);
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\0', '\x1A']);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Records are mostly ASCII, which in UTF-16 has a zero in every other byte.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    (even.abs_diff(odd) > bytes.len() / 8).then_some(if odd > even { UTF_16LE } else { UTF_16BE })
}

/// Editors change a file's encoding and leave its `CA`, so a claim to be Unicode is not believed.
fn declared_by_sgf(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|encoding| encoding.output_encoding() != UTF_8)
}
