//! Where `oxo serve` keeps its data, and the errors with which it refuses to start.

use crate::support::{Process, Server, TempHome};

/// Runs an `oxo serve` that must exit with code 1 and a single line of standard error, and returns that line.
async fn startup_error(home: &TempHome, arguments: &[&str]) -> String {
    let finished = home.start(&[&["serve"], arguments].concat()).finish().await;
    assert_eq!((finished.status.code(), finished.stderr.lines().count()), (Some(1), 1), "{}", finished.stderr);
    finished.stderr
}

async fn startup_error_with_database(home: &TempHome, database: &str) -> String {
    startup_error(home, &["--listen", "127.0.0.1:0", "--db", database]).await
}

#[tokio::test]
async fn by_default_the_database_is_in_the_users_data_folder_and_start_up_says_where() {
    let home = TempHome::new();
    let mut command = home.command(&["serve"]);
    command.env("OXO_LISTEN", "localhost:0");
    let mut server = Process::start(command);
    server.expect("listening on http://127.0.0.1:").await;
    server.kill().await;
    let log = server.finish().await.stderr;
    let path = std::path::Path::new(log.split_once("games are kept in ").unwrap().1.lines().next().unwrap());
    assert!(path.is_file() && path.starts_with(home.path()), "{log}");
    assert!(log.contains("for phones on your network, start with --listen 0.0.0.0:"), "{log}");
}

#[tokio::test]
async fn a_port_or_a_database_that_is_in_use_is_reported_in_one_line() {
    let server = Server::start().await;
    let line = startup_error(&server.home, &["--listen", &server.address, "--db", "other.db"]).await;
    assert!(line.contains(&format!("cannot listen on {}", server.address)), "{line}");
    std::os::unix::fs::symlink(server.database(), server.home.path().join("link.db")).unwrap();
    for name in ["oxo.db", "link.db"] {
        let line = startup_error_with_database(&server.home, name).await;
        assert!(line.contains(&format!("{name} is in use")) && line.contains(&server.address), "{line}");
    }
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused_with_its_name_and_version() {
    let mut server = Server::start().await;
    server.process.kill().await;
    rusqlite::Connection::open(server.database()).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let line = startup_error_with_database(&server.home, "oxo.db").await;
    assert!(line.contains("oxo.db was written by a newer oxo (schema version 999"), "{line}");
}

#[tokio::test]
async fn a_file_that_cannot_be_a_database_is_refused_and_left_as_it_was() {
    let home = TempHome::new();
    let path = |name| home.path().join(name);
    std::fs::write(path("notes.txt"), "Not a database, though long enough to have been one. ".repeat(20)).unwrap();
    rusqlite::Connection::open(path("other.db")).unwrap().execute_batch("CREATE TABLE theirs (a)").unwrap();
    let contents = || ["notes.txt", "other.db"].map(|name| std::fs::read(path(name)).unwrap());
    let before = contents();
    for (name, cause) in
        [("notes.txt", "not a database"), ("other.db", "another program"), ("notes.txt/oxo.db", ""), (".", "folder")]
    {
        let line = startup_error_with_database(&home, name).await;
        assert!(line.contains(&format!("cannot use the database {name}: ")) && line.contains(cause), "{line}");
    }
    assert_eq!(contents(), before);
}
