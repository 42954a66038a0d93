//! The server for offline play, which passes from one terminal to the next.

use std::fs::{self, File};

use tokio::net::TcpListener;

use crate::support::{TempHome, with_timeout};

#[tokio::test]
async fn a_terminal_takes_over_from_one_that_exits_while_it_connects() {
    let home = TempHome::new();
    let folder = home.path().join(".local/share/oxo");
    fs::create_dir_all(&folder).unwrap();
    // The test stands in for the terminal that exits. It holds the lock, and has published its address.
    let (lock, listener) =
        (File::create(folder.join("offline.db.lock")).unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    lock.lock().unwrap();
    fs::write(folder.join("offline.db.address"), listener.local_addr().unwrap().to_string()).unwrap();

    let mut terminal = home.start(&["play", "--size", "3"]);
    terminal.write("human\nAl\nBo\nX\nO\n").await;
    let connection = with_timeout("a connection", listener.accept()).await.unwrap();
    drop((connection, listener, lock));
    terminal.expect("Al (X), your turn").await;
}
