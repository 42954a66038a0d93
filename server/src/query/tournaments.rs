//! One tournament's state, and lists of tournaments.

use std::collections::HashMap;

use oxo_protocol::{ErrorCode, PlayerId, Refusal, Reply, Tournament, TournamentId, TournamentPage, Tournaments};
use oxo_rules::Ruleset;

use super::Queries;
use super::pagination::{Page, require_asker};
use crate::domain::tournament;
use crate::store::{Reader, StoreError, TournamentList};

impl Queries {
    /// Replays the tournament's log, so that reading it does not start its actor.
    pub(crate) async fn tournament(&self, id: TournamentId) -> Result<Tournament, Refusal> {
        let read = move |db: Reader<'_>| {
            let Some(found) = tournament::Tournament::replay(id, &db.tournament_log(id)?)? else { return Ok(None) };
            let names = found.members().into_iter().map(|id| Ok((id, db.player(id)?.who)));
            let names: HashMap<_, _> = names.collect::<Result<_, StoreError>>()?;
            Ok::<_, StoreError>(Some(found.view(|id| names[&id].clone(), |_| false)))
        };
        let mut found = self.store.read_for_lists(read).await?.ok_or_else(|| no_such_tournament(id))?;
        found.entrants.iter_mut().for_each(|entrant| entrant.online = self.players.is_online(entrant.who.player));
        Ok(found)
    }

    /// The ruleset of a tournament's games, or `None` if there is no such tournament.
    pub(crate) async fn ruleset_of_tournament(&self, id: TournamentId) -> Result<Option<Ruleset>, StoreError> {
        let listing = self.store.read_for_lists(move |db| db.tournament_listing(id)).await?;
        Ok(listing.and_then(|listing| listing.settings.ruleset().ok()))
    }

    pub(crate) async fn tournaments(&self, asker: Option<PlayerId>, request: Tournaments) -> Result<Reply, Refusal> {
        let is_own = request.mine == Some(true);
        let list = if is_own { TournamentList::Of(require_asker(asker)?) } else { TournamentList::Listed };
        let page = Page::parse(request.cursor, request.limit)?;
        let read = move |db: Reader<'_>| Ok(Reply::Tournaments(tournament_page(db, list, page)?));
        if is_own { self.store.read_for_lists(read).await } else { self.store.read_public(read).await }
    }
}

pub(super) fn tournament_page(
    db: Reader<'_>,
    list: TournamentList,
    page: Page<i64>,
) -> Result<TournamentPage, StoreError> {
    let (rows, next) =
        page.fetch(|before, limit| db.tournaments(list, before.unwrap_or(i64::MAX), limit), |row| row.0)?;
    let summaries = rows.into_iter().map(|(_, id, it)| Ok(it.summary(id, db.player(it.settings.organiser)?.who)));
    Ok(TournamentPage::new(summaries.collect::<Result<_, StoreError>>()?, next))
}

pub(crate) fn no_such_tournament(id: TournamentId) -> Refusal {
    Refusal::new(ErrorCode::NoSuchTournament, format!("There is no tournament {id}."))
}
