//! Leases, claims and fencing tokens, with several nodes on one PostgreSQL database.

use futures::future::join_all;
use serde_json::json;

use super::*;

fn node(store: &Store) -> &Node {
    store.node.as_ref().unwrap()
}

async fn claim(store: &Store, loaded: &mut LoadedRoom) -> Owner {
    let owner = node(store).claim(ActorId::Room(loaded.room.id())).await.unwrap().unwrap();
    loaded.fence.epoch = owner.ownership.epoch;
    owner
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn of_nodes_that_claim_at_once_one_gets_the_room_and_all_name_it() {
    let (first, service) = on_postgres().await;
    let others = join_all((0..3).map(|_| node_of(&service))).await;
    for _ in 0..20 {
        let room = ActorId::Room(LoadedRoom::open(&first, guest(&first, "Ada").await, json!({})).await.room.id());
        let owners = join_all(others.iter().map(async |store| node(store).claim(room).await.unwrap().unwrap())).await;
        assert!(owners.iter().all(|it| it.node == owners[0].node && it.ownership.epoch == 1), "{owners:?}");
    }
    assert_eq!(node(&first).claim(ActorId::Room(RoomId::random())).await.unwrap(), None);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_was_declared_dead_writes_nothing_even_after_it_has_joined_again() {
    let (old, service) = on_postgres().await;
    let (new, (mut stale, [ada, _])) = (node_of(&service).await, LoadedRoom::started(&old, json!({})).await);
    let mut fresh = stale.clone();
    claim(&old, &mut stale).await;
    let is_fenced = async || {
        let outcomes =
            [old.append(stale.clone().play(ada, 0)).await, old.append(stale.clone().act(ada, Action::Resign)).await];
        outcomes.iter().all(Result::is_err)
    };
    node(&new).renew(true).await.unwrap();
    assert_eq!(claim(&new, &mut fresh).await.node, node(&old).id());

    service.sql("UPDATE nodes SET beat_at = now() - interval '1 minute'");
    node(&new).renew(true).await.unwrap();
    assert!(is_fenced().await && old.set_chat(false).await.is_err());
    assert!(matches!(node(&old).renew(false).await, Err(StoreError::DeclaredDead)));
    assert_eq!(claim(&new, &mut fresh).await.node, node(&new).id());

    // The room returns to the process that first owned it, so only the epoch tells the old actor from the new one.
    node(&new).release_lease().await.unwrap();
    node(&old).join(NodeId::random()).await.unwrap();
    assert_eq!(claim(&old, &mut fresh).await.ownership.epoch, 3);
    assert!(is_fenced().await);
    old.append(fresh.play(ada, 2)).await.unwrap();
    assert_eq!(LoadedRoom::load(&old, fresh.room.id()).await.unwrap().room, fresh.room);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_rooms_time_goes_on_from_its_dead_owners_last_heartbeat() {
    let (old, service) = on_postgres().await;
    let (new, (mut loaded, _)) =
        (node_of(&service).await, LoadedRoom::started(&old, json!({"clock": {"initial_ms": 9000}})).await);
    assert_eq!(node(&new).orphans().await.unwrap(), []);
    service.sql(&format!("UPDATE nodes SET alive = FALSE, uptime = 5000000 WHERE id = {}", node(&old).id()));
    assert_eq!(node(&new).orphans().await.unwrap(), [ActorId::Room(loaded.room.id())]);
    let Ownership { skew, .. } = claim(&new, &mut loaded).await.ownership;
    assert_eq!(new.interrupted_at(ActorId::Room(loaded.room.id())).unwrap().shifted(skew), Uptime(5_000_000));
}
