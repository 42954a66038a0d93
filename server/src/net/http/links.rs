//! The links that people share: to a game, a puzzle or a tournament. Each gets the page with a title for a chat app's
//! preview, and the first two a picture of their board.
//!
//! A preview names the game and never its players, and the picture is at the link's own id. So a private game shows no
//! more than its link does.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use oxo_protocol::GameId;

use super::accept::Caller;
use super::api::{Failure, find_game};
use super::board_picture;
use super::page::{PageRequest, Preview, not_found};
use crate::common::low_priority::run_at_low_priority;
use crate::common::uptime::wall_ms;
use crate::domain::puzzles::day_at;
use crate::net::admission::{Admission, Limit, Subject};
use crate::query::{Queries, find_puzzle};
use crate::store::StoreError;

const INVITED: &str = "You are invited to a game. Open the link to join it.";
const TOURNAMENT: &str = "Open the link to enter this tournament, or to follow it.";
const WATCH: &str = "Open the link to watch this game.";
const PUZZLE: &str = "Can you force the win? Open the link to try.";

#[derive(Clone)]
pub(super) struct Links {
    pub queries: Queries,
    pub admission: Arc<Admission>,
}

impl Links {
    /// The page for a link, given what was found for its id.
    ///
    /// After too many wrong ids an address gets the same page for every id, which stops guessing and still lets its
    /// players open their own games. So does everybody if the store fails, and the page's script retries.
    async fn page(
        &self,
        caller: &Caller,
        request: PageRequest,
        found: Result<Option<Preview>, StoreError>,
        description: &'static str,
    ) -> Response {
        match found.ok().filter(|_| self.admission.check_wrong_links(caller.address).is_ok()) {
            Some(None) => not_found(request).await,
            Some(Some(preview)) => request.respond(&preview),
            None => request.respond(&Preview::untitled(description)),
        }
    }

    async fn picture(&self, state: oxo_protocol::State) -> Result<Response, Failure> {
        let thread = self.admission.limiter.wait_for(Limit::PreviewThreads, Subject::Server).await;
        let png = run_at_low_priority(move || {
            let _permit = thread;
            board_picture::png(&state)
        });
        Ok(([(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "private, no-cache")], png.await?)
            .into_response())
    }
}

/// The page for a room's link. Only the script takes a seat, so a chat app that fetches a preview takes none.
pub(super) async fn room(
    State(links): State<Links>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    request: PageRequest,
) -> Response {
    let Ok(game) = id.parse::<GameId>() else { return not_found(request).await };
    let description = if request.path().starts_with("/r/") { INVITED } else { WATCH };
    let preview =
        |ruleset| Preview { picture: Some(format!("w/{game}/board.png")), ..Preview::new(ruleset, description) };
    let found = links.queries.ruleset_of_game(game).await.map(|ruleset| ruleset.map(preview));
    links.page(&caller, request, found, description).await
}

pub(super) async fn tournament(
    State(links): State<Links>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    request: PageRequest,
) -> Response {
    let Ok(id) = id.parse() else { return not_found(request).await };
    let found = links.queries.ruleset_of_tournament(id).await;
    links.page(&caller, request, found.map(|it| it.map(|it| Preview::new(it, TOURNAMENT))), TOURNAMENT).await
}

pub(super) async fn puzzle(Path(id): Path<String>, request: PageRequest) -> Response {
    let Ok(puzzle) = find_puzzle(&id, day_at(wall_ms())) else { return not_found(request).await };
    let title = format!("Win in {}: {}", puzzle.win_in(), puzzle.preset().ruleset());
    request.respond(&Preview {
        picture: Some(format!("puzzles/{}/board.png", puzzle.id())),
        ..Preview::new(title, PUZZLE)
    })
}

pub(super) async fn game_picture(State(links): State<Links>, Path(id): Path<String>) -> Result<Response, Failure> {
    links.picture(find_game(&links.queries, &id).await?).await
}

pub(super) async fn puzzle_picture(State(links): State<Links>, Path(id): Path<String>) -> Result<Response, Failure> {
    links.picture(oxo_protocol::State::of_position(&find_puzzle(&id, day_at(wall_ms()))?.position())).await
}
