//! Tests of typing a cell in a room, where most letters are commands too.

use super::*;

/// Types `keys` as the event loop passes them on, with a newline for Enter, and returns the commands that result.
pub(super) fn typed(screen: &mut GameScreen, keys: &str) -> Vec<Command> {
    drawn(screen);
    let inputs = keys.chars().map(|letter| if letter == '\n' { Input::Key(KeyCode::Enter) } else { key(letter) });
    inputs
        .flat_map(|input| [screen.run_waiting_command_before(&input), screen.handle_input(&input)])
        .flatten()
        .collect()
}

fn on_board_of(size: u8) -> GameScreen {
    in_room(state(["X", "O"], &[], json!({"size": size})))
}

#[test]
fn every_column_can_be_typed_without_running_its_letters_command() {
    for (col, letter) in (0..).zip('a'..='t').chain((0..).zip('A'..='T')) {
        assert_eq!(
            typed(&mut on_board_of(20), &format!("{letter}12\n")),
            [Command::Do(Intent::Move(8, col))],
            "{letter}"
        );
    }
}

#[test]
fn a_row_and_a_column_can_be_typed_even_after_moving_the_cursor_with_letters() {
    for keys in ["6 8\n", "6,8\n", "hl6 8\n", ":i9\n", ":(6, 8)\n"] {
        assert_eq!(typed(&mut on_board_of(15), keys), [Command::Do(Intent::Move(6, 8))], "{keys}");
    }
}

#[test]
fn a_letter_that_no_digit_follows_runs_its_command() {
    let mut screen = on_board_of(15);
    assert!(typed(&mut screen, "i").is_empty() && screen.waiting_command_due().is_some());
    assert_eq!(screen.run_waiting_command(), Some(Command::Do(Intent::Hint)));
    assert_eq!(typed(&mut screen, "i\n"), [Command::Do(Intent::Hint)]);
    assert_eq!(typed(&mut screen, "iv"), [Command::Do(Intent::Hint), Command::Replay]);
    assert_eq!(typed(&mut on_board_of(3), "i"), [Command::Do(Intent::Hint)]);
}

#[test]
fn a_typed_cell_that_is_off_the_board_is_explained() {
    let mut screen = on_board_of(3);
    assert!(typed(&mut screen, "h8\n").is_empty());
    assert!(drawn(&mut screen).to_string().contains("There is no h8: cells go from a1 at the bottom left to c3."));
}
