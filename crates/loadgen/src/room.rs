//! The clients of one room: two players, who move at random and start a rematch after each game, and the spectators.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use oxo_client::ServerUrl;
use oxo_protocol::{Clock, Create, Hello, InRoom, Join, Offer, OfferKind, Play, Request, RoomId, Seq, Token};
use oxo_rules::{Coord, Game, Rules, Seat};
use rand::seq::SliceRandom;

use crate::socket::Socket;

/// The most sockets that one room opens at a time.
const CONCURRENT_CONNECTS: usize = 32;
/// How long a request may go unanswered before the run fails.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

/// The settings that all the rooms of a run share.
pub(crate) struct RoomConfig {
    pub servers: Vec<ServerUrl>,
    pub access_code: Option<Token>,
    pub rules: Rules,
    pub clock: Option<Clock>,
    pub spectators: u32,
}

pub(crate) struct Room {
    /// The room's index in the run, which decides the server of each socket.
    number: usize,
    id: RoomId,
    /// The sockets of the two players, in seat order, followed by those of the spectators.
    sockets: Vec<Socket>,
    /// A local copy of the game, which tells whose turn it is and when the game is over.
    game: Game,
    /// The empty cells, shuffled. Each move takes the last one.
    cells: Vec<Coord>,
    first_to_move: Seat,
}

/// When a move was sent, and when the opponent received it.
pub(crate) struct MoveTiming {
    pub sent: Instant,
    pub arrived: Instant,
}

impl RoomConfig {
    /// Picks the server for one socket. With several servers, a room's two players connect to different ones.
    fn server_of(&self, room_number: usize, socket: usize) -> &ServerUrl {
        &self.servers[(room_number + socket) % self.servers.len()]
    }

    async fn connect_guest(&self, room_number: usize, socket: usize) -> Result<Socket> {
        let mut hello = Hello::guest("Bench", false);
        hello.access.clone_from(&self.access_code);
        Socket::open(self.server_of(room_number, socket), hello).await
    }
}

impl Room {
    /// Creates a room on the server, and connects its players and spectators.
    pub(crate) async fn open(config: &RoomConfig, number: usize, progress: &ProgressBar) -> Result<Self> {
        let mut create = Create::default();
        (create.size, create.k, create.clock) =
            (Some(config.rules.size().into()), Some(config.rules.k().into()), config.clock);
        let mut creator = with_timeout(config.connect_guest(number, 0)).await?;
        with_timeout(creator.request(Request::Create(Box::new(create)))).await?;
        let room = creator.room.context("the server named no room")?;
        progress.inc(1);

        let enter = async |index| {
            let mut socket = config.connect_guest(number, index).await?;
            socket.request(join_or_watch(room, index)).await?;
            progress.inc(1);
            Ok(socket)
        };
        let others = stream::iter(1..2 + config.spectators as usize).map(|index| with_timeout(enter(index)));
        let mut sockets: Vec<_> = others.buffered(CONCURRENT_CONNECTS).try_collect().await?;
        sockets.insert(0, creator);
        let (game, cells) = new_game(config.rules, Seat::FIRST);
        let mut opened = Self { number, id: room, sockets, game, cells, first_to_move: Seat::FIRST };
        with_timeout(opened.sync_all_sockets(opened.sockets[1].seq)).await?;
        Ok(opened)
    }

    /// Plays one move, and returns when every socket in the room has received it. If the move ends the game, this also
    /// starts the rematch.
    pub(crate) async fn play_move(&mut self) -> Result<MoveTiming> {
        let seat = self.game.turn().expect("a game that is over is followed by another");
        let at = self.cells.pop().expect("a game that is not over has an empty cell");
        let (room, seq, row, col) = (self.id, self.seq(), at.row.into(), at.col.into());
        self.game.play(self.game.check(seat, row, col)?);
        let exchange = async {
            let sent = Instant::now();
            self.sockets[seat.index()].send(Request::Move(Play::new(room, seq, row, col))).await?;
            self.sockets[1 - seat.index()].read_until(seq.next()).await?;
            let timing = MoveTiming { sent, arrived: Instant::now() };
            self.sync_all_sockets(seq.next()).await?;
            if self.game.outcome().is_some() {
                Box::pin(self.rematch(seq.next().next())).await?;
            }
            Ok(timing)
        };
        with_timeout(exchange).await
    }

    pub(crate) fn is_at_new_game(&self) -> bool {
        self.game.moves().is_empty()
    }

    pub(crate) fn resyncs(&self) -> u64 {
        self.sockets.iter().map(|socket| socket.resyncs).sum()
    }

    pub(crate) async fn send_keepalive(&mut self) -> Result<()> {
        try_join_all(self.sockets.iter_mut().map(Socket::send_keepalive)).await.map(drop)
    }

    /// Closes every socket immediately, which frees its local port, and returns a future that reconnects them all at
    /// once. The future fails if the room has lost or gained an event, and completes after one more move.
    pub(crate) fn reconnect(mut self, config: Arc<RoomConfig>) -> impl Future<Output = Result<Self>> {
        let (number, room, sessions) =
            (self.number, self.id, Vec::from_iter(self.sockets.drain(..).map(Socket::disconnect)));
        let reopen = move |(index, (token, last_seq)): (usize, (Option<Token>, Seq))| {
            let config = Arc::clone(&config);
            async move {
                let hello = Hello::returning(token.context("the server gave no token")?);
                let mut socket = Socket::open(config.server_of(number, index), hello).await?;
                socket.request(join_or_watch(room, index)).await?;
                ensure!(
                    socket.seq == last_seq,
                    "room {room} had {} events, and came back with {}",
                    last_seq.0,
                    socket.seq.0
                );
                Ok(socket)
            }
        };
        let reopening = try_join_all(sessions.into_iter().enumerate().map(reopen));
        async move {
            self.sockets = with_timeout(reopening).await?;
            self.play_move().await.map(|_| self)
        }
    }

    /// Offers and accepts a rematch. `ended` is the sequence number of the event that ended the game.
    async fn rematch(&mut self, ended: Seq) -> Result<()> {
        let (room, what) = (self.id, OfferKind::Rematch);
        self.sockets[0].request(Request::Offer(Offer::new(room, ended, what))).await?;
        self.sockets[1].request(Request::Accept(Offer::new(room, ended, what))).await?;
        let rules = self.game.rules();
        self.first_to_move = rules.seats().after(self.first_to_move).expect("there are two seats");
        (self.game, self.cells) = new_game(rules, self.first_to_move);
        self.sync_all_sockets(self.sockets[1].seq).await
    }

    /// Reads each socket until it has received the event `seq`.
    async fn sync_all_sockets(&mut self, seq: Seq) -> Result<()> {
        for socket in &mut self.sockets {
            socket.read_until(seq).await?;
        }
        Ok(())
    }

    fn seq(&self) -> Seq {
        self.sockets[0].seq
    }
}

fn join_or_watch(room: RoomId, socket: usize) -> Request {
    if socket < 2 { Request::Join(Join::new(room, None)) } else { Request::Watch(InRoom::new(room)) }
}

fn new_game(rules: Rules, first: Seat) -> (Game, Vec<Coord>) {
    let game = Game::new(rules, first);
    let mut cells = Vec::from_iter(game.board().coords());
    cells.shuffle(&mut rand::rng());
    (game, cells)
}

async fn with_timeout<T>(exchange: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = tokio::time::timeout(REQUEST_TIMEOUT, exchange).await;
    outcome.ok().with_context(|| format!("the server gave no answer in {} s", REQUEST_TIMEOUT.as_secs()))?
}
