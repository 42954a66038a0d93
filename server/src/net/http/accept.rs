//! Accepts TCP connections, and serves HTTP on them.
//!
//! It uses hyper directly, because `axum::serve` has no timeout for headers and cannot give a WebSocket its stream back.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::select;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_util::either::Either;

use super::tls::Tls;
use crate::common::constants::{HEADER_BYTES, HTTP_CONNECTION_LIFETIME};
use crate::common::shutdown::Shutdown;
use crate::net::admission::{Address, Admission, ConnectionPermit, Limit};
use crate::net::socket::Stream;

/// Whom a request is from.
#[derive(Clone)]
pub(super) struct Caller {
    pub address: Address,
    pub permit: ConnectionPermit,
    /// Whether the connection to this server has TLS. One from a proxy may not, though the client's has.
    pub has_tls: bool,
}

#[derive(Clone)]
pub(crate) struct HttpServer {
    pub routes: axum::Router,
    pub admission: Arc<Admission>,
    pub shutdown: Arc<Shutdown>,
}

impl HttpServer {
    /// Accepts connections, and spawns a task for each. It never returns.
    pub(crate) async fn accept(&self, listener: &TcpListener, tls: Option<&Tls>) {
        let mut is_failing = false;
        loop {
            let (stream, peer) = match listener.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    if !std::mem::replace(&mut is_failing, true) {
                        tracing::warn!(%error, "cannot accept a connection");
                    }
                    // Most likely there is no file descriptor left, and trying again at once would spin.
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
            };
            is_failing = false;
            let permit = self.admission.admit_connection(peer.ip());
            let is_on_probation = permit.probation().is_some();
            let connection = serve_while_permitted(self.clone(), stream, peer.ip(), permit, tls.cloned());
            let Shutdown { connections, stopping, .. } = &*self.shutdown;
            connections.spawn(stopping.clone().run_until_cancelled_owned(connection));
            if is_on_probation {
                // It may have evicted another connection, which must get the chance to free its file descriptor.
                tokio::task::yield_now().await;
            }
        }
    }
}

/// Serves a connection, but one that is on probation only until that ends.
async fn serve_while_permitted(
    server: HttpServer,
    stream: TcpStream,
    peer: IpAddr,
    permit: ConnectionPermit,
    tls: Option<Tls>,
) {
    let Some(probation) = permit.probation().cloned() else { return serve(server, stream, peer, permit, tls).await };
    let mut first_byte = [0];
    tokio::select! {
        _ = stream.peek(&mut first_byte) => {
            select(Box::pin(serve(server, stream, peer, permit, tls)), pin!(probation.ended())).await;
        }
        () = probation.ended() => reject(stream, &probation.exceeded.report(), tls.is_some()),
    }
}

/// Closes a connection that is over a limit and has sent no request, with a 503 unless it is TLS. It does not wait.
fn reject(stream: TcpStream, reason: &str, is_tls: bool) {
    use std::io::{Read, Write};
    if let Ok(mut stream) = stream.into_std()
        && !is_tls
    {
        let head = "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 5\r\ncontent-length";
        // Closing with a request unread would reset the connection. If either fails, the client just learns less.
        let _ = stream.read(&mut [0; 4096]);
        let _ = stream.write_all(format!("{head}: {}\r\n\r\n{reason}\n", reason.len() + 1).as_bytes());
    }
}

/// Serves one connection, until it closes or becomes a WebSocket.
async fn serve(
    HttpServer { routes, admission, .. }: HttpServer,
    stream: TcpStream,
    peer: IpAddr,
    permit: ConnectionPermit,
    tls: Option<Tls>,
) {
    // With Nagle's algorithm, a move could wait 40 ms for the acknowledgement of the packet before it.
    if let Err(error) = stream.set_nodelay(true) {
        tracing::debug!(%error, "cannot switch off Nagle's algorithm");
    }
    let header_timeout = admission.limits().time(Limit::HeaderTimeout);
    let has_tls = tls.is_some();
    let stream: Stream = match tls {
        None => Either::Left(stream),
        Some(tls) => match timeout(header_timeout, Box::pin(tls.accept(stream))).await {
            Ok(Ok(stream)) => Either::Right(Box::new(stream)),
            Ok(Err((error, mut stream))) => {
                let hint = "HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\nThis port speaks https, not http.\n";
                let told = timeout(header_timeout, stream.write_all(hint.as_bytes())).await;
                return tracing::debug!(%error, ?told, "a TLS handshake failed");
            }
            Err(_) => return tracing::debug!("a TLS handshake took too long"),
        },
    };
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(|mut request: hyper::Request<_>| {
        let address = admission.client_address(peer, request.headers());
        request.extensions_mut().insert(Caller { address, permit: permit.clone(), has_tls });
        routes.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(header_timeout).max_buf_size(HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    // Hyper has no timeout for a body that is sent slowly, or for a response that is never read.
    let mut outcome = timeout(HTTP_CONNECTION_LIFETIME, connection.as_mut()).await;
    if outcome.is_err() {
        connection.as_mut().graceful_shutdown();
        outcome = timeout(HTTP_CONNECTION_LIFETIME, connection).await;
    }
    if !matches!(outcome, Ok(Ok(()))) {
        tracing::debug!(?outcome, "an HTTP connection ended badly");
    }
}
