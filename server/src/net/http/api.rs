//! The read-only JSON API. Its bodies are the socket's messages.

use std::sync::{Arc, LazyLock};

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use oxo_protocol::{ErrorCode, GameId, Games, LeaderboardQuery, Refusal, Reply, Tournament, Tournaments};

use crate::app::App;
use crate::lobby;
use crate::query;
use crate::query::rooms as archive;

type Answer = Result<Response, Failure>;
pub(super) type Asked<T> = Result<Query<T>, QueryRejection>;

/// No answer depends on who asks, so any site's script may read one.
pub(super) const PUBLIC: [(header::HeaderName, &str); 2] =
    [(header::CACHE_CONTROL, "no-store"), (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")];

/// A spectator's `state` of a room, or of one game of its series.
pub(super) async fn room(State(app): State<Arc<App>>, Path(id): Path<String>) -> Answer {
    Ok(respond(Reply::State(Box::new(find(&app, &id).await?))))
}

pub(super) async fn games(State(app): State<Arc<App>>, query: Asked<Games>) -> Answer {
    let Query(query) = query?;
    Ok(respond(Reply::Games(app.store.query(move |db| query::games(db, None, query)).await?)))
}

pub(super) async fn lobby(State(app): State<Arc<App>>) -> Answer {
    Ok(respond(lobby::view(&app).await?))
}

pub(super) async fn profile(State(app): State<Arc<App>>, Path(name): Path<String>) -> Answer {
    Ok(respond(query::profile(&app.store, &app.players, None, name).await?))
}

pub(super) async fn leaderboard(State(app): State<Arc<App>>, query: Asked<LeaderboardQuery>) -> Answer {
    Ok(respond(query::leaderboard(&app.store, app.counts_by_name, query?.0).await?))
}

pub(super) async fn tournaments(State(app): State<Arc<App>>, query: Asked<Tournaments>) -> Answer {
    let Query(query) = query?;
    Ok(respond(Reply::Tournaments(app.store.query(move |db| query::tournaments(db, None, query)).await?)))
}

pub(super) async fn tournament(State(app): State<Arc<App>>, Path(id): Path<String>) -> Answer {
    Ok(respond(Reply::Tournament(Box::new(find_tournament(&app, &id).await?))))
}

pub(super) async fn results(State(app): State<Arc<App>>, Path((id, file)): Path<(String, String)>) -> Answer {
    let write = match file.as_str() {
        "standings.csv" => oxo_records::standings_csv,
        "games.csv" => oxo_records::games_csv,
        _ => return Err(Refusal::new(ErrorCode::BadMessage, "The files are standings.csv and games.csv.").into()),
    };
    let tournament = find_tournament(&app, &id).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (
            header::CONTENT_DISPOSITION,
            format!(r#"attachment; filename="oxo-{}-{file}""#, tournament.summary.tournament),
        ),
    ];
    Ok((PUBLIC, headers, write(&tournament)).into_response())
}

/// Of every message, as this server reads and writes it.
pub(super) async fn schema() -> Response {
    static SCHEMA: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", oxo_protocol::schema()));
    (PUBLIC, [(header::CONTENT_TYPE, "application/schema+json")], SCHEMA.as_str()).into_response()
}

async fn find_tournament(app: &App, id: &str) -> Result<Tournament, Refusal> {
    let id = id.parse().map_err(|_| Refusal::new(ErrorCode::NoSuchTournament, "No tournament has that id."))?;
    query::tournament(&app.store, &app.players, id).await
}

pub(super) async fn find(app: &App, id: &str) -> Result<oxo_protocol::State, Refusal> {
    archive::state_of(&app.store, &app.players, id.parse::<GameId>()?, None).await
}

pub(super) fn respond(reply: Reply) -> Response {
    (PUBLIC, Json(reply)).into_response()
}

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
            ErrorCode::NoSuchRoom | ErrorCode::NoSuchPlayer | ErrorCode::NoSuchTournament => StatusCode::NOT_FOUND,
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
