//! The public connection, which passes messages between the session's state machine and the transport task.

use oxo_protocol::{Reply, Request, RequestId, State, Tournament, Welcome};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::error::Error;
use crate::login::Login;
use crate::server_support::require_support;
use crate::session::Session;
use crate::transport::{self, Locate, Outgoing, TransportEvent};
use crate::update::Update;

/// One player's connection to a server: requests go in, and updates come out. Dropping it closes the socket.
pub struct Connection {
    welcome: Welcome,
    session: Session,
    events: mpsc::Receiver<TransportEvent>,
    outgoing: Outgoing,
    /// When the session's delayed requests are to be retried.
    retry_at: Option<Instant>,
}

impl Connection {
    /// Connects and signs in. This first attempt fails if the server is unreachable, but later reconnects are retried
    /// indefinitely.
    pub async fn open(server: impl Locate, login: &Login) -> Result<Self, Error> {
        let (welcome, outgoing, events) = transport::start(server, login).await?;
        Ok(Self { session: Session::online(welcome.who.player), welcome, events, outgoing, retry_at: None })
    }

    /// The server's reply to the first `hello`, with the player's identity and token.
    pub fn welcome(&self) -> &Welcome {
        &self.welcome
    }

    /// Sends a request now, or after reconnecting if the socket is down. The reply arrives as an [`Update::Reply`].
    ///
    /// A request for a variant that the server lacks is not sent, and is answered with `not_allowed`.
    pub fn send(&mut self, mut request: Request) -> RequestId {
        // A request that creates something gets an idempotency key, so that resending it cannot create a second one.
        let key = match &mut request {
            Request::Create(create) => &mut create.key,
            Request::CreateTournament(create) => &mut create.key,
            Request::Seek(seek) => &mut seek.key,
            _ => &mut Some(String::new()),
        };
        key.get_or_insert_with(|| format!("{:032x}", rand::random::<u128>()));
        if let Err(refusal) = require_support(&request, self.welcome.variants) {
            return self.session.refuse(refusal);
        }
        let id = self.session.request(request);
        self.flush();
        id
    }

    /// Waits for the next update. It is cancel-safe, so it can be used in `select!`.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            match self.session.next_update() {
                Some(update) => return Ok(update),
                None => self.process_next_event().await?,
            }
        }
    }

    /// Sends a request and waits for its reply. Updates that arrive meanwhile are queued for [`Self::next`].
    pub async fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        let request_id = self.send(request);
        loop {
            let is_answer = |update: &Update| matches!(update, Update::Reply { id, .. } if *id == request_id);
            let position = self.session.updates.iter().rposition(is_answer);
            match position.and_then(|position| self.session.updates.remove(position)) {
                Some(Update::Reply { outcome, .. }) => return Ok(outcome?),
                _ => self.process_next_event().await?,
            }
        }
    }

    /// Like [`Self::ask`], for a request whose reply is a room's state: `create`, `join`, `watch` or `replay`.
    pub async fn ask_state(&mut self, request: Request) -> Result<State, Error> {
        match self.ask(request).await? {
            Reply::State(state) | Reply::Record(state) => Ok(*state),
            _ => Err(Error::Protocol("a `state` was expected".into())),
        }
    }

    /// Like [`Self::ask`], for a request whose reply is a tournament.
    pub async fn ask_tournament(&mut self, request: Request) -> Result<Tournament, Error> {
        match self.ask(request).await? {
            Reply::Tournament(tournament) => Ok(*tournament),
            _ => Err(Error::Protocol("a `tournament` was expected".into())),
        }
    }

    /// Waits for an event from the transport or for the retry timer, and passes it to the session.
    async fn process_next_event(&mut self) -> Result<(), Error> {
        let due = self.session.retry_in().map(|wait| Instant::now() + wait);
        self.retry_at = due.map(|due| self.retry_at.map_or(due, |earlier| earlier.min(due)));
        let event = match self.retry_at {
            Some(time) => timeout_at(time, self.events.recv()).await,
            None => Ok(self.events.recv().await),
        };
        match event {
            Ok(Some(TransportEvent::Frame(message))) => self.session.receive(*message),
            Ok(Some(TransportEvent::Disconnected)) => self.session.disconnected(),
            Ok(Some(TransportEvent::Connected(outgoing, variants))) => {
                (self.outgoing, self.welcome.variants) = (outgoing, variants);
                self.session.reconnected();
            }
            Ok(Some(TransportEvent::Fatal(error))) => return Err(error),
            Ok(None) => return Err(Error::Disowned),
            Err(_time_to_retry) => {
                self.retry_at = None;
                self.session.retry();
            }
        }
        self.flush();
        Ok(())
    }

    fn flush(&mut self) {
        for frame in self.session.take_outgoing() {
            // If the socket has just closed, the session resends the request after reconnecting.
            let _ = self.outgoing.send(frame);
        }
    }
}
