//! Staying at a room or a replay: the screen and the connection, served side by side.

use std::collections::VecDeque;
use std::time::Duration;

use oxo_client::Update;
use oxo_protocol::{State, Status};

use super::screens::game::{GameScreen, Wish};
use super::screens::replay::ReplayScreen;
use super::terminal::Ui;
use crate::connection::Visit;
use crate::error::Halt;
use crate::game::{Intent, Table};

/// How often a running clock is drawn.
const TICK: Duration = Duration::from_millis(200);

/// The connection is for the review.
pub(super) async fn replay(ui: &mut Ui, mut visit: Visit, state: State) -> Result<(), Halt> {
    let mut screen = ReplayScreen::new(state);
    loop {
        tokio::select! {
            update = visit.connection.next() => {
                screen.absorb(&update?);
            }
            input = ui.show(&mut screen) => if !screen.on(&input?, |request| visit.connection.send(request)) {
                return Ok(());
            },
        }
    }
}

/// Keeps `parting` true: how to get back to the game, while it is unfinished.
pub(super) async fn play(
    ui: &mut Ui,
    parting: &mut Option<String>,
    visit: Visit,
    table: Table,
    note: Option<&str>,
) -> Result<(), Halt> {
    let mut screen = GameScreen::new(table, visit.place.clone());
    screen.log.extend(note.map(String::from));
    // A game that was cut short may have left the mouse free.
    ui.capture_mouse(true)?;
    let outcome = stay_in_room(ui, parting, visit, screen).await;
    ui.capture_mouse(true).and(outcome)
}

async fn stay_in_room(
    ui: &mut Ui,
    parting: &mut Option<String>,
    mut visit: Visit,
    mut screen: GameScreen,
) -> Result<(), Halt> {
    // One request at a time, so that a key pressed before the last answer came is not sent with a stale `seq`.
    let mut wishes = VecDeque::from_iter(screen.table.waits_for_return().then_some(Intent::Resume));
    let (mut asked, mut has_mouse) = (None, true);
    // Shown from this loop, because the server drops a connection that is not read.
    let mut replay: Option<ReplayScreen> = None;
    loop {
        screen.table.wants_ratings().map(|request| visit.connection.send(request));
        let table = &screen.table;
        *parting = table.is_unfinished().then(|| visit.way_back(&table.state));
        while asked.is_none()
            && let Some(intent) = wishes.pop_front()
        {
            asked = table.request(intent).map(|request| visit.connection.send(request));
        }
        if has_mouse == (table.state.status == Status::Waiting) {
            has_mouse = !has_mouse;
            ui.capture_mouse(has_mouse)?;
        }
        let ticks = table.state.clock.is_some() || table.claim_in().is_some();
        let input = async {
            match &mut replay {
                Some(replay) => ui.show(replay).await,
                None => ui.show(&mut screen).await,
            }
        };
        tokio::select! {
            biased;
            update = visit.connection.next() => {
                let (update, before) = (update?, screen.news());
                if replay.as_mut().is_some_and(|replay| replay.absorb(&update)) {
                    continue;
                }
                screen.absorb(&update);
                if let Some(replay) = replay.as_mut().filter(|it| it.news.is_some() || screen.news() != before) {
                    replay.news = Some(screen.news());
                }
                match update {
                    Update::Reply { id, .. } if asked == Some(id) => asked = None,
                    Update::Lost(_, refusal) => return Err(refusal.into()),
                    _ => {}
                }
            }
            input = input => {
                let input = input?;
                if replay.is_some() {
                    replay.take_if(|replay| !replay.on(&input, |request| visit.connection.send(request)));
                    continue;
                }
                match screen.on(&input) {
                    Some(Wish::Do(_)) if asked.is_some() && !screen.table.is_online() => {
                        screen.refusal = Some("Not connected. Your last request is waiting to be sent.".into());
                    }
                    Some(Wish::Do(intent)) => wishes.push_back(intent),
                    Some(Wish::Replay) => replay = Some(ReplayScreen::new(screen.table.state.clone())),
                    Some(Wish::Leave) => return Ok(()),
                    None => {}
                }
            }
            () = tokio::time::sleep(TICK), if ticks => {}
        }
    }
}
