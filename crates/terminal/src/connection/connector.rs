//! Chooses the server, the name and the token for each connection, and saves them for the next run.

use std::time::Duration;

use oxo_client::{Connection, Link, Locate, Login, ServerUrl, TokenFile};
use oxo_protocol::{
    ErrorCode, FollowTournament, Name, Refusal, Replay, Request, RoomId, State, Status, Token, Tournament,
    TournamentId, Welcome,
};
use oxo_rules::VariantSet;

use super::listener::Listener;
use super::location::Location;
use super::notifier::Notifier;
use super::offline;
use super::preferences::Preferences;
use super::session::Session;
use crate::error::Error;
use crate::game::{CurrentRoom, Mode, NewGame};
use crate::options::Options;

/// How long to wait for an offline game to pause when the user leaves it.
const PAUSE_TIMEOUT: Duration = Duration::from_secs(3);

/// Opens sessions as the current user.
pub(crate) struct Connector<L> {
    pub options: Options,
    pub notifier: Notifier,
    /// Receives notices from the server on which the user last played, while the lobby does not.
    listener: Option<Listener>,
    /// Finds or starts the server for offline play.
    offline: L,
    preferences: Preferences,
    /// The offline room that the user is in, if its game has a clock.
    timed_offline_room: Option<RoomId>,
    /// Whether each server that is connected to is saved as the user's last server.
    remembers_server: bool,
}

impl<L: Locate + Clone> Connector<L> {
    pub(crate) fn new(options: Options, offline: L, notifier: Notifier) -> Self {
        Self {
            preferences: Preferences::load(&options.config_folder),
            options,
            notifier,
            listener: None,
            offline,
            timed_offline_room: None,
            remembers_server: true,
        }
    }

    /// A connector for a command that only reads, which must not change the saved server.
    fn read_only(options: Options, offline: L) -> Self {
        Self { remembers_server: false, ..Self::new(options, offline, Notifier::channel().0) }
    }

    /// Where games at one screen and against the computer are played: the server in the options, or else offline.
    pub(crate) fn default_location(&self) -> Location {
        self.options.server.clone().map_or(Location::Offline, Location::Online)
    }

    /// The default answer when the user is asked for a server.
    pub(crate) fn suggested_server(&self) -> String {
        self.known_server().map_or(format!("localhost:{}", ServerUrl::DEFAULT_PORT), |server| server.to_string())
    }

    /// The server in the options, or else the last one used.
    fn known_server(&self) -> Option<ServerUrl> {
        self.options.server.clone().or_else(|| self.preferences.server.as_ref()?.parse().ok())
    }

    /// Where to look for things that normally live on a server, such as tournaments.
    pub(crate) fn known_server_or_offline(&self) -> Location {
        self.known_server().map_or(Location::Offline, Location::Online)
    }

    /// Every location where the user may have games.
    pub(crate) fn locations(&self) -> Vec<Location> {
        let mut locations: Vec<_> =
            [self.default_location()].into_iter().chain(self.known_server().map(Location::Online)).collect();
        locations.dedup();
        locations
    }

    /// The user's name at `location`. A name saved for online play is not used offline.
    pub(crate) fn name_at(&self, location: &Location) -> String {
        if *location == Location::Offline && self.options.name.is_none() { os_user_name() } else { self.online_name() }
    }

    pub(crate) fn online_name(&self) -> String {
        self.options.name.as_ref().map(Name::to_string).or(self.preferences.name.clone()).unwrap_or_else(os_user_name)
    }

    /// Sets the name for later online connections.
    pub(crate) fn set_online_name(&mut self, name: &Name) {
        match &mut self.options.name {
            Some(given) => *given = name.clone(),
            None => self.preferences.name = Some(name.to_string()),
        }
    }

    /// The saved tokens for the user's current name at `location`.
    pub(crate) fn token_file(&self, location: &Location) -> TokenFile {
        TokenFile::new(&self.options.config_folder, location.server(), &self.name_at(location))
    }

    pub(crate) fn save_token(&self, location: &Location, token: &Token) -> Result<(), Error> {
        let tokens = self.token_file(location);
        tokens.save(token).map_err(Error::in_file(tokens.path()))
    }

    /// If the start-up link has a transfer code, signs in as the player who made it and saves their token. Returns a
    /// message that says so.
    pub(crate) async fn redeem_transfer_code(&mut self) -> Result<Option<String>, Error> {
        let Some((code, server)) = self.options.link.as_mut().and_then(|it| it.code.take().zip(it.server.clone()))
        else {
            return Ok(None);
        };
        let login = as_this_client(Login::transferred(code));
        let (welcome, location) =
            (Connection::open(server.clone(), &login).await?.welcome().clone(), Location::Online(server));
        if self.options.name.is_none() {
            self.set_online_name(&welcome.who.name);
        }
        self.save_token(&location, &welcome.token)?;
        Ok(Some(format!("You are now {} {location}.", welcome.who)))
    }

    /// Signs in with a password, and saves the token under the player's own name, which later connections then use.
    pub(crate) async fn sign_in(&mut self, server: &ServerUrl, login: Login) -> Result<Welcome, Error> {
        let welcome = Connection::open(server.clone(), &as_this_client(login)).await?.welcome().clone();
        self.set_online_name(&welcome.who.name);
        self.save_token(&Location::Online(server.clone()), &welcome.token)?;
        Ok(welcome)
    }

    /// Connects to `location` with a saved token, or as a new guest if the server knows none, and saves the token.
    pub(crate) async fn connect(&mut self, location: &Location) -> Result<Session, Error> {
        let (server, name, tokens) = (location.server(), self.name_at(location), self.token_file(location));
        // A server inside this process may have had another port before, so its token is also saved under a key that
        // has no address in it.
        let is_host = self.options.is_hosting();
        let host_tokens = is_host.then(|| TokenFile::new(&self.options.config_folder, None, &format!("host: {name}")));
        let known = host_tokens.iter().chain([&tokens]).map(TokenFile::load).collect::<Result<Vec<_>, _>>();
        let known = known.map_err(Error::in_file(tokens.path()))?.concat();
        let login = Login::guest(&name).with_tokens(known.clone());
        let login = as_this_client(login.with_access(self.options.access_code.clone()));
        let connection = match server {
            Some(server) => Connection::open(server.clone(), &login).await?,
            None => offline::connect(self.offline.clone(), &login).await?,
        };
        if server.is_some() && !is_host && !known.is_empty() && !known.contains(&connection.welcome().token) {
            let advice = "If you have a password, oxo play --sign-in brings you back.";
            self.notifier.inform(format!("This terminal was signed out, so you are a new guest. {advice}"));
        }
        host_tokens
            .iter()
            .chain([&tokens])
            .try_for_each(|file| file.save(&connection.welcome().token))
            .map_err(Error::in_file(tokens.path()))?;
        if let Some(server) = server.filter(|_| self.remembers_server && !is_host) {
            self.preferences.server = Some(server.to_string());
            let folder = &self.options.config_folder;
            self.preferences.save(folder).map_err(Error::in_file(folder))?;
        }
        Ok(Session {
            connection,
            location: location.clone(),
            resume_name: (server.is_some() || self.options.name.is_some()).then_some(name),
        })
    }

    pub(crate) async fn create_game(
        &mut self,
        location: &Location,
        game: &NewGame,
    ) -> Result<(Session, CurrentRoom), Error> {
        let create = game.create_request().map_err(Error::invalid_input)?;
        let mut session = self.connect(location).await?;
        let room = session.enter_room(Request::Create(Box::new(create))).await?;
        Ok((session, room))
    }

    /// The game against the computer that the command line asks for, if any.
    pub(crate) fn game_from_options(&self) -> Option<NewGame> {
        self.options.level.as_ref()?;
        let mut game = NewGame { mode: Mode::Computer, ..self.options.default_game() };
        game.seats[0].name = Some(self.name_at(&self.default_location()));
        Some(game)
    }

    /// Call this when the user enters a room from the main menu. Offline, it lets [`Self::pause_timed_game`] know which
    /// game to pause. Online, it makes sure that news of the room still arrives once the user has left it.
    pub(crate) async fn track_room(&mut self, session: &Session, CurrentRoom { state, .. }: &CurrentRoom) {
        let is_offline = session.location == Location::Offline;
        self.timed_offline_room = (is_offline && state.clock.is_some()).then_some(state.room);
        self.notifier.forget_room(state.room);
        // A server that refuses a second connection is no reason to keep the user from their game.
        if !is_offline
            && !self.listener.as_ref().is_some_and(|listener| listener.covers(session))
            && let Ok(second) = self.connect(&session.location).await
        {
            self.listen_on(second);
        }
    }

    /// Keeps an online session open in the background, and reports its notices. It must not be in any room.
    pub(crate) fn listen_on(&mut self, session: Session) {
        if session.location != Location::Offline {
            self.listener = Some(Listener::start(session, self.notifier.clone()));
        }
    }

    /// Stops reporting the notices from `location`, for a caller that reports them itself.
    pub(crate) fn stop_listening(&mut self, location: &Location) {
        self.listener.take_if(|listener| listener.location == *location);
    }

    /// Pauses the timed offline game that the user has left. Otherwise its clock would run whenever `oxo play` runs.
    pub(crate) async fn pause_timed_game(&mut self) -> Result<(), Error> {
        let Some(room) = self.timed_offline_room.take() else { return Ok(()) };
        let mut session = self.connect(&Location::Offline).await?;
        // If the game cannot be paused, as on another person's turn, the clock keeps running as it would online.
        tokio::time::timeout(PAUSE_TIMEOUT, session.pause(room)).await.unwrap_or(Ok(()))
    }

    /// Fetches a game's state without entering its room. If the link has no server, each of [`Self::locations`] is
    /// searched in turn.
    pub(crate) async fn find_game(&mut self, link: &Link) -> Result<(Session, State), Error> {
        let no_game = |message: String| Error::from(Refusal::new(ErrorCode::NoSuchRoom, message));
        let game = link.game.ok_or_else(|| no_game("That link names no game.".into()))?;
        let mut searched = Vec::new();
        for location in link.server.clone().map_or_else(|| self.locations(), |server| vec![Location::Online(server)]) {
            let lookup = async {
                let mut session = self.connect(&location).await?;
                let state = session.connection.ask_state(Request::Replay(Replay::new(game))).await?;
                Ok::<_, Error>((session, state))
            };
            match lookup.await {
                Err(error) if error.code() == Some(ErrorCode::NoSuchRoom) => searched.push(location.to_string()),
                Err(error) if !searched.is_empty() => {
                    return Err(no_game(format!("There is no game {game} {}. {}", searched[0], error.to_sentence())));
                }
                found => return found,
            }
        }
        let hint = if link.server.is_some() { "" } else { " For a game on another server, give its whole link." };
        Err(no_game(format!("There is no game {game} {}.{hint}", searched.join(" or "))))
    }
}

/// Fetches the game that `link` names, searching the same servers as the clients do.
pub async fn fetch_game(options: Options, offline: impl Locate + Clone, link: &Link) -> Result<State, Error> {
    Ok(Connector::read_only(options, offline).find_game(link).await?.1)
}

/// Fetches a tournament from `options.server`, or else from the last server used.
pub async fn fetch_tournament(
    options: Options,
    offline: impl Locate + Clone,
    id: TournamentId,
) -> Result<Tournament, Error> {
    let mut connector = Connector::read_only(options, offline);
    let mut session = connector.connect(&connector.known_server_or_offline()).await?;
    Ok(session.connection.ask_tournament(Request::Tournament(FollowTournament::new(id, None))).await?)
}

/// Whether `link` names one finished game, which is to be replayed, rather than its room.
pub(crate) fn links_to_finished_game(link: &Link, state: &State) -> bool {
    state.status == Status::Finished && link.game.is_some_and(|game| game.number.is_some())
}

fn as_this_client(login: Login) -> Login {
    login.with_variants(VariantSet::all()).with_device(format!("oxo play on {}", std::env::consts::OS))
}

fn os_user_name() -> String {
    let from = |variable| std::env::var(variable).ok()?.parse::<Name>().ok();
    from("USER").or_else(|| from("USERNAME")).map_or_else(|| "Player".into(), |name| name.to_string())
}
