//! The Prometheus metrics. They are global to the process, as is usual for Prometheus. No label names a room or a
//! player, so the number of series is bounded.

use std::sync::LazyLock;

use prometheus::core::Collector;
use prometheus::{Histogram, HistogramOpts, IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder};

/// Histogram buckets in seconds. They range from a commit on a fast disk to a store that is stuck.
const BUCKETS: [f64; 12] = [0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0];

pub(crate) struct Metrics {
    registry: Registry,
    pub sockets: IntGauge,
    pub rooms: IntGauge,
    pub tournaments: IntGauge,
    pub players: IntGauge,
    pub ready: IntGauge,
    pub moves: IntCounter,
    pub panics: IntCounter,
    pub refusals: IntCounterVec,
    pub limited: IntCounterVec,
    pub nodes: IntGauge,
    pub resyncs: IntCounter,
    pub node_messages_sent: IntCounterVec,
    pub node_messages_received: IntCounterVec,
    pub packets_sent: IntCounter,
    pub commit_time: Histogram,
    pub move_time: Histogram,
}

pub(crate) static METRICS: LazyLock<Metrics> = LazyLock::new(|| {
    let registry = Registry::new();
    let gauge = |name, help| register(&registry, IntGauge::new(name, help));
    let counter = |name, help| register(&registry, IntCounter::new(name, help));
    let counters = |name, help, label| register(&registry, IntCounterVec::new(Opts::new(name, help), &[label]));
    let timer =
        |name, help| register(&registry, Histogram::with_opts(HistogramOpts::new(name, help).buckets(BUCKETS.into())));
    Metrics {
        sockets: gauge("oxo_sockets", "Open WebSockets, the server's own bots' among them."),
        rooms: gauge("oxo_rooms", "Rooms in memory."),
        tournaments: gauge("oxo_tournaments", "Tournaments in memory."),
        players: gauge("oxo_players", "Players in memory."),
        ready: gauge("oxo_ready", "1 while the store takes writes."),
        moves: counter("oxo_moves_total", "Moves committed."),
        panics: counter("oxo_panics_total", "Panics that were survived."),
        refusals: counters("oxo_refusals_total", "Requests on sockets that were refused.", "code"),
        limited: counters("oxo_limited_total", "Times that a limit turned something away.", "limit"),
        nodes: gauge("oxo_cluster_nodes", "Living nodes, this one among them. 0 on SQLite."),
        resyncs: counter("oxo_cluster_resyncs_total", "Times that the session with another node was reset."),
        node_messages_sent: counters("oxo_cluster_sent_total", "Messages to other nodes.", "kind"),
        node_messages_received: counters("oxo_cluster_received_total", "Messages from other nodes.", "kind"),
        packets_sent: counter(
            "oxo_cluster_packets_total",
            "NATS packets to other nodes, each with any number of messages.",
        ),
        commit_time: timer("oxo_commit_duration_seconds", "From the start of a commit to its end."),
        move_time: timer("oxo_move_duration_seconds", "From reading a move to queueing its reply."),
        registry,
    }
});

fn register<T: Collector + Clone + 'static>(registry: &Registry, metric: prometheus::Result<T>) -> T {
    let metric = metric.expect("the names are valid");
    registry.register(Box::new(metric.clone())).expect("the names are distinct");
    metric
}

impl Metrics {
    /// Every metric, in Prometheus's text format.
    pub(crate) fn text(&self) -> String {
        TextEncoder::new().encode_to_string(&self.registry.gather()).expect("every metric has a name and a value")
    }
}
