//! From screen to screen.

use oxo_client::{Link, Locate, ServerUrl};
use oxo_protocol::{GameFilter, Name};

use super::event_loop;
use super::frontend::ScreenFront;
use super::screens::new_game::Setup;
use super::terminal::Ui;
use super::widgets::form::{Closed, Form, Model, Questions};
use super::widgets::picker::{Picked, Picker};
use crate::connection::{Desk, Place, Visit, names_finished_game};
use crate::error::{Error, Halt};
use crate::game::{Mode, Table, typed_symbol};
use crate::lobby::{self, Entrance};
use crate::text;

pub(super) struct Flow<L> {
    pub desk: Desk<L>,
    pub ui: Ui,
    /// How to get back to the last game, while it is unfinished.
    pub parting: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    New(Mode),
    Join,
    Resume,
    MyGames,
    Replay,
    Watch,
    Lobby,
    Leaderboard,
    Quit,
}

/// A row of a list of games.
enum Row {
    Game(Link),
    More(Place, Option<String>),
    ById,
}

pub(super) fn menu() -> Picker<Choice> {
    let items = [
        ("New game at this screen", Choice::New(Mode::OneScreen)),
        ("New game against the computer", Choice::New(Mode::Computer)),
        ("New game online, with an invitation", Choice::New(Mode::Online)),
        ("Join a game", Choice::Join),
        ("Resume a game by its id", Choice::Resume),
        ("My games", Choice::MyGames),
        ("Replay a game", Choice::Replay),
        ("Watch a game", Choice::Watch),
        ("Lobby: quick matches, players and tournaments", Choice::Lobby),
        ("Leaderboard", Choice::Leaderboard),
        ("Quit", Choice::Quit),
    ];
    let mut menu =
        Picker::new("N×N tic-tac-toe and K in a row", items.map(|(label, choice)| (label.into(), choice)).into());
    menu.way_out = "quit";
    menu
}

/// Turns a failure into a notice for the screen that the user is on. `None` stands for one.
fn or_notice<T>(outcome: Result<T, Halt>, notice: &mut Option<String>) -> Result<Option<T>, Halt> {
    match outcome {
        Err(Halt::Failed(error)) if !matches!(error, Error::Terminal(_)) => {
            *notice = Some(error.sentence());
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

impl<L: Locate + Clone> Flow<L> {
    pub(super) async fn run(&mut self) -> Halt {
        let Err::<std::convert::Infallible, _>(halt) = async {
            if let Some(record) = self.desk.options.record.take() {
                let visit = self.desk.visit(&self.desk.home()).await?;
                return event_loop::replay(&mut self.ui, visit, record).await.and(Err(Halt::Leave));
            }
            let welcome = self.desk.take_code().await?;
            if let Some(entrance) = Entrance::asked_for(&self.desk.options) {
                self.hall(entrance).await?;
            } else if let Some(link) = self.desk.options.link.clone().filter(|link| link.game.is_some()) {
                let purpose = if link.watch || self.desk.options.watch { Choice::Watch } else { Choice::Join };
                self.open(&link, purpose, self.desk.options.symbol.as_deref().and_then(typed_symbol)).await?;
            }
            let mut menu = menu();
            menu.notice = welcome;
            loop {
                let Picked::Item(index) = self.pick(&mut menu).await? else { return Err(Halt::Leave) };
                or_notice(self.follow(menu.items[index].1).await, &mut menu.notice)?;
            }
        }
        .await;
        halt
    }

    async fn follow(&mut self, choice: Choice) -> Result<(), Halt> {
        match choice {
            Choice::New(mode) => self.create(mode).await,
            Choice::Join | Choice::Resume => self.ask_for_game(choice).await,
            Choice::MyGames => self.list("My games", None, choice).await,
            Choice::Replay => self.list("Replay a game", Some(GameFilter::Finished), choice).await,
            Choice::Watch => self.list("Watch a game", Some(GameFilter::Listed), choice).await,
            Choice::Lobby => self.hall(Entrance::Lobby).await,
            Choice::Leaderboard => self.hall(Entrance::Leaderboard).await,
            Choice::Quit => Err(Halt::Leave),
        }
    }

    async fn hall(&mut self, entrance: Entrance) -> Result<(), Halt> {
        lobby::visit(&mut self.desk, &mut ScreenFront::new(&mut self.ui, &mut self.parting), entrance).await
    }

    async fn pick<T>(&mut self, picker: &mut Picker<T>) -> Result<Picked, Halt> {
        loop {
            let input = self.ui.show(picker).await?;
            if let Some(picked) = picker.on(&input) {
                return Ok(picked);
            }
        }
    }

    /// Shows `form` until it is cancelled or `submit` succeeds. What was typed stays through a failure.
    async fn fill<M: Model, T>(
        &mut self,
        mut form: Form<M>,
        mut submit: impl AsyncFnMut(&mut Self, &M) -> Result<Option<T>, Halt>,
    ) -> Result<Option<T>, Halt> {
        loop {
            let input = self.ui.show(&mut form).await?;
            match form.on(&input) {
                Some(Closed::Cancelled) => return Ok(None),
                Some(Closed::Submitted) => {
                    if let Some(Some(done)) = or_notice(submit(self, &form.model).await, &mut form.notice)? {
                        return Ok(Some(done));
                    }
                }
                None => {}
            }
        }
    }

    async fn play(&mut self, visit: Visit, table: Table, note: Option<&str>) -> Result<(), Halt> {
        self.desk.note_entry(&visit, &table);
        let outcome = event_loop::play(&mut self.ui, &mut self.parting, visit, table, note).await;
        self.desk.stop_clock().await?;
        outcome
    }

    async fn create(&mut self, mode: Mode) -> Result<(), Halt> {
        let name = if mode == Mode::Online { self.desk.online_name() } else { self.desk.name_at(&self.desk.home()) };
        let setup = Setup::new(mode, self.desk.options.levels.clone(), name, self.desk.suggested_server());
        let submit = async |flow: &mut Self, setup: &Setup| {
            let mut place = flow.desk.home();
            if mode == Mode::Online {
                place = Place::Online(setup.server().parse::<ServerUrl>().map_err(Error::mistyped)?);
                flow.desk.call_me(&setup.name(0).parse::<Name>().map_err(Error::mistyped)?);
            }
            Ok(flow.ui.wait(flow.desk.create(&place, &setup.game())).await?.transpose()?)
        };
        match self.fill(Form::new("New game", setup), submit).await? {
            Some((visit, table)) => self.play(visit, table, None).await,
            None => Ok(()),
        }
    }

    async fn ask_for_game(&mut self, purpose: Choice) -> Result<(), Halt> {
        let mut questions = vec![("Id or link", String::new(), String::new())];
        if purpose == Choice::Join {
            questions.push(("Your name", self.desk.online_name(), String::new()));
            questions.push(("Your symbol", "the first free one".into(), String::new()));
        }
        let submit = async |flow: &mut Self, answers: &Questions| {
            if answers.answer(0).is_empty() {
                return Err(Error::mistyped("Type the game's id, or paste its link.").into());
            }
            if !answers.answer(1).is_empty() {
                flow.desk.call_me(&answers.answer(1).parse().map_err(Error::mistyped)?);
            }
            let link = answers.answer(0).parse().map_err(Error::mistyped)?;
            flow.open(&link, purpose, typed_symbol(answers.answer(2))).await.map(Some)
        };
        self.fill(Form::new("Which game?", Questions(questions)), submit).await.map(drop)
    }

    async fn list(&mut self, title: &'static str, filter: Option<GameFilter>, purpose: Choice) -> Result<(), Halt> {
        let mut picker = Picker::new(title, Vec::new());
        for place in self.desk.places() {
            let rows = or_notice(self.rows(place, filter, None).await, &mut picker.notice)?;
            picker.items.extend(rows.unwrap_or_default());
        }
        if picker.items.is_empty() {
            picker.notice.get_or_insert("There are no games to list.".into());
        }
        picker.items.push(("Type an id or a link…".into(), Row::ById));
        while let Picked::Item(index) = self.pick(&mut picker).await? {
            match &picker.items[index].1 {
                Row::More(place, cursor) => {
                    let rows = self.rows(place.clone(), filter, cursor.clone()).await?;
                    picker.items.splice(index..=index, rows);
                }
                Row::ById => return self.ask_for_game(purpose).await,
                // A replay changes no game, so the list is still true afterwards.
                Row::Game(link) if purpose == Choice::Replay => {
                    or_notice(self.open(link, purpose, None).await, &mut picker.notice)?;
                }
                Row::Game(link) => return self.open(link, purpose, None).await,
            }
        }
        Ok(())
    }

    async fn rows(
        &mut self,
        place: Place,
        filter: Option<GameFilter>,
        cursor: Option<String>,
    ) -> Result<Vec<(String, Row)>, Halt> {
        let fetch = async { self.desk.visit(&place).await?.games(filter, cursor).await };
        let Some(page) = self.ui.wait(fetch).await?.transpose()? else { return Ok(Vec::new()) };
        let games = page.games.iter().map(|game| (text::summary(game), Row::Game(place.link_to(game.game))));
        let more = page.next.map(|next| (format!("Older games {place}…"), Row::More(place.clone(), Some(next))));
        Ok(games.chain(more).collect())
    }

    async fn open(&mut self, link: &Link, purpose: Choice, symbol: Option<String>) -> Result<(), Halt> {
        if let Some(entrance) = Entrance::at(link, purpose != Choice::Watch) {
            return self.hall(entrance).await;
        }
        let Some((mut visit, state)) = self.ui.wait(self.desk.find(link)).await?.transpose()? else { return Ok(()) };
        if purpose == Choice::Replay || names_finished_game(link, &state) {
            return event_loop::replay(&mut self.ui, visit, state).await;
        }
        let room = state.room;
        let enter = async {
            if purpose == Choice::Watch { visit.watch(room).await } else { visit.join_or_watch(room, symbol).await }
        };
        let table = match self.ui.wait(enter).await?.transpose() {
            Err(error) if error.wants_another_symbol() => {
                let question = Questions(vec![("Your symbol", "the first free one".into(), String::new())]);
                let mut form = Form::new("Join the game", question);
                form.notice = Some(error.sentence());
                let submit = async |flow: &mut Self, answers: &Questions| {
                    Ok(flow.ui.wait(visit.join_or_watch(room, typed_symbol(answers.answer(0)))).await?.transpose()?)
                };
                self.fill(form, submit).await?
            }
            entered => entered?,
        };
        match table {
            Some(table) => {
                let found_no_seat = purpose != Choice::Watch && table.state.you.is_empty();
                self.play(visit, table, found_no_seat.then_some(text::ROOM_FULL)).await
            }
            None => Ok(()),
        }
    }
}
