//! The results of a run. `Serialize` gives the output of `oxo bench --json`, so field names must not change. `Display`
//! gives the table.

use std::fmt;
use std::time::Duration;

use hdrhistogram::Histogram;
use oxo_rules::Rules;
use serde::Serialize;

use crate::scheduler::Measurements;

/// Throughput, latency and resource use over one run.
#[derive(Serialize)]
pub struct Report {
    rooms: u32,
    spectators: u32,
    sockets: u64,
    size: u8,
    k: u8,
    rate: Option<u32>,
    seconds: f64,
    moves: u64,
    games: u64,
    /// How many times a socket was sent a full state instead of the events that it had missed.
    resyncs: u64,
    moves_per_second: f64,
    /// The time until the opponent received a move. With a fixed rate it counts from when the move was scheduled, and
    /// otherwise from when it was sent.
    latency_ms: Latency,
    /// The time from sending a move until the opponent received it.
    since_sent_ms: Latency,
    /// The average number of cores that the load generator kept busy.
    pub(crate) load_cores: Option<f64>,
    /// The server's resource use. It is known only for a child server, on a system with `/proc`.
    pub(crate) server: Option<ServerCost>,
    /// The time from killing the server until every room had played another move.
    pub(crate) restart_seconds: Option<f64>,
}

/// Latency percentiles, in milliseconds.
#[derive(Serialize)]
struct Latency {
    p50: f64,
    p99: f64,
    p999: f64,
    max: f64,
}

/// The server's use of CPU and memory.
#[derive(Serialize)]
pub(crate) struct ServerCost {
    /// The average number of cores that the server kept busy.
    cores: f64,
    cpu_us_per_move: f64,
    /// The CPU time for a move, divided by the number of sockets that receive each move.
    cpu_us_per_delivery: f64,
    /// The growth in resident memory over the idle server, divided by the number of sockets.
    kib_per_socket: f64,
    idle_mib: f64,
    start_up_ms: f64,
}

impl Report {
    pub(crate) fn new(
        rules: Rules,
        rooms: u32,
        spectators: u32,
        rate: Option<u32>,
        measurements: &Measurements,
    ) -> Self {
        let (moves, seconds) = (measurements.since_sent.len(), measurements.elapsed.as_secs_f64());
        Self {
            rooms,
            spectators,
            sockets: u64::from(rooms) * (2 + u64::from(spectators)),
            size: rules.size(),
            k: rules.k(),
            rate,
            seconds,
            moves,
            games: measurements.games,
            resyncs: measurements.resyncs,
            moves_per_second: moves as f64 / seconds,
            latency_ms: Latency::of(if rate.is_some() { &measurements.since_due } else { &measurements.since_sent }),
            since_sent_ms: Latency::of(&measurements.since_sent),
            load_cores: None,
            server: None,
            restart_seconds: None,
        }
    }
}

impl Latency {
    fn of(micros: &Histogram<u64>) -> Self {
        let [p50, p99, p999, max] =
            [0.5, 0.99, 0.999, 1.0].map(|quantile| micros.value_at_quantile(quantile) as f64 / 1e3);
        Self { p50, p99, p999, max }
    }
}

impl ServerCost {
    pub(crate) fn new(
        run: &Report,
        start_up: Duration,
        cpu_time: Duration,
        [idle_bytes, loaded_bytes]: [u64; 2],
    ) -> Self {
        let cpu_us_per_move = cpu_time.as_secs_f64() * 1e6 / run.moves as f64;
        Self {
            cores: cpu_time.as_secs_f64() / run.seconds,
            cpu_us_per_move,
            cpu_us_per_delivery: cpu_us_per_move / (2.0 + f64::from(run.spectators)),
            kib_per_socket: loaded_bytes.saturating_sub(idle_bytes) as f64 / 1024.0 / run.sockets as f64,
            idle_mib: idle_bytes as f64 / f64::from(1 << 20),
            start_up_ms: start_up.as_secs_f64() * 1e3,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rooms, sockets, size, k, moves, seconds, games, moves_per_second, .. } = self;
        writeln!(f, "Rooms               {rooms}, on {size}×{size} with {k} in a row")?;
        match self.resyncs {
            0 => writeln!(f, "Sockets             {sockets}, and each got every event in order")?,
            resyncs => writeln!(f, "Sockets             {sockets}, which were caught up by {resyncs} fresh states")?,
        }
        writeln!(f, "Moves               {moves} in {seconds:.1} s, {moves_per_second:.0} a second")?;
        write!(f, "Games finished      {games}")?;
        if let Some(ServerCost { cores, cpu_us_per_move, cpu_us_per_delivery, kib_per_socket, idle_mib, .. }) =
            self.server
        {
            let each = format!("{cpu_us_per_move:.1} µs a move, {cpu_us_per_delivery:.1} µs a delivery");
            write!(f, "\nServer's CPU        {each}, {cores:.2} cores")?;
            write!(f, "\nServer's memory     {kib_per_socket:.1} KiB a socket, above {idle_mib:.1} MiB when idle")?;
        }
        if let Some(cores) = self.load_cores {
            write!(f, "\nThe load's own CPU  {cores:.2} cores")?;
        }
        if let Some(seconds) = self.restart_seconds {
            write!(f, "\nAfter a kill        every room played again within {seconds:.2} s")?;
        }
        write!(f, "\n\nTo the opponent, ms {:>9}{:>9}{:>9}{:>9}", "p50", "p99", "p99.9", "slowest")?;
        let from_due = self.rate.map(|_| ("from when due", &self.latency_ms));
        for (from, Latency { p50, p99, p999, max }) in
            from_due.into_iter().chain([("from sending", &self.since_sent_ms)])
        {
            write!(f, "\n  {from:18}{p50:9.2}{p99:9.2}{p999:9.2}{max:9.2}")?;
        }
        match self.rate.filter(|&rate| *moves_per_second < 0.95 * f64::from(rate)) {
            Some(rate) => write!(f, "\n\nThe rate of {rate} a second was not kept up."),
            None => Ok(()),
        }
    }
}
