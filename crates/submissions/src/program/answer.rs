//! Reads what a bot has answered, and judges it by the rules.

use oxo_rules::{Action, Choice, Position};
use serde_json::Value;

use crate::fault::Fault;

/// The legal action that `answer` means.
///
/// A cell is `{"row": 1, "col": 2}`, or `[1, 2]` as in `legal`. Where a choice is due, a cell means "I take White", so
/// that a bot which knows nothing of opening rules can play under them. It is then asked again, for its move.
pub(super) fn referee(answer: &Value, position: &Position) -> Result<Action, Fault> {
    let refuse = |why: &str| Fault::illegal(&format!("answered {}: {why}", quote(answer)));
    let seat = position.turn().ok_or_else(|| refuse("the game is over"))?;
    let cell = match answer {
        Value::Array(pair) if pair.len() == 2 => Some([&pair[0], &pair[1]]),
        _ => answer.get("row").zip(answer.get("col")).map(|(row, col)| [row, col]),
    };
    // An answer with both means the choice only where one is due.
    let choice =
        answer.get("choice").unwrap_or(answer).as_str().filter(|_| cell.is_none() || !position.choices().is_empty());
    if let Some(name) = choice.filter(|_| !position.choices().is_empty()) {
        let found = position.choices().iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        return found.map(|&it| Action::Choose(it)).ok_or_else(|| refuse("that is not one of `choices`"));
    }
    let [row, col] = cell.ok_or_else(|| refuse(r#"a move is {"row": ROW, "col": COL}"#))?.map(whole_number);
    let (row, col) = row.zip(col).ok_or_else(|| refuse("the row and the column must be whole numbers"))?;
    if !position.choices().is_empty() {
        return Ok(Action::Choose(Choice::White));
    }
    match position.check(seat, row, col) {
        Ok(legal) => Ok(Action::Place(legal.mark().at())),
        Err(error) => Err(Fault::illegal(&format!("played row {row}, col {col}: {error}"))),
    }
}

/// `3.0` counts as 3, since Python's `/` gives a float and JavaScript cannot tell the two apart.
fn whole_number(value: &Value) -> Option<i64> {
    value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

fn quote(answer: &Value) -> String {
    if answer.is_null() { "nothing".into() } else { format!("{:.60}", answer.to_string()) }
}

#[cfg(test)]
mod tests {
    use oxo_rules::{Coord, Preset, Seat};
    use serde_json::json;

    use super::*;

    fn position(preset: Preset, start: &str) -> Position {
        Position::new(preset.ruleset().with_start_named(start).unwrap(), Seat::FIRST)
    }

    #[test]
    fn a_cell_is_read_as_people_write_it_and_anything_else_is_named() {
        let position = position(Preset::Classic, "a3");
        for answer in [json!({"row": 1, "col": 2, "note": "hm"}), json!([1, 2]), json!({"row": 1.0, "col": 2.0})] {
            assert_eq!(referee(&answer, &position).unwrap(), Action::Place(Coord { row: 1, col: 2 }));
        }
        for (answer, expected) in [
            (json!([0, 0]), "played row 0, col 0: Cell is already occupied."),
            (json!([-1, 0]), "played row -1, col 0: Cell is out of bounds"),
            (json!([1.5, 2]), "answered [1.5,2]: the row and the column must be whole numbers"),
            (json!({"row": "1", "col": true}), "must be whole numbers"),
            (json!({"x": 1, "y": 2}), r#"answered {"x":1,"y":2}: a move is"#),
            (json!({"choice": "white"}), "a move is"),
            (Value::Null, "answered nothing: a move is"),
        ] {
            let detail = referee(&answer, &position).unwrap_err().to_string();
            assert!(detail.contains(expected), "{detail}");
        }
    }

    #[test]
    fn where_a_choice_is_due_a_cell_takes_white() {
        let choice = |answer| referee(&answer, &position(Preset::Gomoku, "h8 i9 j6")).ok();
        assert_eq!(
            [choice(json!("More")), choice(json!({"choice": "black"})), choice(json!([0, 0]))],
            [Choice::More, Choice::Black, Choice::White].map(|it| Some(Action::Choose(it)))
        );
        assert_eq!(choice(json!({"choice": "red"})), None);
    }
}
