//! What a player can ask of a room, and the checks that all commands share.

use oxo_protocol::{OfferKind, PlayerId, Seq};
use oxo_rules::{Game, MoveError, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::event::Proposal;
use super::{Event, Phase, PlayerKind, Rejection, Room};
use crate::common::uptime::Uptime;

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Command {
    Join {
        symbol: Option<String>,
        kind: PlayerKind,
    },
    /// Turns the challenge down.
    Refuse,
    /// Frees the player's seats if the game has not started.
    Leave,
    /// An action meant for the position at `seen`.
    Act {
        seen: Seq,
        action: Action,
    },
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Move { row: i64, col: i64 },
    Resign,
    Resume,
    Discard,
    Claim,
    Offer(OfferKind),
    Accept(OfferKind),
    Decline(OfferKind),
}

/// What a decision depends on that is not in the log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DecisionContext {
    pub now: Uptime,
    /// If the player to move is not connected: from when they may be claimed against.
    pub claim_time: Option<Uptime>,
}

/// What an allowed command comes to.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Decision {
    /// None when the command has had its effect already.
    pub events: Vec<Event>,
    /// The `seq` for the `ok`.
    pub seq: Seq,
}

pub(super) type EventsResult = Result<Vec<Event>, Rejection>;

impl Room {
    pub(crate) fn decide(
        &self,
        who: PlayerId,
        command: &Command,
        context: DecisionContext,
    ) -> Result<Decision, Rejection> {
        let events = match *command {
            Command::Join { ref symbol, kind } => self.decide_join(who, kind, symbol.as_deref())?,
            Command::Refuse => self.decide_refuse(who)?,
            Command::Leave => self.decide_leave(who),
            Command::Act { seen, action } => {
                let mine = self.require_seats(who)?;
                if let Err(stale) = self.require_fresh(seen) {
                    let seq = self.receipt_for(mine, seen, action).ok_or(stale)?;
                    return Ok(Decision { events: Vec::new(), seq });
                }
                self.decide_action(mine, seen, action, context)?
            }
        };
        Ok(Decision { seq: if events.is_empty() { self.seq } else { self.seq.next() }, events })
    }

    fn decide_action(&self, mine: SeatSet, seen: Seq, action: Action, context: DecisionContext) -> EventsResult {
        match action {
            Action::Move { row, col } => self.decide_move(mine, seen, row, col),
            Action::Resign => self.decide_resign(mine),
            Action::Resume => self.decide_resume(mine),
            Action::Discard => self.decide_discard(mine),
            Action::Claim => self.decide_claim(mine, context),
            Action::Offer(what) => self.decide_offer(mine, Proposal::of(what)?),
            Action::Accept(what) => self.decide_accept(mine, Proposal::of(what)?),
            Action::Decline(what) => self.decide_decline(mine, Proposal::of(what)?),
        }
    }

    /// The position, for a player who may ask what to play in it.
    pub(crate) fn position_for_hint(&self, who: PlayerId, seen: Seq) -> Result<Game, Rejection> {
        let mine = self.require_seats(who)?;
        self.require_fresh(seen)?;
        self.require_own_turn(mine).map(|_| self.current.game.clone())
    }

    pub(super) fn require_own_turn(&self, mine: SeatSet) -> Result<Seat, Rejection> {
        Some(self.require_playing()?).filter(|&turn| mine.contains(turn)).ok_or(MoveError::NotYourTurn.into())
    }

    fn require_seats(&self, who: PlayerId) -> Result<SeatSet, Rejection> {
        Some(self.seats_of(who)).filter(|seats| !seats.is_empty()).ok_or(Rejection::NotAPlayer)
    }

    fn require_fresh(&self, seen: Seq) -> Result<(), Rejection> {
        (self.last_change..=self.seq).contains(&seen).then_some(()).ok_or(Rejection::Stale)
    }

    /// The seat to move, in a game that is running or paused.
    pub(super) fn require_under_way(&self) -> Result<Seat, Rejection> {
        match self.current.phase {
            Phase::Waiting => Err(Rejection::NotStarted),
            _ => self.turn().ok_or(Rejection::GameOver),
        }
    }

    /// The seat to move, in a game that is running.
    pub(super) fn require_playing(&self) -> Result<Seat, Rejection> {
        match self.current.phase {
            Phase::Paused { .. } => Err(Rejection::Paused),
            _ => self.require_under_way(),
        }
    }

    /// The seat that a player speaks for: the one to move if it is theirs, or else their first that is still in.
    pub(super) fn acting_seat(&self, mine: SeatSet) -> Result<Seat, Rejection> {
        let to_move = self.turn().filter(|&seat| mine.contains(seat));
        to_move
            .or((mine & self.participating_seats()).first())
            .ok_or(Rejection::NotAllowed("You are out of this game."))
    }

    /// The seats that have a say: those still in a game under way, and everyone between games.
    pub(super) fn participating_seats(&self) -> SeatSet {
        if self.is_under_way() { self.current.game.active() } else { self.all_seats() }
    }
}
