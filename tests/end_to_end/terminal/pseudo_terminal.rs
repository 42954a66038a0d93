//! Runs `oxo play` on a pseudo-terminal of 80×24, whose output a terminal emulator interprets.

use pty_process::{Command, Pty, Size};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;

use crate::support::{TempHome, with_timeout};

/// A running `oxo play`, and the screen that it has drawn so far.
pub(super) struct Terminal {
    pty: Pty,
    pub child: Child,
    emulator: vt100::Parser,
    /// How often the bell has rung so far.
    pub bells: usize,
}

impl Terminal {
    pub(super) fn open(home: &TempHome, arguments: &[&str]) -> Self {
        let (pty, pts) = pty_process::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_oxo")).arg("play").args(arguments);
        let child = command.env_clear().env("HOME", home.path()).kill_on_drop(true).spawn(pts).unwrap();
        Self { pty, child, emulator: vt100::Parser::new(24, 80, 0), bells: 0 }
    }

    pub(super) async fn press(&mut self, keys: &str) {
        self.pty.write_all(keys.as_bytes()).await.unwrap();
    }

    pub(super) fn screen(&self) -> String {
        self.emulator.screen().contents()
    }

    /// Reads output until `text` is on the screen.
    pub(super) async fn wait_for(&mut self, text: &str) {
        while !self.screen().contains(text) {
            self.read(&format!("{text:?}")).await;
        }
    }

    /// Reads output until the bell has rung `count` times in all.
    pub(super) async fn wait_for_bells(&mut self, count: usize) {
        while self.bells < count {
            self.read("the bell").await;
        }
    }

    async fn read(&mut self, awaited: &str) {
        let (mut bytes, waiting) = ([0; 4096], format!("{awaited} on:\n{}", self.screen()));
        let count = with_timeout(&waiting, self.pty.read(&mut bytes)).await.expect(&waiting);
        self.bells += bytes[..count].iter().filter(|&&byte| byte == 0x07).count();
        self.emulator.process(&bytes[..count]);
    }

    pub(super) fn word_starting_with(&self, start: &str) -> String {
        self.emulator
            .screen()
            .contents()
            .split_whitespace()
            .find(|word_starting_with| word_starting_with.starts_with(start))
            .unwrap()
            .into()
    }

    /// Whether the terminal is back in its normal modes, as a shell expects.
    pub(super) fn is_restored(&self) -> bool {
        let screen = self.emulator.screen();
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
    }
}
