//! The commands that players send to a room, and the validation that they share.

use oxo_protocol::{OfferKind, PlayerId, Seq};
use oxo_rules::{Choice, MoveError, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use super::event::Proposal;
use super::{Event, Fault, Phase, PlayerKind, Rejection, Room};
use crate::common::format::Format;
use crate::common::uptime::Uptime;

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Command {
    /// Takes the first free seat. It changes nothing if the player already has one.
    Join { symbol: Option<String>, kind: PlayerKind },
    /// Declines a challenge to this player.
    DeclineChallenge,
    /// Frees the player's seats if the game has not started, and withdraws their offer of a rematch.
    Leave,
    /// An action in the game. `seen` is the last sequence number that the client had seen, and the action is rejected
    /// as stale if the game has advanced since (optimistic concurrency).
    Act { seen: Seq, action: Action },
    /// A bot gives up, because its program has failed. `seen` is as in `Act`.
    Forfeit { seen: Seq, fault: Fault },
}

/// What a seated player can do. Actions are sent between the nodes of a cluster, so their serde names are fixed.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Move {
        row: i64,
        col: i64,
    },
    /// Makes a choice under the opening rule. It needs [`Format::V2`].
    Choose(Choice),
    Resign,
    Resume,
    /// Calls off a game that has no other player in it but the computer.
    Discard,
    /// Makes the player to move forfeit, because they have been disconnected for too long.
    Claim,
    Offer(OfferKind),
    Accept(OfferKind),
    Decline(OfferKind),
    /// Takes back one's own offer. It needs [`Format::V2`].
    Withdraw(OfferKind),
}

/// The inputs to a decision that do not come from the log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DecisionContext {
    pub now: Uptime,
    /// The time from which [`Action::Claim`] is allowed. It is `None` while the player to move is connected.
    pub claim_time: Option<Uptime>,
    /// The format that the events must fit.
    pub format: Format,
}

/// The outcome of a valid command.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Decision {
    /// The events to apply and store. There are none if the command has already taken effect, as on a retry.
    pub events: Vec<Event>,
    /// The sequence number to send in the `ok` reply.
    pub seq: Seq,
}

pub(super) type EventsResult = Result<Vec<Event>, Rejection>;

impl Room {
    /// Validates a command from the player `who`, and returns the events that it causes. The room does not change.
    pub(crate) fn decide(
        &self,
        who: PlayerId,
        command: &Command,
        context: DecisionContext,
    ) -> Result<Decision, Rejection> {
        let events = match *command {
            Command::Join { ref symbol, kind } => self.decide_join(who, kind, symbol.as_deref())?,
            Command::DeclineChallenge => self.decide_decline_challenge(who)?,
            Command::Leave => self.decide_leave(who, context.format),
            Command::Forfeit { seen, ref fault } => self.decide_forfeit(who, seen, fault, context.format)?,
            Command::Act { seen, action } => {
                let mine = self.require_seats(who)?;
                if let Err(stale) = self.require_fresh(seen) {
                    let seq = self.seq_of_resent_move(mine, seen, action).ok_or(stale)?;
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
            Action::Choose(choice) => self.decide_choice(mine, seen, choice),
            Action::Resign => self.decide_resign(mine),
            Action::Resume => self.decide_resume(mine),
            Action::Discard => self.decide_discard(mine),
            Action::Claim => self.decide_claim(mine, context),
            Action::Offer(what) => self.decide_offer(mine, Proposal::of(what)?, context.format),
            Action::Accept(what) => self.decide_accept(mine, Proposal::of(what)?, context.format),
            Action::Decline(what) => self.decide_decline(mine, Proposal::of(what)?),
            Action::Withdraw(what) => self.decide_withdraw(mine, Proposal::of(what)?),
        }
    }

    pub(super) fn require_own_turn(&self, mine: SeatSet) -> Result<Seat, Rejection> {
        Some(self.require_playing()?).filter(|&turn| mine.contains(turn)).ok_or(MoveError::NotYourTurn.into())
    }

    pub(super) fn require_seats(&self, who: PlayerId) -> Result<SeatSet, Rejection> {
        Some(self.seats_of(who)).filter(|seats| !seats.is_empty()).ok_or(Rejection::NotAPlayer)
    }

    pub(super) fn require_fresh(&self, seen: Seq) -> Result<(), Rejection> {
        (self.last_change..=self.seq).contains(&seen).then_some(()).ok_or(Rejection::Stale)
    }

    /// Returns the seat to move, or an error unless the game is running or paused.
    pub(super) fn require_under_way(&self) -> Result<Seat, Rejection> {
        match self.current.phase {
            Phase::Waiting => Err(Rejection::NotStarted),
            _ => self.turn().ok_or(Rejection::GameOver),
        }
    }

    /// Returns the seat to move, or an error unless the game is running and not paused.
    pub(super) fn require_playing(&self) -> Result<Seat, Rejection> {
        match self.current.phase {
            Phase::Paused { .. } => Err(Rejection::Paused),
            _ => self.require_under_way(),
        }
    }

    /// The seat that a player's action is attributed to: the seat to move if it is theirs, or else the first of their
    /// seats that is still in the game.
    pub(super) fn acting_seat(&self, mine: SeatSet) -> Result<Seat, Rejection> {
        let to_move = self.turn().filter(|&seat| mine.contains(seat));
        to_move
            .or((mine & self.participating_seats()).first())
            .ok_or(Rejection::NotAllowed("You are out of this game."))
    }

    /// The seats that may act and whose consent an offer needs: those not yet retired during a game, and all of them
    /// between games.
    pub(super) fn participating_seats(&self) -> SeatSet {
        if self.is_under_way() { self.current.position.active() } else { self.all_seats() }
    }
}
