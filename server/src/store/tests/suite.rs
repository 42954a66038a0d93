//! Tests that run once on SQLite and once on PostgreSQL.

use futures::future::join_all;
use oxo_protocol::{CreateTournament, OfferKind};
use oxo_rules::Preset;
use serde_json::json;

use super::*;
use crate::domain::tournament::{self, Tournament};

macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        $(mod $test {
            #[tokio::test]
            async fn on_sqlite() {
                super::$test(&super::on_sqlite().await.0).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn on_postgres() {
                super::$test(&super::on_postgres().await.0).await;
            }
        })*
    };
}

on_both!(
    interleaved_logs_each_read_back_whole,
    an_append_at_the_wrong_seq_fails_alone_and_writes_nothing,
    an_idempotency_key_of_any_characters_creates_one_room,
    what_a_room_waits_for_follows_its_moves,
    the_end_of_a_game_lists_counts_and_rates_it_once,
    an_archived_log_reads_the_same_goes_on_and_is_deleted_whole,
    a_name_has_one_owner_and_a_code_one_use,
    expiry_deletes_all_of_an_unused_room_and_nothing_else,
    a_tournament_is_stored_once_listed_and_expired,
);

async fn interleaved_logs_each_read_back_whole(store: &Store) {
    let mut games = join_all((0..5).map(|_| LoadedRoom::started(store, json!({})))).await;
    for col in 0..3 {
        let appends = games.iter_mut().map(|(loaded, players)| store.append(loaded.play(players[col % 2], col as i64)));
        assert!(join_all(appends).await.iter().all(Result::is_ok));
    }
    for (loaded, _) in games {
        assert_eq!(LoadedRoom::load(store, loaded.room.id()).await.unwrap().room, loaded.room);
    }
    assert!(LoadedRoom::load(store, RoomId::random()).await.is_none());
}

async fn an_archived_log_reads_the_same_goes_on_and_is_deleted_whole(store: &Store) {
    let (mut loaded, players) = LoadedRoom::started(store, json!({})).await;
    let (mut other, [cy, _]) = LoadedRoom::started(store, json!({})).await;
    let id = loaded.room.id();
    let count = async |table: &'static str| {
        let count =
            move |db: Reader<'_>| db.one(&format!("SELECT count(*) FROM {table}"), &[], |row| row.get::<u64>(0));
        store.read_for_play(count).await.unwrap().unwrap()
    };
    let read_each_game = async |games: u32| {
        let read = move |db: Reader<'_>| {
            let spans = (1..=games).map(|number| db.log_of_game(GameId { room: id, number: Some(number) }));
            spans.chain([db.log(id)]).map(|span| Ok(span?.unwrap().entries)).collect::<Result<Vec<_>, _>>()
        };
        store.read_for_play(read).await.unwrap()
    };
    for game in 1..=80 {
        if game > 1 {
            store.append(loaded.act(players[0], Action::Offer(OfferKind::Rematch))).await.unwrap();
            store.append(loaded.act(players[1], Action::Accept(OfferKind::Rematch))).await.unwrap();
        }
        store.append(loaded.play(players[(game as usize - 1) % 2], 0)).await.unwrap();
        store.append(loaded.act(players[0], Action::Resign)).await.unwrap();
        // The third time, there are more events than one chunk holds.
        if [1, 2, 75].contains(&game) {
            let before = read_each_game(game).await;
            let (once, again) = tokio::join!(store.archive(vec![id]), store.archive(vec![id, RoomId::random()]));
            once.and(again).unwrap();
            assert_eq!(count("events").await, other.room.seq().0);
            assert_eq!(read_each_game(game).await, before);
        }
        if game == 1 {
            // On SQLite, this event gets the id of a row that was archived.
            store.append(other.play(cy, 0)).await.unwrap();
        }
    }
    assert_eq!(count("archives").await, 4);
    assert_eq!(LoadedRoom::load(store, id).await.unwrap().room, loaded.room);

    store.expire_games(id, i64::MAX).await.unwrap();
    assert_eq!([count("archives").await, count("events").await], [0, other.room.seq().0]);
    assert_eq!(LoadedRoom::load(store, other.room.id()).await.unwrap().room, other.room);
}

async fn an_append_at_the_wrong_seq_fails_alone_and_writes_nothing(store: &Store) {
    let ((loaded, [ada, _]), (mut other, [cy, _])) =
        tokio::join!(LoadedRoom::started(store, json!({})), LoadedRoom::started(store, json!({})));
    let mut twins = [loaded.clone(), loaded.clone()];
    let appends = [twins[0].play(ada, 0), twins[1].play(ada, 1), other.play(cy, 0)];
    let winner = match join_all(appends.map(|append| store.append(append))).await[..] {
        [Ok(()), Err(StoreError::Conflict), Ok(())] => 0,
        [Err(StoreError::Conflict), Ok(()), Ok(())] => 1,
        ref outcomes => panic!("{outcomes:?}"),
    };
    assert!(matches!(store.append(loaded.clone().act(ada, Action::Resign)).await, Err(StoreError::Conflict)));
    assert_eq!(LoadedRoom::load(store, loaded.room.id()).await.unwrap().room, twins[winner].room);
    assert_eq!(LoadedRoom::load(store, other.room.id()).await.unwrap().room, other.room);
}

async fn an_idempotency_key_of_any_characters_creates_one_room(store: &Store) {
    const KEY: &str = "'; ? $1 \0 ключ";
    let ada = guest(store, "Ada").await;
    let metadata = || RoomMetadata { keys: vec![(ada, KEY.into())], aliases: None };
    let (rooms, appends): (Vec<_>, Vec<_>) = (0..4).map(|_| new_room(ada, json!({}), metadata())).unzip();
    let outcomes = join_all(appends.into_iter().map(|append| store.append(append))).await;
    let made = Vec::from_iter(
        rooms
            .iter()
            .zip(&outcomes)
            .filter(|(_, it)| !matches!(it, Err(StoreError::Conflict)))
            .map(|(room, _)| room.id()),
    );
    assert_eq!(made, [store.read_for_play(move |db| db.room_by_key(ada, KEY)).await.unwrap().unwrap()]);
}

async fn what_a_room_waits_for_follows_its_moves(store: &Store) {
    let (mut loaded, players) = LoadedRoom::started(store, json!({"clock": {"initial_ms": 1000}})).await;
    let counts = async || {
        let read = move |db: Reader<'_>| {
            let [ada, bo] = players.map(|player| db.rooms_waiting_for(player).unwrap().len());
            Ok([
                ada,
                bo,
                db.rooms_with_deadline_by(Uptime(1006))?.len(),
                db.rooms_with_deadline_by(Uptime(1007))?.len(),
            ])
        };
        store.read_for_play(read).await.unwrap()
    };
    assert_eq!(counts().await, [1, 0, 0, 1]);
    store.append(loaded.play(players[0], 0)).await.unwrap();
    assert_eq!(counts().await, [0, 1, 0, 1]);
    store.append(loaded.act(players[1], Action::Resign)).await.unwrap();
    assert_eq!(counts().await, [0; 4]);
    assert!(!store.read_for_play(|db| db.any_clock_runs()).await.unwrap());
}

async fn the_end_of_a_game_lists_counts_and_rates_it_once(store: &Store) {
    let (mut loaded, [ada, bo]) =
        LoadedRoom::started(store, json!({"rated": true, "listed": true, "clock": {"initial_ms": 9000}})).await;
    store.append(loaded.play(ada, 0)).await.unwrap();
    store.append(loaded.play(bo, 1)).await.unwrap();
    assert!(
        store
            .read_for_play(move |db| Ok(db.is_in_competitive_game(ada)? && db.featured_game()?.is_some()))
            .await
            .unwrap()
    );
    let endings = [(); 2].map(|()| store.append(loaded.clone().act(bo, Action::Resign)));
    assert_eq!(join_all(endings).await.iter().filter(|it| it.is_ok()).count(), 1);
    store.change_player(PlayerChange::Ban(bo, true)).await.unwrap();
    let check = move |db: Reader<'_>| {
        use GameList::*;
        let lists = [
            Own(ada),
            OwnFinished(ada),
            Public(bo),
            LobbyList(crate::domain::room::LobbyList::Recent),
            OwnUnfinished(ada),
            ChallengesTo(ada),
            OpenOrLive,
        ];
        assert_eq!(lists.map(|list| db.games(list, i64::MAX, 9).unwrap().len()), [1, 1, 1, 1, 0, 0, 0]);
        let top = RankingCursor { sort_key: i64::MAX, player: PlayerId(uuid::Uuid::max()) };
        let board = db.standings(Ranking::Wins, false, top, 9)?;
        assert_eq!(Vec::from_iter(board.iter().map(|(place, it)| (place.player, it.tally.wins))), [(ada, 1)]);
        assert!(matches!(db.rating_history(bo, Preset::Classic, 9)?[..], [point] if point.rating < 1500));
        assert!(matches!(db.rivals(ada, true, 9)?[..], [(rival, tally)] if rival == bo && tally.wins == 1));
        Ok(())
    };
    store.read_for_play(check).await.unwrap();
}

async fn a_name_has_one_owner_and_a_code_one_use(store: &Store) {
    let players = [guest(store, "Ada").await, guest(store, "Bo").await];
    let claim =
        |player| store.change_player(PlayerChange::Rename(Handle::new(player, "Zoë".parse().unwrap(), true, false)));
    assert_eq!(
        join_all(players.map(claim)).await.iter().filter(|it| matches!(it, Err(StoreError::Conflict))).count(),
        1
    );

    let valid = std::time::Duration::from_secs(60);
    for code in [[1; 32], [2; 32]] {
        store.change_credentials(players[0], CredentialChange::IssueCode { code, valid }).await.unwrap();
    }
    let redeem = async |code, token| {
        store
            .change_credentials(players[0], CredentialChange::RedeemCode { code: [code; 32], token: [token; 32] })
            .await
            .is_ok()
    };
    assert_eq!([redeem(1, 3).await, redeem(2, 4).await, redeem(2, 5).await], [false, true, false]);
    store.change_credentials(players[0], CredentialChange::AddToken([6; 32])).await.unwrap();
    store.change_credentials(players[0], CredentialChange::RevokeAllBut([6; 32])).await.unwrap();
    let owners = store.read_for_play(|db| {
        Ok([4, 6].map(|token| db.player_with_token(&[token; 32]).unwrap().map(|it| it.revocations)))
    });
    assert_eq!(owners.await.unwrap(), [None, Some(1)]);
}

async fn expiry_deletes_all_of_an_unused_room_and_nothing_else(store: &Store) {
    let cy = guest(store, "Cy").await;
    let (unused, (kept, [ada, _])) =
        (LoadedRoom::open(store, cy, json!({})).await, LoadedRoom::started(store, json!({})).await);
    assert_eq!(store.read_for_play(|db| db.expired_rooms(i64::MAX, 9)).await.unwrap(), [unused.room.id()]);
    for what in [
        Expirable::Room(unused.room.id()),
        Expirable::Room(kept.room.id()),
        Expirable::Guest(cy),
        Expirable::Guest(ada),
    ] {
        store.touch(what).await.unwrap();
        store.expire(what, i64::MAX).await.unwrap();
    }
    let count =
        |db: Reader<'_>, table| db.one(&format!("SELECT count(*) FROM {table}"), &[], |row| row.get::<u64>(0)).unwrap();
    let left =
        store.read_for_play(move |db| Ok(["rooms", "events", "games", "players"].map(|table| count(db, table)))).await;
    assert_eq!(left.unwrap(), [1, 4, 1, 2].map(Some));
    assert_eq!(LoadedRoom::load(store, kept.room.id()).await.unwrap().room, kept.room);
}

async fn a_tournament_is_stored_once_listed_and_expired(store: &Store) {
    let (ada, request) =
        (guest(store, "Ada").await, serde_json::from_value::<CreateTournament>(json!({"listed": true})).unwrap());
    let events = vec![tournament::Event::Created(tournament::settings(&request, ada, 1).unwrap())];
    let made = Tournament::replay(oxo_protocol::TournamentId::random(), &events).unwrap().unwrap();
    let (id, append) = (made.id(), || store.append_to_tournament(TournamentAppend::new(&made, events.clone())));
    assert!(matches!((append().await, append().await), (Ok(()), Err(StoreError::Conflict))));
    let check = move |db: Reader<'_>| {
        let lists = [TournamentList::Listed, TournamentList::OpenOrRunning, TournamentList::Of(ada)];
        assert_eq!(lists.map(|list| db.tournaments(list, i64::MAX, 9).unwrap().len()), [1; 3]);
        assert!(db.is_member(ada, id)? && db.expired_tournaments(i64::MAX, 9)? == [id]);
        db.tournament_log(id)
    };
    assert_eq!(store.read_for_play(check).await.unwrap(), events);
    store.expire(Expirable::Tournament(id), i64::MAX).await.unwrap();
    assert!(store.read_for_play(move |db| db.tournament_listing(id)).await.unwrap().is_none());
}
