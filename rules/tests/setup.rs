//! Tests the defaults of a ruleset's settings, and the messages for those that conflict.

use oxo_rules::{Preset, Ruleset, Setup};
use serde_json::{Value, json};

fn ruleset(settings: Value) -> Result<Ruleset, String> {
    serde_json::from_value::<Setup>(settings).unwrap().ruleset().map_err(|error| error.to_string())
}

#[test]
fn a_variant_brings_its_own_board() {
    for (settings, shown) in [
        (json!({}), "3×3, 3 in a row"),
        (json!({"variant": " Renju "}), "Renju"),
        (json!({"variant": "ultimate", "size": 9, "rows": 9, "k": 3}), "Ultimate"),
        (json!({"variant": "gravity"}), "Gravity, 7×6, 4 in a row"),
        (json!({"variant": "gravity", "size": 3, "rows": 20}), "Gravity, 3×20, 3 in a row"),
        (
            json!({"variant": "gravity", "players": 3, "start": [[5, 0]]}),
            "Gravity, 7×6, 4 in a row, 3 players, from a set position",
        ),
        (json!({"size": 15, "k": 5, "exact": true, "opening_rule": "SWAP2"}), "15×15, exactly 5 in a row, Swap2"),
    ] {
        assert_eq!(ruleset(settings).unwrap().to_string(), shown);
    }
}

#[test]
fn settings_that_conflict_are_named() {
    let six_moves = json!([[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]]);
    for (settings, message) in [
        (json!({"variant": "renju", "players": 3}), "Renju is for two players, not 3."),
        (json!({"variant": "ultimate", "size": 10}), "Ultimate is played on 9×9, not on 10×10."),
        (json!({"variant": "renju", "rows": 14}), "Renju is played on 15×15, not on 15×14."),
        (json!({"variant": "renju", "k": 4}), "In Renju, k is always 5."),
        (json!({"variant": "renju", "exact": true}), "cannot be exact"),
        (json!({"variant": "ultimate", "early_draw": true}), "no early draw"),
        (json!({"variant": "gravity", "rows": 21}), "The rows must be from 3 to 20."),
        (json!({"variant": "gravity", "k": 8}), "With 7 columns, k must be from 3 to 7."),
        (json!({"size": 7, "rows": 6}), "square board"),
        (json!({"variant": "chess\n"}), r#"There is no variant "chess\n". The choices are: renju, ultimate, gravity"#),
        (json!({"opening_rule": "swap"}), "The choices are: swap2."),
        (json!({"opening_rule": "swap2", "variant": "ultimate"}), "Swap2 does not go with Ultimate."),
        (json!({"opening_rule": "swap2"}), "Swap2 needs k to be at least 4, and here it is 3."),
        (json!({"opening_rule": "swap2", "size": 9, "players": 3}), "Swap2 is for two players, not 3."),
        (json!({"opening_rule": "swap2", "size": 9, "start": six_moves}), "more than the 5 moves of the opening rule"),
        (
            json!({"start": [[0, 0], [0, 0]]}),
            "Move 2 of the start, a3 or [0, 0], is illegal. Cell is already occupied.",
        ),
        (json!({"start": [[0, -1]]}), "Move 1 of the start, [0, -1], is illegal. Cell is out of bounds"),
        (json!({"variant": "gravity", "start": [[6, 0]]}), "rows go from 0 to 5, and columns from 0 to 6"),
        (json!({"variant": "gravity", "start": [[0, 0]]}), "lowest empty cell"),
        (json!({"start": [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]}), "The game is already over after move 5"),
    ] {
        let error = ruleset(settings).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_start_can_be_written_as_people_type_it() {
    let start = |text| Preset::Gravity.ruleset().with_start_named(text).map(|it| json!(it.start()));
    for text in ["d1d2e1", " D1, d2;\te1\r\n", "d1\u{a0}d2 e01"] {
        assert_eq!(start(text), Ok(json!([[5, 3], [4, 3], [5, 4]])), "{text}");
    }
    for (text, message) in [("d1 d7", "d7, which is off 7×6"), ("4 d1", r#"has "4". A cell is"#), ("d1é2", "é2")] {
        let error = start(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_stored_ruleset_of_a_later_release_is_refused_as_unknown() {
    for (stored, message) in [(json!({"variant": "hex"}), "unknown variant"), (json!({"komi": 2}), "unknown field")] {
        assert!(serde_json::from_value::<Ruleset>(stored).unwrap_err().to_string().starts_with(message));
    }
}
