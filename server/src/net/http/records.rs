//! Exports games as files, reads files of games, and saves those to a player's library.
//!
//! These go over HTTP, because a file is larger than a message on the socket may be. Parsing runs off the threads that
//! serve moves.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use oxo_protocol::{ErrorCode, Refusal, Reply};
use oxo_records::{Assumed, Format, MAX_BYTES, ReadError, ReadGame, RecordFile};
use oxo_rules::Setup;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

use super::accept::Caller;
use super::api::{Failure, PUBLIC, QueryString, find_game};
use super::bearer::{PlayerRoutes, token_in};
use crate::common::constants::{SAVED_BYTES, UPLOAD_BYTES, UPLOAD_TIME};
use crate::net::admission::{Limit, Subject};
use crate::query::{Queries, to_saved};

/// How many games of a file are parsed at a time, and sent as one chunk.
const GAMES_PER_CHUNK: usize = 50;

/// What to assume where a file does not say, and what to do with it.
#[derive(Deserialize)]
pub(super) struct Options {
    size: Option<u8>,
    k: Option<u8>,
    variant: Option<String>,
    /// The format of the file, which matters only if it is `pos`.
    from: Option<String>,
    #[serde(default)]
    as_gomoku: bool,
    /// Whether to answer with every game, one on each line.
    #[serde(default)]
    all: bool,
    /// The format in which to send the game back, as a file.
    format: Option<String>,
    /// The id of a saved game, whose place the new one takes.
    replace: Option<String>,
}

impl Options {
    fn assumed(&self) -> Result<Assumed, Refusal> {
        let (mut assumed, mut setup) = (Assumed::new(self.size, self.k), Setup::default());
        setup.variant = self.variant.clone().filter(|name| !name.is_empty());
        assumed.variant = setup.ruleset().map_err(bad)?.variant();
        assumed.is_pos = self.from.as_deref().map(str::parse::<Format>).transpose().map_err(bad)? == Some(Format::Pos);
        assumed.as_gomoku = self.as_gomoku;
        Ok(assumed)
    }
}

pub(super) async fn export(
    State(queries): State<Queries>,
    Path((id, format)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let format = format.parse().map_err(bad)?;
    let state = find_game(&queries, &id).await?;
    Ok(download(&state, format, &format!("oxo-{}", state.game_id()))?)
}

fn download(state: &oxo_protocol::State, format: Format, name: &str) -> Result<Response, Refusal> {
    let text = oxo_records::write(state, format).map_err(|error| Refusal::new(ErrorCode::NotAllowed, error))?;
    let kind = if format == Format::Svg { "image/svg+xml" } else { "text/plain; charset=utf-8" };
    let headers = [
        (header::CONTENT_TYPE, kind.into()),
        (header::CONTENT_DISPOSITION, format!(r#"attachment; filename="{name}.{}""#, format.extension())),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
    ];
    Ok((PUBLIC, headers, text).into_response())
}

/// Reads a file, and stores nothing.
pub(super) async fn import(
    State(PlayerRoutes { admission, .. }): State<PlayerRoutes>,
    Extension(caller): Extension<Caller>,
    query: QueryString<Options>,
    body: Body,
) -> Result<Response, Failure> {
    let Query(options) = query?;
    let (assumed, format) = (options.assumed()?, options.format.map(|it| it.parse()).transpose().map_err(bad)?);
    if options.all {
        let acquire = |limit, who| admission.limiter.acquire(limit, who).map_err(Refusal::from);
        let permits = [
            acquire(Limit::AddressUploads, Subject::Address(caller.address))?,
            acquire(Limit::Uploads, Subject::Server)?,
        ];
        let bytes =
            receive(body, UPLOAD_BYTES, &format!("A file of games has at most {} MiB.", UPLOAD_BYTES >> 20)).await?;
        let file = off_thread(move || RecordFile::open(&bytes, assumed).map_err(bad)).await?;
        return Ok(stream_games(file, permits));
    }
    let bytes = receive(body, MAX_BYTES, &format!("A record has at most {} KiB.", MAX_BYTES / 1024)).await?;
    let respond = move || {
        let file = RecordFile::open(&bytes, assumed).map_err(bad)?;
        let game = file.first().map_err(bad)?;
        match format {
            Some(format) => download(&game.state, format, "oxo-game"),
            None => Ok((PUBLIC, Json(message(Ok(game), file.count()))).into_response()),
        }
    };
    Ok(off_thread(respond).await?)
}

/// Sends one line for each game, and parses no faster than the client reads. A client that stops reading loses its
/// permits after a while.
fn stream_games(file: RecordFile, permits: impl Send + 'static) -> Response {
    let (file, (sender, mut chunks)) = (Arc::new(file), mpsc::channel(1));
    tokio::spawn(tokio::time::timeout(UPLOAD_TIME, async move {
        let _permits = permits;
        for first in (0..file.count()).step_by(GAMES_PER_CHUNK) {
            let file = Arc::clone(&file);
            let lines = move || {
                let games = (first..first + GAMES_PER_CHUNK).map_while(|index| file.game(index));
                String::from_iter(games.map(|game| format!("{}\n", message(game, file.count()))))
            };
            sender.send(spawn_blocking(lines).await.ok()?).await.ok()?;
        }
        Some(())
    }));
    let stream =
        futures::stream::poll_fn(move |context| chunks.poll_recv(context).map(|it| it.map(Ok::<_, Infallible>)));
    (PUBLIC, [(header::CONTENT_TYPE, "application/jsonl")], Body::from_stream(stream)).into_response()
}

/// A `record` or an `error`, with the number of games in the file and any warnings.
fn message(game: Result<ReadGame, ReadError>, count: usize) -> Value {
    let (reply, warnings) = match game {
        Ok(ReadGame { state, warnings, .. }) => (Reply::Record(Box::new(state)), warnings),
        Err(error) => (Reply::Error(bad(error)), Vec::new()),
    };
    let mut message = json!(reply);
    (message["games"], message["warnings"]) = (count.into(), warnings.into());
    message
}

/// Saves every game of a file to the library of the player whose token is the bearer's, or none of them.
pub(super) async fn save(
    State(routes): State<PlayerRoutes>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    query: QueryString<Options>,
    body: Body,
) -> Result<Response, Failure> {
    let (Query(options), player) = (query?, routes.authenticate(&caller, token_in(&headers).as_ref()).await?);
    routes.admission.spend(Limit::AddressSaves, caller.address).map_err(Refusal::from)?;
    let too_large = format!("At most {} KiB can be saved at a time. Send the games in parts.", SAVED_BYTES / 1024);
    let (assumed, bytes) = (options.assumed()?, receive(body, SAVED_BYTES, &too_large).await?);
    let parse = move || {
        let (file, mut size) = (RecordFile::open(&bytes, assumed).map_err(bad)?, 0);
        let games = file.games().map(|game| {
            let (game, record) = to_saved(&game.map_err(bad)?.state)?;
            // A short game in another format is many times longer as JSON.
            size += record.len();
            if size > 2 * SAVED_BYTES { Err(bad(&too_large)) } else { Ok((game, record)) }
        });
        games.collect()
    };
    let (games, quota) = (off_thread(parse).await?, routes.admission.limits().library_quota());
    let saved = routes.handlers.queries.save_games(player, games, options.replace, quota).await?;
    Ok((PUBLIC, Json(json!({"type": "saved", "saved": saved}))).into_response())
}

async fn receive(body: Body, limit: usize, too_large: &str) -> Result<Bytes, Refusal> {
    let received = tokio::time::timeout(UPLOAD_TIME, to_bytes(body, limit)).await;
    received.map_err(|_| bad("The file took too long to arrive."))?.map_err(|_| bad(too_large))
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    spawn_blocking(work)
        .await
        .map_err(|_| Refusal::new(ErrorCode::Unavailable, "The server could not read that file."))?
}

fn bad(message: impl ToString) -> Refusal {
    Refusal::new(ErrorCode::BadMessage, message)
}
