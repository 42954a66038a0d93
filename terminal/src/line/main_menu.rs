//! The menu, and the ways from it into a game.

use oxo_client::{Link, Locate};
use oxo_protocol::{GameFilter, Reply, Request, Review, State, Status};

use super::console::Console;
use super::frontend::PlainFront;
use super::menu_text::{CHOOSE, MENU, MenuIs};
use super::{game, new_game, replay};
use crate::connection::{Desk, Visit, names_finished_game};
use crate::error::Halt;
use crate::game::{Table, typed_symbol};
use crate::lobby::{self, Entrance};
use crate::text::{self, analysis};

struct Menu<'a, L> {
    desk: &'a mut Desk<L>,
    console: &'a mut Console,
    /// The list that `more` goes on with.
    more: Vec<(Visit, Option<GameFilter>, Option<String>)>,
    /// The game that `review` is for.
    replayed: Option<State>,
}

pub(super) async fn run(desk: &mut Desk<impl Locate + Clone>, console: &mut Console) -> Halt {
    let mut menu = Menu { desk, console, more: Vec::new(), replayed: None };
    let mut shown = match menu.follow_link().await {
        Ok(shown) => shown,
        Err(halt) => return halt,
    };
    loop {
        shown = match menu.choose(shown).await {
            Ok(shown) => shown,
            Err(Halt::Leave) => return Halt::Leave,
            Err(Halt::Failed(error)) => {
                menu.console.say(error.sentence());
                menu.console.part();
                MenuIs::NotShown
            }
        };
    }
}

impl<L: Locate + Clone> Menu<'_, L> {
    /// Goes to the game that the command line names. A server that it names must be there.
    async fn follow_link(&mut self) -> Result<MenuIs, Halt> {
        if let Some(record) = self.desk.options.record.take() {
            self.show_replay(record);
            return Ok(MenuIs::NotShown);
        }
        self.console.say_all(self.desk.take_code().await?);
        if let Some(entrance) = Entrance::asked_for(&self.desk.options) {
            return self.hall(entrance).await;
        }
        let Some(link) = self.desk.options.link.clone().filter(|link| link.game.is_some()) else {
            return Ok(self.desk.visit(&self.desk.home()).await.map(|_| MenuIs::NotShown)?);
        };
        let (visit, state) = self.desk.find(&link).await?;
        if names_finished_game(&link, &state) {
            self.show_replay(state);
            Ok(MenuIs::NotShown)
        } else if link.watch || self.desk.options.watch {
            self.watch(visit, &state).await
        } else {
            self.sit(visit, &state, self.desk.options.symbol.as_deref().and_then(typed_symbol)).await
        }
    }

    async fn choose(&mut self, shown: MenuIs) -> Result<MenuIs, Halt> {
        if shown == MenuIs::NotShown {
            self.console.say(MENU);
            self.console.prompt(CHOOSE);
        }
        let line = self.console.line().await.ok_or(Halt::Leave)?;
        match line.trim_end_matches('.').to_lowercase().as_str() {
            "1" | "new" => return self.create().await,
            "2" | "resume" => return self.go_to_game(false).await,
            "3" | "list" => self.list(None).await?,
            "more" if !self.more.is_empty() => self.list_more().await?,
            "review" if self.replayed.is_some() => self.review().await?,
            "4" | "replay" => {
                if let Some((_, state)) = self.ask_for_game(false).await? {
                    self.show_replay(state);
                }
            }
            choice @ ("5" | "join" | "6" | "watch") => {
                self.list(Some(GameFilter::Listed)).await?;
                if matches!(choice, "5" | "join") {
                    return self.go_to_game(true).await;
                } else if let Some((visit, state)) = self.ask_for_game(false).await? {
                    return self.watch(visit, &state).await;
                }
            }
            "lobby" => return self.hall(Entrance::Lobby).await,
            "leaderboard" => return self.hall(Entrance::Leaderboard).await,
            "7" | "exit" | "quit" | "q" => return Err(Halt::Leave),
            _ => {
                self.console.say("Invalid choice! Type a number from 1 to 7.");
                self.console.prompt(CHOOSE);
                return Ok(MenuIs::Shown);
            }
        }
        Ok(MenuIs::NotShown)
    }

    async fn hall(&mut self, entrance: Entrance) -> Result<MenuIs, Halt> {
        lobby::visit(self.desk, &mut PlainFront::new(self.console), entrance).await.map(|()| MenuIs::NotShown)
    }

    async fn create(&mut self) -> Result<MenuIs, Halt> {
        let (place, game) = new_game::ask(self.desk, self.console).await?;
        let (visit, table) = self.desk.create(&place, &game).await?;
        self.play(visit, table).await
    }

    /// `None` if the user leaves the answer empty, or gives a tournament's link and has come back from it.
    async fn ask_for_game(&mut self, enters: bool) -> Result<Option<(Visit, State)>, Halt> {
        let parse =
            |line: &str| (!line.is_empty()).then(|| line.parse::<Link>()).transpose().map_err(|e| format!("{e}."));
        let Some(link) = self.console.ask("Enter the game's ID or link (nothing goes back):", parse).await? else {
            return Ok(None);
        };
        match Entrance::at(&link, enters) {
            Some(entrance) => self.hall(entrance).await.map(|_| None),
            None => Ok(Some(self.desk.find(&link).await?)),
        }
    }

    async fn go_to_game(&mut self, asks_symbol: bool) -> Result<MenuIs, Halt> {
        let Some((visit, state)) = self.ask_for_game(true).await? else { return Ok(MenuIs::NotShown) };
        let takes_seat = state.you.is_empty() && state.status == Status::Waiting;
        let symbol = if asks_symbol && takes_seat { self.ask_symbol().await? } else { None };
        self.sit(visit, &state, symbol).await
    }

    async fn ask_symbol(&mut self) -> Result<Option<String>, Halt> {
        self.console.ask("Choose your symbol [the first free one]:", |line| Ok(typed_symbol(line))).await
    }

    async fn sit(&mut self, mut visit: Visit, state: &State, mut symbol: Option<String>) -> Result<MenuIs, Halt> {
        if state.status == Status::Waiting && !state.you.is_empty() {
            self.console.say("You have a seat here already. To be another player, start with another --name.");
        }
        loop {
            match visit.join_or_watch(state.room, symbol).await {
                Ok(table) => {
                    self.console.say_all(table.state.you.is_empty().then_some(text::ROOM_FULL));
                    return self.play(visit, table).await;
                }
                Err(error) if error.wants_another_symbol() => self.console.say(error),
                Err(error) => return Err(error.into()),
            }
            symbol = self.ask_symbol().await?;
        }
    }

    async fn watch(&mut self, mut visit: Visit, state: &State) -> Result<MenuIs, Halt> {
        let table = visit.watch(state.room).await?;
        self.play(visit, table).await
    }

    async fn play(&mut self, visit: Visit, table: Table) -> Result<MenuIs, Halt> {
        self.desk.note_entry(&visit, &table);
        let menu = game::play(self.console, visit, table, game::Afterwards::Menu).await?;
        self.desk.stop_clock().await?;
        Ok(menu)
    }

    async fn list(&mut self, filter: Option<GameFilter>) -> Result<(), Halt> {
        self.more.clear();
        for place in self.desk.places() {
            match self.desk.visit(&place).await {
                Ok(visit) => self.more.push((visit, filter, None)),
                Err(error) => self.console.say(error.sentence()),
            }
        }
        self.list_more().await
    }

    async fn list_more(&mut self) -> Result<(), Halt> {
        for (mut visit, filter, cursor) in std::mem::take(&mut self.more) {
            let page = visit.games(filter, cursor).await?;
            match (filter, page.games.is_empty()) {
                (None, true) => self.console.say(format!("You have no games {}.", visit.place)),
                (None, false) => self.console.say(format!("Your games {}, newest first:", visit.place)),
                (Some(_), false) => self.console.say(format!("Listed games {}:", visit.place)),
                (Some(_), true) => {}
            }
            self.console.say_all(page.games.iter().map(text::summary));
            if page.next.is_some() {
                self.console.say("For older ones, type more at the menu.");
                self.more.push((visit, filter, page.next));
            }
        }
        Ok(())
    }

    async fn review(&mut self) -> Result<(), Halt> {
        let Some(state) = &self.replayed else { return Ok(()) };
        let mut visit = self.desk.visit(&self.desk.home()).await?;
        if let Reply::Review { findings } = visit.connection.ask(Request::Review(Review::of(state))).await? {
            self.console.say_all(analysis::findings(state, &findings));
        }
        Ok(())
    }

    fn show_replay(&mut self, state: State) {
        replay::print(self.console, self.replayed.insert(state));
        self.console.say("To see where the game turned, type review at the menu.");
    }
}
