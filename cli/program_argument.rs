//! Tells a submission from the command of a Gomocup engine, where `arena` and `bot` take either.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use oxo_rules::Ruleset;
use oxo_submissions::{Kind, Sandbox, Submission, speaks_gomocup};

use crate::output;

/// The submission that `word` names, or `None` if it is an engine's command.
///
/// An executable with no other sign of its kind has always been taken for a Gomocup engine. So it is asked whether it
/// is one, and only otherwise is it given JSON lines.
pub(crate) fn submission_named(word: &str) -> Result<Option<Submission>> {
    let path = Path::new(word);
    if !path.exists() {
        let is_source = Kind::of_source(path).is_some();
        ensure!(!is_source || word.contains(' '), "there is no file {word}. To make one, run: oxo bot new {word}");
        return Ok(None);
    }
    let submission = Submission::at(path);
    let is_engine = match submission.kind() {
        _ if path.is_dir() => false,
        Some(Kind::Gomocup) => is_executable(path),
        Some(Kind::JsonLines) | None => speaks_gomocup(&submission),
        Some(Kind::Python | Kind::JavaScript) => false,
    };
    Ok((!is_engine).then_some(submission))
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
    #[cfg(not(unix))]
    return true;
}

/// Fails, after printing what the bot printed, if it cannot start.
pub(crate) fn require_start(submission: &Submission, sandbox: &Sandbox, ruleset: &Ruleset) -> Result<()> {
    let Err(fault) = oxo_submissions::check(submission, sandbox, ruleset, None) else { return Ok(()) };
    Some(fault.output.trim_end()).filter(|it| !it.is_empty()).into_iter().for_each(output::print_error);
    bail!("{} cannot start: {fault}", submission.name)
}
