//! A room's chat. It is stored beside the room's log and not in it, because it expires and can be erased.

use std::collections::VecDeque;

use oxo_protocol::{ChatLine, Handle, Notice, PlayerId, ServerMessage};

use super::audience::Audience;
use crate::common::constants::CHAT_LINES_KEPT;
use crate::domain::room::Room;
use crate::outbound::{SocketHandle, frame};
use crate::players::Player;
use crate::store::PlayerRecord;

/// The most recent lines.
#[derive(Default)]
pub(super) struct ChatLog(VecDeque<ChatLine>);

impl From<Vec<ChatLine>> for ChatLog {
    fn from(lines: Vec<ChatLine>) -> Self {
        Self(lines.into())
    }
}

impl ChatLog {
    /// Sends a line to the sockets that may read it, and keeps it.
    pub(super) fn add(&mut self, line: ChatLine, room: &Room, audience: &Audience) {
        let notice = frame(&ServerMessage::Notice(Notice::Chat(line.clone())));
        for member in audience.members().iter().filter(|member| !member.muted && may_read(member.player, &line, room)) {
            member.socket.send(notice.clone());
        }
        if self.0.len() == CHAT_LINES_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(line);
    }

    /// An erased name takes its lines with it, as they may have it in their text.
    pub(super) fn rename(&mut self, who: &Handle) {
        self.0.retain(|line| line.who.player != who.player || who.name != PlayerRecord::anonymous_name());
        self.0.iter_mut().filter(|line| line.who.player == who.player).for_each(|line| line.who = who.clone());
    }

    /// Sends the kept lines to a socket that has just entered the room.
    pub(super) fn send_history(&self, room: &Room, player: &Player, socket: &SocketHandle) {
        let lines: Vec<_> = self.0.iter().filter(|line| may_read(player.id, line, room)).cloned().collect();
        if !lines.is_empty() {
            socket.notify(Notice::ChatLog { room: room.id(), lines });
        }
    }
}

/// Whether `reader` gets a line. Players do not get spectators' lines during a game, as those could suggest moves.
fn may_read(reader: PlayerId, line: &ChatLine, room: &Room) -> bool {
    line.seat.is_some() || !room.is_under_way() || room.seats_of(reader).is_empty()
}
