//! Setting a password and signing in, in both terminal clients.

use serde_json::json;

use super::assert_in_order;
use super::pseudo_terminal::Terminal;
use crate::support::{Client, Server, TempHome};

const PASSWORD: &str = "seven otters on a raft";

#[tokio::test]
async fn a_password_from_one_terminal_signs_another_in_even_without_the_access_code() {
    let server = Server::with_flags(&["--access-code", "open sesame"]).await;
    let (first, second, flags) = (TempHome::new(), TempHome::new(), ["--server", &server.address]);
    let input = format!("lobby\naccount\nclaim\nAdele\npassword\n{PASSWORD}\nslip\npassword\n{PASSWORD}\n{PASSWORD}\n");
    let output = first.play(&[&flags[..], &["--access-code", "open sesame"]].concat(), &input).await;
    assert_in_order(&output, &["The two differ", "Your password is set.", "shown only now:\n"]);

    let output = second
        .play(&[&flags[..], &["--sign-in"]].concat(), &format!("Adele\nslip\n\n{PASSWORD}\naccount\ndevices\n"))
        .await;
    assert_in_order(
        &output,
        &[
            "password is wrong.",
            "You are now Adele",
            "1. oxo play on linux, which is this one",
            "2. oxo play on linux, last used",
        ],
    );
    assert!(second.play(&flags, "lobby\n").await.contains("you are Adele\n"));

    let change = format!("lobby\naccount\npassword\n{PASSWORD}\nten {PASSWORD}\nten {PASSWORD}\n");
    assert!(first.play(&flags, &change).await.contains("Your password is changed"));
    let output = second.play(&[&flags[..], &["--access-code", "open sesame"]].concat(), "lobby\n").await;
    assert!(output.contains("This terminal was signed out"), "{output}");
}

#[tokio::test]
async fn neither_client_shows_a_password_as_it_is_typed() {
    let server = Server::start().await;
    let mut ada = Client::guest(&server, "Adele").await;
    ada.request_ok(json!({"type": "claim_name", "name": "Adele"})).await;
    ada.request_ok(json!({"type": "set_password", "password": PASSWORD})).await;
    for (flags, while_typing) in [(&["--plain"][..], "Password?"), (&[], "**********************")] {
        let home = TempHome::new();
        let mut terminal = Terminal::open(&home, &[&["--sign-in", "--server", &server.address], flags].concat());
        terminal.wait_for("Which name?").await;
        terminal.press("Adele\r").await;
        terminal.wait_for("Password?").await;
        terminal.press(PASSWORD).await;
        terminal.wait_for(while_typing).await;
        assert!(!terminal.screen().contains("otters"));
        terminal.press("\r").await;
        terminal.wait_for(if flags.is_empty() { "You are now Adele" } else { "back, or quit:" }).await;
    }
}
