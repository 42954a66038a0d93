//! One room: two players who move at random and always want a rematch, and their spectators.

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
const DIALS: usize = 32;
/// How long a request may go unanswered before the run fails.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Plan {
    pub servers: Vec<ServerUrl>,
    pub access: Option<Token>,
    pub rules: Rules,
    pub clock: Option<Clock>,
    pub spectators: u32,
}

pub(crate) struct Table {
    number: usize,
    room: RoomId,
    /// The two players, and then the spectators.
    sockets: Vec<Socket>,
    game: Game,
    /// The cells that are left, in the order of play.
    cells: Vec<Coord>,
    first: Seat,
}

/// When a move was sent, and when the opponent had it.
pub(crate) struct Timing {
    pub sent: Instant,
    pub arrived: Instant,
}

impl Plan {
    /// With several servers, a room's two players are on different ones.
    fn server_of(&self, table: usize, socket: usize) -> &ServerUrl {
        &self.servers[(table + socket) % self.servers.len()]
    }

    async fn newcomer(&self, table: usize, socket: usize) -> Result<Socket> {
        let mut hello = Hello::guest("Bench", false);
        hello.access.clone_from(&self.access);
        Socket::open(self.server_of(table, socket), hello).await
    }
}

impl Table {
    pub(crate) async fn open(plan: &Plan, number: usize, progress: &ProgressBar) -> Result<Self> {
        let mut create = Create::default();
        (create.size, create.k, create.clock) =
            (Some(plan.rules.size().into()), Some(plan.rules.k().into()), plan.clock);
        let mut creator = patiently(plan.newcomer(number, 0)).await?;
        patiently(creator.ask(Request::Create(Box::new(create)))).await?;
        let room = creator.room.context("the server named no room")?;
        progress.inc(1);

        let enter = async |index| {
            let mut socket = plan.newcomer(number, index).await?;
            socket.ask(entry(room, index)).await?;
            progress.inc(1);
            Ok(socket)
        };
        let others = stream::iter(1..2 + plan.spectators as usize).map(|index| patiently(enter(index)));
        let mut sockets: Vec<_> = others.buffered(DIALS).try_collect().await?;
        sockets.insert(0, creator);
        let (game, cells) = new_game(plan.rules, Seat::FIRST);
        let mut table = Self { number, room, sockets, game, cells, first: Seat::FIRST };
        patiently(table.all_reach(table.sockets[1].seq)).await?;
        Ok(table)
    }

    /// Makes one move, and returns when everyone in the room has it and the next can follow.
    pub(crate) async fn play(&mut self) -> Result<Timing> {
        let seat = self.game.turn().expect("a game that is over is followed by another");
        let at = self.cells.pop().expect("a game that is not over has an empty cell");
        let (room, seq, row, col) = (self.room, self.seq(), at.row.into(), at.col.into());
        self.game.play(self.game.check(seat, row, col)?);
        let exchange = async {
            let sent = Instant::now();
            self.sockets[seat.index()].send(Request::Move(Play::new(room, seq, row, col))).await?;
            self.sockets[1 - seat.index()].reach(seq.next()).await?;
            let timing = Timing { sent, arrived: Instant::now() };
            self.all_reach(seq.next()).await?;
            if self.game.outcome().is_some() {
                Box::pin(self.rematch(seq.next().next())).await?;
            }
            Ok(timing)
        };
        patiently(exchange).await
    }

    pub(crate) fn is_at_new_game(&self) -> bool {
        self.game.moves().is_empty()
    }

    pub(crate) fn resyncs(&self) -> u64 {
        self.sockets.iter().map(|socket| socket.resyncs).sum()
    }

    pub(crate) async fn show_life(&mut self) -> Result<()> {
        try_join_all(self.sockets.iter_mut().map(Socket::show_life)).await.map(drop)
    }

    /// After a restart: closes every socket now, which frees its port. In the future that it returns, they all connect
    /// again at once, find the room as they left it, and hear the next move.
    pub(crate) fn come_back(mut self, plan: Arc<Plan>) -> impl Future<Output = Result<Self>> {
        let (number, room, absent) =
            (self.number, self.room, Vec::from_iter(self.sockets.drain(..).map(Socket::hang_up)));
        let again = move |(index, (token, known)): (usize, (Option<Token>, Seq))| {
            let plan = Arc::clone(&plan);
            async move {
                let hello = Hello::returning(token.context("the server gave no token")?);
                let mut socket = Socket::open(plan.server_of(number, index), hello).await?;
                socket.ask(entry(room, index)).await?;
                ensure!(socket.seq == known, "room {room} had {} events, and came back with {}", known.0, socket.seq.0);
                Ok(socket)
            }
        };
        let returning = try_join_all(absent.into_iter().enumerate().map(again));
        async move {
            self.sockets = patiently(returning).await?;
            self.play().await.map(|_| self)
        }
    }

    async fn rematch(&mut self, ended: Seq) -> Result<()> {
        let (room, what) = (self.room, OfferKind::Rematch);
        self.sockets[0].ask(Request::Offer(Offer::new(room, ended, what))).await?;
        self.sockets[1].ask(Request::Accept(Offer::new(room, ended, what))).await?;
        let rules = self.game.rules();
        self.first = rules.seats().after(self.first).expect("there are two seats");
        (self.game, self.cells) = new_game(rules, self.first);
        self.all_reach(self.sockets[1].seq).await
    }

    async fn all_reach(&mut self, seq: Seq) -> Result<()> {
        for socket in &mut self.sockets {
            socket.reach(seq).await?;
        }
        Ok(())
    }

    fn seq(&self) -> Seq {
        self.sockets[0].seq
    }
}

fn entry(room: RoomId, socket: usize) -> Request {
    if socket < 2 { Request::Join(Join::new(room, None)) } else { Request::Watch(InRoom::new(room)) }
}

fn new_game(rules: Rules, first: Seat) -> (Game, Vec<Coord>) {
    let game = Game::new(rules, first);
    let mut cells = Vec::from_iter(game.board().coords());
    cells.shuffle(&mut rand::rng());
    (game, cells)
}

async fn patiently<T>(exchange: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = tokio::time::timeout(PATIENCE, exchange).await;
    outcome.ok().with_context(|| format!("the server gave no answer in {} s", PATIENCE.as_secs()))?
}
