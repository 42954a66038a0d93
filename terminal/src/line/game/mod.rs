//! Being in a room, in lines: tell what happens, and take one line for each prompt.

mod command;
mod input_state;

use std::time::Duration;

use oxo_client::Update;
use oxo_protocol::{Event, Notice, OfferKind, Reply, RequestId, State, Status};

use super::board;
use super::console::Console;
use super::menu_text::{CHOOSE, MENU, MenuIs};
use crate::connection::Visit;
use crate::error::Halt;
use crate::game::{Intent, Table};
use crate::text::{self, analysis};
use command::Command;
use input_state::{Stage, is_move, unblocks, waiting_for};

/// When a script's input has ended on another person's turn: how long to wait for their move, which may end the game.
const LINGER: Duration = Duration::from_secs(3);

const AFTER_MOVE: &str = "1. Continue\n2. Undo Last Move\n3. Pause Game";

/// Where the user goes from the game.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Afterwards {
    Menu,
    Hall,
}

struct Game<'a> {
    afterwards: Afterwards,
    console: &'a mut Console,
    visit: Visit,
    table: Table,
    dialogue: Dialogue,
}

/// Where the exchange with the user stands.
#[derive(Default)]
struct Dialogue {
    /// The request whose answer is awaited.
    asked: Option<RequestId>,
    /// The stage that the user was last told of, in the present position.
    told: Option<Stage>,
    has_just_moved: bool,
    /// How many moves stood when the question after a move was last answered with an undo.
    undone_at: Option<usize>,
    input_ended: bool,
    /// Set when it is time to go back to the menu.
    done: Option<MenuIs>,
}

pub(super) async fn play(
    console: &mut Console,
    visit: Visit,
    table: Table,
    afterwards: Afterwards,
) -> Result<MenuIs, Halt> {
    let mut game = Game { afterwards, console, visit, table, dialogue: Dialogue::default() };
    game.introduce();
    loop {
        game.console.parting = game.table.is_unfinished().then(|| game.visit.way_back(&game.table.state));
        if let Some(shown) = game.dialogue.done {
            game.console.part();
            return Ok(shown);
        }
        game.step().await?;
    }
}

impl Game<'_> {
    fn introduce(&mut self) {
        self.console.set_aside();
        let state = &self.table.state;
        self.console.say(format!("Game ID: {}", state.room));
        let players: Vec<_> = text::seats(state).filter(|&seat| state.occupant(seat).is_some()).collect();
        let players: Vec<_> = players
            .into_iter()
            .map(|seat| format!("{} ({})", text::seated(state, seat), text::symbol(state, seat)))
            .collect();
        self.console.say(format!("{}: {}.", text::rules(state), players.join(" vs ")));
        if state.status == Status::Waiting {
            self.console.say_all(text::invitation(self.visit.place.server(), state));
        }
        self.console.say_all(state.offers.iter().map(|offer| text::offer(state, offer)));
        self.show_board();
        if self.table.waits_for_return() {
            self.act(Intent::Resume);
        }
    }

    async fn step(&mut self) -> Result<(), Halt> {
        if self.dialogue.asked.is_none() {
            self.dialogue.asked = self.table.wants_ratings().map(|request| self.visit.connection.send(request));
        }
        let stage = Stage::of(&self.table, self.dialogue.asked.is_some(), self.dialogue.has_just_moved);
        self.announce(stage);
        let takes_next_line = match stage {
            Stage::Busy => false,
            Stage::Waiting if self.dialogue.asked.is_some() => false,
            Stage::Waiting => self
                .console
                .peek()
                .is_some_and(|line| self.console.is_interactive() && !is_move(line) || unblocks(line, &self.table)),
            _ => true,
        };
        let listens = takes_next_line || stage == Stage::Waiting && !self.dialogue.input_ended;
        let lingers = stage == Stage::Waiting && self.dialogue.input_ended && self.console.peek().is_none();
        let line = async { if takes_next_line { self.console.line().await } else { self.console.fresh_line().await } };
        tokio::select! {
            biased;
            update = self.visit.connection.next() => self.on_update(update?),
            line = line, if listens => match line {
                Some(line) => self.on_line(line, stage),
                None if takes_next_line || self.console.is_interactive() => Err(Halt::Leave),
                None => {
                    self.dialogue.input_ended = true;
                    Ok(())
                }
            },
            () = tokio::time::sleep(LINGER), if lingers && !self.table.state.you.is_empty() => Err(Halt::Leave),
        }
    }

    fn announce(&mut self, stage: Stage) {
        let (state, is_new) = (&self.table.state, self.dialogue.told != Some(stage));
        if stage == Stage::Busy {
            return;
        }
        self.dialogue.told = Some(stage);
        match stage {
            Stage::Waiting if is_new => self.console.say(waiting_for(&self.table)),
            Stage::AfterMove if is_new => self.console.say(AFTER_MOVE),
            Stage::Over if is_new => {
                self.console.say(if self.afterwards == Afterwards::Menu { MENU } else { "Press Enter to go back." });
                let hint = match state.offers.iter().any(|offer| state.you.contains(&offer.seat)) {
                    true => "Your rematch is on offer, but not everyone is here to answer.",
                    false if state.tournament.is_some() => "Or type review to see where the game turned.",
                    false => "Or type rematch to play again, or review to see where the game turned.",
                };
                self.console.say_all((!state.you.is_empty()).then_some(hint));
            }
            _ => {}
        }
        match (stage, state.turn) {
            _ if self.console.is_in_prompt() => {}
            (Stage::Turn, Some(seat)) => {
                let time = self.table.time_left(seat).map(|left| format!(", {} left", text::time(left)));
                let player = text::player(state, seat);
                self.console.prompt(format!("{player}, your turn{}. Enter row and column:", time.unwrap_or_default()));
            }
            (Stage::AfterMove, _) => self.console.prompt("Choose an option, or type the next move [1]:"),
            (Stage::Over, _) => self.console.prompt(CHOOSE),
            _ => {}
        }
    }

    fn on_update(&mut self, update: Update) -> Result<(), Halt> {
        if self.dialogue.asked.is_some() && self.dialogue.told != Some(Stage::Waiting) {
            // What is typed by now was typed before its writer saw the answer, so it is meant for later prompts.
            self.console.set_aside();
        }
        let position = |state: &State| (state.game, state.status, state.moves.clone());
        let before = position(&self.table.state);
        let (open_offers, could_claim) = (self.table.state.offers_to_you().count(), self.table.claim_in().is_some());
        let lines = self.table.absorb(&update);
        self.console.say_all(lines);
        match update {
            Update::Reply { id, outcome } if self.dialogue.asked == Some(id) => {
                self.dialogue.asked = None;
                match outcome {
                    Ok(Reply::Review { findings }) => {
                        self.console.say_all(analysis::findings(&self.table.state, &findings))
                    }
                    Ok(_) => {}
                    Err(refusal) => self.console.say(text::refusal(&refusal)),
                }
            }
            Update::Lost(_, refusal) => return Err(refusal.into()),
            Update::Room { event, .. } if position(&self.table.state) != before => self.on_new_position(event.as_ref()),
            Update::Notice(Notice::Presence(_)) if !could_claim => {
                let wait = self.table.claim_in().map(text::time);
                self.console.say_all(wait.map(|wait| format!("If they stay away for {wait}, you can type claim.")));
            }
            _ => {}
        }
        if self.table.state.offers_to_you().count() > open_offers {
            self.console.say("Type accept or decline.");
        }
        Ok(())
    }

    fn on_new_position(&mut self, event: Option<&Event>) {
        self.dialogue.told = None;
        self.dialogue.has_just_moved = matches!(event, Some(Event::Moved { redo: false, .. }));
        if self.table.state.status == Status::Finished || matches!(event, Some(Event::Undone { .. })) {
            self.console.forget_typed_ahead();
        }
        match event {
            Some(Event::Paused { seat }) if self.table.state.you.contains(seat) => {
                self.dialogue.done = Some(MenuIs::NotShown)
            }
            Some(Event::Paused { .. } | Event::Resumed { .. }) => {}
            Some(Event::Ended { .. }) => self.show_result(),
            Some(Event::Started { .. }) => {
                self.dialogue.undone_at = None;
                self.show_board();
            }
            _ => self.show_board(),
        }
    }

    fn on_line(&mut self, line: String, stage: Stage) -> Result<(), Halt> {
        let command = match (stage, line.trim_end_matches('.').to_lowercase().as_str()) {
            (Stage::AfterMove, "" | "1" | "continue") => {
                self.dialogue.has_just_moved = false;
                return Ok(());
            }
            (Stage::AfterMove, "2" | "undo") => self.undo_once(),
            (Stage::AfterMove, "3") => Ok(Command::Do(Intent::Offer(OfferKind::Pause))),
            (Stage::Waiting, "") => return Ok(()),
            _ => command::parse(&line),
        };
        match (stage, command) {
            (_, Err(_) | Ok(Command::Do(Intent::Resume))) if self.table.state.status == Status::Finished => {
                if self.afterwards == Afterwards::Menu || !line.is_empty() {
                    self.console.put_back(line);
                }
                self.dialogue.done = Some(MenuIs::Shown);
            }
            (Stage::Waiting, Ok(Command::Do(_))) if self.dialogue.asked.is_some() => self.console.keep(line),
            (Stage::Waiting, Ok(Command::Do(Intent::Move(..)))) if self.table.is_unfinished() => {
                self.console.say("It is not your turn yet. That move will be tried when it is.");
                self.console.keep(line);
            }
            (_, Ok(Command::Do(intent))) => self.act(intent),
            (_, Ok(Command::Board)) => self.show_everything(),
            (_, Ok(Command::Help)) => self.console.say(command::HELP),
            (_, Ok(Command::Menu)) => self.dialogue.done = Some(MenuIs::NotShown),
            (_, Ok(Command::Quit)) => return Err(Halt::Leave),
            (_, Err(reason)) => self.console.say(reason),
        }
        Ok(())
    }

    fn undo_once(&mut self) -> Result<Command, String> {
        let moves = Some(self.table.state.moves.len());
        if std::mem::replace(&mut self.dialogue.undone_at, moves) == moves {
            return Err("Only one undo is allowed per turn.".into());
        }
        Ok(Command::Do(Intent::Offer(OfferKind::Undo)))
    }

    fn act(&mut self, intent: Intent) {
        match intent {
            Intent::Review if self.table.is_unfinished() => return self.console.say(text::REVIEW_LATER),
            Intent::Offer(OfferKind::Rematch) => self.dialogue.told = None,
            Intent::Move(..) => self.dialogue.has_just_moved = false,
            Intent::Mute(muted) => self.console.say(text::muted(muted)),
            _ => {}
        }
        match self.table.request(intent) {
            Some(request) => self.dialogue.asked = Some(self.visit.connection.send(request)),
            None => self.console.say("There is no offer to answer."),
        }
    }

    fn show_board(&mut self) {
        self.console.say(board::draw(&self.table.state));
        if self.table.state.status == Status::Finished {
            self.show_result();
        }
    }

    fn show_result(&mut self) {
        let state = &self.table.state;
        self.console.say_all(text::result(state));
        self.console.say_all((state.game > 1).then(|| text::score(state)));
    }

    fn show_everything(&mut self) {
        self.show_board();
        let (state, presence) = (&self.table.state, self.table.presence.as_ref());
        for seat in text::seats(state).filter(|&seat| state.occupant(seat).is_some()) {
            let here = if presence.is_none_or(|it| it.connected.contains(&seat)) { "connected" } else { "away" };
            let time = self.table.time_left(seat).map(|left| format!(", {} left", text::time(left)));
            self.console.say(format!("{}: {here}{}.", text::player(state, seat), time.unwrap_or_default()));
        }
        self.console.say_all(presence.map(|presence| format!("Watching: {}.", presence.watchers)));
    }
}
