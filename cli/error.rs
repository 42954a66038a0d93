//! Prints the error of a failed subcommand, and chooses the exit code.

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use oxo_protocol::{ErrorCode, printable};
use oxo_server::{BadUrl, StartError};

use crate::output;

/// A mistake in the arguments that clap cannot detect. Like clap's own errors, it exits with code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(String);

pub(crate) fn usage_error(mistake: impl ToString) -> UsageError {
    UsageError(mistake.to_string())
}

/// Prints `error` on standard error, and returns the exit code: 2 for a mistake in the arguments, and 1 for any other
/// failure.
pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    output::print_error(format_args!("error: {}", printable(&format!("{error:#}"))));
    if needs_access_code(error) {
        output::print_error("Give it with --access-code CODE, or in OXO_ACCESS_CODE.");
    }
    let is_usage_error = error.is::<UsageError>()
        || error.is::<BadUrl>()
        || matches!(error.downcast_ref(), Some(StartError::Settings(_)));
    ExitCode::from(if is_usage_error { 2 } else { 1 })
}

/// Removes passwords from a clap error. clap quotes any argument that it does not expect, and that may be a database
/// URL.
pub(crate) fn redact_passwords(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        if matches!(error.get(kind), Some(ContextValue::String(text)) if may_contain_password(text)) {
            error.insert(kind, ContextValue::String("an address with a password".into()));
        }
    }
    error
}

/// Whether `text` looks like a connection string or a URL with credentials. A scheme of one letter is a Windows drive.
pub(crate) fn may_contain_password(text: &str) -> bool {
    text.contains("password=")
        || text.split_once(":/").is_some_and(|(scheme, rest)| scheme.len() > 1 && rest.contains('@'))
}

fn needs_access_code(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(oxo_terminal::Error::Client(cause)) => Some(cause),
        _ => error.downcast_ref(),
    };
    matches!(cause, Some(oxo_client::Error::Refused(refusal)) if refusal.code == ErrorCode::BadAccessCode)
}
