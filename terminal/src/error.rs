//! Why a client could not go on.

use std::io;
use std::path::{Path, PathBuf};

use oxo_protocol::{ErrorCode, Refusal};

/// Why a client could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server could not be reached, or said no.
    #[error(transparent)]
    Client(#[from] oxo_client::Error),
    /// One of the user's own files could not be read or written.
    #[error("cannot use {}: {cause}", .path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The terminal failed.
    #[error("cannot use the terminal: {0}")]
    Terminal(io::Error),
}

impl Error {
    pub(crate) fn in_file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }

    /// For a reply of the wrong type.
    pub(crate) fn expected_reply(kind: &str) -> Self {
        oxo_client::Error::Protocol(format!("`{kind}` was expected")).into()
    }

    /// For an answer that cannot be used.
    pub(crate) fn invalid_input(reason: impl ToString) -> Self {
        Refusal::new(ErrorCode::BadMessage, reason).into()
    }

    pub(crate) fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Client(oxo_client::Error::Refused(refusal)) => Some(refusal.code),
            _ => None,
        }
    }

    /// Whether the hall cannot go on after it.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self, Self::Terminal(_) | Self::Client(oxo_client::Error::Disowned))
            || matches!(self.code(), Some(ErrorCode::BadToken | ErrorCode::Banned))
    }

    pub(crate) fn is_symbol_rejected(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::SymbolTaken | ErrorCode::BadSymbol))
    }

    /// The error as a sentence by itself.
    pub(crate) fn to_sentence(&self) -> String {
        let mut text = oxo_protocol::printable(&self.to_string());
        text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        let hint =
            if self.code() == Some(ErrorCode::BadAccessCode) { " Start oxo with --access-code CODE." } else { "" };
        format!("{text}{}{hint}", if text.ends_with('.') { "" } else { "." })
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Client(refusal.into())
    }
}

/// Why a dialogue did not get to its end.
pub(crate) enum Halt {
    /// The user is leaving the program, or the input has ended.
    Quit,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl Halt {
    pub(crate) fn into_result(self) -> Result<(), Error> {
        match self {
            Self::Quit => Ok(()),
            Self::Failed(error) => Err(error),
        }
    }
}
