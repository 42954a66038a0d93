//! The line client's main menu, which creates, lists, joins, watches and replays games.

use oxo_client::{Link, Locate};
use oxo_protocol::{GameFilter, Reply, Request, Review, State, Status};

use super::console::Console;
use super::frontend::LineFrontend;
use super::game_list::GameList;
use super::menu_text::{MENU, MENU_PROMPT, MenuState};
use super::{game, new_game, replay};
use crate::connection::{Connector, Session, links_to_finished_game};
use crate::error::{Error, Halt};
use crate::game::{CurrentRoom, normalise_symbol};
use crate::lobby::{self, EntryPoint};
use crate::text::{self, analysis};

struct MainMenu<'a, L> {
    connector: &'a mut Connector<L>,
    console: &'a mut Console,
    /// The list of games that was printed last, unless a game has been played since.
    list: Option<GameList>,
    /// The last game replayed, which the `review` command analyses.
    replayed: Option<State>,
}

/// The choices that go on to ask for a game.
const CHOICES_OF_A_GAME: [&str; 4] = ["resume", "replay", "join", "watch"];
/// A number in a list has at most this many digits. A room's id is longer, and may be all digits too.
const MAX_NUMBER_DIGITS: usize = 6;

/// Runs the menu until the user quits. An error at start-up ends the program, and a later one is only printed.
pub(super) async fn run(connector: &mut Connector<impl Locate + Clone>, console: &mut Console) -> Halt {
    let mut menu = MainMenu { connector, console, list: None, replayed: None };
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
    /// Opens the record, game or tournament that the command line names, or starts the game that it describes.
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
            return self.start_from_options().await;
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

    /// Connects, so that an unreachable server is reported at start-up, and starts a game if there are flags for one.
    async fn start_from_options(&mut self) -> Result<MenuState, Halt> {
        let location = self.connector.default_location();
        let mut session = self.connector.connect(&location).await?;
        self.connector.notifier.report_slow_turns(&mut session).await;
        self.connector.listen_on(session);
        if let Some(game) = self.connector.game_from_options() {
            self.console.print_all(game.warning());
            let (session, room) = self.connector.create_game(&location, &game).await?;
            self.play(session, room).await
        } else if self.connector.options.ruleset.is_some() {
            self.create(false).await
        } else {
            Ok(MenuState::NotPrinted)
        }
    }

    /// Reads one choice from the menu and carries it out.
    async fn run_choice(&mut self, menu_state: MenuState) -> Result<MenuState, Halt> {
        if menu_state == MenuState::NotPrinted {
            self.console.print(MENU);
            self.console.prompt(MENU_PROMPT);
        }
        let line = self.console.next_line().await.ok_or(Halt::Quit)?;
        let choice = match line.split_once(char::is_whitespace) {
            // In `resume 2`, the second word answers the question of which game.
            Some((word, game)) if CHOICES_OF_A_GAME.contains(&word.to_lowercase().as_str()) => {
                self.console.unread(game.trim().into());
                word
            }
            _ => &line,
        };
        match choice.trim_end_matches('.').to_lowercase().as_str() {
            "1" | "new" => return self.create(true).await,
            "2" | "resume" => return self.ask_and_join(GameFilter::Active, false).await,
            "3" | "list" => {
                if !self.list(None).await?.is_empty() {
                    self.console.print("To open one, type resume or replay with its number, as in: resume 1");
                }
            }
            "more" if let Some(list) = self.list.as_mut().filter(|it| it.has_more()) => {
                list.print_more(self.console).await?
            }
            "review" if self.replayed.is_some() => self.review().await?,
            "4" | "replay" => {
                if let Some((_, state)) = self.ask_for_game(GameFilter::Finished, false).await? {
                    self.print_replay(state);
                }
            }
            choice @ ("5" | "join" | "6" | "watch") => {
                // A number that came with the choice refers to the list that the user has seen.
                if !line.contains(char::is_whitespace) {
                    self.list(Some(GameFilter::Listed)).await?;
                }
                if matches!(choice, "5" | "join") {
                    return self.ask_and_join(GameFilter::Listed, true).await;
                } else if let Some((session, state)) = self.ask_for_game(GameFilter::Listed, false).await? {
                    return self.watch(session, &state).await;
                }
            }
            "go" => return self.open_destination().await,
            "lobby" => return self.open_lobby(EntryPoint::Lobby).await,
            "leaderboard" => return self.open_lobby(EntryPoint::Leaderboard).await,
            "puzzles" | "puzzle" => return self.open_lobby(EntryPoint::Puzzles { server: None, first: None }).await,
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

    async fn create(&mut self, asks_board: bool) -> Result<MenuState, Halt> {
        let (location, game) = new_game::ask(self.connector, self.console, asks_board).await?;
        let (session, room) = self.connector.create_game(&location, &game).await?;
        self.play(session, room).await
    }

    /// Opens the game or the tournament that the latest notification was about.
    async fn open_destination(&mut self) -> Result<MenuState, Halt> {
        let link =
            self.connector.notifier.take_destination(|_| true).ok_or(Error::invalid_input(text::NO_DESTINATION))?;
        if let Some(entry_point) = EntryPoint::from_link(&link, false) {
            return self.open_lobby(entry_point).await;
        }
        let (session, state) = self.connector.find_game(&link).await?;
        self.join(session, &state, None).await
    }

    /// Asks for a game's id, its link or its number in a list of the `wanted` games, and fetches the game. Returns
    /// `None` if the answer is empty, or if it is a link to a tournament, which is shown until the user leaves it.
    async fn ask_for_game(&mut self, wanted: GameFilter, should_enter: bool) -> Result<Option<(Session, State)>, Halt> {
        if self.console.is_interactive() && self.console.peek().is_none() {
            self.list_for(wanted).await?;
        }
        let link = loop {
            self.console.prompt("Enter the game's ID or link, or its number (nothing goes back):");
            let line = self.console.next_line().await.ok_or(Halt::Quit)?;
            let digits = line.trim_start_matches(['#', '[']).trim_end_matches(['.', ']']);
            let link = match digits.parse::<usize>() {
                _ if line.is_empty() => return Ok(None),
                Ok(number) if digits.len() <= MAX_NUMBER_DIGITS => self.list_for(wanted).await?.by_number(number),
                _ => line.parse::<Link>().map_err(|error| format!("{error}.")),
            };
            match link {
                Ok(link) => break link,
                Err(reason) => self.console.print(reason),
            }
        };
        match EntryPoint::from_link(&link, should_enter) {
            Some(entry_point) => self.open_lobby(entry_point).await.map(|_| None),
            None => Ok(Some(self.connector.find_game(&link).await?)),
        }
    }

    async fn ask_and_join(&mut self, wanted: GameFilter, asks_symbol: bool) -> Result<MenuState, Halt> {
        let Some((session, state)) = self.ask_for_game(wanted, true).await? else { return Ok(MenuState::NotPrinted) };
        let takes_seat = state.you.is_empty() && state.status == Status::Waiting;
        let symbol =
            if asks_symbol && takes_seat && !text::has_colours(&state) { self.ask_symbol().await? } else { None };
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
        self.list = None;
        self.connector.track_room(&session, &room).await;
        let menu = game::play(self.console, session, room, game::ReturnTo::MainMenu).await?;
        self.connector.pause_timed_game().await?;
        Ok(menu)
    }

    async fn list(&mut self, filter: Option<GameFilter>) -> Result<&GameList, Halt> {
        Ok(self.list.insert(GameList::print(self.connector, self.console, filter).await?))
    }

    /// The list that a number refers to. It is printed first, unless the last one that was printed will do.
    async fn list_for(&mut self, wanted: GameFilter) -> Result<&GameList, Halt> {
        match self.list.take().filter(|list| list.covers(wanted)) {
            Some(list) => Ok(self.list.insert(list)),
            None => self.list(Some(wanted)).await,
        }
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
