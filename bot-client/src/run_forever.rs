//! A bot that stays online and plays any number of games at once, over one connection.

use std::collections::hash_map::Entry;
use std::convert::Infallible;

use oxo_client::Update;
use oxo_protocol::{
    GameSummary, HasRuleset, InRoom, InTournament, Join, Notice, Presence, Request, RoomId, State, Status, Stay,
    TournamentChange, TournamentId,
};
use oxo_rules::Preset;

use crate::bot::Bot;
use crate::error::BotError;

/// The options of a bot that stays online. It always plays the games in which it already has a seat.
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// Whether the bot accepts challenges and quick matches.
    pub all_comers: bool,
    /// A tournament that the bot has entered. It enters again whenever it may have been marked as away.
    pub tournament: Option<TournamentId>,
    /// Whether the bot leaves each room after its move, so that the server can unload idle rooms. Other players would
    /// see an ordinary bot as disconnected, so this is for the server's own bots.
    pub leaves_between_turns: bool,
}

/// The former name of [`RunOptions`].
#[deprecated(note = "renamed to `RunOptions`")]
pub type Duties = RunOptions;

/// An event that a bot which stays online reports to its caller.
#[derive(Debug)]
#[non_exhaustive]
pub enum Report<'a> {
    /// A game outside any tournament has ended.
    Finished(&'a State),
    /// A tournament game has a result, which this message from the server describes.
    Scored(&'a str),
    /// The connection has been lost (`false`) or restored (`true`).
    Connected(bool),
    /// The bot's tournament has started or ended, or something else in it concerns the bot, as this message says.
    Tournament(&'a str),
}

impl Bot {
    /// Plays until an error stops the bot, and calls `report` for each [`Report`].
    pub async fn run_forever(
        mut self,
        options: RunOptions,
        mut report: impl FnMut(Report<'_>),
    ) -> Result<Infallible, BotError> {
        let mut stay = Stay::default();
        let plays = |preset: &Preset| self.thinker.can_play(&preset.ruleset());
        stay.presets = self.thinker.is_external().then(|| Preset::all().filter(plays).collect());
        self.connection.send(if options.all_comers { Request::Stay(stay) } else { Request::Remind });
        // The organiser's server often stops with its tournament, which is no news after the result.
        let mut is_done = false;
        loop {
            match self.next().await? {
                Update::Notice(Notice::Due { room } | Notice::Matched { room, .. }) => {
                    self.enter_room(room, Request::Watch(InRoom::new(room)));
                }
                Update::Notice(Notice::Challenge { game }) if game.status == Status::Waiting => {
                    self.answer_challenge(&game, options)
                }
                Update::Notice(Notice::Scored { message, .. }) => report(Report::Scored(&message)),
                Update::Notice(Notice::TournamentUpdate { tournament, what, message, .. }) => {
                    is_done = !options.all_comers && what == TournamentChange::Finished;
                    if what == TournamentChange::Away && options.tournament == Some(tournament) {
                        self.connection.send(Request::EnterTournament(InTournament::new(tournament)));
                    } else {
                        report(Report::Tournament(&message));
                    }
                }
                Update::Room { state, event } if should_stay_in_room(&state, options) => {
                    self.on_room_update(state, event.as_ref())
                }
                Update::Room { state, .. } if self.rooms.remove(&state.room).is_some() => {
                    self.connection.send(Request::Leave(InRoom::new(state.room)));
                    if state.status == Status::Finished && state.tournament.is_none() {
                        report(Report::Finished(&state));
                    }
                }
                // The player to move has disconnected. Without a clock the game may wait for ever, so the bot leaves
                // the room, and a `due` notice calls it back if the game goes on.
                Update::Notice(Notice::Presence(Presence { room, claim_in_ms: Some(_), .. })) => {
                    let is_idle = |state: &State| {
                        state.clock.is_none() && state.offers_to_you().next().is_none() && !state.is_your_turn()
                    };
                    if self.rooms.get(&room).and_then(|it| it.state.as_deref()).is_some_and(is_idle) {
                        self.rooms.remove(&room);
                        self.connection.send(Request::Leave(InRoom::new(room)));
                    }
                }
                Update::Lost(room, _) => _ = self.rooms.remove(&room),
                // Forget a room that the bot failed to enter, as when a challenge has been withdrawn.
                Update::Reply { outcome: Err(refusal), .. } => {
                    self.rooms.retain(|&room, it| Some(room) != refusal.room || it.state.is_some());
                }
                Update::Offline if !is_done => report(Report::Connected(false)),
                Update::Online => {
                    report(Report::Connected(true));
                    options.tournament.map(|tournament| {
                        self.connection.send(Request::EnterTournament(InTournament::new(tournament)))
                    });
                }
                _ => {}
            }
        }
    }

    /// The former name of [`Self::run_forever`].
    #[deprecated(note = "renamed to `run_forever`")]
    pub async fn reside(self, options: RunOptions, report: impl FnMut(Report<'_>)) -> Result<Infallible, BotError> {
        self.run_forever(options, report).await
    }

    /// Sends `request`, a `join` or a `watch`, unless the bot is already in the room.
    fn enter_room(&mut self, room: RoomId, request: Request) {
        if let Entry::Vacant(entry) = self.rooms.entry(room) {
            entry.insert(Default::default());
            self.connection.send(request);
        }
    }

    /// Accepts or declines a challenge. A rated game is declined if its clock is so fast that network delay could lose
    /// it.
    fn answer_challenge(&mut self, challenge: &GameSummary, options: RunOptions) {
        let room = challenge.game.room;
        let is_unfair = !challenge.ratings.is_empty() && challenge.clock.is_some_and(|clock| clock.is_hurried());
        let can_play = challenge.ruleset().is_ok_and(|ruleset| self.thinker.can_play(&ruleset));
        if options.all_comers && !is_unfair && can_play {
            self.enter_room(room, Request::Join(Join::new(room, None)));
        } else {
            self.connection.send(Request::Refuse(InRoom::new(room)));
        }
    }
}

fn should_stay_in_room(state: &State, options: RunOptions) -> bool {
    let is_due = state.is_your_turn() || state.offers_to_you().next().is_some();
    is_due || !options.leaves_between_turns && state.status != Status::Finished
}
