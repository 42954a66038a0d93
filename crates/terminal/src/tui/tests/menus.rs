//! Tests of the forms, the lobby's pages and the banner.

use super::*;
use crate::connection::Notification;
use crate::lobby::{Action, MenuPage, TournamentAction};
use crate::tui::screens::menu_page::MenuPageScreen;
use crate::tui::widgets::banner::Banner;

#[test]
fn a_larger_board_gets_a_longer_line_until_the_user_chooses_one() {
    let mut form = new_game_form(Mode::OneScreen);
    let mut k_after = |keys: &str| {
        keys.chars().for_each(|letter| assert_eq!(form.handle_input(&key(letter)), None));
        form.model.game().setup.k.unwrap()
    };
    assert_eq!(["jlll", "llll", "jhkll"].map(&mut k_after), [4, 5, 4]);
}

#[test]
fn an_online_game_refuses_hints_unless_the_form_allows_them() {
    let mut form = new_game_form(Mode::Online);
    assert_eq!(form.model.game().create_request().unwrap().hints, Some(false));
    for input in [KeyCode::Up, KeyCode::Up, KeyCode::Right].map(Input::Key) {
        form.handle_input(&input);
    }
    assert_eq!(form.model.game().create_request().unwrap().hints, Some(true));
}

#[test]
fn direction_marks_around_pasted_text_are_dropped() {
    let mut text = String::new();
    Input::Paste("\u{2068}Ada\u{2069}".into()).edit(&mut text);
    assert_eq!(text, "Ada");
}

#[test]
fn a_double_click_chooses_nothing_on_the_page_that_its_first_half_opens() {
    let mut screen = MenuPageScreen::default();
    let [first, second] = ["First", "Second"].map(|title| {
        let mut page = MenuPage::titled(title);
        page.choice("Back", Action::Back);
        page
    });
    screen.show(first);
    drawn(&mut screen);
    let click = Input::Click((4, 2).into());
    assert_eq!(screen.handle_input(&click), Some(Action::Back));
    screen.show(second);
    assert_eq!(screen.handle_input(&click), None);
    assert_eq!(screen.handle_input(&click), Some(Action::Back));
}

#[test]
fn a_second_enter_on_again_does_not_start_the_new_run() {
    let mut screen = MenuPageScreen::default();
    let mut enter_on = |title, action| {
        let mut page = MenuPage::titled(title);
        page.choice(title, Action::ForTournament(action));
        screen.show(page);
        screen.handle_input(&Input::Key(KeyCode::Enter))
    };
    assert_eq!(enter_on("Again", TournamentAction::Repeat), Some(Action::ForTournament(TournamentAction::Repeat)));
    assert_eq!(enter_on("Start", TournamentAction::Start), None);
}

#[test]
fn a_notification_that_needs_the_user_is_shown_first_and_replaces_no_other() {
    let mut banner = Banner::new();
    for (text, needs_user) in [("You won.", false), ("It is over.", false), ("A challenge.", true)] {
        banner.add(Notification { text: text.into(), needs_user, has_destination: false });
    }
    let shown = [(); 4].map(|()| {
        let mut terminal = Terminal::new(TestBackend::new(20, 1)).unwrap();
        terminal.draw(|frame| banner.draw(frame, Palette { colourful: false })).unwrap();
        banner.dismiss();
        String::from_iter(terminal.backend().buffer().content().iter().map(|cell| cell.symbol())).trim().to_owned()
    });
    assert_eq!(shown, ["A challenge.", "You won.", "It is over.", ""]);
}
