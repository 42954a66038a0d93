//! `oxo play` on a pseudo-terminal, read through a terminal emulator.

use pty_process::{Command, Pty, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

use crate::support::{Home, Server, signal, soon};

struct Terminal {
    pty: Pty,
    child: Child,
    emulator: vt100::Parser,
}

impl Terminal {
    fn open(home: &Home, arguments: &[&str]) -> Self {
        let (pty, pts) = pty_process::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_oxo")).arg("play").args(arguments);
        let child = command.env_clear().env("HOME", home.path()).kill_on_drop(true).spawn(pts).unwrap();
        Self { pty, child, emulator: vt100::Parser::new(24, 80, 0) }
    }

    async fn press(&mut self, keys: &str) {
        self.pty.write_all(keys.as_bytes()).await.unwrap();
    }

    async fn see(&mut self, words: &str) {
        let mut bytes = [0; 4096];
        while !self.emulator.screen().contents().contains(words) {
            let waiting = format!("{words:?} on:\n{}", self.emulator.screen().contents());
            let count = soon(&waiting, self.pty.read(&mut bytes)).await.expect(&waiting);
            self.emulator.process(&bytes[..count]);
        }
    }

    /// The word on the screen that begins with `start`.
    fn word(&self, start: &str) -> String {
        self.emulator.screen().contents().split_whitespace().find(|word| word.starts_with(start)).unwrap().into()
    }

    fn is_restored(&self) -> bool {
        let screen = self.emulator.screen();
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
    }
}

#[tokio::test]
async fn a_game_is_played_with_keys_and_the_mouse_and_a_signal_restores_the_terminal() {
    let home = Home::new();
    let mut terminal = Terminal::open(&home, &[]);
    terminal.see("New game at this screen").await;
    terminal.press("\r\r").await;
    terminal.see("Player 1 (X) to move.").await;
    // Three moves faster than the server answers, then clicks on the middle row and the top right.
    terminal.press("kh\rj\rkl\r\x1b[<0;16;9M\x1b[<0;24;5M").await;
    terminal.see("Player 1 wins the game!").await;
    terminal.press("r").await;
    terminal.see("Player 2 (O) to move.").await;
    assert!(!terminal.is_restored());

    signal(&terminal.child, "TERM").await;
    terminal.see("To resume it, run: oxo play").await;
    assert!(terminal.is_restored() && soon("the exit", terminal.child.wait()).await.unwrap().success());
}

#[tokio::test]
async fn an_error_is_shown_on_a_restored_terminal() {
    let home = Home::new();
    let mut terminal = Terminal::open(&home, &["zzzzzzzz"]);
    terminal.see("error: There is no game zzzzzzzz").await;
    assert!(terminal.is_restored());
}

#[tokio::test]
async fn a_player_who_steps_through_the_moves_still_hears_the_room_and_a_latecomer_learns_that_it_is_full() {
    let (server, home) = (Server::start().await, Home::new());
    let mut ada = Terminal::open(&home, &["--server", &server.address, "--name", "Ada"]);
    ada.see("New game online").await;
    ada.press("jj\r\r").await;
    ada.see("Waiting for the other seats").await;
    let link = ada.word("http://");
    let mut bo = Terminal::open(&home, &[&link, "--name", "Bo"]);
    ada.see("Your turn").await;
    ada.press("\r").await;
    ada.see("Bo (O) to move.").await;
    ada.press("v").await;
    ada.see("Move 1 of 1.").await;
    bo.see("Your turn").await;
    bo.press("h\r").await;
    ada.see("In the room: Your turn, Ada (X).").await;
    ada.press("q").await;
    ada.see("(O)").await;

    Terminal::open(&home, &[&link, "--name", "Cy"]).see("Every seat is taken").await;
}

#[tokio::test]
async fn a_replay_leads_back_to_its_list_and_an_empty_id_is_asked_for_again() {
    let home = Home::new();
    let mut terminal = Terminal::open(&home, &[]);
    terminal.see("New game at this screen").await;
    terminal.press("\r\r").await;
    terminal.see("Player 1 (X) to move.").await;
    terminal.press("Ry").await;
    terminal.see("Player 2 wins the game!").await;
    terminal.press("qkkkkk\r").await;
    terminal.see("completed").await;
    terminal.press("\r").await;
    terminal.see("Move 0 of 0.").await;
    terminal.press("q").await;
    terminal.see("completed").await;
    terminal.press("j\r\r").await;
    terminal.see("Type the game's id").await;
}
