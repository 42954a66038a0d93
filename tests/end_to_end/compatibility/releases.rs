//! The two promises in `CONTRIBUTING.md`, checked against the files that each release left in `tests/released/`:
//! programs written for it keep working, and what it stored still opens.

use std::path::{Path, PathBuf};

use oxo_testbed::Service;

use crate::support::{Server, TempHome, transcript};

/// The flags that the conversations were recorded with. Expiry is off, because a release's data only gets older.
pub(super) const FLAGS: [&str; 6] = [
    "--admin-secret",
    "a secret of some length",
    "--claim-after",
    "0",
    "--limit",
    "room-expiry=off,tournament-expiry=off,guest-expiry=off,chat-expiry=off",
];

/// The releases' folders, with the first release's first.
pub(super) fn releases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let mut releases = Vec::from_iter(folder.read_dir().unwrap().map(|release| release.unwrap().path()));
    releases.sort();
    assert!(releases[0].ends_with("0.1.0"));
    releases
}

pub(super) fn read(release: &Path, file: &str) -> String {
    std::fs::read_to_string(release.join(file)).unwrap()
}

async fn assert_opens_intact(release: &Path, database: &str) {
    let server = Server::launch(&[&["--db", database], &FLAGS[..]].concat()).await;
    transcript::replay(&read(release, "stored.txt"), &server).await;
    assert_games_against_the_computer_are_counted(release, &server).await;
    let check = server.home.start(&["check", "--db", database]).finish().await;
    assert!(check.status.success(), "{}{}", check.stdout, check.stderr);
}

/// Each stored game against the computer is in its player's profile, even from a release that kept no such record.
async fn assert_games_against_the_computer_are_counted(release: &Path, server: &Server) {
    let stored = read(release, "stored.txt");
    let replies = stored.lines().filter_map(|line| line.split_once(" ← ")?.1.parse::<serde_json::Value>().ok());
    let games = Vec::from_iter(replies.filter(|it| it["status"] == "finished" && it["seats"][1]["level"].is_string()));
    assert!(!games.is_empty());
    for game in games {
        let profile = server.api(&format!("players/{}", game["seats"][0]["player"].as_str().unwrap())).await;
        let record = &profile["computer"][0]["levels"][0];
        assert_eq!(record["level"], game["seats"][1]["level"]);
        assert_eq!(record[if game["winner"] == 0 { "wins" } else { "losses" }], 1);
    }
}

#[tokio::test]
async fn each_releases_recorded_conversation_gets_the_same_answers() {
    for release in releases() {
        transcript::replay(&read(&release, "conversation.txt"), &Server::with_flags(&FLAGS).await).await;
    }
}

#[tokio::test]
#[should_panic = "is now"]
async fn replaying_a_conversation_fails_if_a_field_is_missing() {
    let renamed = read(&releases()[0], "conversation.txt").replace(r#""winner":"#, r#""victor":"#);
    transcript::replay(&renamed, &Server::with_flags(&FLAGS).await).await;
}

#[tokio::test]
async fn each_releases_sqlite_database_opens_intact_and_its_games_continue() {
    for release in releases() {
        let home = TempHome::new();
        let copy = home.path().join("server.db");
        std::fs::copy(release.join("server.db"), &copy).unwrap();
        assert_opens_intact(&release, copy.to_str().unwrap()).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_releases_postgresql_database_opens_intact_and_its_games_continue() {
    for release in releases() {
        let postgres = Service::postgres(None);
        postgres.sql(&format!("\\i '{}'", release.join("postgres.sql").display()));
        assert_opens_intact(&release, &postgres.url()).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_releases_sqlite_database_is_copied_to_postgresql_intact() {
    for release in releases() {
        let (home, postgres) = (TempHome::new(), Service::postgres(None));
        std::fs::copy(release.join("server.db"), home.path().join("server.db")).unwrap();
        let copy = home.start(&["migrate", "server.db", &postgres.url()]).finish().await;
        assert!(copy.status.success(), "{}", copy.stderr);
        assert_opens_intact(&release, &postgres.url()).await;
    }
}

#[tokio::test]
async fn each_releases_offline_games_still_belong_to_their_player() {
    for release in releases() {
        let home = TempHome::new();
        for (file, folder) in [("offline.db", ".local/share/oxo"), ("tokens.jsonl", ".config/oxo")] {
            std::fs::create_dir_all(home.path().join(folder)).unwrap();
            std::fs::copy(release.join(file), home.path().join(folder).join(file)).unwrap();
        }
        let output = home.play(&[], "3\nleaderboard\n").await;
        let (games, leaderboard) = output.split_once("Wins on this computer").unwrap();
        assert!(games.contains("completed") && games.contains("Bob") && leaderboard.contains("Alice"), "{output}");
    }
}
