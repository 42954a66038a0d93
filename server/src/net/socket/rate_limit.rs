//! What each request counts against. A move counts against nothing that could refuse it.

use std::time::Instant;

use oxo_protocol::{GameId, Refusal, Request, RoomId};

use super::session::Session;
use crate::common::constants::{FLOOD_WAIT, MESSAGES_PER_MOVE};
use crate::domain::room::PlayerKind;
use crate::net::admission::{Exceeded, Limit, Subject};
use crate::outbound::{CloseReason, Responder};
use crate::players::Player;
use crate::store::StoreError;

/// For a player, and for an address.
type Pair = [Limit; 2];

const ROOMS: Pair = [Limit::PlayerRooms, Limit::AddressRooms];
const INVITATIONS: Pair = [Limit::PlayerInvitations, Limit::AddressInvitations];
const JOINS: Pair = [Limit::PlayerJoins, Limit::AddressJoins];
const READS: Pair = [Limit::PlayerReads, Limit::AddressReads];
const WRONG_IDS: Pair = [Limit::PlayerWrongIds, Limit::AddressWrongIds];

impl Session {
    /// For every frame, whatever it holds.
    pub(super) fn count_frame(&mut self) -> Result<(), Exceeded> {
        let earned = self.settle_up() * MESSAGES_PER_MOVE;
        if self.player.as_ref().is_some_and(|player| player.kind() == PlayerKind::Computer) {
            return Ok(());
        }
        let outcome = self.allowance.spend(self.app.admission.limits(), earned, Instant::now());
        if outcome.is_err_and(|exceeded| exceeded.wait > Some(FLOOD_WAIT)) {
            self.peer.dismiss(CloseReason::Flooding);
        }
        outcome
    }

    /// Charges for the wrong ids that rooms have answered meanwhile. Returns how many moves they have taken.
    pub(super) fn settle_up(&self) -> u32 {
        let (moves, misses) = self.peer.take_record();
        if let Some(player) = &self.player {
            // These have been answered already, so there is nothing left to refuse.
            (0..misses).for_each(|_| _ = self.spend(WRONG_IDS, player));
        }
        moves
    }

    pub(super) async fn check_limits(
        &self,
        request: &Request,
        player: &Player,
        responder: &mut Responder,
    ) -> Result<(), Refusal> {
        if player.kind() == PlayerKind::Computer {
            return Ok(());
        }
        let (is_in_room, rooms) = self.peer.attendance(request.room());
        if !is_in_room {
            Box::pin(self.require_no_guessing(request, player)).await?;
            let enters = matches!(request, Request::Create(_) | Request::Join(_) | Request::Watch(_));
            if enters && rooms >= self.app.admission.limits().count(Limit::SocketRooms) as usize {
                return Err(Exceeded { limit: Limit::SocketRooms, wait: None }.into());
            }
        }
        match request {
            // A new seat is a write, and leaving frees it again. The way back to one's own costs nothing.
            Request::Join(join) if !Box::pin(self.has_seat(player, join.room)).await? => self.spend(JOINS, player)?,
            Request::Hint(_) | Request::Review(_) => {
                let ([player, address], limiter) = (self.subjects(player), &self.app.admission.limiter);
                responder.keep_permits([
                    limiter.take(Limit::PlayerAnalyses, player)?,
                    limiter.take(Limit::AddressAnalyses, address)?,
                    limiter.take(Limit::Analyses, Subject::Server)?,
                ]);
            }
            _ => {}
        }
        Ok(rates_of(request).iter().try_for_each(|&pair| self.spend(pair, player))?)
    }

    /// The player's own limit comes first, so that one who is past it uses up nothing of their neighbours'.
    fn spend(&self, limits: Pair, player: &Player) -> Result<(), Exceeded> {
        let (limiter, now) = (&self.app.admission.limiter, Instant::now());
        limits.into_iter().zip(self.subjects(player)).try_for_each(|(limit, who)| limiter.spend(limit, who, now))
    }

    /// After too many wrong ids, right ones are refused as well, or the guessing could go on. One's own games never are.
    async fn require_no_guessing(&self, request: &Request, player: &Player) -> Result<(), Refusal> {
        let (limiter, now, id) = (&self.app.admission.limiter, Instant::now(), player.id);
        let check = |(limit, who)| limiter.check(limit, who, now);
        let Err(exceeded) = WRONG_IDS.into_iter().zip(self.subjects(player)).try_for_each(check) else { return Ok(()) };
        let is_own = match (request.room(), request.tournament()) {
            (Some(room), _) => self.has_seat(player, room).await?,
            (_, Some(tournament)) => self.app.store.read(move |db| db.is_member(id, tournament)).await?,
            (None, None) => true,
        };
        if is_own { Ok(()) } else { Err(exceeded.into()) }
    }

    async fn has_seat(&self, player: &Player, room: RoomId) -> Result<bool, Refusal> {
        let game = match self.app.store.read(move |db| db.game(GameId { room, number: None })).await {
            // Only the row for lists is damaged, and the room itself may be sound.
            Err(StoreError::Unreadable(_)) => None,
            game => game?,
        };
        let mut players = game
            .iter()
            .flat_map(|game| game.listing.seats.iter().flatten().map(|it| it.player).chain(game.listing.challenged));
        Ok(players.any(|it| it == player.id))
    }

    fn subjects(&self, player: &Player) -> [Subject; 2] {
        [Subject::Player(player.id), Subject::Address(self.address)]
    }
}

/// Whether a socket that is past its own rate is still served this: what a game needs, and what lightens the load.
pub(super) fn is_never_held_back(request: &Request) -> bool {
    matches!(request, Request::Move(_) | Request::Resign(_) | Request::Leave(_) | Request::Unseek | Request::Ping)
}

fn rates_of(request: &Request) -> &'static [Pair] {
    use Request as R;
    match request {
        R::Create(create) if create.challenge.is_some() || create.listed == Some(true) => &[INVITATIONS, ROOMS],
        R::Create(_) | R::Seek(_) => &[ROOMS],
        R::CreateTournament(_) | R::RepeatTournament(_) => &[INVITATIONS],
        R::Chat(_) => &[[Limit::PlayerChat, Limit::AddressChat]],
        R::Offer(_) => &[[Limit::PlayerOffers, Limit::AddressOffers]],
        R::Hint(_) | R::Review(_) => &[[Limit::PlayerEngine, Limit::AddressEngine]],
        R::Rename(_)
        | R::ClaimName(_)
        | R::Erase
        | R::Transfer
        | R::NewToken
        | R::Revoke(_)
        | R::EnterTournament(_)
        | R::LeaveTournament(_) => &[[Limit::PlayerChanges, Limit::AddressChanges]],
        R::Games(_)
        | R::Replay(_)
        | R::Export(_)
        | R::Ratings(_)
        | R::Profile(_)
        | R::Leaderboard(_)
        | R::Lobby(_)
        | R::Tournaments(_)
        | R::Tournament(_)
        | R::Remind
        | R::Stay(_) => &[READS],
        _ => &[],
    }
}
