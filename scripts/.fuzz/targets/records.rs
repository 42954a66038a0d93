//! Fuzzes the readers of game records. Any bytes must give a game or a printable error, and a game must survive writing
//! and reading again in each format that holds it, with its ruleset, its choices, its notes and who placed each mark.

#![no_main]

use oxo_protocol::HasRuleset;
use oxo_records::{Assumed, Format, ReadGame, RecordFile, read, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut assumed = Assumed::default();
    assumed.is_pos = bytes.len().is_multiple_of(2);
    let games = match RecordFile::open(bytes, assumed) {
        Ok(file) => Vec::from_iter(file.games()),
        Err(error) => vec![Err(error)],
    };
    for game in games {
        match game {
            Ok(game) => check(game),
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
        }
    }
});

fn check(ReadGame { state, warnings, .. }: ReadGame) {
    assert!(!warnings.concat().contains(char::is_control) && write(&state, Format::Svg).is_ok());
    for &format in Format::ALL {
        // Not every format can hold every game.
        let Ok(text) = write(&state, format) else { continue };
        let again = read(text.as_bytes(), Assumed::default()).unwrap_or_else(|error| panic!("{error} in {text}"));
        let [before, after] = [&state, &again].map(|it| (it.setup(), &it.moves, &it.playable.chosen, it.setup_stones));
        assert_eq!(after, before, "{text}");
        assert!(again.notes == state.notes || !matches!(format, Format::Json | Format::Sgf), "{text}");
    }
}
