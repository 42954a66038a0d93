//! Who plays for `oxo bot`: a submission, a Gomocup engine's command, or a built-in level.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use oxo_bot_client::{Pool, Thinker};
use oxo_client::ServerUrl;
use oxo_engine::Level;
use oxo_gomocup::{ExternalEngine, SearchLimits};
use oxo_rules::Preset;
use oxo_runner::{Conditions, Cores, Note, SubmissionPlayer, Timing, command_to_retry};
use oxo_submissions::{Kind, Submission};
use tempfile::TempDir;

use super::Arguments;
use crate::error::usage_error;
use crate::program_argument::{require_start, submission_named};
use crate::{bot_feedback, output};

/// Dropping this ends any wait for a submission, so that the command exits at once.
pub(super) struct Player {
    pub thinker: Thinker,
    pub usual_name: String,
    pub is_gomocup: bool,
    /// A submission's version, for a ladder.
    pub version: Option<String>,
    /// The copy of a submission that plays, so that an edit does not reach a running bot, and its flag to stop.
    copy: Option<(TempDir, Arc<AtomicBool>)>,
}

impl Player {
    pub(super) fn of(arguments: &Arguments, file: Option<&str>, server: &ServerUrl) -> Result<Self> {
        let has_other = arguments.level.is_some() || arguments.engine.is_some();
        ensure!(file.is_none() || !has_other, usage_error("a bot's file does not go with --level or --engine"));
        let program = file.or(arguments.engine.as_deref());
        if let Some((word, submission)) = program.zip(program.map(submission_named).transpose()?.flatten()) {
            return Self::of_submission(arguments, word, &submission, server.clone());
        }
        let (thinker, kind) = match program {
            Some(command) => {
                ensure!(arguments.seed.is_none(), usage_error("--seed cannot be passed on to a Gomocup engine"));
                (Thinker::external(ExternalEngine::spawn(command)?), "engine")
            }
            None => {
                let (level, pool) = (
                    arguments.level.unwrap_or(Level::Heuristic),
                    if arguments.stay { Pool::for_this_machine() } else { Pool::new(1) },
                );
                (Thinker::new(level, arguments.seed, pool), level.name())
            }
        };
        let thinker =
            thinker.within(SearchLimits::new(arguments.move_time.unwrap_or(Thinker::USUAL_TIME), arguments.nodes));
        let usual_name =
            file.map_or_else(|| format!("{kind} bot"), |file| Submission::at(file.as_ref()).name.to_string());
        Ok(Self { thinker, usual_name, is_gomocup: program.is_some(), version: None, copy: None })
    }

    fn of_submission(arguments: &Arguments, word: &str, original: &Submission, server: ServerUrl) -> Result<Self> {
        ensure!(arguments.nodes.is_none(), usage_error("--nodes is for a level or a Gomocup engine's command"));
        let (sandbox, folder) = (arguments.sandbox.sandbox(Vec::new(), true)?, TempDir::with_prefix("oxo-")?);
        let submission = original.copied_into(folder.path()).with_context(|| format!("cannot copy {word}"))?;
        require_start(&submission, &sandbox, &Preset::Five.ruleset())?;
        let (is_gomocup, version) = (submission.kind() == Some(Kind::Gomocup), Some(submission.version()?));
        let (stop, path) = (Arc::clone(&sandbox.stop), std::path::PathBuf::from(word));
        let conditions = Conditions {
            sandbox,
            cores: Cores::unconfined(),
            seed: arguments.seed.unwrap_or_else(rand::random),
            seeds_by_game_id: arguments.seed.is_none(),
            timing: Timing::ServersClock { most: arguments.move_time },
        };
        let log = move |note: Note<'_>| match note {
            Note::Printed(text) if !text.is_empty() => output::print_error(text.trim_end()),
            Note::Failed(state, fault, turn) => {
                let command = command_to_retry(&path, &format!("{server}/w/{}", state.game_id()), turn);
                let position = bot_feedback::position(state);
                output::print_error(format!(
                    "It forfeits: {fault}\n{position}\nTo run just this position again: {command}"
                ));
            }
            _ => {}
        };
        let thinker = Thinker::of_strategy(SubmissionPlayer::new(submission, Arc::new(conditions), log));
        Ok(Self { thinker, usual_name: original.name.to_string(), is_gomocup, version, copy: Some((folder, stop)) })
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.copy.iter().for_each(|(_, stop)| stop.store(true, Relaxed));
    }
}
