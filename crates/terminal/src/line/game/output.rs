//! What the line client prints in a room, apart from the events: the board, the result, the status and the prompts.

use oxo_protocol::{HasRuleset, OfferKind, State, Status};
use oxo_rules::Seat;

use super::command::choice_words;
use super::input_state::InputState;
use super::{GameLoop, ReturnTo};
use crate::diagram::{Diagram, how_to_play};
use crate::game::CurrentRoom;
use crate::grid::Grid;
use crate::line::board;
use crate::line::menu_text::{MENU, MENU_PROMPT};
use crate::text::{self, opening};

const AFTER_MOVE_MENU: &str = "1. Continue\n2. Undo Last Move\n3. Pause Game";

/// The height of the terminal on which a board must stay in view above what follows it.
const SCREEN_LINES: usize = 24;
/// The most lines that accompany the main menu under a final board: two for the result, a hint and the prompt.
const LINES_AROUND_MENU: usize = 4;
/// The lines that may follow the menu after a move with no new board: its prompt, and five more if a player resigns.
const LINES_AFTER_MOVE_MENU: usize = 6;
/// The lines that accompany the choices of an opening rule: the question and the prompt.
const LINES_AROUND_CHOICES: usize = 2;

impl GameLoop<'_> {
    pub(super) fn print_intro(&mut self) {
        let state = &self.room.state;
        self.console.print(format!("Game ID: {}", state.room));
        let players: Vec<_> = text::seats(state)
            .filter(|&seat| state.occupant(seat).is_some())
            .map(|seat| text::seat_label(state, seat) + &text::symbol_suffix(state, seat))
            .collect();
        self.console.print(format!("{}: {}.", text::rules(state), players.join(" vs ")));
        let invitation =
            (state.status == Status::Waiting).then(|| text::invitation(self.session.location.server(), state));
        // A starting position may be tall, so the invitation follows it in order to stay on the screen.
        let (above, below) = if text::start_length(state) > 0 { (None, invitation) } else { (invitation, None) };
        self.console.print_all(above.unwrap_or_default());
        if self.console.is_interactive() && self.room.has_unfinished_game() {
            self.console.print(how_to_move(Grid::of(state)));
        }
        self.console.print_all(text::has_special_rules(state).then_some("To see how this game is played, type rules."));
        self.console.print_all(text::starting_position(state));
        self.console.print_all(state.offers.iter().map(|offer| text::offer(state, offer)));
        self.print_board();
        self.console.print_all(below.unwrap_or_default());
    }

    /// Prints the message for `input_state` if it is new, and its prompt unless one is open.
    pub(super) fn announce(&mut self, input_state: InputState) {
        if input_state == InputState::Busy {
            return;
        }
        let is_new = self.dialogue.announced.replace(input_state) != Some(input_state);
        match input_state {
            InputState::Waiting if is_new => self.console.print(waiting_message(&self.room)),
            InputState::AfterMove
                if is_new && self.fits_under_board(AFTER_MOVE_MENU.lines().count() + LINES_AFTER_MOVE_MENU) =>
            {
                self.console.print(AFTER_MOVE_MENU)
            }
            InputState::AfterMove if is_new => self.console.print(AFTER_MOVE_MENU.replace('\n', "   ")),
            InputState::Over if is_new => self.print_ways_on(),
            _ => {}
        }
        match (input_state, self.room.state.turn) {
            _ if self.console.is_in_prompt() => {}
            (InputState::Turn, Some(seat)) => {
                let (player, time) = (text::name_and_symbol(&self.room.state, seat), self.time_left_suffix(seat));
                self.console.prompt(format!("{player}, your turn{time}. {}:", what_to_enter(&self.room.state)));
            }
            (InputState::AfterMove, _) => self.console.prompt("Choose an option, or type the next move [1]:"),
            (InputState::Over, _) => self.console.prompt(MENU_PROMPT),
            _ => {}
        }
    }

    /// Whether the main menu is printed when the game is over. If not, Enter leads to it, or back to the lobby.
    pub(super) fn shows_menu_after_game(&self) -> bool {
        self.return_to == ReturnTo::MainMenu && self.fits_under_board(MENU.lines().count() + LINES_AROUND_MENU)
    }

    /// Whether the board stays on the screen above this many lines. A pipe has no screen to fit.
    fn fits_under_board(&self, lines: usize) -> bool {
        !self.console.is_interactive() || board::draw(&self.room.state, true).lines().count() + lines <= SCREEN_LINES
    }

    /// Prints what the user can do now that the game is over.
    fn print_ways_on(&mut self) {
        self.console.print(if self.shows_menu_after_game() { MENU } else { "Press Enter to go back." });
        let hint = match self.room.own_offer() {
            _ if self.room.state.you.is_empty() => None,
            Some(_) => Some("Your rematch is on offer, but not everyone is here to answer. Leaving withdraws it."),
            None if self.room.may_offer(OfferKind::Rematch) => {
                Some("Or type rematch to play again, or review to see where the game turned.")
            }
            None if !text::has_anyone_moved(&self.room.state) => None,
            None => Some("Or type review to see where the game turned."),
        };
        self.console.print_all(hint);
    }

    /// The seat's time as the end of a sentence, such as ", 2:59 left". It is empty if the game has no clock.
    fn time_left_suffix(&self, seat: Seat) -> String {
        let note = match self.room.is_clock_held(seat) {
            _ if self.room.are_clocks_uncertain() => " when the connection was lost",
            true => " (held)",
            false => "",
        };
        self.room.time_left(seat).map(|left| format!(", {} left{note}", text::duration(left))).unwrap_or_default()
    }

    pub(super) fn print_board(&mut self) {
        let state = &self.room.state;
        match (state.status == Status::Waiting).then(|| Diagram::of_start(state)).flatten() {
            Some(start) => self.console.print_all(start.cropped_lines()),
            None => self.console.print(board::draw(state, self.console.is_interactive())),
        }
        self.print_turn_guide();
        if self.room.state.status == Status::Finished {
            self.print_result();
        }
    }

    /// Prints what is special about this turn, and what each of the user's choices means.
    pub(super) fn print_turn_guide(&mut self) {
        let state = &self.room.state;
        let choices = if state.is_your_turn() { &state.playable.choices[..] } else { &[] };
        if !choices.is_empty() && !self.fits_under_board(choices.len() + LINES_AROUND_CHOICES) {
            return self.console.print(opening::choices_in_brief(state));
        }
        self.console.print_all(text::turn_guide(state));
        self.console.print_all(choices.iter().map(|&it| format!("{it}: {}", opening::choice_meaning(state, it))));
    }

    pub(super) fn print_rules(&mut self) {
        match self.room.state.ruleset() {
            Ok(ruleset) => self.console.print_all(how_to_play(&ruleset)),
            Err(unknown) => self.console.print(unknown),
        }
    }

    pub(super) fn print_result(&mut self) {
        let state = &self.room.state;
        self.console.print_all(text::result(state));
        self.console.print_all((state.game > 1).then(|| text::score(state)));
    }

    /// Says when the game can be claimed against the player to move, if that player is away.
    pub(super) fn print_claim_hint(&mut self) {
        if let Some((wait, seat)) = self.room.time_until_claim().zip(self.room.state.turn) {
            let (player, absence) = (text::name(&self.room.state, seat), text::absence(wait));
            self.console.print(format!(
                "{player} {absence}. If they stay away for {}, you can type claim.",
                text::duration(wait)
            ));
        }
    }

    /// Prints the board, each player's connection and clock, and the number of spectators.
    pub(super) fn print_status(&mut self) {
        self.print_board();
        let (state, presence) = (&self.room.state, self.room.presence.as_ref());
        for seat in text::seats(state).filter(|&seat| state.occupant(seat).is_some()) {
            let here = if presence.is_none_or(|it| it.connected.contains(&seat)) { "connected" } else { "away" };
            let time = self.time_left_suffix(seat);
            self.console.print(format!("{}: {here}{time}.", text::name_and_symbol(state, seat)));
        }
        self.console.print_all(presence.map(|presence| format!("Watching: {}.", presence.watchers)));
    }
}

fn how_to_move(grid: Grid) -> String {
    match grid.is_played_by_column() {
        true => "Type a column by its number or its letter. For more, type help.".into(),
        false => {
            let (last, name) = (grid.columns - 1, grid.row_label(0));
            format!("Type a cell either way: the top right is 0 {last}, or {name}. For more, type help.")
        }
    }
}

/// The end of the prompt on the user's turn.
fn what_to_enter(state: &State) -> String {
    let grid = Grid::of(state);
    match opening::next_stone(state) {
        Some(stone) => format!("Place {stone}"),
        None if opening::is_choice_due(state) => format!("Type {}", choice_words(&state.playable.choices)),
        None if grid.is_played_by_column() => format!("Enter a column, {}", grid.column_range()),
        None => "Enter row and column".into(),
    }
}

fn waiting_message(room: &CurrentRoom) -> String {
    let state = &room.state;
    match (state.status, state.turn.map(|seat| text::name_and_symbol(state, seat))) {
        _ if !room.is_connected() => "Waiting for the server. You can type quit.".into(),
        (Status::Waiting, _) if room.can_take_seat() => {
            format!("{} To take one, type join.", text::WAITING_FOR_PLAYERS)
        }
        (Status::Waiting, _) => text::WAITING_FOR_PLAYERS.into(),
        (Status::Paused, Some(player)) if state.you.is_empty() => format!("The game is paused, with {player} to move."),
        (Status::Paused, Some(player)) => format!("The game is paused, with {player} to move. Type resume to go on."),
        (_, Some(player)) if let Some(wait) = room.hold_left() => {
            format!("Waiting for {player} to move… Their clock is held for up to {}.", text::duration(wait))
        }
        (_, Some(player)) => format!("Waiting for {player} {}…", text::task(state)),
        (_, None) => "Waiting for an answer…".into(),
    }
}
