//! The user's own name and token, and their games to take away.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use oxo_client::Locate;
use oxo_protocol::{Export, Handle, Rename, Reply, Request, Revoke};

use super::page::Page;
use super::{Front, Hall};
use crate::error::{Error, Halt};
use crate::lobby::action::{Action, Chore};
use crate::lobby::menu_page::Sheet;

pub(super) fn sheet(me: &Handle) -> Sheet {
    let mut sheet = Sheet::titled(format!("You are {me}"));
    let claim = if me.tag.is_some() { "Claim a name, so that it is yours alone" } else { "Claim another name" };
    for (word, text, chore) in [
        ("claim", claim, Chore::Claim),
        ("private", "Make a link that takes you to a browser or another terminal", Chore::PrivateLink),
        ("replace", "Replace your token, which signs out every other device", Chore::ReplaceToken),
        ("export", "Export your games to a file", Chore::Export),
        ("erase", "Erase your name", Chore::Erase),
    ] {
        sheet.command(word, text, Action::Account(Some(chore)));
    }
    sheet
}

impl<L: Locate + Clone, F: Front> Hall<'_, L, F> {
    pub(super) async fn do_chore(&mut self, chore: Chore) -> Result<(), Halt> {
        let news = match chore {
            Chore::Claim => match self.front.ask("Which name?", self.me.name.as_str()).await? {
                Some(name) => self.claim(name).await?,
                None => return Ok(()),
            },
            Chore::PrivateLink => self.private_link().await?,
            Chore::Export => match self.front.ask("To which file?", "oxo-games.jsonl").await? {
                Some(path) => self.export(&typed_path(&path)).await?,
                None => return Ok(()),
            },
            Chore::ReplaceToken if self.confirm("Sign out every other device?").await? => self.replace_token().await?,
            Chore::Erase if self.confirm("Erase your name from every game and list?").await? => {
                self.take_name(Request::Erase).await?;
                format!("Your name is erased. You are {}.", self.me)
            }
            Chore::ReplaceToken | Chore::Erase => return Ok(()),
        };
        self.front.say(news);
        Ok(())
    }

    async fn claim(&mut self, name: String) -> Result<String, Error> {
        self.take_name(Request::ClaimName(Rename::new(name))).await?;
        // The old name stays a way to be this player, and the new one becomes another.
        self.desk.call_me(&self.me.name);
        self.desk.keep_token(&self.visit.place, &self.visit.connection.welcome().token)?;
        Ok(format!("The name {} is yours.", self.me))
    }

    async fn take_name(&mut self, request: Request) -> Result<(), Error> {
        let Reply::You(me) = self.ask(request).await? else { return Err(Error::expected("you")) };
        self.me = me;
        Ok(())
    }

    async fn private_link(&mut self) -> Result<String, Error> {
        let reply = self.ask(Request::Transfer).await?;
        let (Reply::Transfer { code, valid_ms }, Some(server)) = (reply, self.public_address()) else {
            return Err(Error::expected("transfer"));
        };
        let page = self.tournament.as_ref().map_or(format!("{server}/"), |it| server.tournament(it.summary.tournament));
        let link = oxo_client::Link::private(&page, &code);
        Ok(format!(
            "Whoever opens this, or gives it to oxo play, becomes you. It works once, for {} minutes:\n{link}",
            valid_ms / 60_000
        ))
    }

    /// The new token is on disk before the old ones end, so no failure can lock the user out.
    async fn replace_token(&mut self) -> Result<String, Error> {
        let Reply::Token { token } = self.ask(Request::NewToken).await? else { return Err(Error::expected("token")) };
        let tokens = self.desk.tokens(&self.visit.place);
        tokens.replace(&self.visit.connection.welcome().token, &token).map_err(Error::in_file(tokens.path()))?;
        self.visit = self.desk.visit(&self.visit.place).await?;
        self.ask(Request::Revoke(Revoke::new(token))).await?;
        self.open_lobby().await?;
        self.turn_to(Page::Account);
        Ok("Your token is replaced. Other devices need a private link to be you again.".into())
    }

    async fn export(&mut self, path: &Path) -> Result<String, Error> {
        let mut file = BufWriter::new(File::create_new(path).map_err(Error::in_file(path))?);
        let (mut cursor, mut count) = (None, 0);
        loop {
            let Reply::Export(page) = self.ask(Request::Export(Export::new(cursor))).await? else {
                return Err(Error::expected("export"));
            };
            let mut write = |record| writeln!(file, "{}", serde_json::to_string(record).map_err(io::Error::other)?);
            page.records.iter().try_for_each(&mut write).and_then(|()| file.flush()).map_err(Error::in_file(path))?;
            (cursor, count) = (page.next, count + page.records.len());
            if cursor.is_none() {
                return Ok(format!("Games written to {}, one on each line: {count}.", path.display()));
            }
        }
    }
}

/// No shell has seen it, so `~` is still to be expanded.
fn typed_path(text: &str) -> PathBuf {
    text.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}
