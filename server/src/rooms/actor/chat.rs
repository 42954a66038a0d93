//! A room's chat. It lives in memory only, and is gone when the room unloads.

use std::collections::VecDeque;

use oxo_protocol::{ChatLine, Handle, Notice, PlayerId, ServerMessage};

use super::audience::Audience;
use crate::common::constants::CHAT_LINES_KEPT;
use crate::domain::room::Room;
use crate::outbound::{SocketHandle, frame};
use crate::players::Player;

#[derive(Default)]
pub(super) struct ChatLog(VecDeque<ChatLine>);

impl ChatLog {
    pub(super) fn say(&mut self, line: ChatLine, room: &Room, audience: &Audience) {
        let notice = frame(&ServerMessage::Notice(Notice::Chat(line.clone())));
        for member in audience.members().iter().filter(|member| !member.muted && may_hear(member.player, &line, room)) {
            member.peer.send(notice.clone());
        }
        if self.0.len() == CHAT_LINES_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(line);
    }

    pub(super) fn rename(&mut self, who: &Handle) {
        self.0.iter_mut().filter(|line| line.who.player == who.player).for_each(|line| line.who = who.clone());
    }

    /// Tells a socket that has just entered what was said before.
    pub(super) fn recap(&self, room: &Room, player: &Player, peer: &SocketHandle) {
        let lines: Vec<_> = self.0.iter().filter(|line| may_hear(player.id, line, room)).cloned().collect();
        if !lines.is_empty() {
            peer.notify(Notice::ChatLog { room: room.id(), lines });
        }
    }
}

/// Spectators could give the game away, so players do not hear them while it lasts.
fn may_hear(listener: PlayerId, line: &ChatLine, room: &Room) -> bool {
    line.seat.is_some() || !room.is_under_way() || room.seats_of(listener).is_empty()
}
