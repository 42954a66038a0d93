//! Runs all the rooms, decides when each one moves, and records the latencies.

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

use crate::room::{MoveTiming, Room, RoomConfig};

/// The most rooms that are being opened at once.
const CONCURRENT_ROOM_OPENS: usize = 64;
/// How often a room's sockets send a keepalive, so that the server does not drop them between moves.
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(20);

/// Owns the rooms through the phases of a run: opening, playing, and reconnecting after a restart.
pub(crate) struct Scheduler {
    config: Arc<RoomConfig>,
    rooms: Vec<Room>,
    new_bar: fn(u64) -> ProgressBar,
}

/// What was measured while the rooms played.
#[derive(Clone)]
pub(crate) struct Measurements {
    /// Microseconds from sending each move until the opponent received it.
    pub since_sent: Histogram<u64>,
    /// Microseconds from when each move was scheduled until the opponent received it. This includes any time that the
    /// move waited for the room's previous one.
    pub since_due: Histogram<u64>,
    /// How many games were finished.
    pub games: u64,
    /// How many times a socket was sent a full state instead of the events that it had missed.
    pub resyncs: u64,
    pub elapsed: Duration,
}

impl Scheduler {
    pub(crate) async fn open_rooms(config: RoomConfig, count: u32, new_bar: fn(u64) -> ProgressBar) -> Result<Self> {
        let bar = new_bar(u64::from(count) * u64::from(2 + config.spectators)).with_message("sockets");
        let opening = stream::iter(0..count as usize).map(|number| Room::open(&config, number, &bar));
        let rooms = opening.buffer_unordered(CONCURRENT_ROOM_OPENS).try_collect().await?;
        Ok(Self { config: Arc::new(config), rooms, new_bar })
    }

    /// Plays in every room. With a `rate`, every move that is scheduled within `duration` is played, even if that takes
    /// longer.
    pub(crate) async fn play(&mut self, rate: Option<u32>, duration: Duration) -> Result<Measurements> {
        let new_histogram = || Histogram::new(3).expect("three digits are within its range");
        let measurements = Measurements {
            since_sent: new_histogram(),
            since_due: new_histogram(),
            games: 0,
            resyncs: 0,
            elapsed: duration,
        };
        let (measurements, started) = (Arc::new(Mutex::new(measurements)), Instant::now());
        let (mut due_senders, mut tasks) = (Vec::new(), JoinSet::new());
        for room in self.rooms.drain(..) {
            let pace = match rate {
                Some(_) => {
                    let (due_sender, due_times) = mpsc::unbounded_channel();
                    due_senders.push(due_sender);
                    Pace::Scheduled(due_times)
                }
                None => Pace::UnthrottledUntil(started + duration),
            };
            tasks.spawn(play_room(room, pace, Arc::clone(&measurements)));
        }
        if let Some(rate) = rate {
            // This needs its own thread, because Tokio's timers fire up to a millisecond late.
            std::thread::Builder::new().spawn(move || send_due_times(&due_senders, rate, duration))?;
        }
        let (bar, mut redraw) = ((self.new_bar)(duration.as_secs()), tokio::time::interval(Duration::from_millis(250)));
        loop {
            tokio::select! {
                room = tasks.join_next() => match room {
                    Some(room) => self.rooms.push(room??),
                    None => break,
                },
                _ = redraw.tick(), if !bar.is_hidden() => {
                    bar.set_message(format!("seconds, {} moves", measurements.lock().since_sent.len()));
                    bar.set_position(started.elapsed().as_secs());
                }
            }
        }
        Ok(Measurements { elapsed: started.elapsed().max(duration), ..measurements.lock().clone() })
    }

    /// Reconnects every socket after a server restart, and returns when every room has played one more move.
    pub(crate) async fn reconnect(&mut self) -> Result<()> {
        let bar = (self.new_bar)(self.rooms.len() as u64).with_message("rooms");
        let reconnects = Vec::from_iter(self.rooms.drain(..).map(|room| room.reconnect(Arc::clone(&self.config))));
        let mut tasks = JoinSet::from_iter(reconnects);
        while let Some(room) = tasks.join_next().await {
            self.rooms.push(room??);
            bar.inc(1);
        }
        Ok(())
    }
}

/// When a room makes its next move.
enum Pace {
    /// As soon as the previous move is delivered, until this deadline.
    UnthrottledUntil(Instant),
    /// Once for each due time that arrives on this channel, until it closes.
    Scheduled(UnboundedReceiver<Instant>),
}

/// Plays moves in one room until `pace` ends, and then returns the room.
async fn play_room(mut room: Room, mut pace: Pace, measurements: Arc<Mutex<Measurements>>) -> Result<Room> {
    let mut last_keepalive = Instant::now();
    loop {
        if last_keepalive.elapsed() >= KEEPALIVE_INTERVAL {
            room.send_keepalive().await?;
            last_keepalive = Instant::now();
        }
        let due = match &mut pace {
            Pace::UnthrottledUntil(end) => Some(Instant::now()).filter(|now| now < end),
            Pace::Scheduled(due_times) => match timeout(KEEPALIVE_INTERVAL, due_times.recv()).await {
                Ok(due) => due,
                Err(_) => continue,
            },
        };
        let Some(due) = due else {
            measurements.lock().resyncs += room.resyncs();
            return Ok(room);
        };
        let MoveTiming { sent, arrived } = room.play_move().await?;
        let mut measurements = measurements.lock();
        measurements.since_sent.record((arrived - sent).as_micros() as u64)?;
        measurements.since_due.record((arrived - due).as_micros() as u64)?;
        measurements.games += u64::from(room.is_at_new_game());
    }
}

/// Schedules `rate` moves a second, giving them to the rooms in round-robin order.
///
/// The load is open-loop: this never waits for a room. So a server stall adds to the latency of every move queued
/// behind it, which avoids coordinated omission.
fn send_due_times(due_senders: &[UnboundedSender<Instant>], rate: u32, duration: Duration) {
    let started = Instant::now();
    for (number, due_sender) in (0..(f64::from(rate) * duration.as_secs_f64()) as u64).zip(due_senders.iter().cycle()) {
        let due = started + Duration::from_secs_f64(number as f64 / f64::from(rate));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        if due_sender.send(due).is_err() {
            return;
        }
    }
}
