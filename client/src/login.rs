//! Who to connect as.

use oxo_protocol::{Hello, Token};

/// Who to connect as.
#[derive(Clone, Debug)]
pub struct Login {
    /// Tried in order. The first that the server knows is used.
    tokens: Vec<Token>,
    /// A transfer code. With one, nothing else is tried.
    code: Option<Token>,
    /// The name of a new guest, if the server knows none of the tokens.
    name: String,
    /// Whether that guest is a program.
    bot: bool,
    /// The server's access code, if that guest needs one.
    access: Option<Token>,
}

impl Login {
    /// A new person of this name.
    pub fn guest(name: impl Into<String>) -> Self {
        Self { tokens: Vec::new(), code: None, name: name.into(), bot: false, access: None }
    }

    /// A new program of this name.
    pub fn bot(name: impl Into<String>) -> Self {
        Self { bot: true, ..Self::guest(name) }
    }

    /// The player who made a transfer code.
    pub fn transferred(code: Token) -> Self {
        Self { code: Some(code), ..Self::guest("") }
    }

    /// The same, unless the server knows one of `tokens`.
    #[must_use]
    pub fn with_tokens(self, tokens: Vec<Token>) -> Self {
        Self { tokens, ..self }
    }

    /// The same, with the server's access code.
    #[must_use]
    pub fn with_access(self, access: Option<Token>) -> Self {
        Self { access, ..self }
    }

    pub(crate) fn attempts(&self) -> Vec<Hello> {
        if let Some(code) = &self.code {
            return vec![Hello::transferred(code.clone())];
        }
        let mut guest = Hello::guest(&self.name, self.bot);
        guest.access.clone_from(&self.access);
        self.tokens.iter().cloned().map(Hello::returning).chain([guest]).collect()
    }
}
