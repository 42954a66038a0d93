//! `oxo backup`, `oxo check` and `oxo restore`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Client, Game, Server, Signal, TempHome, pluck};

#[tokio::test]
async fn a_backup_taken_during_play_passes_the_check_and_can_be_restored_and_served() {
    let mut server = Server::start().await;
    let mut game = Game::start(&server, json!({"size": 20})).await;
    let mut cells = Game::long_game_moves();
    game.play(&Vec::from_iter(cells.by_ref().take(20))).await;
    Client::guest(&server, "Teacher").await.request_ok(json!({"type": "create_tournament"})).await;
    let oxo = async |arguments: &[&str]| server.home.start(arguments).finish().await;
    let backup = ["backup", "--db", "oxo.db", "copies/today.db"];
    let (made, ()) = tokio::join!(oxo(&backup), async { game.play(&Vec::from_iter(cells.by_ref().take(100))).await });
    assert!(made.status.success(), "{}", made.stderr);
    assert!(oxo(&backup).await.stderr.contains("exists already"));
    assert!(oxo(&["backup", "--db", "none.db", "x.db"]).await.stderr.contains("no such file"));
    assert_eq!(oxo(&["check", "--db", "copies/today.db"]).await.stdout, "sound games: 1, sound tournaments: 1\n");

    assert!(oxo(&["restore", "--db", "oxo.db", "copies/today.db"]).await.stderr.contains("in use"));
    Game::start(&server, json!({})).await;

    server.process.kill().await;
    let oxo = async |arguments: &[&str]| server.home.start(arguments).finish().await;
    fs::write(server.home.path().join("junk.db"), "not a database at all").unwrap();
    assert!(oxo(&["restore", "--db", "oxo.db", "junk.db"]).await.stderr.contains("junk.db"));
    // A restore must keep the file's owner. Only root can test that with another user's file.
    let owner = if rustix::process::geteuid().is_root() { 65534 } else { rustix::process::geteuid().as_raw() };
    std::os::unix::fs::chown(server.database(), Some(owner), None).unwrap();
    let output = oxo(&["restore", "--db", "oxo.db", "copies/today.db"]).await.stdout;
    let old = output.trim().strip_prefix("restored oxo.db; the old database is now ").unwrap();
    assert!(oxo(&["check", "--db", old]).await.stdout.starts_with("sound games: 2,"));
    assert!(oxo(&["check", "--db", "oxo.db"]).await.stdout.starts_with("sound games: 1,"));
    assert_eq!(fs::metadata(server.database()).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(std::os::unix::fs::MetadataExt::uid(&fs::metadata(server.database()).unwrap()), owner);
    server.restart().await;
    game.reconnect(&server).await;
    let restored = pluck(&game.state(0).await["moves"], "row").len();
    assert!((20..=120).contains(&restored), "{restored}");
    game.play(&Vec::from_iter(Game::long_game_moves().skip(restored).take(2))).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_database_on_a_read_only_disk_is_checked_and_backed_up() {
    let mut server = Server::start().await;
    Game::start(&server, json!({})).await.play(&[(1, 1)]).await;
    server.process.signal(Signal::TERM);
    server.process.finish().await;
    let (disk, elsewhere) = (server.home.path().join("100% full?"), TempHome::new());
    fs::create_dir(&disk).unwrap();
    fs::rename(server.database(), disk.join("oxo.db")).unwrap();
    let copy = elsewhere.path().join("copy.db");
    for arguments in [&["check"][..], &["backup", copy.to_str().unwrap()]] {
        let mut oxo = std::process::Command::new("bwrap");
        oxo.args(["--dev-bind", "/", "/", "--ro-bind"]).args([&disk, &disk]).arg(env!("CARGO_BIN_EXE_oxo"));
        let run = oxo.args(arguments).arg("--db").arg(disk.join("oxo.db")).output().unwrap();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    }
    assert!(elsewhere.start(&["check", "--db", "copy.db"]).finish().await.stdout.starts_with("sound games: 1,"));
}
