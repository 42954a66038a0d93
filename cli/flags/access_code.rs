//! The access code, which servers and clients take by the same flag.

use oxo_protocol::Token;

#[derive(clap::Args)]
pub(crate) struct AccessCodeFlag {
    /// What newcomers to the server have to know
    #[arg(long, env = "OXO_ACCESS_CODE", value_name = "CODE", hide_env_values = true)]
    access_code: Option<String>,
}

impl AccessCodeFlag {
    /// An empty one, as a file of settings may leave it, is none.
    pub(crate) fn code(&self) -> Option<Token> {
        self.access_code.clone().filter(|code| !code.trim().is_empty()).map(Token::from)
    }
}
