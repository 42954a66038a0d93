//! Reaching games: offline or on a server, under which name, with which token.

use std::time::Duration;

use oxo_client::{Connection, Link, Locate, Login, ServerUrl, TokenFile};
use oxo_protocol::{
    ErrorCode, FollowTournament, Name, Refusal, Replay, Request, RoomId, State, Status, Token, Tournament, TournamentId,
};

use super::location::Place;
use super::preferences::Preferences;
use super::session::Visit;
use crate::error::Error;
use crate::game::{NewGame, Table};
use crate::options::Options;

const PAUSE_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) struct Desk<L> {
    pub options: Options,
    offline: L,
    preferences: Preferences,
    /// The offline game that the user is in, if it has a clock.
    timed: Option<RoomId>,
    /// Whether the servers that it visits are to be remembered.
    remembers: bool,
}

impl<L: Locate + Clone> Desk<L> {
    pub(crate) fn new(options: Options, offline: L) -> Self {
        Self { preferences: Preferences::load(&options.config_folder), options, offline, timed: None, remembers: true }
    }

    /// For a command that only reads, and so leaves the user's usual server as it is.
    fn for_reading(options: Options, offline: L) -> Self {
        Self { remembers: false, ..Self::new(options, offline) }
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
        let login = Login::transferred(code);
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
        // A server inside this program is known by its database, and may have had another port before.
        let is_host = self.options.is_hosting();
        let as_host = is_host.then(|| TokenFile::new(&self.options.config_folder, None, &format!("host: {name}")));
        let known = as_host.iter().chain([&tokens]).map(TokenFile::load).collect::<Result<Vec<_>, _>>();
        let login = Login::guest(&name).with_tokens(known.map_err(Error::in_file(tokens.path()))?.concat());
        let login = login.with_access(self.options.access_code.clone());
        let connection = match server {
            Some(server) => Connection::open(server.clone(), &login).await?,
            None => Connection::open(self.offline.clone(), &login).await.map_err(blame_the_owner)?,
        };
        as_host
            .iter()
            .chain([&tokens])
            .try_for_each(|file| file.save(&connection.welcome().token))
            .map_err(Error::in_file(tokens.path()))?;
        if let Some(server) = server.filter(|_| self.remembers && !is_host) {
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
                let state = visit.connection.ask_state(Request::Replay(Replay::new(game))).await?;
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
    Ok(Desk::for_reading(options, offline).find(link).await?.1)
}

/// A tournament on `options.server`, or on the last server used.
pub async fn fetch_tournament(
    options: Options,
    offline: impl Locate + Clone,
    id: TournamentId,
) -> Result<Tournament, Error> {
    let mut desk = Desk::for_reading(options, offline);
    let mut visit = desk.visit(&desk.usual_place()).await?;
    Ok(visit.connection.ask_tournament(Request::Tournament(FollowTournament::new(id, None))).await?)
}

/// Whether `link` asks for one past game, to be replayed, rather than for its room.
pub(crate) fn names_finished_game(link: &Link, state: &State) -> bool {
    state.status == Status::Finished && link.game.is_some_and(|game| game.number.is_some())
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
