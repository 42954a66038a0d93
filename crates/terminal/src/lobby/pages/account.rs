//! The pages that list the account actions, and the user's devices.

use oxo_protocol::{Device, Devices, Handle};

use crate::lobby::action::{AccountAction, Action};
use crate::lobby::menu_page::MenuPage;

pub(crate) fn account(me: &Handle) -> MenuPage {
    let mut page = MenuPage::titled(format!("You are {me}"));
    let claim = if me.tag.is_some() { "Claim a name, so that it is yours alone" } else { "Claim another name" };
    for (word, text, action) in [
        ("claim", claim, AccountAction::Claim),
        ("private", "Make a link that takes you to a browser or another terminal", AccountAction::PrivateLink),
        ("replace", "Replace your token, which signs out every other device", AccountAction::ReplaceToken),
        ("export", "Export your games to a file", AccountAction::Export),
        ("erase", "Erase your name", AccountAction::Erase),
        ("password", "Set or change your password", AccountAction::SetPassword),
        ("code", "Make a new recovery code", AccountAction::NewRecoveryCode),
        ("devices", "See your devices, and sign one out", AccountAction::Devices),
        ("signin", "Sign in as another player, with their password", AccountAction::SignIn),
        ("recover", "Sign in with a recovery code", AccountAction::Recover),
    ] {
        page.keyword_choice(word, text, Action::Account(Some(action)));
    }
    page
}

pub(crate) fn devices(devices: &Devices) -> MenuPage {
    let mut page = MenuPage::titled("Your devices");
    page.text("Choose one to sign it out.");
    for Device { device, name, seen_ms, current, .. } in &devices.devices {
        let seen = seen_ms.and_then(|ms| jiff::Timestamp::from_millisecond(ms).ok());
        let when = seen.map(|it| format!(", last used {}", it.to_zoned(jiff::tz::TimeZone::system()).date()));
        let when = if *current { ", which is this one".into() } else { when.unwrap_or_default() };
        let name = name.as_ref().map_or("An unnamed device", |it| it.as_str());
        page.choice(format!("{name}{when}"), Action::SignOut((!current).then(|| device.clone())));
    }
    page.reprint_key = devices.devices.len().to_string();
    page
}
