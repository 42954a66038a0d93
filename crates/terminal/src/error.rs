//! The errors of the terminal clients, and `Halt`, which also carries the user's request to quit.

use std::io;
use std::path::{Path, PathBuf};

use oxo_protocol::{ErrorCode, Refusal};

/// An error in a terminal client.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server could not be reached, or refused a request.
    #[error(transparent)]
    Client(#[from] oxo_client::Error),
    /// One of the user's own files could not be read or written.
    #[error("cannot use {}: {cause}", .path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// Reading from or drawing on the terminal failed.
    #[error("cannot use the terminal: {0}")]
    Terminal(io::Error),
}

impl Error {
    /// Returns a function for `map_err` that adds `path` to an I/O error.
    pub(crate) fn in_file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }

    /// The error for a reply that is not of the type `kind`.
    pub(crate) fn expected_reply(kind: &str) -> Self {
        oxo_client::Error::Protocol(format!("`{kind}` was expected")).into()
    }

    /// The error for something invalid that the user typed. It is shown like a refusal from the server.
    pub(crate) fn invalid_input(reason: impl ToString) -> Self {
        Refusal::new(ErrorCode::BadMessage, reason).into()
    }

    /// The server's error code, if this is a refusal.
    pub(crate) fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Client(oxo_client::Error::Refused(refusal)) => Some(refusal.code),
            _ => None,
        }
    }

    /// Whether the lobby must close after this error, because the terminal or the user's identity no longer works.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self, Self::Terminal(_) | Self::Client(oxo_client::Error::Disowned))
            || matches!(self.code(), Some(ErrorCode::BadToken | ErrorCode::Banned))
    }

    pub(crate) fn is_symbol_rejected(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::SymbolTaken | ErrorCode::BadSymbol))
    }

    /// Formats the error as a whole sentence that is safe to print on a terminal.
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

/// Why an interaction ended early. Quitting is an `Err`, so that `?` can unwind from any prompt or screen.
pub(crate) enum Halt {
    /// The user is quitting the program, or the input has ended.
    Quit,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl Halt {
    /// Converts this to the program's result, in which quitting is a success.
    pub(crate) fn into_result(self) -> Result<(), Error> {
        match self {
            Self::Quit => Ok(()),
            Self::Failed(error) => Err(error),
        }
    }
}
