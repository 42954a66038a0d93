//! `oxo admin`: sends one moderation order to a running server.

use anyhow::Result;
use clap::builder::BoolishValueParser;
use oxo_client::{Link, ServerUrl};
use oxo_protocol::{Admin, Order, Reply, Request};

use crate::error::usage_error;
use crate::output;

/// Give a running server an order
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The server: host:port or a URL
    #[arg(long, global = true, value_name = "URL", default_value = "localhost:8080")]
    server: ServerUrl,
    /// The one that the server was started with. Other users can see a flag, so prefer the environment
    #[arg(long, global = true, env = "OXO_ADMIN_SECRET", value_name = "SECRET", hide_env_values = true)]
    admin_secret: Option<String>,
    #[command(subcommand)]
    order: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Cancel a room's game and allow no more games or chat in it, or cancel and unlist a tournament
    Close {
        /// A room's id or link, or a tournament's link
        room: Link,
    },
    /// Give a player another name. They can change it again; a ban stops that
    Rename {
        /// A claimed name, a name with its tag (Ada#k7m2), an id, or the link to their profile
        player: String,
        /// The new name
        name: String,
    },
    /// Shut a player out, and take them off the leaderboards
    Ban {
        /// A claimed name, a name with its tag (Ada#k7m2), an id, or the link to their profile
        player: String,
    },
    /// Let a player back in
    Unban {
        /// As for `ban`
        player: String,
    },
    /// Take a player off the leaderboards, and let them play on
    Strike {
        /// As for `ban`
        player: String,
    },
    /// Put a player back on the leaderboards
    Unstrike {
        /// As for `ban`
        player: String,
    },
    /// Delete a player's password, sign out all their devices, and print a recovery code to give to them
    ResetPassword {
        /// As for `ban`
        player: String,
    },
    /// Switch chat off or on, in every room
    Chat {
        #[arg(value_name = "on|off", hide_possible_values = true, action = clap::ArgAction::Set)]
        #[arg(value_parser = BoolishValueParser::new())]
        on: bool,
    },
}

pub(super) async fn run(Arguments { server, admin_secret, order }: Arguments) -> Result<()> {
    let secret = admin_secret.ok_or_else(|| usage_error("give the server's secret in OXO_ADMIN_SECRET"))?.into();
    let (order, confirmation) = match order {
        Command::Close { room: Link { tournament: Some(tournament), .. } } => {
            (Order::CloseTournament { tournament }, "closed")
        }
        Command::Close { room } => {
            (Order::CloseRoom { room: room.game.ok_or_else(|| usage_error("that link names no room"))?.room }, "closed")
        }
        Command::Rename { player, name } => (Order::Rename { player: strip_profile_link(&player), name }, "renamed to"),
        Command::Ban { player } => (Order::Ban { player: strip_profile_link(&player), banned: true }, "banned"),
        Command::Unban { player } => (Order::Ban { player: strip_profile_link(&player), banned: false }, "let back in"),
        Command::Strike { player } => {
            (Order::Strike { player: strip_profile_link(&player), struck: true }, "off the leaderboards:")
        }
        Command::Unstrike { player } => {
            (Order::Strike { player: strip_profile_link(&player), struck: false }, "back on the leaderboards:")
        }
        Command::ResetPassword { player } => (
            Order::ResetPassword { player: strip_profile_link(&player) },
            "signed out everywhere. With their name, this recovery code lets them choose a new password:",
        ),
        Command::Chat { on } => (Order::Chat { on }, if on { "chat is on" } else { "chat is off" }),
    };
    // The order always goes to `--server`, never to the server in a link. The link may come from anyone, and following
    // it would leak the secret.
    match oxo_client::ask_once(&server, Request::Admin(Admin::new(secret, order))).await? {
        Reply::You(player) => output::print_line(format_args!("{confirmation} {player}"))?,
        Reply::RecoveryCode { code } => output::print_line(format_args!("{confirmation}\n{}", code.reveal()))?,
        _ => output::print_line(confirmation)?,
    }
    Ok(())
}

/// Returns the player that a profile link names, or `player` unchanged if it is not such a link.
fn strip_profile_link(player: &str) -> String {
    Link::to_server(player).ok().and_then(|link| link.player).unwrap_or_else(|| player.into())
}
