//! Reaching games: offline or on a server, under which name, with which token.

use std::time::Duration;

use oxo_client::{Connection, Link, Locate, Login, ServerUrl, TokenFile};
use oxo_protocol::{
    ErrorCode, FollowTournament, Name, Refusal, Replay, Request, RoomId, State, Status, Token, Tournament, TournamentId,
};

use super::location::Location;
use super::preferences::Preferences;
use super::session::Session;
use crate::error::Error;
use crate::game::{CurrentRoom, NewGame};
use crate::options::Options;

const PAUSE_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) struct Connector<L> {
    pub options: Options,
    offline: L,
    preferences: Preferences,
    /// The offline game that the user is in, if it has a clock.
    timed_offline_room: Option<RoomId>,
    /// Whether the servers that it visits are to be remembered.
    remembers_server: bool,
}

impl<L: Locate + Clone> Connector<L> {
    pub(crate) fn new(options: Options, offline: L) -> Self {
        Self {
            preferences: Preferences::load(&options.config_folder),
            options,
            offline,
            timed_offline_room: None,
            remembers_server: true,
        }
    }

    /// For a command that only reads, and so leaves the user's usual server as it is.
    fn read_only(options: Options, offline: L) -> Self {
        Self { remembers_server: false, ..Self::new(options, offline) }
    }

    /// Where games at this screen and against the computer are played.
    pub(crate) fn default_location(&self) -> Location {
        self.options.server.clone().map_or(Location::Offline, Location::Online)
    }

    /// What to offer when asking for a server.
    pub(crate) fn suggested_server(&self) -> String {
        self.known_server().map_or(format!("localhost:{}", ServerUrl::DEFAULT_PORT), |server| server.to_string())
    }

    fn known_server(&self) -> Option<ServerUrl> {
        self.options.server.clone().or_else(|| self.preferences.server.as_ref()?.parse().ok())
    }

    /// Where to look for what is only on servers.
    pub(crate) fn known_server_or_offline(&self) -> Location {
        self.known_server().map_or(Location::Offline, Location::Online)
    }

    /// Everywhere that the user may have games.
    pub(crate) fn locations(&self) -> Vec<Location> {
        let mut locations: Vec<_> =
            [self.default_location()].into_iter().chain(self.known_server().map(Location::Online)).collect();
        locations.dedup();
        locations
    }

    /// The name that the user goes by at `place`.
    pub(crate) fn name_at(&self, location: &Location) -> String {
        if *location == Location::Offline && self.options.name.is_none() { os_user_name() } else { self.online_name() }
    }

    pub(crate) fn online_name(&self) -> String {
        self.options.name.as_ref().map(Name::to_string).or(self.preferences.name.clone()).unwrap_or_else(os_user_name)
    }

    /// Goes by `name` online from now on.
    pub(crate) fn set_online_name(&mut self, name: &Name) {
        match &mut self.options.name {
            Some(given) => *given = name.clone(),
            None => self.preferences.name = Some(name.to_string()),
        }
    }

    /// The tokens of the user's present name at `place`.
    pub(crate) fn token_file(&self, location: &Location) -> TokenFile {
        TokenFile::new(&self.options.config_folder, location.server(), &self.name_at(location))
    }

    pub(crate) fn save_token(&self, location: &Location, token: &Token) -> Result<(), Error> {
        let tokens = self.token_file(location);
        tokens.save(token).map_err(Error::in_file(tokens.path()))
    }

    /// If the link is a private one: becomes the player who made it, and says so.
    pub(crate) async fn redeem_transfer_code(&mut self) -> Result<Option<String>, Error> {
        let Some((code, server)) = self.options.link.as_mut().and_then(|it| it.code.take().zip(it.server.clone()))
        else {
            return Ok(None);
        };
        let login = Login::transferred(code);
        let (welcome, location) =
            (Connection::open(server.clone(), &login).await?.welcome().clone(), Location::Online(server));
        if self.options.name.is_none() {
            self.set_online_name(&welcome.who.name);
        }
        self.save_token(&location, &welcome.token)?;
        Ok(Some(format!("You are now {} {location}.", welcome.who)))
    }

    pub(crate) async fn connect(&mut self, location: &Location) -> Result<Session, Error> {
        let (server, name, tokens) = (location.server(), self.name_at(location), self.token_file(location));
        // A server inside this program is known by its database, and may have had another port before.
        let is_host = self.options.is_hosting();
        let host_tokens = is_host.then(|| TokenFile::new(&self.options.config_folder, None, &format!("host: {name}")));
        let known = host_tokens.iter().chain([&tokens]).map(TokenFile::load).collect::<Result<Vec<_>, _>>();
        let login = Login::guest(&name).with_tokens(known.map_err(Error::in_file(tokens.path()))?.concat());
        let login = login.with_access(self.options.access_code.clone());
        let connection = match server {
            Some(server) => Connection::open(server.clone(), &login).await?,
            None => Connection::open(self.offline.clone(), &login).await.map_err(explain_offline_failure)?,
        };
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
        let mut session = self.connect(location).await?;
        let room = session.enter_room(Request::Create(Box::new(game.create_request()))).await?;
        Ok((session, room))
    }

    /// To be called as the user enters a room, so that [`Self::pause_timed_game`] knows of it.
    pub(crate) fn track_timed_game(&mut self, session: &Session, CurrentRoom { state, .. }: &CurrentRoom) {
        self.timed_offline_room =
            (session.location == Location::Offline && state.clock.is_some()).then_some(state.room);
    }

    /// Pauses the timed offline game that the user has left. Otherwise its clock would run whenever `oxo play` does.
    pub(crate) async fn pause_timed_game(&mut self) -> Result<(), Error> {
        let Some(room) = self.timed_offline_room.take() else { return Ok(()) };
        let mut session = self.connect(&Location::Offline).await?;
        // If the pause cannot be had, as on another person's turn, the clock runs as it would online.
        tokio::time::timeout(PAUSE_TIMEOUT, session.pause(room)).await.unwrap_or(Ok(()))
    }

    /// Looks at a game without entering its room. A bare id is sought in each of [`Self::locations`].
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

/// The game that `link` names, sought where the clients would seek it.
pub async fn fetch(options: Options, offline: impl Locate + Clone, link: &Link) -> Result<State, Error> {
    Ok(Connector::read_only(options, offline).find_game(link).await?.1)
}

/// A tournament on `options.server`, or on the last server used.
pub async fn fetch_tournament(
    options: Options,
    offline: impl Locate + Clone,
    id: TournamentId,
) -> Result<Tournament, Error> {
    let mut connector = Connector::read_only(options, offline);
    let mut session = connector.connect(&connector.known_server_or_offline()).await?;
    Ok(session.connection.ask_tournament(Request::Tournament(FollowTournament::new(id, None))).await?)
}

/// Whether `link` asks for one past game, to be replayed, rather than for its room.
pub(crate) fn links_to_finished_game(link: &Link, state: &State) -> bool {
    state.status == Status::Finished && link.game.is_some_and(|game| game.number.is_some())
}

/// An offline server that was found but does not answer is inside another terminal's `oxo play`.
fn explain_offline_failure(error: oxo_client::Error) -> oxo_client::Error {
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

fn os_user_name() -> String {
    let from = |variable| std::env::var(variable).ok()?.parse::<Name>().ok();
    from("USER").or_else(|| from("USERNAME")).map_or_else(|| "Player".into(), |name| name.to_string())
}
