//! `--access-code`: the password that a private server requires of new players. Servers and clients take the same flag.

use oxo_protocol::Token;

#[derive(clap::Args)]
pub(crate) struct AccessCodeFlag {
    /// What newcomers to the server have to know
    #[arg(long, env = "OXO_ACCESS_CODE", value_name = "CODE", hide_env_values = true)]
    access_code: Option<String>,
}

impl AccessCodeFlag {
    /// Returns the access code. A blank value counts as none, because an environment file may set the variable to
    /// nothing.
    pub(crate) fn code(&self) -> Option<Token> {
        self.access_code.clone().filter(|code| !code.trim().is_empty()).map(Token::from)
    }
}
