//! The event loops of the game and replay screens, which wait on the terminal and the connection together.

use std::collections::VecDeque;
use std::time::Duration;

use oxo_client::Update;
use oxo_protocol::{Reply, Request, State, Status};

use super::screens::game::{Command, GameScreen};
use super::screens::replay::ReplayScreen;
use super::terminal::{Terminal, sleep_until};
use crate::connection::{Notification, Session};
use crate::error::Halt;
use crate::game::{CurrentRoom, Intent};

/// How often the screen is redrawn while it shows a clock or a countdown.
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// Shows a replay until the user leaves it. `session` is used to request a review.
pub(super) async fn replay(terminal: &mut Terminal, mut session: Session, state: State) -> Result<(), Halt> {
    let mut screen = ReplayScreen::new(state);
    loop {
        tokio::select! {
            update = session.connection.next() => {
                screen.apply(&update?);
            }
            input = terminal.draw_and_read(&mut screen) => {
                if !screen.handle_input(&input?, |request| session.connection.send(request)) {
                    return Ok(());
                }
            }
        }
    }
}

/// Shows a room until the user leaves it, with `note` as the first line of its log. While the game is unfinished,
/// `exit_message` says how to resume it.
pub(super) async fn play(
    terminal: &mut Terminal,
    exit_message: &mut Option<String>,
    mut session: Session,
    room: CurrentRoom,
    note: Option<&str>,
) -> Result<(), Halt> {
    let mut screen = GameScreen::new(room, session.location.clone());
    screen.log.extend(note.map(String::from));
    // An earlier game may have been interrupted while mouse capture was off.
    terminal.capture_mouse(true)?;
    let outcome = room_loop(terminal, exit_message, &mut session, &mut screen).await;
    session.withdraw_from_rematch(&screen.room).await;
    if let Some(text) = session.leaving_warning(&screen.room) {
        terminal.banner.add(Notification { text, needs_user: true, has_destination: false });
    }
    terminal.capture_mouse(true).and(outcome)
}

/// The number of moves and choices that have been made in the game.
fn progress(state: &State) -> usize {
    state.moves.len() + state.playable.chosen.len()
}

async fn room_loop(
    terminal: &mut Terminal,
    exit_message: &mut Option<String>,
    session: &mut Session,
    screen: &mut GameScreen,
) -> Result<(), Halt> {
    // Requests are sent one at a time, so that a key pressed before the last reply arrived is not sent with a stale
    // `seq`.
    let mut queued = VecDeque::from_iter(screen.room.should_resume().then_some(Intent::Resume));
    let (mut pending_request, mut captures_mouse) = (None, true);
    // A hint takes a while, so no move waits for one. This is its request, and the position that it is for.
    let mut wanted_hint = None;
    // A replay opened from the room runs inside this loop, because the server closes a connection that is not read.
    let mut replay: Option<ReplayScreen> = None;
    loop {
        screen.room.take_ratings_request().map(|request| session.connection.send(request));
        screen.room.take_visibility_request(terminal.has_focus).map(|request| session.connection.send(request));
        if screen.room.take_bell() {
            terminal.ring_bell();
        }
        let room = &screen.room;
        *exit_message = session.resume_hint(room);
        while pending_request.is_none()
            && let Some(intent) = queued.pop_front()
        {
            match intent.into_request(&room.state) {
                Ok(request @ Request::Hint(_)) => {
                    wanted_hint = Some((session.connection.send(request), progress(&room.state)));
                }
                Ok(request) => pending_request = Some(session.connection.send(request)),
                Err(reason) => screen.refusal = Some(reason.into()),
            }
        }
        // Mouse capture is off while the room waits for players, so that the invitation can be selected and copied.
        if captures_mouse == (room.state.status == Status::Waiting) {
            captures_mouse = !captures_mouse;
            terminal.capture_mouse(captures_mouse)?;
        }
        let has_countdown = room.state.clock.is_some() || room.time_until_claim().is_some();
        let command_due = screen.waiting_command_due();
        let mut commands = [None, None];
        let input = async {
            match &mut replay {
                Some(replay) => terminal.draw_and_read(replay).await,
                None => terminal.draw_and_read(&mut *screen).await,
            }
        };
        tokio::select! {
            biased;
            update = session.connection.next() => {
                let (update, before) = (update?, screen.status_text());
                let is_stale_hint = matches!(update, Update::Reply { id, outcome: Ok(Reply::Hint(_)) }
                    if wanted_hint != Some((id, progress(&screen.room.state))));
                if is_stale_hint || replay.as_mut().is_some_and(|replay| replay.apply(&update)) {
                    continue;
                }
                let was_in_play = screen.room.is_in_play();
                screen.apply(&update);
                // The server takes it that the user sees a game which starts or resumes, so a replay must not cover it.
                replay.take_if(|_| screen.room.is_in_play() && !was_in_play);
                if let Some(replay) = &mut replay
                    && (replay.room_status.is_some() || screen.status_text() != before)
                {
                    replay.room_status = Some(screen.status_text());
                }
                match update {
                    Update::Reply { id, .. } if pending_request == Some(id) => pending_request = None,
                    Update::Lost(_, refusal) => return Err(refusal.into()),
                    _ => {}
                }
            }
            input = input => {
                let input = input?;
                if replay.is_some() {
                    replay.take_if(|replay| !replay.handle_input(&input, |request| session.connection.send(request)));
                    continue;
                }
                commands = [screen.run_waiting_command_before(&input), screen.handle_input(&input)];
            }
            () = sleep_until(command_due) => commands[0] = screen.run_waiting_command(),
            () = tokio::time::sleep(REDRAW_INTERVAL), if has_countdown => {}
        }
        for command in commands.into_iter().flatten() {
            match command {
                Command::Do(_) if pending_request.is_some() && !screen.room.is_connected() => {
                    screen.refusal = Some("Not connected. Your last request is waiting to be sent.".into());
                }
                Command::Do(intent) => queued.push_back(intent),
                Command::Replay => replay = Some(ReplayScreen::new(screen.room.state.clone())),
                Command::Leave => return Ok(()),
            }
        }
    }
}
