//! The line client inside a room: it prints what happens, and reads one line for each prompt.
//!
//! `command` parses a line. `input_state` decides when the next one may be read, so that a script that is piped in all
//! at once plays the same game as a person who waits for each prompt.

mod command;
mod input_state;

use std::time::Duration;

use oxo_client::Update;
use oxo_protocol::{Event, Notice, OfferKind, Reply, RequestId, State, Status};
use oxo_rules::Seat;

use super::board;
use super::console::Console;
use super::menu_text::{MENU, MENU_PROMPT, MenuState};
use crate::connection::Session;
use crate::error::Halt;
use crate::game::{CurrentRoom, Intent};
use crate::text::{self, analysis};
use command::Command;
use input_state::{InputState, is_move, runs_out_of_turn, waiting_message};

/// How long to wait for another person's move after a script's input has ended, since that move may end the game.
const EOF_GRACE_PERIOD: Duration = Duration::from_secs(3);

const AFTER_MOVE_MENU: &str = "1. Continue\n2. Undo Last Move\n3. Pause Game";

/// Where the user returns to after the game.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReturnTo {
    MainMenu,
    Lobby,
}

struct GameLoop<'a> {
    return_to: ReturnTo,
    console: &'a mut Console,
    session: Session,
    room: CurrentRoom,
    dialogue: Dialogue,
}

/// The state of the exchange of prompts and answers with the user.
#[derive(Default)]
struct Dialogue {
    /// The request that is waiting for its reply.
    pending_request: Option<RequestId>,
    /// The input state that was last announced in the current position.
    announced: Option<InputState>,
    has_just_moved: bool,
    /// The number of moves on the board when undo was last chosen from [`AFTER_MOVE_MENU`]. It limits that to once a
    /// turn.
    undone_at: Option<usize>,
    input_ended: bool,
    /// Set to leave the room. It is what [`play`] returns.
    exit_with: Option<MenuState>,
}

/// Plays or watches until the user leaves the room, and returns whether the main menu has already been printed.
pub(super) async fn play(
    console: &mut Console,
    session: Session,
    room: CurrentRoom,
    return_to: ReturnTo,
) -> Result<MenuState, Halt> {
    let mut game = GameLoop { return_to, console, session, room, dialogue: Dialogue::default() };
    game.print_intro();
    loop {
        game.console.exit_message = game.room.has_unfinished_game().then(|| game.session.resume_hint(&game.room.state));
        if let Some(menu_state) = game.dialogue.exit_with {
            game.console.print_exit_message();
            return Ok(menu_state);
        }
        game.step().await?;
    }
}

impl GameLoop<'_> {
    fn print_intro(&mut self) {
        self.console.buffer_typed_lines();
        let state = &self.room.state;
        self.console.print(format!("Game ID: {}", state.room));
        let players: Vec<_> = text::seats(state)
            .filter(|&seat| state.occupant(seat).is_some())
            .map(|seat| format!("{} ({})", text::seat_label(state, seat), text::symbol(state, seat)))
            .collect();
        self.console.print(format!("{}: {}.", text::rules(state), players.join(" vs ")));
        if state.status == Status::Waiting {
            self.console.print_all(text::invitation(self.session.location.server(), state));
        }
        self.console.print_all(state.offers.iter().map(|offer| text::offer(state, offer)));
        self.print_board();
        if self.room.should_resume() {
            self.send_intent(Intent::Resume);
        }
    }

    /// Prints the prompt that is due, and handles one update from the server or one line of input.
    async fn step(&mut self) -> Result<(), Halt> {
        if self.dialogue.pending_request.is_none() {
            self.dialogue.pending_request =
                self.room.take_ratings_request().map(|request| self.session.connection.send(request));
        }
        let input_state =
            InputState::of(&self.room, self.dialogue.pending_request.is_some(), self.dialogue.has_just_moved);
        self.announce(input_state);
        // While the user waits for somebody else, a buffered line stays buffered unless it can run out of turn.
        let takes_next_line = match input_state {
            InputState::Busy => false,
            InputState::Waiting if self.dialogue.pending_request.is_some() => false,
            InputState::Waiting => self.console.peek().is_some_and(|line| {
                self.console.is_interactive() && !is_move(line) || runs_out_of_turn(line, &self.room)
            }),
            _ => true,
        };
        let reads_input = takes_next_line || input_state == InputState::Waiting && !self.dialogue.input_ended;
        let is_in_grace_period = input_state == InputState::Waiting
            && self.dialogue.input_ended
            && self.console.peek().is_none()
            && !self.room.state.you.is_empty();
        let line = async {
            if takes_next_line { self.console.next_line().await } else { self.console.next_unbuffered_line().await }
        };
        tokio::select! {
            biased;
            update = self.session.connection.next() => self.on_update(update?),
            line = line, if reads_input => match line {
                Some(line) => self.on_line(line, input_state),
                None if takes_next_line || self.console.is_interactive() => Err(Halt::Quit),
                None => {
                    self.dialogue.input_ended = true;
                    Ok(())
                }
            },
            () = tokio::time::sleep(EOF_GRACE_PERIOD), if is_in_grace_period => Err(Halt::Quit),
        }
    }

    /// Prints the message for `input_state` if it is new, and its prompt unless one is open.
    fn announce(&mut self, input_state: InputState) {
        let (state, is_new) = (&self.room.state, self.dialogue.announced != Some(input_state));
        if input_state == InputState::Busy {
            return;
        }
        self.dialogue.announced = Some(input_state);
        match input_state {
            InputState::Waiting if is_new => self.console.print(waiting_message(&self.room)),
            InputState::AfterMove if is_new => self.console.print(AFTER_MOVE_MENU),
            InputState::Over if is_new => {
                self.console.print(if self.return_to == ReturnTo::MainMenu { MENU } else { "Press Enter to go back." });
                let hint = match state.offers.iter().any(|offer| state.you.contains(&offer.seat)) {
                    true => "Your rematch is on offer, but not everyone is here to answer.",
                    false if state.tournament.is_some() => "Or type review to see where the game turned.",
                    false => "Or type rematch to play again, or review to see where the game turned.",
                };
                self.console.print_all((!state.you.is_empty()).then_some(hint));
            }
            _ => {}
        }
        match (input_state, state.turn) {
            _ if self.console.is_in_prompt() => {}
            (InputState::Turn, Some(seat)) => {
                let time = self.time_left_suffix(seat);
                let player = text::name_and_symbol(state, seat);
                self.console.prompt(format!("{player}, your turn{time}. Enter row and column:"));
            }
            (InputState::AfterMove, _) => self.console.prompt("Choose an option, or type the next move [1]:"),
            (InputState::Over, _) => self.console.prompt(MENU_PROMPT),
            _ => {}
        }
    }

    fn on_update(&mut self, update: Update) -> Result<(), Halt> {
        if self.dialogue.pending_request.is_some() && self.dialogue.announced != Some(InputState::Waiting) {
            // Lines received so far were typed before the user saw this reply, so they are meant for later prompts.
            self.console.buffer_typed_lines();
        }
        let position = |state: &State| (state.game, state.status, state.moves.clone());
        let before = position(&self.room.state);
        let (open_offers, could_claim) =
            (self.room.state.offers_to_you().count(), self.room.time_until_claim().is_some());
        let lines = self.room.apply(&update);
        self.console.print_all(lines);
        match update {
            Update::Reply { id, outcome } if self.dialogue.pending_request == Some(id) => {
                self.dialogue.pending_request = None;
                match outcome {
                    Ok(Reply::Review { findings }) => {
                        self.console.print_all(analysis::findings(&self.room.state, &findings))
                    }
                    Ok(_) => {}
                    Err(refusal) => self.console.print(text::refusal(&refusal)),
                }
            }
            Update::Lost(_, refusal) => return Err(refusal.into()),
            Update::Room { event, .. } if position(&self.room.state) != before => self.on_new_position(event.as_ref()),
            Update::Notice(Notice::Presence(_)) if !could_claim => {
                let wait = self.room.time_until_claim().map(text::duration);
                self.console.print_all(wait.map(|wait| format!("If they stay away for {wait}, you can type claim.")));
            }
            _ => {}
        }
        if self.room.state.offers_to_you().count() > open_offers {
            self.console.print("Type accept or decline.");
        }
        Ok(())
    }

    fn on_new_position(&mut self, event: Option<&Event>) {
        self.dialogue.announced = None;
        self.dialogue.has_just_moved = matches!(event, Some(Event::Moved { redo: false, .. }));
        if self.room.state.status == Status::Finished || matches!(event, Some(Event::Undone { .. })) {
            self.console.discard_type_ahead();
        }
        match event {
            Some(Event::Paused { seat }) if self.room.state.you.contains(seat) => {
                self.dialogue.exit_with = Some(MenuState::NotPrinted)
            }
            Some(Event::Paused { .. } | Event::Resumed { .. }) => {}
            Some(Event::Ended { .. }) => self.print_result(),
            Some(Event::Started { .. }) => {
                self.dialogue.undone_at = None;
                self.print_board();
            }
            _ => self.print_board(),
        }
    }

    fn on_line(&mut self, line: String, input_state: InputState) -> Result<(), Halt> {
        let command = match (input_state, line.trim_end_matches('.').to_lowercase().as_str()) {
            (InputState::AfterMove, "" | "1" | "continue") => {
                self.dialogue.has_just_moved = false;
                return Ok(());
            }
            (InputState::AfterMove, "2" | "undo") => self.undo_once(),
            (InputState::AfterMove, "3") => Ok(Command::Do(Intent::Offer(OfferKind::Pause))),
            (InputState::Waiting, "") => return Ok(()),
            _ => command::parse(&line),
        };
        match (input_state, command) {
            // After the game, a line that is not a room command is meant for the menu. So is `resume`, which both know.
            (_, Err(_) | Ok(Command::Do(Intent::Resume))) if self.room.state.status == Status::Finished => {
                if self.return_to == ReturnTo::MainMenu || !line.is_empty() {
                    self.console.unread(line);
                }
                self.dialogue.exit_with = Some(MenuState::Printed);
            }
            (InputState::Waiting, Ok(Command::Do(_))) if self.dialogue.pending_request.is_some() => {
                self.console.defer(line)
            }
            (InputState::Waiting, Ok(Command::Do(Intent::Move(..)))) if self.room.has_unfinished_game() => {
                self.console.print("It is not your turn yet. That move will be tried when it is.");
                self.console.defer(line);
            }
            (_, Ok(Command::Do(intent))) => self.send_intent(intent),
            (_, Ok(Command::Board)) => self.print_status(),
            (_, Ok(Command::Help)) => self.console.print(command::HELP),
            (_, Ok(Command::Menu)) => self.dialogue.exit_with = Some(MenuState::NotPrinted),
            (_, Ok(Command::Quit)) => return Err(Halt::Quit),
            (_, Err(reason)) => self.console.print(reason),
        }
        Ok(())
    }

    /// Returns the undo command, unless it has already been used on this turn.
    fn undo_once(&mut self) -> Result<Command, String> {
        let moves = Some(self.room.state.moves.len());
        if std::mem::replace(&mut self.dialogue.undone_at, moves) == moves {
            return Err("Only one undo is allowed per turn.".into());
        }
        Ok(Command::Do(Intent::Offer(OfferKind::Undo)))
    }

    fn send_intent(&mut self, intent: Intent) {
        match intent {
            Intent::Review if self.room.has_unfinished_game() => return self.console.print(text::NO_REVIEW_YET),
            Intent::Offer(OfferKind::Rematch) => self.dialogue.announced = None,
            Intent::Move(..) => self.dialogue.has_just_moved = false,
            Intent::Mute(muted) => self.console.print(text::mute_status(muted)),
            _ => {}
        }
        match self.room.request_for(intent) {
            Some(request) => self.dialogue.pending_request = Some(self.session.connection.send(request)),
            None => self.console.print("There is no offer to answer."),
        }
    }

    /// The seat's time as the end of a sentence, such as ", 2:59 left". It is empty if the game has no clock.
    fn time_left_suffix(&self, seat: Seat) -> String {
        self.room.time_left(seat).map(|left| format!(", {} left", text::duration(left))).unwrap_or_default()
    }

    fn print_board(&mut self) {
        self.console.print(board::draw(&self.room.state));
        if self.room.state.status == Status::Finished {
            self.print_result();
        }
    }

    fn print_result(&mut self) {
        let state = &self.room.state;
        self.console.print_all(text::result(state));
        self.console.print_all((state.game > 1).then(|| text::score(state)));
    }

    /// Prints the board, each player's connection and clock, and the number of spectators.
    fn print_status(&mut self) {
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
