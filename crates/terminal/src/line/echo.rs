//! Keeps a terminal from showing what is typed, while a password is read.

/// Echo is off for as long as this lives. It does nothing if standard input is no terminal.
pub(super) struct EchoOff(#[cfg(unix)] Option<rustix::termios::Termios>);

#[cfg(unix)]
mod unix {
    use std::io::stdin;

    use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

    use super::EchoOff;

    impl EchoOff {
        pub(in crate::line) fn new() -> Self {
            let switch_off = |before: &rustix::termios::Termios| {
                let mut silent = before.clone();
                // The Enter at the end is still shown, so that the next output starts on a new line.
                silent.local_modes = (silent.local_modes - LocalModes::ECHO) | LocalModes::ECHONL;
                tcsetattr(stdin(), OptionalActions::Now, &silent).is_ok()
            };
            Self(tcgetattr(stdin()).ok().filter(switch_off))
        }

        pub(in crate::line) fn is_active(&self) -> bool {
            self.0.is_some()
        }
    }

    impl Drop for EchoOff {
        fn drop(&mut self) {
            // This fails only if the terminal has gone.
            self.0.iter().for_each(|before| _ = tcsetattr(stdin(), OptionalActions::Now, before));
        }
    }
}

#[cfg(not(unix))]
impl EchoOff {
    pub(super) fn new() -> Self {
        Self()
    }

    pub(super) fn is_active(&self) -> bool {
        false
    }
}
