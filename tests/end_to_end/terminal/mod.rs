//! The terminal client, `oxo play`, in both its line mode and its full-screen mode.

mod full_screen;
mod line_client;
mod line_client_lobby;
