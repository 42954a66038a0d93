//! Finding a player by name, and their profile.

use oxo_protocol::limits::{HISTORY_POINTS, RIVALS};
use oxo_protocol::{ErrorCode, Name, PlayerId, Profile, RatingHistory, Refusal, Reply, Rival};
use oxo_rules::Preset;

use super::Queries;
use super::computer::computer_records;
use crate::common::uptime::wall_ms;
use crate::domain::confusables::skeletons;
use crate::domain::puzzles::current_days;
use crate::store::{PlayerRecord, Ranking, Reader, StoreError};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

impl Queries {
    /// The profile of the player that `name` finds; see [`find_player`].
    pub(crate) async fn profile(&self, asker: Option<PlayerId>, name: String) -> Result<Reply, Refusal> {
        let levels = self.players.all_levels();
        let is_own = self.may_be_asker(&name, asker);
        let read = move |db: Reader<'_>| {
            let mut profile = stored_profile(db, asker, find_player(db, &name)?)?;
            profile.computer = computer_records(db, profile.who.player, &levels)?;
            // Where the player is, it may still be the earliest date that it is anywhere.
            let today = *current_days(wall_ms()).start();
            profile.puzzles = db.puzzle_progress(profile.who.player)?.map(|progress| progress.to_wire(today));
            Ok::<_, Refusal>(profile)
        };
        // A player must see their own latest game, which the replica may not have yet.
        let mut profile = match is_own {
            true => self.store.read_for_lists(read).await?,
            false => self.store.read_public(read).await?,
        };
        profile.online = self.players.is_online(profile.who.player);
        Ok(Reply::Profile(Box::new(profile)))
    }

    /// Whether [`find_player`] could find `asker` by this text. It needs no query.
    pub(super) fn may_be_asker(&self, text: &str, asker: Option<PlayerId>) -> bool {
        let Some(asker) = asker.and_then(|id| self.players.get(id)) else { return false };
        let own = skeletons(&asker.handle().name);
        let names = [text].into_iter().chain(text.rsplit_once('#').map(|(name, _)| name));
        text.trim().parse() == Ok(asker.id.0) || names.flat_map(skeletons_of).any(|key| own.contains(&key))
    }
}

fn skeletons_of(name: &str) -> Vec<String> {
    name.parse::<Name>().map(|name| skeletons(&name)).unwrap_or_default()
}

/// Finds a player by their id, by a claimed name, or as `name#tag`. Any spelling that looks like the name matches.
pub(crate) fn find_player(db: Reader<'_>, text: &str) -> Result<PlayerRecord, Refusal> {
    let tagged =
        text.rsplit_once('#').and_then(|(name, tag)| Some((skeletons_of(name), PlayerId::with_tag(tag.trim())?)));
    let found = if let Ok(id) = text.trim().parse() {
        db.players_between(PlayerId(id)..=PlayerId(id))?.pop()
    } else if let Some((wanted, ids)) = tagged {
        db.players_between(ids)?.into_iter().find(|it| skeletons(&it.who.name).iter().any(|key| wanted.contains(key)))
    } else {
        skeletons_of(text).iter().find_map(|key| db.player_with_claim(key).transpose()).transpose()?
    };
    let hint = "There is no such player. A name that is not claimed needs its tag, as in Ada#k7m2.";
    found.ok_or_else(|| Refusal::new(ErrorCode::NoSuchPlayer, hint))
}

/// The results against other players.
fn stored_profile(db: Reader<'_>, asker: Option<PlayerId>, of: PlayerRecord) -> Result<Profile, StoreError> {
    let (player, mut ratings, mut rivals) = (of.who.player, Vec::new(), Vec::new());
    for preset in Preset::all() {
        let standing = db.standing(player, Ranking::Rated(preset))?;
        if standing.played_ms.is_some() {
            let (current, mut history) =
                (standing.strength.to_wire(), db.rating_history(player, preset, HISTORY_POINTS)?);
            // Times are rounded to the day. Comparing exact times in two profiles would show who played whom in private.
            history.iter_mut().for_each(|point| point.at_ms -= point.at_ms % DAY_MS - DAY_MS / 2);
            ratings.push(RatingHistory::new(preset, current, standing.tally.games(), history));
        }
    }
    // Opponents from private games are shown only to the player themselves.
    for (opponent, tally) in db.rivals(player, asker != Some(player), RIVALS)? {
        rivals.push(Rival::new(db.player(opponent)?.who, tally));
    }
    let against_you = asker.map(|asker| db.rivalry(player, asker)).transpose()?.flatten().map(|(tally, _)| tally);
    let (PlayerRecord { who, created_ms, .. }, tally) = (of, db.standing(player, Ranking::Wins)?.tally);
    let mut profile = Profile::new(who, created_ms, tally.games(), tally);
    (profile.ratings, profile.rivals, profile.against_you) = (ratings, rivals, against_you);
    profile.unranked = db.standing(player, Ranking::Unranked)?.tally;
    Ok(profile)
}
