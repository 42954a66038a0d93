//! The read-only JSON API. Its responses are the same messages that a socket gets.

use std::sync::{Arc, LazyLock};

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use oxo_protocol::{ErrorCode, GameId, Games, LeaderboardQuery, Refusal, Reply, Tournament, Tournaments};

use crate::lobby::LobbyFeed;
use crate::query::Queries;

type Answer = Result<Response, Failure>;
pub(super) type QueryString<T> = Result<Query<T>, QueryRejection>;

/// The headers of every API response. None depends on who asks, so CORS lets any site's script read them.
pub(super) const PUBLIC: [(header::HeaderName, &str); 2] =
    [(header::CACHE_CONTROL, "no-store"), (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")];

/// A spectator's `state` of a room, or of one game of its series.
pub(super) async fn room(State(queries): State<Queries>, Path(id): Path<String>) -> Answer {
    Ok(respond(Reply::State(Box::new(find_game(&queries, &id).await?))))
}

pub(super) async fn games(State(queries): State<Queries>, query: QueryString<Games>) -> Answer {
    Ok(respond(queries.games(None, query?.0).await?))
}

pub(super) async fn lobby(State(lobby): State<Arc<LobbyFeed>>) -> Answer {
    Ok(respond(lobby.view().await?))
}

pub(super) async fn profile(State(queries): State<Queries>, Path(name): Path<String>) -> Answer {
    Ok(respond(queries.profile(None, name).await?))
}

pub(super) async fn leaderboard(State(queries): State<Queries>, query: QueryString<LeaderboardQuery>) -> Answer {
    Ok(respond(queries.leaderboard(query?.0).await?))
}

pub(super) async fn tournaments(State(queries): State<Queries>, query: QueryString<Tournaments>) -> Answer {
    Ok(respond(queries.tournaments(None, query?.0).await?))
}

pub(super) async fn tournament(State(queries): State<Queries>, Path(id): Path<String>) -> Answer {
    Ok(respond(Reply::Tournament(Box::new(find_tournament(&queries, &id).await?))))
}

/// A tournament's standings or games, as a CSV file.
pub(super) async fn results(State(queries): State<Queries>, Path((id, file)): Path<(String, String)>) -> Answer {
    let write = match file.as_str() {
        "standings.csv" => oxo_records::standings_csv,
        "games.csv" => oxo_records::games_csv,
        _ => return Err(Refusal::new(ErrorCode::BadMessage, "The files are standings.csv and games.csv.").into()),
    };
    let tournament = find_tournament(&queries, &id).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (
            header::CONTENT_DISPOSITION,
            format!(r#"attachment; filename="oxo-{}-{file}""#, tournament.summary.tournament),
        ),
    ];
    Ok((PUBLIC, headers, write(&tournament)).into_response())
}

/// The JSON Schema of every message that this server reads and writes.
pub(super) async fn schema() -> Response {
    static SCHEMA: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", oxo_protocol::schema()));
    (PUBLIC, [(header::CONTENT_TYPE, "application/schema+json")], SCHEMA.as_str()).into_response()
}

async fn find_tournament(queries: &Queries, id: &str) -> Result<Tournament, Refusal> {
    let id = id.parse().map_err(|_| Refusal::new(ErrorCode::NoSuchTournament, "No tournament has that id."))?;
    queries.tournament(id).await
}

pub(super) async fn find_game(queries: &Queries, id: &str) -> Result<oxo_protocol::State, Refusal> {
    queries.game_state(None, id.parse::<GameId>()?).await
}

pub(super) fn respond(reply: Reply) -> Response {
    (PUBLIC, Json(reply)).into_response()
}

/// A refusal as an HTTP response: the socket's `error` message, with a status code to match.
pub(super) struct Failure(Refusal);

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self(Refusal::new(ErrorCode::BadMessage, format!("{:.300}.", rejection.body_text())))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ErrorCode::NoSuchRoom | ErrorCode::NoSuchPlayer | ErrorCode::NoSuchTournament | ErrorCode::NoSuchPuzzle => {
                StatusCode::NOT_FOUND
            }
            ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::BadAccessCode => StatusCode::FORBIDDEN,
            ErrorCode::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        let wait = self.0.retry_in_ms.map(|ms| [(header::RETRY_AFTER, ms.div_ceil(1000).to_string())]);
        (status, wait, respond(Reply::Error(self.0))).into_response()
    }
}
