//! Picks puzzles, and judges the moves that are tried in them. The puzzles come with their solutions, so this needs no
//! engine, and it keeps no position between requests.

use std::collections::HashSet;
use std::time::UNIX_EPOCH;

use oxo_protocol::{ErrorCode, PlayerId, PuzzleHelp, PuzzleQuery, Refusal, Reply, Solve, State};
use oxo_puzzles::{Attempt, Progress as Stage, Puzzle};
use oxo_rules::{Action, Coord, Preset};
use rand::seq::{IndexedRandom, SliceRandom};

use super::Queries;
use super::search::day_of;
use crate::common::format::Format;
use crate::common::uptime::wall_ms;
use crate::domain::puzzles::{Day, current_days, day_at};
use crate::domain::room::Rejection;
use crate::store::{PuzzleOutcome, Reader, StoreError};

/// The lengths of a daily puzzle, which must interest a club player and leave a newcomer a chance.
const DAILY_LENGTHS: std::ops::RangeInclusive<u8> = 2..=4;
/// A new puzzle is drawn from this many that are nearest to the player's rating.
const CANDIDATES: usize = 24;

impl Queries {
    pub(crate) async fn puzzle(&self, player: PlayerId, query: PuzzleQuery) -> Result<Reply, Refusal> {
        let today = parse_date(query.date.as_deref())?;
        let puzzle = match query.puzzle {
            Some(id) => find_puzzle(&id, today)?,
            None => {
                let read = move |db: Reader<'_>| {
                    Ok::<_, StoreError>((db.puzzle_progress(player)?.unwrap_or_default(), db.puzzles_tried(player)?))
                };
                let (progress, tried) = self.store.read_for_lists(read).await?;
                pick(query.preset, progress.rating(), &tried)?
            }
        };
        self.puzzle_reply(player, puzzle, puzzle.attempt(&[]), None, today).await
    }

    pub(crate) async fn solve(&self, player: PlayerId, request: Solve) -> Result<Reply, Refusal> {
        let (Solve { puzzle, moves, help, .. }, today) = (&request, parse_date(request.date.as_deref())?);
        let puzzle = find_puzzle(puzzle, today)?;
        let attempt = puzzle.attempt(moves);
        require_legal(puzzle, &attempt, moves)?;
        let is_won = attempt.progress == Stage::Solved;
        if attempt.progress != Stage::Playing || help.is_some() {
            let is_solved = is_won && help.is_none();
            let daily = (is_solved && daily_puzzle(today).id() == puzzle.id()).then_some(today);
            self.store.format().require(Format::V2)?;
            let outcome =
                PuzzleOutcome { player, puzzle: puzzle.id(), puzzle_rating: puzzle.rating(), is_solved, daily };
            self.store.record_puzzle(outcome).await?;
        }
        self.puzzle_reply(player, puzzle, attempt, *help, today).await
    }

    async fn puzzle_reply(
        &self,
        player: PlayerId,
        puzzle: &'static Puzzle,
        attempt: Attempt,
        help: Option<PuzzleHelp>,
        today: Day,
    ) -> Result<Reply, Refusal> {
        let read = move |db: Reader<'_>| {
            let mut progress = db.puzzle_progress(player)?.unwrap_or_default().to_wire(today);
            progress.rating.change = db.puzzle_result(player, puzzle.id())?;
            Ok::<_, StoreError>(progress)
        };
        let progress = self.store.read_for_lists(read).await?;
        let mut position = State::of_position(&attempt.position);
        position.you = puzzle.position().turn().into_iter().collect();
        let (id, preset) = (puzzle.id().into(), puzzle.preset());
        let mut reply = oxo_protocol::Puzzle::new(id, preset, puzzle.win_in(), puzzle.rating(), position, progress);
        (reply.wrong, reply.solved) = (attempt.progress == Stage::Wrong, attempt.progress == Stage::Solved);
        reply.daily = daily_puzzle(today).id() == puzzle.id();
        reply.shown = match help {
            None => Vec::new(),
            Some(PuzzleHelp::Hint) => attempt.rest.into_iter().take(1).collect(),
            Some(_) => attempt.rest,
        };
        Ok(Reply::Puzzle(Box::new(reply)))
    }
}

/// The puzzle with this id, or for `daily` the one of `today`.
pub(crate) fn find_puzzle(id: &str, today: Day) -> Result<&'static Puzzle, Refusal> {
    let found =
        if id.trim().eq_ignore_ascii_case("daily") { Some(daily_puzzle(today)) } else { Puzzle::find(id.trim()) };
    found.ok_or_else(|| Refusal::new(ErrorCode::NoSuchPuzzle, "No puzzle has that id."))
}

/// It is from each game in turn. It depends only on the date and the collection, so every server of a release has the
/// same. Ids are hashes, so their order is as good as shuffled.
fn daily_puzzle(day: Day) -> &'static Puzzle {
    let (round, game) = (day as usize / Puzzle::PRESETS.len(), Puzzle::PRESETS[day as usize % Puzzle::PRESETS.len()]);
    let suits = |it: &&Puzzle| it.preset() == game && DAILY_LENGTHS.contains(&it.win_in());
    let mut suitable = Vec::from_iter(Puzzle::all().iter().filter(suits));
    suitable.sort_by_key(|it| it.id());
    suitable[round % suitable.len()]
}

/// A puzzle near `rating`. One that was `tried` comes again only when there is no other.
fn pick(preset: Option<Preset>, rating: i32, tried: &HashSet<String>) -> Result<&'static Puzzle, Refusal> {
    let mut all = Vec::from_iter(Puzzle::all().iter().filter(|it| preset.is_none_or(|preset| it.preset() == preset)));
    all.shuffle(&mut rand::rng());
    if all.iter().any(|it| !tried.contains(it.id())) {
        all.retain(|it| !tried.contains(it.id()));
        all.sort_by_key(|it| it.rating().abs_diff(rating));
        all.truncate(CANDIDATES);
    }
    let no_puzzles = || {
        Rejection::BadSettings(format!(
            "There are puzzles for: {}.",
            Vec::from_iter(Puzzle::PRESETS.iter().map(|it| it.name())).join(", ")
        ))
    };
    Ok(all.choose(&mut rand::rng()).ok_or_else(no_puzzles)?)
}

/// A move that the rules forbid is a slip and not a wrong answer, so it is refused and does not count.
fn require_legal(puzzle: &Puzzle, attempt: &Attempt, moves: &[Coord]) -> Result<(), Refusal> {
    let accepted = (attempt.position.moves().len() - puzzle.position().moves().len()).div_ceil(2);
    let Some(&wrong) = moves.get(accepted) else { return Ok(()) };
    Ok(attempt.position.clone().apply(Action::Place(wrong)).map(drop).map_err(Rejection::from)?)
}

/// The day that a client says it is. Only a date that it is somewhere is taken, so a streak cannot be filled in later.
fn parse_date(date: Option<&str>) -> Result<Day, Refusal> {
    let Some(date) = date.map(str::trim) else { return Ok(day_at(wall_ms())) };
    let time =
        humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
    let day = time.map(|time| day_at(time.as_millis() as i64)).filter(|day| current_days(wall_ms()).contains(day));
    day.ok_or_else(|| {
        let message = format!("Field `date` must be today's, such as {}. Check this device's date.", day_of(wall_ms()));
        Refusal::new(ErrorCode::BadMessage, message)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_daily_puzzle_comes_twice_in_a_year() {
        let ids = HashSet::<_>::from_iter((20_000..20_366).map(|day| daily_puzzle(day).id()));
        assert_eq!(ids.len(), 366);
    }

    #[test]
    fn a_new_puzzle_is_near_the_rating_and_untried_for_as_long_as_there_is_one() {
        let rating_for = |rating| pick(None, rating, &HashSet::new()).unwrap().rating();
        assert!(rating_for(800).abs_diff(800) < 150 && rating_for(1800).abs_diff(1800) < 150);
        let mut tried = HashSet::new();
        for _ in Puzzle::all().iter().filter(|it| it.preset() == Preset::Renju) {
            let next = pick(Some(Preset::Renju), 1000, &tried).unwrap();
            assert!(next.preset() == Preset::Renju && tried.insert(next.id().to_owned()));
        }
        assert!(tried.contains(pick(Some(Preset::Renju), 1000, &tried).unwrap().id()));
    }
}
