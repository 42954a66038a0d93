//! All the rooms of a run, and the pace at which they play.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use hdrhistogram::Histogram;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::room::{Plan, Table, Timing};

/// How many rooms are being opened at a time.
const OPENINGS: usize = 64;
/// How long a room waits for its next move before its sockets show that they are alive.
const QUIET: Duration = Duration::from_secs(20);

pub(crate) struct Crowd {
    plan: Arc<Plan>,
    tables: Vec<Table>,
    new_bar: fn(u64) -> ProgressBar,
}

/// Times are in microseconds, until the opponent had the move.
#[derive(Clone)]
pub(crate) struct Played {
    pub since_sent: Histogram<u64>,
    pub since_due: Histogram<u64>,
    pub games: u64,
    pub resyncs: u64,
    pub time: Duration,
}

impl Crowd {
    pub(crate) async fn gather(plan: Plan, rooms: u32, new_bar: fn(u64) -> ProgressBar) -> Result<Self> {
        let bar = new_bar(u64::from(rooms) * u64::from(2 + plan.spectators)).with_message("sockets");
        let opening = stream::iter(0..rooms as usize).map(|number| Table::open(&plan, number, &bar));
        let tables = opening.buffer_unordered(OPENINGS).try_collect().await?;
        Ok(Self { plan: Arc::new(plan), tables, new_bar })
    }

    /// At a `rate`, every move that falls due within `time` is made, however late that ends.
    pub(crate) async fn play(&mut self, rate: Option<u32>, time: Duration) -> Result<Played> {
        let times = || Histogram::new(3).expect("three digits are within its range");
        let played = Played { since_sent: times(), since_due: times(), games: 0, resyncs: 0, time };
        let (played, began) = (Arc::new(Mutex::new(played)), Instant::now());
        let (mut bells, mut playing) = (Vec::new(), JoinSet::new());
        for table in self.tables.drain(..) {
            let pace = match rate {
                Some(_) => {
                    let (bell, dues) = mpsc::unbounded_channel();
                    bells.push(bell);
                    Pace::Told(dues)
                }
                None => Pace::Until(began + time),
            };
            playing.spawn(keep_playing(table, pace, Arc::clone(&played)));
        }
        if let Some(rate) = rate {
            // A thread of its own, as the runtime's timers are up to a millisecond late.
            std::thread::Builder::new().spawn(move || ring(&bells, rate, time))?;
        }
        let (bar, mut redraw) = ((self.new_bar)(time.as_secs()), tokio::time::interval(Duration::from_millis(250)));
        loop {
            tokio::select! {
                table = playing.join_next() => match table {
                    Some(table) => self.tables.push(table??),
                    None => return Ok(Played { time: began.elapsed().max(time), ..played.lock().clone() }),
                },
                _ = redraw.tick(), if !bar.is_hidden() => {
                    bar.set_message(format!("seconds, {} moves", played.lock().since_sent.len()));
                    bar.set_position(began.elapsed().as_secs());
                }
            }
        }
    }

    /// Returns when every room has had a move on new sockets.
    pub(crate) async fn come_back(&mut self) -> Result<()> {
        let bar = (self.new_bar)(self.tables.len() as u64).with_message("rooms");
        let hung_up = Vec::from_iter(self.tables.drain(..).map(|table| table.come_back(Arc::clone(&self.plan))));
        let mut returning = JoinSet::from_iter(hung_up);
        while let Some(table) = returning.join_next().await {
            self.tables.push(table??);
            bar.inc(1);
        }
        Ok(())
    }
}

enum Pace {
    /// As fast as it goes.
    Until(Instant),
    /// When each move is due.
    Told(UnboundedReceiver<Instant>),
}

async fn keep_playing(mut table: Table, mut pace: Pace, played: Arc<Mutex<Played>>) -> Result<Table> {
    let mut quiet_since = Instant::now();
    loop {
        if quiet_since.elapsed() >= QUIET {
            table.show_life().await?;
            quiet_since = Instant::now();
        }
        let due = match &mut pace {
            Pace::Until(end) => Some(Instant::now()).filter(|now| now < end),
            Pace::Told(dues) => match timeout(QUIET, dues.recv()).await {
                Ok(due) => due,
                Err(_) => continue,
            },
        };
        let Some(due) = due else {
            played.lock().resyncs += table.resyncs();
            return Ok(table);
        };
        let Timing { sent, arrived } = table.play().await?;
        let mut played = played.lock();
        played.since_sent.record((arrived - sent).as_micros() as u64)?;
        played.since_due.record((arrived - due).as_micros() as u64)?;
        played.games += u64::from(table.is_at_new_game());
    }
}

/// Tells the rooms in turn that a move is due. It never waits for them, so a stall counts against every move behind it.
fn ring(bells: &[UnboundedSender<Instant>], rate: u32, time: Duration) {
    let began = Instant::now();
    for (number, bell) in (0..(f64::from(rate) * time.as_secs_f64()) as u64).zip(bells.iter().cycle()) {
        let due = began + Duration::from_secs_f64(number as f64 / f64::from(rate));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        if bell.send(due).is_err() {
            return;
        }
    }
}
