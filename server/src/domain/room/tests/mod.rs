//! Tests of the room's rules, in virtual time and with no I/O. This file holds the fixture that they share.

mod absence;
mod clocks;
mod competitive;
mod moves;
mod offers;
mod properties;
mod seating;
mod variants;

use oxo_protocol::{Create, ErrorCode, Handle, Occupant, OfferKind, PlayerId, RoomEvent, RoomId, Seq, State};
use oxo_rules::Seat;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Action, Command, CreateRoom, DecisionContext, Entry, Event, NameLookup, PlayerKind, Room, SeatHolder};
use crate::common::format::Format;
use crate::common::uptime::Uptime;

const ADA: PlayerId = PlayerId(Uuid::from_u128(0));
const BO: PlayerId = PlayerId(Uuid::from_u128(1));
const CY: PlayerId = PlayerId(Uuid::from_u128(2));
const COMPUTER: PlayerId = PlayerId(Uuid::from_u128(9));

/// Moves with which the first player completes the top row of a 3×3 board.
const FIRST_WINS: [(i64, i64); 5] = [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)];

struct NumbersAsNames;

impl NameLookup for NumbersAsNames {
    fn occupant(&self, _: Seat, holder: &SeatHolder) -> Occupant {
        Occupant::new(self.handle(holder.player), holder.symbol.clone())
    }

    fn handle(&self, player: PlayerId) -> Handle {
        Handle::new(player, player.0.as_u128().to_string().parse().unwrap(), true, false)
    }
}

/// A room that is driven as its actor would drive it, with its log and the events that clients would have received.
#[derive(Debug)]
struct TestRoom {
    room: Room,
    log: Vec<Entry>,
    announced: Vec<RoomEvent>,
    now: Uptime,
    claim_time: Option<Uptime>,
}

impl TestRoom {
    /// Creates a room from a `create` request by Ada.
    fn create(request: Value) -> Result<Self, (ErrorCode, String)> {
        let request: Create = serde_json::from_value(request).unwrap();
        let bots = vec![COMPUTER; request.opponent.iter().chain(request.opponents.iter().flatten()).count()];
        let challenged = request.challenge.as_ref().map(|_| (BO, PlayerKind::Person));
        let opening = CreateRoom {
            request: &request,
            creator: (ADA, PlayerKind::Person),
            challenged,
            known_variants: [oxo_rules::VariantSet::all(); 2],
            bots: &bots,
            random: 5,
        };
        let events = opening
            .aliases()
            .and_then(|_| opening.decide())
            .map_err(|rejection| (rejection.code(), rejection.to_string()))?;
        Ok(Self::of(events))
    }

    fn of(events: Vec<Event>) -> Self {
        let now = Uptime(1000);
        let log: Vec<_> = events.into_iter().map(|event| Entry::new(now, event)).collect();
        Self {
            room: Room::replay(RoomId::random(), &log).unwrap().unwrap(),
            log,
            announced: Vec::new(),
            now,
            claim_time: None,
        }
    }

    /// Creates a room, and fills its free seats with Bo and then Cy.
    fn started(request: Value) -> Self {
        let mut test = Self::create(request).unwrap();
        for player in [BO, CY] {
            if test.room.seats.contains(&None) {
                test.join(player, None).unwrap();
            }
        }
        test
    }

    fn classic() -> Self {
        Self::started(json!({}))
    }

    fn send(&mut self, who: PlayerId, command: Command) -> Result<Seq, ErrorCode> {
        let context = DecisionContext { now: self.now, claim_time: self.claim_time, format: Format::LATEST };
        let decision = self.room.decide(who, &command, context).map_err(|rejection| rejection.code())?;
        decision.events.into_iter().for_each(|event| self.record(event));
        Ok(decision.seq)
    }

    fn record(&mut self, event: Event) {
        let refund_ms = if event.advances_game() { self.room.excused_ms(self.now) } else { 0 };
        let entry = Entry { at: self.now, refund_ms, event };
        self.room.apply(&entry).unwrap();
        self.announced.push(self.room.wire_event(&entry, &NumbersAsNames).unwrap());
        self.log.push(entry);
    }

    fn join(&mut self, who: PlayerId, symbol: Option<&str>) -> Result<Seq, ErrorCode> {
        self.send(who, Command::Join { symbol: symbol.map(String::from), kind: PlayerKind::Person })
    }

    fn act_at(&mut self, seen: Seq, who: PlayerId, action: Action) -> Result<Seq, ErrorCode> {
        self.send(who, Command::Act { seen, action })
    }

    fn act(&mut self, who: PlayerId, action: Action) -> Result<Seq, ErrorCode> {
        self.act_at(self.room.seq(), who, action)
    }

    fn offer(&mut self, who: PlayerId, what: OfferKind) -> Result<Seq, ErrorCode> {
        self.act(who, Action::Offer(what))
    }

    fn agree(&mut self, proposer: PlayerId, what: OfferKind, other: PlayerId) {
        self.offer(proposer, what).unwrap();
        self.act(other, Action::Accept(what)).unwrap();
    }

    /// Plays these cells in order, each for whoever is to move.
    fn play(&mut self, cells: &[(i64, i64)]) {
        for &(row, col) in cells {
            let player = self.room.seats[self.room.turn().unwrap().index()].as_ref().unwrap().player;
            self.act(player, Action::Move { row, col }).unwrap();
        }
    }

    /// Advances the time, and applies a timeout if one is due.
    fn wait(&mut self, millis: u64) {
        self.now.0 += millis;
        self.room.decide_timeout(self.now, |_| false).into_iter().for_each(|event| self.record(event));
    }

    fn state_for(&self, viewer: PlayerId) -> State {
        self.room.state(Some(viewer), &NumbersAsNames, self.now)
    }

    /// The room's state as Ada sees it, as JSON.
    fn state(&self) -> Value {
        serde_json::to_value(self.state_for(ADA)).unwrap()
    }

    /// The last event sent to clients, as JSON without `room` and `seq`.
    fn last(&self) -> Value {
        serde_json::to_value(&self.announced.last().unwrap().event).unwrap()
    }
}

fn at(row: i64, col: i64) -> Action {
    Action::Move { row, col }
}
