//! The account actions about signing in: passwords, recovery codes and devices.

use oxo_client::{Locate, Login};
use oxo_protocol::{ConfirmPassword, Devices, ErrorCode, Reply, Request, SetPassword, SignOut, Token, printable};

use super::Controller;
use super::page::Page;
use crate::connection::{Connector, Location};
use crate::error::{Error, Halt};
use crate::lobby::frontend::Frontend;
use crate::text;

/// Asks for a name and its password, or its recovery code and a new password, and makes the user that player. Returns
/// false if they cancel.
pub(super) async fn sign_in(
    connector: &mut Connector<impl Locate + Clone>,
    frontend: &mut impl Frontend,
    location: &Location,
    has_forgotten: bool,
) -> Result<bool, Halt> {
    let Location::Online(server) = location else {
        return Err(Error::invalid_input("Offline play has no passwords.").into());
    };
    let guest = connector.online_name();
    let has_guest = connector.token_file(location).load().is_ok_and(|tokens| !tokens.is_empty());
    let mut name = guest.clone();
    let welcome = loop {
        let Some(typed) = frontend.ask("Which name?", &name).await? else { return Ok(false) };
        name = typed;
        let (code, password) = if has_forgotten {
            let Some(code) = frontend.ask("Your recovery code?", "").await? else { return Ok(false) };
            (Some(code.into()), ask_new_password(frontend, server.is_private()).await?)
        } else {
            warn_of_plain_http(frontend, server.is_private());
            (None, frontend.ask_secret("Password?").await?.map(Token::from))
        };
        let Some(password) = password else { return Ok(false) };
        match connector.sign_in(server, Login::with_password(&name, password, code)).await {
            Err(error) if matches!(error.code(), Some(ErrorCode::BadLogin | ErrorCode::BadPassword)) => {
                let advice = if has_forgotten { "" } else { " A recovery code is entered under the lobby's account." };
                frontend.notify(error.to_sentence() + advice);
            }
            outcome => break outcome?,
        }
    };
    let way_back = match welcome.who.name.as_str() == guest {
        true => "signing out".into(),
        false => format!("oxo play --name={}", text::shell_quoted(&guest)),
    };
    let messages = [
        Some(format!("You are now {} {location}.", welcome.who)),
        has_guest.then(|| {
            format!("The games, ratings and streak of the player you were before stay with them, and {way_back} brings them back.")
        }),
        welcome.recovery_code.as_ref().map(recovery_code_text),
    ];
    frontend.notify(Vec::from_iter(messages.into_iter().flatten()).join("\n"));
    Ok(true)
}

/// It is asked for twice, since a slip cannot be seen.
async fn ask_new_password(frontend: &mut impl Frontend, is_private: bool) -> Result<Option<Token>, Halt> {
    warn_of_plain_http(frontend, is_private);
    let Some(password) = frontend.ask_secret("New password, of 8 characters or more?").await? else { return Ok(None) };
    match frontend.ask_secret("The same again?").await? {
        Some(again) if again != password => Err(Error::invalid_input("The two differ, so nothing has changed.").into()),
        again => Ok(again.map(Token::from)),
    }
}

fn warn_of_plain_http(frontend: &mut impl Frontend, is_private: bool) {
    if !is_private {
        frontend.notify("This server has no https, so others on the network could read a password.".into());
    }
}

fn recovery_code_text(code: &Token) -> String {
    let code = printable(code.reveal());
    format!("Write this recovery code down. It replaces a forgotten password, and is shown only now:\n{code}")
}

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    pub(super) async fn switch_player(&mut self, has_forgotten: bool) -> Result<(), Halt> {
        if sign_in(self.connector, self.frontend, &self.session.location, has_forgotten).await? {
            self.reconnect().await?;
        }
        Ok(())
    }

    /// A first password comes with a recovery code.
    pub(super) async fn set_password(&mut self) -> Result<(), Halt> {
        let is_change = self.fetch_devices().await?.has_password;
        if !is_change && self.me.tag.is_some() {
            return Err(Error::invalid_input("Claim a name first. That is the name that you sign in with.").into());
        }
        if is_change && !self.confirm_password().await? {
            return Ok(());
        }
        let is_private = self.session.location.server().is_none_or(|server| server.is_private());
        let Some(password) = ask_new_password(self.frontend, is_private).await? else { return Ok(()) };
        self.request(Request::SetPassword(SetPassword::new(password))).await?;
        let message = match is_change {
            true => "Your password is changed, and your other devices are signed out.".into(),
            false => format!("Your password is set. {}", self.request_recovery_code().await?),
        };
        self.frontend.notify(message);
        Ok(())
    }

    /// Asks for the user's password if they have one, as the server needs before it changes how they sign in. Returns
    /// false if they cancel.
    pub(super) async fn confirm_any_password(&mut self) -> Result<bool, Halt> {
        // A server of the first release has no passwords, and lists no such levels.
        if self.session.connection.welcome().all_levels.is_empty() || !self.fetch_devices().await?.has_password {
            return Ok(true);
        }
        self.confirm_password().await
    }

    /// Returns false if the user cancels.
    async fn confirm_password(&mut self) -> Result<bool, Halt> {
        let Some(password) = self.frontend.ask_secret("Your current password?").await? else { return Ok(false) };
        self.request(Request::ConfirmPassword(ConfirmPassword::new(password.into()))).await?;
        Ok(true)
    }

    pub(super) async fn request_recovery_code(&mut self) -> Result<String, Error> {
        match self.request(Request::NewRecoveryCode).await? {
            Reply::RecoveryCode { code } => Ok(recovery_code_text(&code)),
            _ => Err(Error::expected_reply("recovery_code")),
        }
    }

    pub(super) async fn open_devices(&mut self) -> Result<(), Error> {
        let devices = self.fetch_devices().await?;
        self.navigate_to(Page::Devices(devices));
        Ok(())
    }

    async fn fetch_devices(&mut self) -> Result<Devices, Error> {
        let Reply::Devices(devices) = self.request(Request::Devices).await? else {
            return Err(Error::expected_reply("devices"));
        };
        Ok(devices)
    }

    /// `None` is this device, which then goes on as an earlier guest of the same name, or as a new one.
    pub(super) async fn sign_out(&mut self, device: Option<String>) -> Result<(), Halt> {
        let question = match device {
            Some(_) => "Sign that device out?",
            None if self.fetch_devices().await?.has_password => "Sign out here?",
            None => "You have no password, so only a private link can bring you back. Sign out here?",
        };
        if !self.confirm(question).await? {
            return Ok(());
        }
        self.request(Request::SignOut(SignOut::new(device.clone()))).await?;
        match device {
            Some(_) => self.open_devices().await?,
            None => self.reconnect().await?,
        }
        Ok(())
    }

    /// Connects with the newest saved token, and goes to the lobby's home page.
    pub(super) async fn reconnect(&mut self) -> Result<(), Error> {
        self.session = self.connector.connect(&self.session.location).await?;
        self.me = self.session.connection.welcome().who.clone();
        self.open_lobby().await
    }
}
