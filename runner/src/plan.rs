//! What the user has asked of a run.

use std::collections::BTreeMap;
use std::time::Duration;

use oxo_client::ServerUrl;
use oxo_engine::Level;
use oxo_protocol::{CreateTournament, HasRuleset, Name, System, Token};
use oxo_submissions::{Sandbox, Submission};
use serde_json::json;

use crate::cores::Cores;

pub struct Plan {
    pub server: ServerUrl,
    /// Whether the server is the run's own, so that its bots may claim their names.
    pub is_own_server: bool,
    pub access_code: Option<Token>,
    pub organiser: Name,
    pub request: CreateTournament,
    pub seed: Option<u64>,
    pub yardsticks: Vec<Level>,
    pub cores: Cores,
    pub pace: Duration,
}

/// What a run must not change when it is resumed. A ladder may change its bots and their limits, but not its game.
pub(crate) fn terms(plan: &Plan, sandbox: &Sandbox, submissions: &[Submission]) -> BTreeMap<String, String> {
    let CreateTournament { title, system, rounds, move_ms, opening, rated, listed, round_ms, .. } = &plan.request;
    let mut terms = vec![
        ("the game", json!(plan.request.ruleset().ok())),
        ("--title", json!(title)),
        ("--system", json!(system)),
        ("--rounds", json!(rounds)),
        ("--move-time", json!(move_ms)),
        ("the random openings", json!(opening)),
        ("--rated", json!(rated)),
        ("--listed", json!(listed)),
        ("--every", json!(round_ms)),
    ];
    if *system != Some(System::Ladder) {
        terms.extend([
            ("--yardsticks", json!(Vec::from_iter(plan.yardsticks.iter().map(Level::to_string)))),
            ("--memory", json!(sandbox.limits.memory_bytes >> 20)),
            ("--start-time", json!(sandbox.limits.start_time.as_millis() as u64)),
        ]);
    }
    let files = submissions.iter().map(|it| (it.file_name(), it.version().unwrap_or_default()));
    terms.into_iter().map(|(name, value)| (name.into(), value.to_string())).chain(files).collect()
}
