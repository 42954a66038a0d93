//! The account actions: claiming or erasing a name, moving to another device, replacing the token and exporting games.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use oxo_client::Locate;
use oxo_protocol::{Export, Rename, Reply, Request, Revoke};

use super::Controller;
use super::page::Page;
use crate::error::{Error, Halt};
use crate::lobby::action::AccountAction;
use crate::lobby::frontend::Frontend;

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    pub(super) async fn run_account_action(&mut self, action: AccountAction) -> Result<(), Halt> {
        let changes_sign_in =
            matches!(action, AccountAction::Claim | AccountAction::Erase | AccountAction::NewRecoveryCode);
        if changes_sign_in && !self.confirm_any_password().await? {
            return Ok(());
        }
        let message = match action {
            AccountAction::Claim => match self.frontend.ask("Which name?", self.me.name.as_str()).await? {
                Some(name) => self.claim_name(name).await?,
                None => return Ok(()),
            },
            AccountAction::PrivateLink => self.private_link().await?,
            AccountAction::Export => match self.frontend.ask("To which file?", "oxo-games.jsonl").await? {
                Some(path) => self.export(&expand_home(&path)).await?,
                None => return Ok(()),
            },
            AccountAction::ReplaceToken if self.confirm("Sign out every other device?").await? => {
                self.replace_token().await?
            }
            AccountAction::Erase
                if self.confirm("Erase your name from every game and list, and your password?").await? =>
            {
                self.change_name(Request::Erase).await?;
                format!("Your name is erased. You are {}.", self.me)
            }
            AccountAction::ReplaceToken | AccountAction::Erase => return Ok(()),
            AccountAction::SetPassword => return self.set_password().await,
            AccountAction::NewRecoveryCode => self.request_recovery_code().await?,
            AccountAction::Devices => return Ok(self.open_devices().await?),
            AccountAction::SignIn | AccountAction::Recover => {
                return self.switch_player(action == AccountAction::Recover).await;
            }
        };
        self.frontend.notify(message);
        Ok(())
    }

    async fn claim_name(&mut self, name: String) -> Result<String, Error> {
        self.change_name(Request::ClaimName(Rename::new(name))).await?;
        // The token is saved under the new name too, so that either name signs in as this player.
        self.connector.set_online_name(&self.me.name);
        self.connector.save_token(&self.session.location, &self.session.connection.welcome().token)?;
        Ok(format!("The name {} is yours.", self.me))
    }

    /// Sends a request that changes the user's name, and stores the handle in the reply.
    async fn change_name(&mut self, request: Request) -> Result<(), Error> {
        let Reply::You(me) = self.request(request).await? else { return Err(Error::expected_reply("you")) };
        self.me = me;
        Ok(())
    }

    async fn private_link(&mut self) -> Result<String, Error> {
        let reply = self.request(Request::Transfer).await?;
        let (Reply::Transfer { code, valid_ms }, Some(server)) = (reply, self.public_address()) else {
            return Err(Error::expected_reply("transfer"));
        };
        let url = self.tournament.as_ref().map_or(format!("{server}/"), |it| server.tournament(it.summary.tournament));
        let link = oxo_client::Link::private(&url, &code);
        Ok(format!(
            "Whoever opens this, or gives it to oxo play, becomes you. It works once, for {} minutes:\n{link}",
            valid_ms / 60_000
        ))
    }

    /// Gets a new token and revokes all others. The new one is saved first, so that no failure can lock the user out.
    async fn replace_token(&mut self) -> Result<String, Error> {
        let Reply::Token { token } = self.request(Request::NewToken).await? else {
            return Err(Error::expected_reply("token"));
        };
        let tokens = self.connector.token_file(&self.session.location);
        tokens.replace(&self.session.connection.welcome().token, &token).map_err(Error::in_file(tokens.path()))?;
        self.reconnect().await?;
        self.request(Request::Revoke(Revoke::new(token))).await?;
        self.navigate_to(Page::Account);
        Ok("Your token is replaced. Other devices need your password or a private link to be you again.".into())
    }

    /// Writes all of the user's games to a new file, one line of JSON for each.
    async fn export(&mut self, path: &Path) -> Result<String, Error> {
        let mut file = BufWriter::new(File::create_new(path).map_err(Error::in_file(path))?);
        let (mut cursor, mut count) = (None, 0);
        loop {
            let Reply::Export(batch) = self.request(Request::Export(Export::new(cursor))).await? else {
                return Err(Error::expected_reply("export"));
            };
            let mut write = |record| writeln!(file, "{}", serde_json::to_string(record).map_err(io::Error::other)?);
            batch.records.iter().try_for_each(&mut write).and_then(|()| file.flush()).map_err(Error::in_file(path))?;
            (cursor, count) = (batch.next, count + batch.records.len());
            if cursor.is_none() {
                return Ok(format!("Games written to {}, one on each line: {count}.", path.display()));
            }
        }
    }
}

/// Expands a leading `~/`. The path was typed at a prompt, so no shell has done that.
fn expand_home(text: &str) -> PathBuf {
    text.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}
