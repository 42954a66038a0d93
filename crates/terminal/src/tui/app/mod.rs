//! The main menu, and the navigation from it to the other screens.

mod game_list;

use std::convert::Infallible;

use oxo_client::{Link, Locate, ServerUrl};
use oxo_protocol::{GameFilter, Name};

use super::event_loop;
use super::frontend::TuiFrontend;
use super::screens::new_game::NewGameFields;
use super::terminal::Terminal;
use super::widgets::form::{Form, FormModel, FormOutcome, Question, Questions};
use super::widgets::picker::{Picked, Picker};
use crate::connection::{Connector, Location, Session, links_to_finished_game};
use crate::error::{Error, Halt};
use crate::game::{CurrentRoom, Mode, NewGame, normalise_symbol};
use crate::lobby::{self, EntryPoint};
use crate::text;

pub(super) struct App<L> {
    pub connector: Connector<L>,
    pub terminal: Terminal,
    /// The message to print on exit: how to return to the last game or tournament, if it is unfinished.
    pub exit_message: Option<String>,
}

/// An item of the main menu. It is also passed on as the `purpose` for which a game is opened.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MenuItem {
    New(Mode),
    Join,
    Resume,
    MyGames,
    Replay,
    Watch,
    Lobby,
    Leaderboard,
    Puzzles,
    Quit,
}

pub(super) fn menu() -> Picker<MenuItem> {
    let items = [
        ("New game at this screen", MenuItem::New(Mode::OneScreen)),
        ("New game against the computer", MenuItem::New(Mode::Computer)),
        ("New game online, with an invitation", MenuItem::New(Mode::Online)),
        ("Join a game", MenuItem::Join),
        ("Resume a game by its id", MenuItem::Resume),
        ("My games", MenuItem::MyGames),
        ("Replay a game", MenuItem::Replay),
        ("Watch a game", MenuItem::Watch),
        ("Lobby: quick matches, players and tournaments", MenuItem::Lobby),
        ("Leaderboard", MenuItem::Leaderboard),
        ("Puzzles", MenuItem::Puzzles),
        ("Quit", MenuItem::Quit),
    ];
    let mut menu =
        Picker::new("N×N tic-tac-toe and K in a row", items.map(|(label, item)| (label.into(), item)).into());
    menu.back_label = "quit";
    menu
}

fn symbol_question() -> Question {
    Question::new("Your symbol", "the first free one")
}

/// Stores an error in `notice`, for the current screen to show, and returns `None`. A request to quit and a failure of
/// the terminal are passed on.
fn error_to_notice<T>(outcome: Result<T, Halt>, notice: &mut Option<String>) -> Result<Option<T>, Halt> {
    match outcome {
        Err(Halt::Failed(error)) if !matches!(error, Error::Terminal(_)) => {
            *notice = Some(error.to_sentence());
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

impl<L: Locate + Clone> App<L> {
    /// Opens whatever the command line names, and then runs the main menu until the user quits.
    pub(super) async fn run(&mut self) -> Result<Infallible, Halt> {
        if let Some(record) = self.connector.options.record.take() {
            let session = self.connector.connect(&self.connector.default_location()).await?;
            return event_loop::replay(&mut self.terminal, session, record).await.and(Err(Halt::Quit));
        }
        let mut notice = self.connector.redeem_transfer_code().await?;
        let options = &self.connector.options;
        if let Some(entry_point) = EntryPoint::from_options(options) {
            self.open_lobby(entry_point).await?;
        } else if let Some(link) = options.link.clone().filter(|link| link.game.is_some()) {
            let purpose = if link.watch || options.watch { MenuItem::Watch } else { MenuItem::Join };
            let symbol = options.symbol.as_deref().and_then(normalise_symbol);
            self.open_link(&link, purpose, symbol).await?;
        } else if let Some(game) = self.connector.game_from_options() {
            let location = self.connector.default_location();
            if let Some((session, room)) =
                self.terminal.wait_for(self.connector.create_game(&location, &game)).await?.transpose()?
            {
                self.play(session, room, game.warning()).await?;
            }
        } else if options.server.is_some() {
            error_to_notice(self.listen_to_server().await, &mut notice)?;
        }
        let mut menu = menu();
        menu.notice = notice;
        loop {
            let outcome = match self.run_picker(&mut menu).await? {
                Picked::Item(index) => self.run_menu_item(menu.items[index].1).await,
                Picked::Go => self.open_destination().await,
                Picked::Back => return Err(Halt::Quit),
            };
            error_to_notice(outcome, &mut menu.notice)?;
        }
    }

    /// Connects to the server in the options, so that the user hears of their games there while they are at the menu.
    async fn listen_to_server(&mut self) -> Result<(), Halt> {
        let location = self.connector.default_location();
        if let Some(mut session) = self.terminal.wait_for(self.connector.connect(&location)).await?.transpose()? {
            self.connector.notifier.report_slow_turns(&mut session).await;
            self.connector.listen_on(session);
        }
        Ok(())
    }

    /// Opens the game or the tournament that the latest notification was about.
    async fn open_destination(&mut self) -> Result<(), Halt> {
        let link =
            self.connector.notifier.take_destination(|_| true).ok_or(Error::invalid_input(text::NO_DESTINATION))?;
        self.terminal.banner.dismiss();
        match EntryPoint::from_link(&link, false) {
            Some(entry_point) => self.open_lobby(entry_point).await,
            None => self.open_link(&link, MenuItem::Resume, None).await,
        }
    }

    async fn run_menu_item(&mut self, item: MenuItem) -> Result<(), Halt> {
        match item {
            MenuItem::New(mode) => self.create(mode).await,
            MenuItem::Join | MenuItem::Resume => self.ask_for_game(item).await,
            MenuItem::MyGames => self.list_games("My games", None, item).await,
            MenuItem::Replay => self.list_games("Replay a game", Some(GameFilter::Finished), item).await,
            MenuItem::Watch => self.list_games("Watch a game", Some(GameFilter::Listed), item).await,
            MenuItem::Lobby => self.open_lobby(EntryPoint::Lobby).await,
            MenuItem::Leaderboard => self.open_lobby(EntryPoint::Leaderboard).await,
            MenuItem::Puzzles => self.open_lobby(EntryPoint::Puzzles { server: None, first: None }).await,
            MenuItem::Quit => Err(Halt::Quit),
        }
    }

    async fn open_lobby(&mut self, entry_point: EntryPoint) -> Result<(), Halt> {
        lobby::run(&mut self.connector, &mut TuiFrontend::new(&mut self.terminal, &mut self.exit_message), entry_point)
            .await
    }

    async fn run_picker<T>(&mut self, picker: &mut Picker<T>) -> Result<Picked, Halt> {
        loop {
            let input = self.terminal.draw_and_read(picker).await?;
            if let Some(picked) = picker.handle_input(&input) {
                return Ok(picked);
            }
        }
    }

    /// Shows `form` until it is cancelled or `submit` returns a value. After an error, the form keeps what was typed.
    async fn run_form<M: FormModel, T>(
        &mut self,
        mut form: Form<M>,
        mut submit: impl AsyncFnMut(&mut Self, &M) -> Result<Option<T>, Halt>,
    ) -> Result<Option<T>, Halt> {
        loop {
            let input = self.terminal.draw_and_read(&mut form).await?;
            match form.handle_input(&input) {
                Some(FormOutcome::Cancelled) => return Ok(None),
                Some(FormOutcome::Submitted) => {
                    if let Some(Some(done)) = error_to_notice(submit(self, &form.model).await, &mut form.notice)? {
                        return Ok(Some(done));
                    }
                }
                None => {}
            }
        }
    }

    async fn play(&mut self, session: Session, room: CurrentRoom, note: Option<&str>) -> Result<(), Halt> {
        self.connector.track_room(&session, &room).await;
        let outcome = event_loop::play(&mut self.terminal, &mut self.exit_message, session, room, note).await;
        self.connector.pause_timed_game().await?;
        outcome
    }

    async fn create(&mut self, mode: Mode) -> Result<(), Halt> {
        let name = if mode == Mode::Online {
            self.connector.online_name()
        } else {
            self.connector.name_at(&self.connector.default_location())
        };
        let game = NewGame { mode, ..self.connector.options.default_game() };
        let fields =
            NewGameFields::new(game, self.connector.options.levels.clone(), name, self.connector.suggested_server());
        let submit = async |app: &mut Self, fields: &NewGameFields| {
            let mut location = app.connector.default_location();
            if mode == Mode::Online {
                location = Location::Online(fields.server().parse::<ServerUrl>().map_err(Error::invalid_input)?);
                app.connector.set_online_name(&fields.name(0).parse::<Name>().map_err(Error::invalid_input)?);
            }
            Ok(app.terminal.wait_for(app.connector.create_game(&location, &fields.game())).await?.transpose()?)
        };
        match self.run_form(Form::new("New game", fields), submit).await? {
            Some((session, room)) => self.play(session, room, None).await,
            None => Ok(()),
        }
    }

    async fn ask_for_game(&mut self, purpose: MenuItem) -> Result<(), Halt> {
        let mut questions = vec![Question::new("Id or link", "")];
        if purpose == MenuItem::Join {
            questions.push(Question::new("Your name", self.connector.online_name()));
            questions.push(symbol_question());
        }
        let submit = async |app: &mut Self, answers: &Questions| {
            if answers.answer(0).is_empty() {
                return Err(Error::invalid_input("Type the game's id, or paste its link.").into());
            }
            if !answers.answer(1).is_empty() {
                app.connector.set_online_name(&answers.answer(1).parse().map_err(Error::invalid_input)?);
            }
            let link = answers.answer(0).parse().map_err(Error::invalid_input)?;
            app.open_link(&link, purpose, normalise_symbol(answers.answer(2))).await.map(Some)
        };
        self.run_form(Form::new("Which game?", Questions(questions)), submit).await.map(drop)
    }

    /// Opens a link to a tournament or a game. A game is replayed, watched or joined, as `purpose` says.
    async fn open_link(&mut self, link: &Link, purpose: MenuItem, symbol: Option<String>) -> Result<(), Halt> {
        if let Some(entry_point) = EntryPoint::from_link(link, purpose != MenuItem::Watch) {
            return self.open_lobby(entry_point).await;
        }
        let Some((mut session, state)) = self.terminal.wait_for(self.connector.find_game(link)).await?.transpose()?
        else {
            return Ok(());
        };
        if purpose == MenuItem::Replay || links_to_finished_game(link, &state) {
            return event_loop::replay(&mut self.terminal, session, state).await;
        }
        let room_id = state.room;
        let enter = async {
            if purpose == MenuItem::Watch {
                session.watch(room_id).await
            } else {
                session.join_or_watch(room_id, symbol).await
            }
        };
        let room = match self.terminal.wait_for(enter).await?.transpose() {
            Err(error) if error.is_symbol_rejected() => {
                let question = Questions(vec![symbol_question()]);
                let mut form = Form::new("Join the game", question);
                form.notice = Some(error.to_sentence());
                let submit = async |app: &mut Self, answers: &Questions| {
                    let join = session.join_or_watch(room_id, normalise_symbol(answers.answer(0)));
                    Ok(app.terminal.wait_for(join).await?.transpose()?)
                };
                self.run_form(form, submit).await?
            }
            entered => entered?,
        };
        match room {
            Some(room) => {
                let found_no_seat = purpose != MenuItem::Watch && room.state.you.is_empty();
                self.play(session, room, found_no_seat.then_some(text::ROOM_FULL)).await
            }
            None => Ok(()),
        }
    }
}
