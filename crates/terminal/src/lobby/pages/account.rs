//! The page that lists the account actions.

use oxo_protocol::Handle;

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
    ] {
        page.keyword_choice(word, text, Action::Account(Some(action)));
    }
    page
}
