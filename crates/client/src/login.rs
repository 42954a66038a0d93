//! The credentials with which a connection signs in.

use oxo_protocol::{Hello, Token};
use oxo_rules::VariantSet;

/// How to sign in: with saved tokens, with a transfer code, with a password, or as a new guest.
#[derive(Clone, Debug)]
pub struct Login {
    /// Saved tokens, which are tried in order until the server accepts one.
    tokens: Vec<Token>,
    /// The `hello` with a transfer code or a password. If there is one, nothing else is tried.
    secret: Option<Box<Hello>>,
    /// The name for a new guest, which is created if the server accepts none of the tokens.
    name: String,
    /// Whether the new guest is a bot.
    bot: bool,
    /// The access code that a private server requires of a new guest.
    access: Option<Token>,
    /// The variants that the program can play.
    variants: VariantSet,
    /// What the player's list of devices calls this one.
    device: Option<String>,
}

impl Login {
    /// Signs in as a new human player with this name.
    pub fn guest(name: impl Into<String>) -> Self {
        Self {
            tokens: Vec::new(),
            secret: None,
            device: None,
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
        Self { secret: Some(Box::new(Hello::transferred(code))), ..Self::guest("") }
    }

    /// Signs in as the player of this name. With a `recovery_code`, `password` is the new one.
    pub fn with_password(name: impl Into<String>, password: Token, recovery_code: Option<Token>) -> Self {
        let mut hello = Hello::with_password(name, password);
        hello.recovery_code = recovery_code;
        Self { secret: Some(Box::new(hello)), ..Self::guest("") }
    }

    /// Names this device in the player's list of devices.
    #[must_use]
    pub fn with_device(self, device: impl Into<String>) -> Self {
        Self { device: Some(device.into()), ..self }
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
        if let Some(hello) = &self.secret {
            return vec![self.describing_client((**hello).clone())];
        }
        let mut guest = Hello::guest(&self.name, self.bot);
        guest.access.clone_from(&self.access);
        self.tokens.iter().cloned().map(Hello::returning).chain([guest]).map(|it| self.describing_client(it)).collect()
    }

    /// The `hello` with which to reconnect.
    pub(crate) fn returning(&self, token: Token) -> Hello {
        self.describing_client(Hello::returning(token))
    }

    fn describing_client(&self, mut hello: Hello) -> Hello {
        (hello.variants, hello.device) = (self.variants, self.device.clone());
        hello
    }
}
