//! The invariants. They are checked against the stored log alone, so a bug in the room's code cannot hide itself.

use std::collections::BTreeMap;

use oxo_protocol::{self as wire, ErrorCode, PlayerId, Refusal, Reply, Request, RequestId, Seq, ServerMessage};

use crate::domain::room::{Entry, Event};

/// Checks that a message tells only of what is stored, and in order. `log` is what is stored as the message is sent,
/// and `last` is the latest `seq` that was sent on its socket.
pub(super) fn check_message(
    message: &ServerMessage,
    to: PlayerId,
    log: &[Entry],
    sent: &BTreeMap<RequestId, Request>,
    last: &mut Option<Seq>,
) {
    let stored = |seq: Seq| &log.get(seq.0 as usize - 1).expect("nothing is told before it is stored").event;
    match message {
        ServerMessage::Event(event) => {
            assert_eq!(last.replace(event.seq).map(Seq::next), Some(event.seq), "events come with no gap or repeat");
            if let (wire::Event::Moved { row, col, redo: false, .. }, stored) = (&event.event, stored(event.seq)) {
                assert!(
                    matches!(stored, Event::Moved { row: r, col: c, .. } if (r, c) == (row, col)),
                    "another move is stored"
                );
            }
        }
        ServerMessage::Reply { reply: Reply::State(state), .. } => {
            stored(state.seq);
            assert!(last.replace(state.seq) <= Some(state.seq), "a room has gone back in time");
        }
        ServerMessage::Reply { reply, id: Some(id) } => match (reply, &sent[id]) {
            (Reply::Ok { seq: Some(seq) }, request @ (Request::Move(_) | Request::Choose(_))) => {
                assert!(is_move(stored(*seq), request), "an acknowledged move is not stored");
            }
            (Reply::Ok { seq: Some(seq) }, _) => _ = stored(*seq),
            (Reply::Error(refusal), request) => check_refusal(refusal, request, to, log),
            _ => {}
        },
        _ => {}
    }
}

/// Checks that a repeat of a move which is still on the board is not refused. Its sender would think that it was lost.
fn check_refusal(refusal: &Refusal, request: &Request, me: PlayerId, log: &[Entry]) {
    let Some(seq) = refusal.seq.filter(|_| refusal.code == ErrorCode::StaleSeq) else { return };
    let holds = |held| {
        log.iter().any(|it| matches!(&it.event, Event::Joined { seat, holder } if (*seat, holder.player) == (held, me)))
    };
    let since = log[..seq.0 as usize].iter().rev().map(|entry| &entry.event);
    let mut standing = since.take_while(|event| !matches!(event, Event::Undone { .. } | Event::Started { .. }));
    let is_own = |event: &Event| matches!(event, Event::Moved { seat, .. } | Event::Chose { seat, .. } if holds(*seat));
    assert!(!standing.any(|event| is_own(event) && is_move(event, request)), "a move that stands was refused as stale");
}

/// Checks that each move was meant for the position that it was made in, which also means that none was made twice.
pub(super) fn check_log(log: &[Entry]) {
    let (mut position, mut is_in_start) = (0, false);
    for (seq, Entry { event, .. }) in (1..).zip(log) {
        if let Event::Moved { seen, .. } | Event::Chose { seen, .. } = event {
            // The server makes a game's starting moves itself, before any player's.
            is_in_start &= seen.0 == 0;
            assert!(is_in_start || (position..seq).contains(&seen.0), "move {seq} was aimed at another position");
        } else {
            is_in_start = matches!(event, Event::Started { .. });
        }
        use Event::{Accepted, Declined, Joined, Left, Offered, Withdrawn};
        if !matches!(
            event,
            Joined { .. } | Left { .. } | Offered { .. } | Accepted { .. } | Declined { .. } | Withdrawn { .. }
        ) {
            position = seq;
        }
    }
}

/// Whether `event` is the move or the choice that `request` asks for.
fn is_move(event: &Event, request: &Request) -> bool {
    match (event, request) {
        (&Event::Moved { row, col, seen, .. }, Request::Move(it)) => {
            (row.into(), col.into(), seen) == (it.row, it.col, it.seq)
        }
        (&Event::Chose { choice, seen, .. }, Request::Choose(it)) => (choice, seen) == (it.choice, it.seq),
        _ => false,
    }
}
