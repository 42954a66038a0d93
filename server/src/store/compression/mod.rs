//! Compression of stored JSON: raw DEFLATE with a preset dictionary.
//!
//! A game's JSON is too short to compress well alone, as most of its field names occur once. The dictionary is sample
//! text that the compressed data can refer to. It is part of the stored format, so it must never be edited.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use flate2::{Compress, Compression, Decompress};

use super::error::{StoreError, StoreResult};

const DICTIONARY: &[u8] = include_bytes!("dictionary.txt");
/// A window of 4 KiB holds the dictionary, and takes less time to set up than the usual 32 KiB.
const WINDOW_BITS: u8 = 12;

pub(super) fn compress(text: &str) -> Vec<u8> {
    let compressed = || -> io::Result<_> {
        let mut state = Compress::new_with_window_bits(Compression::default(), false, WINDOW_BITS);
        state.set_dictionary(DICTIONARY)?;
        let mut encoder = ZlibEncoder::new_with_compress(Vec::new(), state);
        encoder.write_all(text.as_bytes())?;
        encoder.finish()
    };
    compressed().expect("compressing into memory cannot fail")
}

pub(super) fn decompress(bytes: &[u8]) -> StoreResult<String> {
    let (mut state, mut text) = (Decompress::new_with_window_bits(false, WINDOW_BITS), String::new());
    state.set_dictionary(DICTIONARY).map_err(unreadable)?;
    ZlibDecoder::new_with_decompress(bytes, state).read_to_string(&mut text).map_err(unreadable)?;
    Ok(text)
}

/// Compresses a JSON object for a column of type `TEXT`, in Base64.
pub(super) fn compress_object(json: &str) -> String {
    BASE64.encode(compress(json))
}

/// The JSON object in such a column. Format 1 stored it uncompressed, and no Base64 starts with a brace.
pub(super) fn decompress_object(column: String) -> StoreResult<String> {
    if column.starts_with('{') { Ok(column) } else { decompress(&BASE64.decode(column).map_err(unreadable)?) }
}

fn unreadable(error: impl ToString) -> StoreError {
    StoreError::Unreadable(error.to_string())
}

#[cfg(test)]
#[test]
fn text_of_any_length_comes_back_and_damaged_data_is_an_error() {
    let long = String::from_iter((0..9000).map(|number| format!(r#"{{"symbol":"🦊","seen":{number}}}"#)));
    for text in [r#"{"stage":"playing"}"#, &long] {
        assert_eq!(decompress_object(compress_object(text)).unwrap(), text);
        assert_eq!(decompress_object(text.into()).unwrap(), text);
    }
    assert!(decompress(&compress(&long)[..100]).is_err());
    assert!(decompress_object("not Base64".into()).is_err());
}
