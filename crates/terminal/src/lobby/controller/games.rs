//! Starting games from the lobby: open seats, challenges and quick matches.

use oxo_client::Locate;
use oxo_protocol::{Create, First, HasRuleset, Request, Seek};
use oxo_rules::Ruleset;

use super::Controller;
use super::page::Page;
use crate::error::Halt;
use crate::lobby::action::{GameTerms, Opponent};
use crate::lobby::frontend::Frontend;

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    /// Opens a listed room, sends a challenge or starts a search for a quick match, as `terms` says.
    pub(super) async fn start_game(&mut self, terms: GameTerms, ruleset: Ruleset) -> Result<(), Halt> {
        let mut create = create_request(&terms, &ruleset);
        match &terms.opponent {
            Opponent::Anyone => create.listed = Some(true),
            Opponent::Player(who) => create.challenge = Some(who.player.0.to_string()),
            Opponent::QuickMatch => return self.seek(terms, ruleset).await,
        }
        self.page_stack.pop();
        self.create_game(create).await
    }

    /// Searches for a quick match, in place of any earlier search.
    pub(super) async fn seek(&mut self, terms: GameTerms, ruleset: Ruleset) -> Result<(), Halt> {
        let mut seek = Seek::default().with_ruleset(&ruleset);
        (seek.clock, seek.rated) = (Some(terms.clock), Some(terms.rated));
        seek.bots = Some(terms.accepts_bots && !terms.rated);
        self.request(Request::Seek(seek)).await?;
        self.page_stack.pop_if(|page| matches!(page, Page::Terms(_) | Page::Seeking { .. }));
        self.page_stack.push(Page::Seeking { terms, ruleset, computer: None });
        Ok(())
    }

    pub(super) fn is_seeking(&self) -> bool {
        matches!(self.page_stack.last(), Some(Page::Seeking { .. }))
    }

    pub(super) async fn create_game(&mut self, create: Create) -> Result<(), Halt> {
        let mut session = self.connector.connect(&self.session.location).await?;
        let room = session.enter_room(Request::Create(Box::new(create))).await?;
        self.run_game(session, room).await
    }

    /// Cancels the search for a quick match, if there is one.
    pub(super) fn stop_seeking(&mut self) {
        if self.page_stack.pop_if(|page| matches!(page, Page::Seeking { .. })).is_some() {
            self.session.connection.send(Request::Unseek);
        }
    }
}

/// It has no clock, so that it can be left at any moment.
pub(super) fn computer_game(level: &str, ruleset: &Ruleset) -> Create {
    let mut create = Create::default().with_ruleset(ruleset);
    create.opponents = Some(vec![level.into(); usize::from(ruleset.rules().players()) - 1]);
    create
}

fn create_request(terms: &GameTerms, ruleset: &Ruleset) -> Create {
    let mut create = Create::default().with_ruleset(ruleset);
    (create.clock, create.rated, create.first) = (Some(terms.clock), Some(terms.rated), Some(First::Random));
    create.hints = Some(terms.hints && !terms.rated);
    create
}
