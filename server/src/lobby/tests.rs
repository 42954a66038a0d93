//! The matchmaker on a real store, with seekers whose sockets are on another node.

use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::mpsc;

use super::Matchmaker;
use crate::outbound::{RemoteSink, RemoteSocket, Responder, SocketHandle, SocketMessage};
use crate::routing::{MatchHandler, MatchRequest};
use crate::{Config, Database, Server};

impl RemoteSink for mpsc::UnboundedSender<Value> {
    fn send(&self, message: SocketMessage) {
        self.send(json!(message)).unwrap();
    }

    fn silence(&self) -> std::time::Duration {
        Default::default()
    }

    fn is_closed(&self) -> bool {
        false
    }
}

#[tokio::test]
async fn a_seekers_node_gets_the_match_before_it_is_told_to_forget_the_seek() {
    let folder = TempDir::new().unwrap();
    let config = Config::new(([127, 0, 0, 1], 0).into(), Database::Sqlite(folder.path().join("oxo.db")));
    let rooms = Server::start(config).await.unwrap().room_creator;
    let matchmaker = Matchmaker::new(rooms.store.clone(), rooms.players.clone());
    let (node, mut sent) = mpsc::unbounded_channel::<Value>();
    let sockets = [1, 2].map(|id| SocketHandle::remote(RemoteSocket { node: Arc::new(node.clone()), id }));
    for socket in &sockets {
        let (player, _) =
            rooms.players.add_guest(&rooms.store, "Ada".parse().unwrap(), false, Default::default()).await.unwrap();
        matchmaker.handle(player, MatchRequest::Seek(Box::default()), Responder::for_node(socket, None, 0)).await;
    }
    while sent.try_recv().is_ok() {}

    let (first, second) = tokio::select! {
        () = matchmaker.run(&rooms) => unreachable!(),
        messages = async { (sent.recv().await.unwrap(), sent.recv().await.unwrap()) } => messages,
    };
    assert!(first["frame"]["text"].as_str().is_some_and(|text| text.contains("matched")), "{first}");
    assert_eq!(second, json!({"seeks": {"socket": 1, "seek": null}}));
}
