//! The credentials with which a connection signs in.

use oxo_protocol::{Hello, Token};
use oxo_rules::VariantSet;

/// How to sign in: with saved tokens, with a transfer code, or as a new guest.
#[derive(Clone, Debug)]
pub struct Login {
    /// Saved tokens, which are tried in order until the server accepts one.
    tokens: Vec<Token>,
    /// A transfer code. If there is one, nothing else is tried.
    code: Option<Token>,
    /// The name for a new guest, which is created if the server accepts none of the tokens.
    name: String,
    /// Whether the new guest is a bot.
    bot: bool,
    /// The access code that a private server requires of a new guest.
    access: Option<Token>,
    /// The variants that the program can play.
    variants: VariantSet,
}

impl Login {
    /// Signs in as a new human player with this name.
    pub fn guest(name: impl Into<String>) -> Self {
        Self {
            tokens: Vec::new(),
            code: None,
            name: name.into(),
            bot: false,
            access: None,
            variants: VariantSet::default(),
        }
    }

    /// Signs in as a new bot with this name.
    pub fn bot(name: impl Into<String>) -> Self {
        Self { bot: true, ..Self::guest(name) }
    }

    /// Signs in as the player who made this transfer code.
    pub fn transferred(code: Token) -> Self {
        Self { code: Some(code), ..Self::guest("") }
    }

    /// Tries `tokens` first, in order. A new player is created only if the server accepts none of them.
    #[must_use]
    pub fn with_tokens(self, tokens: Vec<Token>) -> Self {
        Self { tokens, ..self }
    }

    /// Sets the access code that a private server requires of new players.
    #[must_use]
    pub fn with_access(self, access: Option<Token>) -> Self {
        Self { access, ..self }
    }

    /// Names the variants that the program can play. By default there are none, and the server keeps it to plain games.
    #[must_use]
    pub fn with_variants(self, variants: VariantSet) -> Self {
        Self { variants, ..self }
    }

    /// The `hello` messages to try, in order.
    pub(crate) fn attempts(&self) -> Vec<Hello> {
        if let Some(code) = &self.code {
            return vec![self.naming_variants(Hello::transferred(code.clone()))];
        }
        let mut guest = Hello::guest(&self.name, self.bot);
        guest.access.clone_from(&self.access);
        self.tokens.iter().cloned().map(Hello::returning).chain([guest]).map(|it| self.naming_variants(it)).collect()
    }

    /// The `hello` with which to reconnect.
    pub(crate) fn returning(&self, token: Token) -> Hello {
        self.naming_variants(Hello::returning(token))
    }

    fn naming_variants(&self, mut hello: Hello) -> Hello {
        hello.variants = self.variants;
        hello
    }
}
