//! Which rate limits each request counts against. No limit ever refuses a move in the player's own game.

use std::time::Instant;

use oxo_protocol::{GameId, Refusal, Request, RoomId};

use super::session::SocketSession;
use crate::common::constants::{FLOOD_WAIT, MESSAGES_PER_MOVE};
use crate::domain::room::PlayerKind;
use crate::net::admission::{Exceeded, Limit, SocketRate, Subject};
use crate::outbound::{CloseReason, Responder};
use crate::players::Player;
use crate::store::StoreError;

/// A limit for each player, and the matching one for each address.
type LimitPair = [Limit; 2];

const ROOMS: LimitPair = [Limit::PlayerRooms, Limit::AddressRooms];
const INVITATIONS: LimitPair = [Limit::PlayerInvitations, Limit::AddressInvitations];
const JOINS: LimitPair = [Limit::PlayerJoins, Limit::AddressJoins];
const READS: LimitPair = [Limit::PlayerReads, Limit::AddressReads];
const WRONG_IDS: LimitPair = [Limit::PlayerWrongIds, Limit::AddressWrongIds];

impl SocketSession {
    /// Counts a frame of any kind against the socket's own rate, and closes a socket that is far over it. The server's
    /// own bots are exempt from this and from the other limits on requests.
    pub(super) fn count_frame(&self, rate: &mut SocketRate) -> Result<(), Exceeded> {
        self.charge_wrong_ids();
        let refund = self.socket.take_move_count() * MESSAGES_PER_MOVE;
        if self.player.as_ref().is_some_and(|player| player.kind() == PlayerKind::Computer) {
            return Ok(());
        }
        let outcome = rate.spend(self.admission.limits(), refund, Instant::now());
        if outcome.is_err_and(|exceeded| exceeded.wait > Some(FLOOD_WAIT)) {
            self.socket.close(CloseReason::Flooding);
        }
        outcome
    }

    /// Charges for the requests that have turned out to name a wrong id. That is known only once they are answered, so
    /// there is nothing left to refuse.
    pub(super) fn charge_wrong_ids(&self) {
        let count = self.socket.take_wrong_id_count();
        if let Some(player) = &self.player {
            (0..count).for_each(|_| _ = self.spend(WRONG_IDS, player));
        }
    }

    /// Charges a request to its limits, or refuses it. Permits that it takes are kept in `responder` until the reply.
    pub(super) async fn check_limits(
        &self,
        request: &Request,
        player: &Player,
        responder: &mut Responder,
    ) -> Result<(), Refusal> {
        if player.kind() == PlayerKind::Computer {
            return Ok(());
        }
        if !request.room().is_some_and(|room| self.socket.is_in_room(room)) {
            Box::pin(self.require_no_guessing(request, player)).await?;
            let enters = matches!(request, Request::Create(_) | Request::Join(_) | Request::Watch(_));
            if enters && self.socket.room_count() >= self.admission.limits().count(Limit::SocketRooms) as usize {
                return Err(Exceeded { limit: Limit::SocketRooms, wait: None }.into());
            }
        }
        match request {
            // Taking a seat is a write, and can be repeated after leaving. Returning to one's own seat is free.
            Request::Join(join) if !Box::pin(self.has_seat(player, join.room)).await? => self.spend(JOINS, player)?,
            Request::Hint(_) | Request::Review(_) | Request::Analyze(_) => {
                let ([player, address], limiter) = (self.subjects(player), &self.admission.limiter);
                responder.keep_permits([
                    limiter.acquire(Limit::PlayerAnalyses, player)?,
                    limiter.acquire(Limit::AddressAnalyses, address)?,
                    limiter.acquire(Limit::Analyses, Subject::Server)?,
                ]);
            }
            _ => {}
        }
        rates_of(request).iter().try_for_each(|&pair| self.spend(pair, player))?;
        // A player has only so many requests in the rooms and the store at a time, so nobody else's move finds a long
        // queue there. The next one waits for a reply, and is not refused.
        if request.room().is_some()
            && !is_read(request)
            && let Some(turn) =
                self.admission.limiter.wait_for(Limit::PlayerRoomRequests, Subject::Player(player.id)).await
        {
            responder.keep_permits(turn);
        }
        Ok(())
    }

    /// Charges the player and then the address. So a player who is over their own limit uses none of the limit that
    /// they share with others behind the same address.
    fn spend(&self, limits: LimitPair, player: &Player) -> Result<(), Exceeded> {
        let (limiter, now) = (&self.admission.limiter, Instant::now());
        limits.into_iter().zip(self.subjects(player)).try_for_each(|(limit, who)| limiter.spend(limit, who, now))
    }

    /// Stops a client from finding private rooms by guessing ids. After too many wrong ids, right ones are refused too,
    /// except for the player's own games and tournaments.
    async fn require_no_guessing(&self, request: &Request, player: &Player) -> Result<(), Refusal> {
        let (limiter, now, id) = (&self.admission.limiter, Instant::now(), player.id);
        let check = |(limit, who)| limiter.check(limit, who, now);
        let Err(exceeded) = WRONG_IDS.into_iter().zip(self.subjects(player)).try_for_each(check) else { return Ok(()) };
        let is_own = match (request.room(), request.tournament()) {
            (Some(room), _) => self.has_seat(player, room).await?,
            (_, Some(tournament)) => self.handlers.store.read_for_play(move |db| db.is_member(id, tournament)).await?,
            (None, None) => true,
        };
        if is_own { Ok(()) } else { Err(exceeded.into()) }
    }

    /// Whether the player has a seat in the room, or is the one whom it challenges.
    async fn has_seat(&self, player: &Player, room: RoomId) -> Result<bool, Refusal> {
        let game = match self.handlers.store.read_for_play(move |db| db.game(GameId { room, number: None })).await {
            // Only the game's row in the lists is damaged. The room itself may still load.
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

/// Whether a request is served even on a socket that is over its own rate. These keep a game going, or reduce the load.
pub(super) fn is_exempt(request: &Request) -> bool {
    matches!(
        request,
        Request::Move(_)
            | Request::Choose(_)
            | Request::Resign(_)
            | Request::Forfeit(_)
            | Request::Leave(_)
            | Request::Unseek
            | Request::StopAnalysis
            | Request::Ping
    )
}

/// The rate limits that a request is charged to, beside the socket's own.
fn rates_of(request: &Request) -> &'static [LimitPair] {
    use Request as R;
    match request {
        R::Create(create) if create.challenge.is_some() || create.listed == Some(true) => &[INVITATIONS, ROOMS],
        R::Create(_) | R::Seek(_) => &[ROOMS],
        R::CreateTournament(_) | R::RepeatTournament(_) => &[INVITATIONS],
        R::Chat(_) => &[[Limit::PlayerChat, Limit::AddressChat]],
        R::Offer(_) => &[[Limit::PlayerOffers, Limit::AddressOffers]],
        R::Hint(_) | R::Review(_) => &[[Limit::PlayerEngine, Limit::AddressEngine]],
        R::Analyze(_) => &[[Limit::PlayerPositions, Limit::AddressPositions]],
        R::Position(_) => &[READS],
        R::Solve(_) => &[[Limit::PlayerPositions, Limit::AddressPositions]],
        R::Rename(_)
        | R::DeleteSaved(_)
        | R::ClaimName(_)
        | R::Erase
        | R::Transfer
        | R::NewToken
        | R::Revoke(_)
        | R::SetPassword(_)
        | R::NewRecoveryCode
        | R::ConfirmPassword(_)
        | R::SignOut(_)
        | R::EnterTournament(_)
        | R::SetVersion(_)
        | R::LeaveTournament(_) => &[[Limit::PlayerChanges, Limit::AddressChanges]],
        request if is_read(request) => &[READS],
        _ => &[],
    }
}

/// Whether the request reads a list, a record or a tournament, and changes nothing that outlasts its socket.
pub(super) fn is_read(request: &Request) -> bool {
    use Request as R;
    matches!(
        request,
        R::Games(_)
            | R::Replay(_)
            | R::Export(_)
            | R::Devices
            | R::Puzzle(_)
            | R::Library(_)
            | R::OpenSaved(_)
            | R::Ratings(_)
            | R::Profile(_)
            | R::Leaderboard(_)
            | R::Lobby(_)
            | R::Tournaments(_)
            | R::Tournament(_)
            | R::Remind
            | R::Stay(_)
    )
}
