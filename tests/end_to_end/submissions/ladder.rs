//! `oxo ladder`.

use serde_json::{Value, json};

use super::{Class, FIRST};
use crate::support::{Server, Signal, assert_has, eventually, pluck};

const LAST: &str = "def choose(state): return state['legal'][-1]\n";

fn entrant<'a>(ladder: &'a Value, name: &str) -> &'a Value {
    ladder["entrants"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap_or(&Value::Null)
}

#[tokio::test]
async fn a_ladder_follows_its_folder_takes_bots_that_stay_online_and_goes_on_after_a_kill() {
    let (server, class) = (Server::start().await, Class::with(&[("class/ada.py", FIRST), ("far.py", FIRST)]));
    let line =
        format!("ladder --bots class --out term --size 3 --every 1 --yardsticks best --server {}", server.address);
    let mut teacher = class.start(&line);
    let link = teacher.expect("Standings: ").await;
    let api = format!("tournaments/{}", link.rsplit('/').next().unwrap());
    let versions = |ladder: &Value, name| entrant(ladder, name)["ladder"]["versions"].as_array().map_or(0, Vec::len);
    teacher.expect(": 2 games. ").await;

    class.write("class/ada.py", "def choose(");
    class.write("class/bo.py", LAST);
    let _far = class.start(&format!("bot far.py {link}"));
    teacher.expect("ada cannot start: SyntaxError").await;
    let ladder = server
        .api_until(&api, |it| {
            versions(it, "far") == 1 && versions(it, "bo") == 1 && entrant(it, "ada")["fault"].is_object()
        })
        .await;
    assert_eq!((versions(&ladder, "ada"), entrant(&ladder, "far").get("hosted")), (1, None));

    class.write("class/ada.py", LAST);
    let before =
        server.api_until(&api, |it| versions(it, "ada") == 2 && entrant(it, "ada").get("fault").is_none()).await;
    teacher.kill().await;
    let mut teacher = class.start(&line);
    assert_eq!(teacher.expect("Standings: ").await, link);
    let games = |ladder: &Value| {
        ["wins", "draws", "losses"].iter().map(|it| entrant(ladder, "ada")[it].as_u64().unwrap()).sum::<u64>()
    };
    let after = server.api_until(&api, |it| games(it) > games(&before) + 2).await;
    assert_eq!((pluck(&after["entrants"], "name").len(), versions(&after, "ada")), (4, 2));

    std::fs::remove_file(class.path("class/bo.py")).unwrap();
    let is_gone = |row: &super::Row| row["name"] == "bo" && row["detail"].contains("no longer in the folder");
    eventually("the standings", async || class.csv("term/standings.csv").iter().any(is_gone)).await;
    teacher.signal(Signal::TERM);
    assert!(teacher.finish().await.status.success());
    assert_has(&after["settings"], json!({"system": "ladder", "round_ms": 1000, "opening": true}));
}
