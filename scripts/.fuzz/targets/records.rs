//! Fuzzes the readers of game records. Any bytes must give a game or a printable error, and a game must survive writing
//! and reading again in each format that holds it, with its ruleset, its choices and the seat that placed each mark.

#![no_main]

use oxo_protocol::HasRuleset;
use oxo_records::{Assumed, Format, read, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let state = match read(bytes, Assumed::default()) {
        Ok(state) => state,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    for format in [Format::Json, Format::Sgf, Format::Psq, Format::Moves] {
        // Not every format can hold every game.
        let Ok(text) = write(&state, format) else { continue };
        let again = read(text.as_bytes(), Assumed::default()).unwrap_or_else(|error| panic!("{error} in {text}"));
        let [before, after] = [&state, &again].map(|it| (it.setup(), &it.moves, &it.playable.chosen));
        assert_eq!(after, before, "{text}");
    }
});
