//! The keys that a room lists on its bottom line and in its help.

use oxo_protocol::{OfferKind, Status};
use oxo_rules::Choice;

use super::{GameScreen, Prompt};
use crate::text;
use crate::text::opening::choice_label;
use crate::tui::widgets::rules;

/// The key that makes a choice of an opening rule.
pub(super) fn choice_key(choice: Choice) -> &'static str {
    &choice.name()[..1]
}

impl GameScreen {
    /// The keys that are most useful now.
    pub(super) fn useful_keys(&self) -> Vec<(&'static str, &'static str)> {
        let state = &self.room.state;
        let rules_hint = text::has_special_rules(state).then_some(rules::KEY_HINT);
        let (before_offers, after_offers): (&[_], &[_]) = match (&self.prompt, state.status) {
            (Some(Prompt::Chat(_)), _) => return vec![("Enter", "send"), ("Esc", "cancel")],
            (Some(Prompt::Cell(_)), _) => return vec![("Enter", "play"), ("Esc", "cancel")],
            _ if self.shows_rules => return vec![rules::CLOSE_HINT],
            _ if !self.own_choices().is_empty() => {
                let choices = self.own_choices().iter().map(|&choice| (choice_key(choice), choice_label(choice)));
                return choices.chain([("i", "hint"), rules::KEY_HINT, ("q", "menu")]).collect();
            }
            _ if self.room.can_take_seat() => (&[("s", "take a seat")], &[]),
            _ if self.room.is_in_play() && rules_hint.is_some() => (&[("Enter", "play")], &[("R", "resign")]),
            _ if self.room.is_in_play() => (&[("Enter", "play"), (":", "cell")], &[("R", "resign")]),
            (_, Status::Finished) if !text::has_anyone_moved(state) => (&[], &[]),
            (_, Status::Finished) => (&[], &[("v", "replay and review")]),
            (_, Status::Waiting) if !state.you.is_empty() => (&[("x", "discard")], &[]),
            (_, Status::Paused) if !state.you.is_empty() => (&[("p", "resume"), ("R", "resign")], &[]),
            _ => (&[("v", "replay")], &[]),
        };
        let offers = Vec::from_iter(self.offer_hints());
        let hints = [before_offers, rules_hint.as_slice(), &offers, after_offers, &[("t", "talk"), ("q", "menu")]];
        hints.concat().into_iter().map(|(key, action)| (self.command_key(key), action)).collect()
    }

    /// Every key, for the help overlay.
    pub(super) fn every_key(&self) -> Vec<(&'static str, &'static str)> {
        let typed = match self.grid().is_played_by_column() {
            true => ("d  or  3", "type a column, then Enter"),
            false => ("h8  or  7 7", "type a cell, then Enter; or start with :"),
        };
        let keys = [
            ("arrows hjkl", "move the cursor, shown as [ ]"),
            ("Enter Space", "play there; a click does too"),
            typed,
            ("Tab", "how this game is played"),
            ("u  U", "undo; redo, at one screen"),
            ("p", "pause, or resume"),
            ("d", "offer a draw"),
            ("y  n", "accept or decline an offer"),
            ("w", "withdraw your own offer"),
            ("i", "a hint"),
            ("R", "resign"),
            ("r", "offer a rematch"),
            ("c", "claim against a player who has gone"),
            ("x", "discard a game that nobody else is in"),
            ("s", "take a free seat while you watch"),
            ("t  m", "talk; mute the chat"),
            ("v", "step through the moves, and review them"),
            ("q Esc", "back to the menu; the game is kept"),
            ("( )  * *", "mark the last move and the deciding line"),
        ];
        let capitals = self.grid().is_played_by_column().then_some(("D  C  …", "a command whose letter is a column"));
        keys.map(|(key, action)| (self.command_key(key), action)).into_iter().chain(capitals).collect()
    }

    /// The hints for the offers that the user can make or take back.
    fn offer_hints(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let offers = [
            (OfferKind::Undo, ("u", "undo")),
            (OfferKind::Pause, ("p", "pause")),
            (OfferKind::Draw, ("d", "draw")),
            (OfferKind::Rematch, ("r", "rematch")),
        ];
        let possible = offers.into_iter().filter(|&(what, _)| self.room.may_offer(what)).map(|(_, hint)| hint);
        possible.chain(self.room.own_offer().map(|_| ("w", "withdraw")))
    }

    /// The key for a command. Where a letter alone picks a column during play, that letter's command is its capital.
    fn command_key(&self, key: &'static str) -> &'static str {
        const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let column = key.parse().ok().and_then(|letter| self.column_picked_by(letter)).map(usize::from);
        column.map_or(key, |col| &CAPITALS[col..=col])
    }
}
