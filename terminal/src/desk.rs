//! Reaching games: offline or on a server, under which name, with which token.

use std::path::PathBuf;
use std::time::Duration;

use oxo_client::{Connection, Link, Locate, Login, ServerUrl, TokenFile};
use oxo_protocol::{
    CreateTournament, ErrorCode, FollowTournament, GameFilter, GameId, GamePage, Games, InRoom, Join, Name, Offer,
    OfferKind, Refusal, Replay, Reply, Request, RoomId, State, Status, Token, Tournament, TournamentId,
};

use crate::Error;
use crate::new_game::NewGame;
use crate::preferences::Preferences;
use crate::table::Table;

const PAUSE_TIMEOUT: Duration = Duration::from_secs(3);

/// How a client is to start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where tokens and preferences are kept.
    pub config_folder: PathBuf,
    /// The computer's levels, weakest first.
    pub levels: Vec<String>,
    /// The server for every game. Without one, games are offline unless the user asks otherwise.
    pub server: Option<ServerUrl>,
    /// A game to go to at once.
    pub link: Option<Link>,
    /// Each name is a player of its own.
    pub name: Option<Name>,
    /// The symbol to ask for when `link` has a free seat.
    pub symbol: Option<String>,
    /// Whether to take no seat at `link`.
    pub watch: bool,
    /// A game from a file, to replay at once.
    pub record: Option<State>,
    /// A tournament to run, in place of the menu.
    pub directing: Option<Directing>,
    /// For a server that asks newcomers for one.
    pub access_code: Option<Token>,
}

/// How a tournament is to be run.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Directing {
    /// What to open, unless the link names a tournament or the user has an unfinished one just like it.
    pub request: CreateTournament,
    /// Starts it once this many have entered.
    pub start_at: Option<usize>,
    /// Set if this program is the server: the address at which others reach it.
    pub hosted_at: Option<ServerUrl>,
}

impl Options {
    /// Starts at the menu, offline.
    pub fn new(config_folder: PathBuf, levels: Vec<String>) -> Self {
        Self {
            config_folder,
            levels,
            server: None,
            link: None,
            name: None,
            symbol: None,
            watch: false,
            record: None,
            directing: None,
            access_code: None,
        }
    }
}

/// Where a game is kept.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Place {
    Offline,
    Online(ServerUrl),
}

/// A connection, and where it leads.
pub(crate) struct Visit {
    pub connection: Connection,
    pub place: Place,
    /// The name that a later run has to be given in order to be the same player, unless the default will do.
    named: Option<String>,
}

pub(crate) struct Desk<L> {
    pub options: Options,
    offline: L,
    preferences: Preferences,
    /// The offline game that the user is in, if it has a clock.
    timed: Option<RoomId>,
}

impl<L: Locate + Clone> Desk<L> {
    pub(crate) fn new(options: Options, offline: L) -> Self {
        Self { preferences: Preferences::load(&options.config_folder), options, offline, timed: None }
    }

    /// Where games at this screen and against the computer are played.
    pub(crate) fn home(&self) -> Place {
        self.options.server.clone().map_or(Place::Offline, Place::Online)
    }

    /// What to offer when asking for a server.
    pub(crate) fn suggested_server(&self) -> String {
        self.known_server().map_or(format!("localhost:{}", ServerUrl::DEFAULT_PORT), |server| server.to_string())
    }

    fn known_server(&self) -> Option<ServerUrl> {
        self.options.server.clone().or_else(|| self.preferences.server.as_ref()?.parse().ok())
    }

    /// Where to look for what is only on servers.
    pub(crate) fn usual_place(&self) -> Place {
        self.known_server().map_or(Place::Offline, Place::Online)
    }

    /// Everywhere that the user may have games.
    pub(crate) fn places(&self) -> Vec<Place> {
        let mut places: Vec<_> = [self.home()].into_iter().chain(self.known_server().map(Place::Online)).collect();
        places.dedup();
        places
    }

    /// The name that the user goes by at `place`.
    pub(crate) fn name_at(&self, place: &Place) -> String {
        if *place == Place::Offline && self.options.name.is_none() { login_name() } else { self.online_name() }
    }

    pub(crate) fn online_name(&self) -> String {
        self.options.name.as_ref().map(Name::to_string).or(self.preferences.name.clone()).unwrap_or_else(login_name)
    }

    /// Goes by `name` online from now on.
    pub(crate) fn call_me(&mut self, name: &Name) {
        match &mut self.options.name {
            Some(given) => *given = name.clone(),
            None => self.preferences.name = Some(name.to_string()),
        }
    }

    /// The tokens of the user's present name at `place`.
    pub(crate) fn tokens(&self, place: &Place) -> TokenFile {
        TokenFile::new(&self.options.config_folder, place.server(), &self.name_at(place))
    }

    pub(crate) fn keep_token(&self, place: &Place, token: &Token) -> Result<(), Error> {
        let tokens = self.tokens(place);
        tokens.save(token).map_err(Error::in_file(tokens.path()))
    }

    /// If the link is a private one: becomes the player who made it, and says so.
    pub(crate) async fn take_code(&mut self) -> Result<Option<String>, Error> {
        let Some((code, server)) = self.options.link.as_mut().and_then(|it| it.code.take().zip(it.server.clone()))
        else {
            return Ok(None);
        };
        let mut login = Login::guest("");
        login.code = Some(code);
        let (welcome, place) =
            (Connection::open(server.clone(), &login).await?.welcome().clone(), Place::Online(server));
        if self.options.name.is_none() {
            self.call_me(&welcome.who.name);
        }
        self.keep_token(&place, &welcome.token)?;
        Ok(Some(format!("You are now {} {place}.", welcome.who)))
    }

    pub(crate) async fn visit(&mut self, place: &Place) -> Result<Visit, Error> {
        let (server, name, tokens) = (place.server(), self.name_at(place), self.tokens(place));
        let login = Login::guest(&name).with_tokens(tokens.load().map_err(Error::in_file(tokens.path()))?);
        let login = login.with_access(self.options.access_code.clone());
        let connection = match server {
            Some(server) => Connection::open(server.clone(), &login).await?,
            None => Connection::open(self.offline.clone(), &login).await.map_err(blame_the_owner)?,
        };
        self.keep_token(place, &connection.welcome().token)?;
        if let Some(server) = server {
            self.preferences.server = Some(server.to_string());
            let folder = &self.options.config_folder;
            self.preferences.save(folder).map_err(Error::in_file(folder))?;
        }
        Ok(Visit {
            connection,
            place: place.clone(),
            named: (server.is_some() || self.options.name.is_some()).then_some(name),
        })
    }

    pub(crate) async fn create(&mut self, place: &Place, game: &NewGame) -> Result<(Visit, Table), Error> {
        let mut visit = self.visit(place).await?;
        let table = visit.enter(Request::Create(Box::new(game.request()))).await?;
        Ok((visit, table))
    }

    /// To be called as the user enters a room, so that [`Self::stop_clock`] knows of it.
    pub(crate) fn note_entry(&mut self, visit: &Visit, Table { state, .. }: &Table) {
        self.timed = (visit.place == Place::Offline && state.clock.is_some()).then_some(state.room);
    }

    /// Pauses the timed offline game that the user has left. Otherwise its clock would run whenever `oxo play` does.
    pub(crate) async fn stop_clock(&mut self) -> Result<(), Error> {
        let Some(room) = self.timed.take() else { return Ok(()) };
        let mut visit = self.visit(&Place::Offline).await?;
        // If the pause cannot be had, as on another person's turn, the clock runs as it would online.
        tokio::time::timeout(PAUSE_TIMEOUT, visit.pause(room)).await.unwrap_or(Ok(()))
    }

    /// Looks at a game without entering its room. A bare id is sought in each of [`Self::places`].
    pub(crate) async fn find(&mut self, link: &Link) -> Result<(Visit, State), Error> {
        let no_game = |message: String| Error::from(Refusal::new(ErrorCode::NoSuchRoom, message));
        let game = link.game.ok_or_else(|| no_game("That link names no game.".into()))?;
        let mut sought = Vec::new();
        for place in link.server.clone().map_or_else(|| self.places(), |server| vec![Place::Online(server)]) {
            let looked = async {
                let mut visit = self.visit(&place).await?;
                let state = visit.connection.ask_state(Request::Replay(Replay { game })).await?;
                Ok::<_, Error>((visit, state))
            };
            match looked.await {
                Err(error) if error.code() == Some(ErrorCode::NoSuchRoom) => sought.push(place.to_string()),
                Err(error) if !sought.is_empty() => {
                    return Err(no_game(format!("There is no game {game} {}. {}", sought[0], error.sentence())));
                }
                found => return found,
            }
        }
        let hint = if link.server.is_some() { "" } else { " For a game on another server, give its whole link." };
        Err(no_game(format!("There is no game {game} {}.{hint}", sought.join(" or "))))
    }
}

/// The game that `link` names, sought where the clients would seek it.
pub async fn fetch(options: Options, offline: impl Locate + Clone, link: &Link) -> Result<State, Error> {
    Ok(Desk::new(options, offline).find(link).await?.1)
}

/// A tournament on `options.server`, or on the last server used.
pub async fn fetch_tournament(
    options: Options,
    offline: impl Locate + Clone,
    id: TournamentId,
) -> Result<Tournament, Error> {
    let mut desk = Desk::new(options, offline);
    let mut visit = desk.visit(&desk.usual_place()).await?;
    Ok(visit.connection.ask_tournament(Request::Tournament(FollowTournament { tournament: id, follow: None })).await?)
}

impl Visit {
    pub(crate) async fn join_or_watch(&mut self, room: RoomId, symbol: Option<String>) -> Result<Table, Error> {
        match self.enter(Request::Join(Join { room, symbol })).await {
            Err(error) if error.code() == Some(ErrorCode::RoomFull) => self.watch(room).await,
            joined => joined,
        }
    }

    pub(crate) async fn watch(&mut self, room: RoomId) -> Result<Table, Error> {
        let mut table = self.enter(Request::Watch(InRoom { room })).await?;
        table.came_to_play = false;
        Ok(table)
    }

    /// Waits for the computer to move and to consent, if need be.
    async fn pause(&mut self, room: RoomId) -> Result<(), Error> {
        let (mut table, mut asked) = (self.watch(room).await?, false);
        let is_alone =
            table.state.seats.iter().flatten().filter(|it| it.level.is_none()).count() == table.state.you.len();
        while is_alone && table.state.status == Status::Playing {
            if table.state.is_your_turn() && !std::mem::replace(&mut asked, true) {
                self.connection.send(Request::Offer(Offer { room, seq: table.state.seq, what: OfferKind::Pause }));
            }
            table.absorb(&self.connection.next().await?);
        }
        Ok(())
    }

    pub(crate) async fn enter(&mut self, request: Request) -> Result<Table, Error> {
        Ok(Table::new(self.connection.ask_state(request).await?))
    }

    pub(crate) async fn games(
        &mut self,
        filter: Option<GameFilter>,
        cursor: Option<String>,
    ) -> Result<GamePage, Error> {
        let mut request = Games::default();
        (request.filter, request.cursor) = (filter, cursor);
        self.list(request).await
    }

    pub(crate) async fn list(&mut self, request: Games) -> Result<GamePage, Error> {
        let Reply::Games(page) = self.connection.ask(Request::Games(request)).await? else {
            return Err(Error::expected("games"));
        };
        Ok(page)
    }

    /// How to come back to this game.
    pub(crate) fn way_back(&self, state: &State) -> String {
        let (room, is_timed) = (state.room, state.clock.is_some() && state.status == Status::Playing);
        let caveat = if is_timed && self.place != Place::Offline { ", and its clock is running" } else { "" };
        let target = match &self.place {
            Place::Offline => room.to_string(),
            Place::Online(server) => server.invitation(room),
        };
        let quoted = |name: &String| shlex::try_quote(name).map_or_else(|_| name.clone(), String::from);
        let name = self.named.as_ref().map(|name| format!(" --name={}", quoted(name))).unwrap_or_default();
        format!("Your game is saved{caveat}. To resume it, run: oxo play {target}{name}")
    }
}

impl Place {
    pub(crate) fn server(&self) -> Option<&ServerUrl> {
        if let Self::Online(server) = self { Some(server) } else { None }
    }

    pub(crate) fn link_to(&self, game: GameId) -> Link {
        let mut link = Link::from(game);
        link.server = self.server().cloned();
        link
    }
}

/// Whether `link` asks for one past game, to be replayed, rather than for its room.
pub(crate) fn names_finished_game(link: &Link, state: &State) -> bool {
    state.status == Status::Finished && link.game.is_some_and(|game| game.number.is_some())
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Offline => f.write_str("on this computer"),
            Self::Online(server) => write!(f, "at {server}"),
        }
    }
}

/// An offline server that was found but does not answer is inside another terminal's `oxo play`.
fn blame_the_owner(error: oxo_client::Error) -> oxo_client::Error {
    match error {
        oxo_client::Error::Unreachable { server, .. } if server.parse::<ServerUrl>().is_ok() => {
            oxo_client::Error::Unreachable {
                server: "your offline games".into(),
                cause: "another oxo play holds them and does not answer; if it is suspended, resume or close it".into(),
            }
        }
        other => other,
    }
}

fn login_name() -> String {
    let from = |variable| std::env::var(variable).ok()?.parse::<Name>().ok();
    from("USER").or_else(|| from("USERNAME")).map_or_else(|| "Player".into(), |name| name.to_string())
}
