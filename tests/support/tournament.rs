//! A tournament that a test organises.

use serde_json::{Value, json};

use super::{Client, Process, Server};

/// A tournament that the test has created, with its organiser's socket.
pub(crate) struct Tournament {
    pub organiser: Client,
    pub id: String,
}

impl Tournament {
    pub(crate) async fn open(server: &Server, mut settings: Value) -> Self {
        let mut organiser = Client::guest(server, "Teacher").await;
        settings["type"] = "create_tournament".into();
        Self { id: organiser.request_ok(settings).await["tournament"].as_str().unwrap().into(), organiser }
    }

    /// Builds the request `{what}_tournament`, as in `start_tournament`.
    pub(crate) fn message(&self, what: &str) -> Value {
        json!({"type": format!("{what}_tournament"), "tournament": self.id})
    }

    pub(crate) async fn as_organiser(&mut self, what: &str) -> Value {
        self.organiser.request_ok(self.message(what)).await
    }

    /// Enters a bot identity whose socket the test controls, so it moves only when the test does.
    pub(crate) async fn enter_client(&self, server: &Server, name: &str) -> Client {
        let mut client = Client::bot(server, name).await;
        client.request_ok(self.message("enter")).await;
        client
    }

    /// Enters a real `oxo bot` process. The flag and its value say how it plays.
    pub(crate) async fn enter_bot(&self, server: &Server, name: &str, [flag, value]: [&str; 2]) -> Process {
        let link = format!("http://{}/t/{}", server.address, self.id);
        let mut bot = server.home.start(&["bot", &link, "--name", name, flag, value]);
        bot.expect("entered").await;
        bot
    }

    pub(crate) async fn poll_until(&self, server: &Server, is_wanted: impl Fn(&Value) -> bool) -> Value {
        server.api_until(&format!("tournaments/{}", self.id), is_wanted).await
    }
}
