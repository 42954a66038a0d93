//! The line client inside a room: it prints what happens, and reads one line for each prompt.
//!
//! `command` parses a line. `input_state` decides when the next one may be read, so that a script that is piped in all
//! at once plays the same game as a person who waits for each prompt. `output` prints the board and the prompts.

mod command;
mod input_state;
mod output;

use std::time::Duration;

use oxo_client::Update;
use oxo_protocol::{Event, Notice, OfferKind, Reply, RequestId, State, Status};

use super::console::Console;
use super::menu_text::MenuState;
use crate::connection::Session;
use crate::error::Halt;
use crate::game::{CurrentRoom, Intent};
use crate::text::{self, analysis};
use command::Command;
pub(super) use input_state::is_opening_command;
use input_state::{InputState, needs_turn, runs_out_of_turn};

/// How long to wait for another person's move after a script's input has ended, since that move may end the game.
const EOF_GRACE_PERIOD: Duration = Duration::from_secs(3);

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
    /// Whether to say how to withdraw the offer just made. That waits for the reply, because a line that arrives before
    /// it is kept for a later prompt.
    is_withdraw_hint_due: bool,
    /// The number of moves on the board when undo was last chosen from the menu that follows a move. It limits that to
    /// once a turn.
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
    let outcome = game.run().await;
    game.session.withdraw_from_rematch(&game.room).await;
    outcome
}

impl GameLoop<'_> {
    async fn run(&mut self) -> Result<MenuState, Halt> {
        self.console.buffer_typed_lines();
        self.print_intro();
        if self.room.should_resume() {
            self.send_intent(Intent::Resume);
        }
        loop {
            self.console.exit_message = self.session.resume_hint(&self.room);
            if let Some(menu_state) = self.dialogue.exit_with {
                self.console.print_exit_message();
                return Ok(menu_state);
            }
            self.step().await?;
        }
    }

    /// Prints the prompt that is due, and handles one update from the server or one line of input.
    async fn step(&mut self) -> Result<(), Halt> {
        if self.dialogue.pending_request.is_none()
            && let Some(request) = self.room.take_ratings_request()
        {
            // A person whose clock is running does not wait for the ratings. A script does, since it would otherwise
            // get its prompt twice.
            let id = self.session.connection.send(request);
            let is_hurried = self.room.is_in_play() && self.console.is_interactive();
            self.dialogue.pending_request = (!is_hurried).then_some(id);
        }
        let input_state =
            InputState::of(&self.room, self.dialogue.pending_request.is_some(), self.dialogue.has_just_moved);
        self.announce(input_state);
        // While the user waits for somebody else, a buffered line stays buffered unless it can run out of turn.
        let takes_next_line = match input_state {
            InputState::Busy => false,
            InputState::Waiting if self.dialogue.pending_request.is_some() => false,
            InputState::Waiting => self.console.peek().is_some_and(|line| {
                self.console.is_interactive() && !needs_turn(line, &self.room.state)
                    || runs_out_of_turn(line, &self.room)
            }),
            _ => true,
        };
        let reads_input = takes_next_line || input_state == InputState::Waiting && !self.dialogue.input_ended;
        let is_in_grace_period = input_state == InputState::Waiting
            && self.dialogue.input_ended
            && self.console.peek().is_none()
            && !self.room.state.you.is_empty();
        let line = async {
            match takes_next_line {
                true => self.console.next_line().await,
                false if reads_input => self.console.next_unbuffered_line().await,
                false => match self.console.print_notifications().await {},
            }
        };
        tokio::select! {
            biased;
            update = self.session.connection.next() => self.on_update(update?),
            line = line => match line {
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

    fn on_update(&mut self, update: Update) -> Result<(), Halt> {
        if self.dialogue.pending_request.is_some() && self.dialogue.announced != Some(InputState::Waiting) {
            // Lines received so far were typed before the user saw this reply, so they are meant for later prompts.
            self.console.buffer_typed_lines();
        }
        let position = |state: &State| (state.game, state.status, state.moves.clone(), state.playable.chosen.len());
        let before = position(&self.room.state);
        let (open_offers, could_claim) =
            (self.room.state.offers_to_you().count(), self.room.time_until_claim().is_some());
        let lines = self.room.apply(&update);
        self.console.print_all(lines);
        if self.room.take_bell() {
            self.console.ring_bell();
        }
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
            Update::Room { event: Some(Event::Offered(offer)), .. } if self.room.state.you.contains(&offer.seat) => {
                let state = &self.room.state;
                self.dialogue.is_withdraw_hint_due =
                    offer.awaiting.iter().any(|&it| state.occupant(it).is_some_and(|it| it.level.is_none()));
            }
            Update::Room { event: Some(Event::Declined { what: OfferKind::Rematch, .. }), .. } => {
                self.dialogue.announced = None
            }
            Update::Notice(Notice::Presence(_)) if !could_claim => self.print_claim_hint(),
            _ => {}
        }
        if self.dialogue.pending_request.is_none() && std::mem::take(&mut self.dialogue.is_withdraw_hint_due) {
            self.console.print("To take the offer back, type withdraw.");
        }
        if self.room.state.offers_to_you().count() > open_offers {
            self.console.print("Type accept or decline.");
        }
        Ok(())
    }

    fn on_new_position(&mut self, event: Option<&Event>) {
        self.dialogue.announced = None;
        let has_begun = !text::has_anyone_moved(&self.room.state);
        self.dialogue.has_just_moved = matches!(event, Some(Event::Moved { redo: false, .. })) && !has_begun;
        if self.room.state.status == Status::Finished || matches!(event, Some(Event::Undone { .. })) {
            self.console.discard_type_ahead();
        }
        match event {
            Some(Event::Paused { seat }) if self.room.state.you.contains(seat) => {
                self.dialogue.exit_with = Some(MenuState::NotPrinted)
            }
            Some(Event::Paused { .. } | Event::Resumed { .. } | Event::Chose { .. }) => self.print_turn_guide(),
            Some(Event::Ended { .. }) => self.print_result(),
            Some(Event::Started { .. } | Event::Moved { .. }) if has_begun => {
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
            _ => command::parse(&line, &self.room.state),
        };
        match (input_state, command) {
            (_, Ok(Command::Go)) if self.console.notifier.has_destination() => self.pass_to_menu(line),
            (_, Ok(Command::Go)) => self.console.print(text::NO_DESTINATION),
            (_, command) if self.is_for_menu(&command) => self.pass_to_menu(line),
            (InputState::Waiting, Ok(Command::Do(_))) if self.dialogue.pending_request.is_some() => {
                self.console.defer(line)
            }
            (InputState::Waiting, Ok(Command::Do(Intent::Move(..) | Intent::Choose(_))))
                if self.room.has_unfinished_game() =>
            {
                self.console.print("It is not your turn yet. That move will be tried when it is.");
                self.console.defer(line);
            }
            (_, Ok(Command::Do(intent))) => self.send_intent(intent),
            (_, Ok(Command::Board)) => self.print_status(),
            (_, Ok(Command::Rules)) => self.print_rules(),
            (_, Ok(Command::Help)) => self.console.print(command::help(&self.room.state)),
            (_, Ok(Command::Menu)) => self.dialogue.exit_with = Some(MenuState::NotPrinted),
            (_, Ok(Command::Quit)) => return Err(Halt::Quit),
            (_, Err(reason)) => self.console.print(reason),
        }
        Ok(())
    }

    /// Whether the game is over, and the line is either no room command or one that the menus know too.
    fn is_for_menu(&self, command: &Result<Command, String>) -> bool {
        let is_menu_word = match command {
            Err(_) | Ok(Command::Do(Intent::Resume | Intent::TakeSeat(_))) => true,
            Ok(Command::Do(Intent::Withdraw(_))) => self.room.own_offer().is_none(),
            Ok(_) => false,
        };
        is_menu_word && self.room.state.status == Status::Finished
    }

    /// Leaves the room, and lets the menu read `line`. An empty line only leaves, unless the menu has asked for a
    /// choice.
    fn pass_to_menu(&mut self, line: String) {
        if line.is_empty() && !self.shows_menu_after_game() {
            self.dialogue.exit_with = Some(MenuState::NotPrinted);
        } else {
            self.console.unread(line);
            self.dialogue.exit_with = Some(MenuState::Printed);
        }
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
            Intent::Mute(muted) => {
                self.room.is_muted = muted;
                self.console.print(text::mute_status(muted));
            }
            _ => {}
        }
        match intent.into_request(&self.room.state) {
            Ok(request) => self.dialogue.pending_request = Some(self.session.connection.send(request)),
            Err(reason) => self.console.print(reason),
        }
    }
}
