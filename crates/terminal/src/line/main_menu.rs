//! The line client's main menu, which creates, lists, joins, watches and replays games.

use oxo_client::{Link, Locate};
use oxo_protocol::{GameFilter, Reply, Request, Review, State, Status};

use super::console::Console;
use super::frontend::LineFrontend;
use super::menu_text::{MENU, MENU_PROMPT, MenuState};
use super::{game, new_game, replay};
use crate::connection::{Connector, Session, links_to_finished_game};
use crate::error::Halt;
use crate::game::{CurrentRoom, normalise_symbol};
use crate::lobby::{self, EntryPoint};
use crate::text::{self, analysis};

struct MainMenu<'a, L> {
    connector: &'a mut Connector<L>,
    console: &'a mut Console,
    /// The lists that have more pages, which the `more` command prints.
    unfinished_lists: Vec<GameList>,
    /// The last game replayed, which the `review` command analyses.
    replayed: Option<State>,
}

/// One location's list of games, which is printed a page at a time.
struct GameList {
    session: Session,
    filter: Option<GameFilter>,
    /// Where the next page starts. `None` for the first page.
    cursor: Option<String>,
}

/// Runs the menu until the user quits. An error at start-up ends the program, and a later one is only printed.
pub(super) async fn run(connector: &mut Connector<impl Locate + Clone>, console: &mut Console) -> Halt {
    let mut menu = MainMenu { connector, console, unfinished_lists: Vec::new(), replayed: None };
    let mut menu_state = match menu.open_from_options().await {
        Ok(menu_state) => menu_state,
        Err(halt) => return halt,
    };
    loop {
        menu_state = match menu.run_choice(menu_state).await {
            Ok(menu_state) => menu_state,
            Err(Halt::Quit) => return Halt::Quit,
            Err(Halt::Failed(error)) => {
                menu.console.print(error.to_sentence());
                menu.console.print_exit_message();
                MenuState::NotPrinted
            }
        };
    }
}

impl<L: Locate + Clone> MainMenu<'_, L> {
    /// Opens the record, game or tournament that the command line names. If it names none, this connects once, so that
    /// an unreachable server is reported at start-up.
    async fn open_from_options(&mut self) -> Result<MenuState, Halt> {
        if let Some(record) = self.connector.options.record.take() {
            self.print_replay(record);
            return Ok(MenuState::NotPrinted);
        }
        self.console.print_all(self.connector.redeem_transfer_code().await?);
        if let Some(entry_point) = EntryPoint::from_options(&self.connector.options) {
            return self.open_lobby(entry_point).await;
        }
        let Some(link) = self.connector.options.link.clone().filter(|link| link.game.is_some()) else {
            self.connector.connect(&self.connector.default_location()).await?;
            return Ok(MenuState::NotPrinted);
        };
        let (session, state) = self.connector.find_game(&link).await?;
        if links_to_finished_game(&link, &state) {
            self.print_replay(state);
            Ok(MenuState::NotPrinted)
        } else if link.watch || self.connector.options.watch {
            self.watch(session, &state).await
        } else {
            self.join(session, &state, self.connector.options.symbol.as_deref().and_then(normalise_symbol)).await
        }
    }

    /// Reads one choice from the menu and carries it out.
    async fn run_choice(&mut self, menu_state: MenuState) -> Result<MenuState, Halt> {
        if menu_state == MenuState::NotPrinted {
            self.console.print(MENU);
            self.console.prompt(MENU_PROMPT);
        }
        let line = self.console.next_line().await.ok_or(Halt::Quit)?;
        match line.trim_end_matches('.').to_lowercase().as_str() {
            "1" | "new" => return self.create().await,
            "2" | "resume" => return self.ask_and_join(false).await,
            "3" | "list" => self.list(None).await?,
            "more" if !self.unfinished_lists.is_empty() => self.list_more().await?,
            "review" if self.replayed.is_some() => self.review().await?,
            "4" | "replay" => {
                if let Some((_, state)) = self.ask_for_game(false).await? {
                    self.print_replay(state);
                }
            }
            choice @ ("5" | "join" | "6" | "watch") => {
                self.list(Some(GameFilter::Listed)).await?;
                if matches!(choice, "5" | "join") {
                    return self.ask_and_join(true).await;
                } else if let Some((session, state)) = self.ask_for_game(false).await? {
                    return self.watch(session, &state).await;
                }
            }
            "lobby" => return self.open_lobby(EntryPoint::Lobby).await,
            "leaderboard" => return self.open_lobby(EntryPoint::Leaderboard).await,
            "7" | "exit" | "quit" | "q" => return Err(Halt::Quit),
            _ => {
                self.console.print("Invalid choice! Type a number from 1 to 7.");
                self.console.prompt(MENU_PROMPT);
                return Ok(MenuState::Printed);
            }
        }
        Ok(MenuState::NotPrinted)
    }

    async fn open_lobby(&mut self, entry_point: EntryPoint) -> Result<MenuState, Halt> {
        lobby::run(self.connector, &mut LineFrontend::new(self.console), entry_point).await?;
        Ok(MenuState::NotPrinted)
    }

    async fn create(&mut self) -> Result<MenuState, Halt> {
        let (location, game) = new_game::ask(self.connector, self.console).await?;
        let (session, room) = self.connector.create_game(&location, &game).await?;
        self.play(session, room).await
    }

    /// Asks for a game's id or link, and fetches the game. Returns `None` if the answer is empty, or if it is a link to
    /// a tournament, which is shown until the user leaves it.
    async fn ask_for_game(&mut self, should_enter: bool) -> Result<Option<(Session, State)>, Halt> {
        let parse =
            |line: &str| (!line.is_empty()).then(|| line.parse::<Link>()).transpose().map_err(|e| format!("{e}."));
        let Some(link) = self.console.ask("Enter the game's ID or link (nothing goes back):", parse).await? else {
            return Ok(None);
        };
        match EntryPoint::from_link(&link, should_enter) {
            Some(entry_point) => self.open_lobby(entry_point).await.map(|_| None),
            None => Ok(Some(self.connector.find_game(&link).await?)),
        }
    }

    async fn ask_and_join(&mut self, asks_symbol: bool) -> Result<MenuState, Halt> {
        let Some((session, state)) = self.ask_for_game(true).await? else { return Ok(MenuState::NotPrinted) };
        let takes_seat = state.you.is_empty() && state.status == Status::Waiting;
        let symbol = if asks_symbol && takes_seat { self.ask_symbol().await? } else { None };
        self.join(session, &state, symbol).await
    }

    async fn ask_symbol(&mut self) -> Result<Option<String>, Halt> {
        self.console.ask("Choose your symbol [the first free one]:", |line| Ok(normalise_symbol(line))).await
    }

    /// Takes a seat and plays, or watches if the room is full. It asks for another symbol while the server rejects one.
    async fn join(
        &mut self,
        mut session: Session,
        state: &State,
        mut symbol: Option<String>,
    ) -> Result<MenuState, Halt> {
        if state.status == Status::Waiting && !state.you.is_empty() {
            self.console.print("You have a seat here already. To be another player, start with another --name.");
        }
        loop {
            match session.join_or_watch(state.room, symbol).await {
                Ok(room) => {
                    self.console.print_all(room.state.you.is_empty().then_some(text::ROOM_FULL));
                    return self.play(session, room).await;
                }
                Err(error) if error.is_symbol_rejected() => self.console.print(error),
                Err(error) => return Err(error.into()),
            }
            symbol = self.ask_symbol().await?;
        }
    }

    async fn watch(&mut self, mut session: Session, state: &State) -> Result<MenuState, Halt> {
        let room = session.watch(state.room).await?;
        self.play(session, room).await
    }

    async fn play(&mut self, session: Session, room: CurrentRoom) -> Result<MenuState, Halt> {
        self.connector.track_timed_game(&session, &room);
        let menu = game::play(self.console, session, room, game::ReturnTo::MainMenu).await?;
        self.connector.pause_timed_game().await?;
        Ok(menu)
    }

    async fn list(&mut self, filter: Option<GameFilter>) -> Result<(), Halt> {
        self.unfinished_lists.clear();
        for location in self.connector.locations() {
            match self.connector.connect(&location).await {
                Ok(session) => self.unfinished_lists.push(GameList { session, filter, cursor: None }),
                Err(error) => self.console.print(error.to_sentence()),
            }
        }
        self.list_more().await
    }

    async fn list_more(&mut self) -> Result<(), Halt> {
        for GameList { mut session, filter, cursor } in std::mem::take(&mut self.unfinished_lists) {
            let page = session.list_games(filter, cursor).await?;
            match (filter, page.games.is_empty()) {
                (None, true) => self.console.print(format!("You have no games {}.", session.location)),
                (None, false) => self.console.print(format!("Your games {}, newest first:", session.location)),
                (Some(_), false) => self.console.print(format!("Listed games {}:", session.location)),
                (Some(_), true) => {}
            }
            self.console.print_all(page.games.iter().map(text::game_summary));
            if page.next.is_some() {
                self.console.print("For older ones, type more at the menu.");
                self.unfinished_lists.push(GameList { session, filter, cursor: page.next });
            }
        }
        Ok(())
    }

    async fn review(&mut self) -> Result<(), Halt> {
        let Some(state) = &self.replayed else { return Ok(()) };
        let mut session = self.connector.connect(&self.connector.default_location()).await?;
        if let Reply::Review { findings } = session.connection.ask(Request::Review(Review::of(state))).await? {
            self.console.print_all(analysis::findings(state, &findings));
        }
        Ok(())
    }

    fn print_replay(&mut self, state: State) {
        replay::print(self.console, self.replayed.insert(state));
        self.console.print("To see where the game turned, type review at the menu.");
    }
}
