//! The flags that say where a tournament or a ladder is served.

use std::net::SocketAddr;
use std::path::PathBuf;

use oxo_client::ServerUrl;

use crate::flags::access_code::AccessCodeFlag;
use crate::listen_address;

pub(crate) const DEFAULT_LISTEN: &str = "0.0.0.0:8080";

#[derive(clap::Args)]
#[command(next_help_heading = "Server")]
pub(crate) struct ServerFlags {
    /// A server that is running already: host:port or a URL
    #[arg(long, value_name = "URL")]
    pub(crate) server: Option<ServerUrl>,
    /// Otherwise, where to listen
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_LISTEN, value_parser = listen_address::parse_listen_address)]
    #[arg(conflicts_with = "server")]
    pub(crate) listen: SocketAddr,
    /// And the SQLite file [default: one in --out, or else that of `oxo serve`]
    #[arg(long, env = "OXO_DB", value_name = "PATH", hide_env_values = true)]
    pub(crate) db: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) access: AccessCodeFlag,
}

impl ServerFlags {
    pub(crate) fn has_default_listen(&self) -> bool {
        self.listen.to_string() == DEFAULT_LISTEN
    }
}
