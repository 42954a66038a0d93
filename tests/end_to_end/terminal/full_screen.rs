//! The full-screen client. `oxo play` runs on a pseudo-terminal, and a terminal emulator interprets its output.

use pty_process::{Command, Pty, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

use crate::support::{Server, TempHome, terminate, with_timeout};

/// A running `oxo play`, and the screen that it has drawn so far.
struct Terminal {
    pty: Pty,
    child: Child,
    emulator: vt100::Parser,
}

impl Terminal {
    fn open(home: &TempHome, arguments: &[&str]) -> Self {
        let (pty, pts) = pty_process::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_oxo")).arg("play").args(arguments);
        let child = command.env_clear().env("HOME", home.path()).kill_on_drop(true).spawn(pts).unwrap();
        Self { pty, child, emulator: vt100::Parser::new(24, 80, 0) }
    }

    async fn press(&mut self, keys: &str) {
        self.pty.write_all(keys.as_bytes()).await.unwrap();
    }

    /// Reads output until `text` is on the screen.
    async fn wait_for(&mut self, text: &str) {
        let mut bytes = [0; 4096];
        while !self.emulator.screen().contents().contains(text) {
            let waiting = format!("{text:?} on:\n{}", self.emulator.screen().contents());
            let count = with_timeout(&waiting, self.pty.read(&mut bytes)).await.expect(&waiting);
            self.emulator.process(&bytes[..count]);
        }
    }

    fn word_starting_with(&self, start: &str) -> String {
        self.emulator
            .screen()
            .contents()
            .split_whitespace()
            .find(|word_starting_with| word_starting_with.starts_with(start))
            .unwrap()
            .into()
    }

    /// Whether the terminal is back in its normal modes, as a shell expects.
    fn is_restored(&self) -> bool {
        let screen = self.emulator.screen();
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
    }
}

#[tokio::test]
async fn a_game_is_played_with_keys_and_the_mouse_and_a_signal_restores_the_terminal() {
    let home = TempHome::new();
    let mut terminal = Terminal::open(&home, &[]);
    terminal.wait_for("New game at this screen").await;
    terminal.press("\r\r").await;
    terminal.wait_for("Player 1 (X) to move.").await;
    // Three moves are typed faster than the server answers. The escape sequences click the centre and the top right.
    terminal.press("kh\rj\rkl\r\x1b[<0;16;9M\x1b[<0;24;5M").await;
    terminal.wait_for("Player 1 wins the game!").await;
    terminal.press("r").await;
    terminal.wait_for("Player 2 (O) to move.").await;
    assert!(!terminal.is_restored());

    terminate(&terminal.child);
    terminal.wait_for("To resume it, run: oxo play").await;
    assert!(terminal.is_restored() && with_timeout("the exit", terminal.child.wait()).await.unwrap().success());
}

#[tokio::test]
async fn an_error_is_shown_on_a_restored_terminal() {
    let home = TempHome::new();
    let mut terminal = Terminal::open(&home, &["zzzzzzzz"]);
    terminal.wait_for("error: There is no game zzzzzzzz").await;
    assert!(terminal.is_restored());
}

#[tokio::test]
async fn a_player_in_the_replay_still_sees_the_rooms_status_and_a_latecomer_is_told_that_it_is_full() {
    let (server, home) = (Server::start().await, TempHome::new());
    let mut ada = Terminal::open(&home, &["--server", &server.address, "--name", "Ada"]);
    ada.wait_for("New game online").await;
    ada.press("jj\r\r").await;
    ada.wait_for("Waiting for the other seats").await;
    let link = ada.word_starting_with("http://");
    let mut bo = Terminal::open(&home, &[&link, "--name", "Bo"]);
    ada.wait_for("Your turn").await;
    ada.press("\r").await;
    ada.wait_for("Bo (O) to move.").await;
    ada.press("v").await;
    ada.wait_for("Move 1 of 1.").await;
    bo.wait_for("Your turn").await;
    bo.press("h\r").await;
    ada.wait_for("In the room: Your turn, Ada (X).").await;
    ada.press("q").await;
    ada.wait_for("(O)").await;

    Terminal::open(&home, &[&link, "--name", "Cy"]).wait_for("Every seat is taken").await;
}

#[tokio::test]
async fn a_replay_leads_back_to_its_list_and_an_empty_id_is_asked_for_again() {
    let home = TempHome::new();
    let mut terminal = Terminal::open(&home, &[]);
    terminal.wait_for("New game at this screen").await;
    terminal.press("\r\r").await;
    terminal.wait_for("Player 1 (X) to move.").await;
    terminal.press("Ry").await;
    terminal.wait_for("Player 2 wins the game!").await;
    terminal.press("qkkkkk\r").await;
    terminal.wait_for("completed").await;
    terminal.press("\r").await;
    terminal.wait_for("Move 0 of 0.").await;
    terminal.press("q").await;
    terminal.wait_for("completed").await;
    terminal.press("j\r\r").await;
    terminal.wait_for("Type the game's id").await;
}
