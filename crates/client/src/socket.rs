//! Opens one WebSocket and makes the first request on it. Reconnecting is left to `transport`.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use oxo_protocol::{ClientMessage, ErrorCode, Reply, Request, ServerMessage, printable};
use rustls::{ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};

use crate::address::ServerUrl;
use crate::error::Error;

/// The time allowed for connecting and for the first reply, together.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// The TLS settings. They name their crypto provider, so that the program is free to choose the process-wide default.
static TLS_CONFIG: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds with just a C compiler")]
    let builder = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let builder = builder.with_safe_default_protocol_versions().expect("ring has every version of TLS");
    Arc::new(builder.with_root_certificates(roots).with_no_client_auth())
});

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Opens a socket, makes one request that needs no `hello`, and returns the reply.
pub async fn ask_once(server: &ServerUrl, request: Request) -> Result<Reply, Error> {
    Ok(open(server, [request]).await?.1)
}

/// Opens a socket and sends each of `attempts` in turn, until a reply is anything but `bad_token`.
pub(crate) async fn open(
    url: &ServerUrl,
    attempts: impl IntoIterator<Item = Request>,
) -> Result<(Socket, Reply), Error> {
    let unreachable = |cause: String| Error::Unreachable { server: url.to_string(), cause };
    let handshake = async {
        let mut socket = bare_socket(url, 4096).await?;
        let mut reply = Reply::Unknown;
        for request in attempts {
            reply = ask(&mut socket, request).await.map_err(unreachable)?;
            if !matches!(&reply, Reply::Error(refusal) if refusal.code == ErrorCode::BadToken) {
                break;
            }
        }
        if let Reply::Error(refusal) = reply { Err(refusal.into()) } else { Ok((socket, reply)) }
    };
    timeout(HANDSHAKE_TIMEOUT, handshake)
        .await
        .map_err(|_| unreachable(format!("no answer in {} s", HANDSHAKE_TIMEOUT.as_secs())))?
}

/// Opens a WebSocket and sends nothing on it. `read_bytes` is the size of the read buffer: with its default size,
/// tungstenite would zero 128 KiB before every read.
pub async fn bare_socket(url: &ServerUrl, read_bytes: usize) -> Result<Socket, Error> {
    let (config, disable_nagle) = (WebSocketConfig::default().read_buffer_size(read_bytes), true);
    let connector = if url.secure { Connector::Rustls(Arc::clone(&TLS_CONFIG)) } else { Connector::Plain };
    let connected = connect_async_tls_with_config(url.socket_url(), Some(config), disable_nagle, Some(connector)).await;
    connected
        .map(|(socket, _)| socket)
        .map_err(|error| Error::Unreachable { server: url.to_string(), cause: describe_error(error) })
}

/// Sends a request and waits for the first reply. An error describes the failure for the user.
async fn ask(socket: &mut Socket, request: Request) -> Result<Reply, String> {
    socket.send(Message::text(ClientMessage::new(request, None).encode())).await.map_err(describe_error)?;
    while let Some(message) = socket.next().await {
        match message.map_err(describe_error)? {
            Message::Close(Some(close)) if !close.reason.is_empty() => return Err(printable(&close.reason)),
            Message::Text(text) => {
                if let Ok(ServerMessage::Reply { reply, .. }) = ServerMessage::decode(&text) {
                    return Ok(reply);
                }
            }
            _ => {}
        }
    }
    Err("it closed the connection".into())
}

/// Describes a connection error for the user, with the likely remedy where there is one.
fn describe_error(error: tungstenite::Error) -> String {
    use tungstenite::Error::{Http, Io};
    match error {
        Io(error) if error.kind() == std::io::ErrorKind::ConnectionRefused => "no server is running there".into(),
        Io(error) if ["UnknownIssuer", "Signature"].iter().any(|it| error.to_string().contains(it)) => {
            "its certificate is not trusted here; to trust one of your own, name it in SSL_CERT_FILE".into()
        }
        Io(error) if error.to_string().contains("CaUsedAsEndEntity") => {
            "its certificate is an authority's; make one with -addext basicConstraints=CA:FALSE".into()
        }
        Io(error) => error.to_string(),
        Http(response) if response.status().is_server_error() => {
            // oxo's own reason is one line and worth showing. A proxy's error page is not.
            let body = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            let reason = body.starts_with("Too many").then(|| format!(": {:.100}", printable(body.trim())));
            format!("it answered {}{}", response.status(), reason.unwrap_or_default())
        }
        Http(response) => format!("it answered {}, so it is not an oxo server's address", response.status()),
        tungstenite::Error::Protocol(_) | tungstenite::Error::HttpFormat(_) => {
            "it did not answer as an oxo server would; if it has TLS, begin its address with https://".into()
        }
        other => other.to_string(),
    }
}
