//! TLS for incoming connections. The certificate's files are read again regularly, so a renewal needs no restart.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustls::ServerConfig;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

/// A new connection has the files read again if they were last read longer ago than this.
const RELOAD_INTERVAL: Duration = Duration::from_secs(5);

/// A certificate and its key, in PEM.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TlsFiles {
    /// The server's certificate, and then the rest of its chain.
    pub certificate: PathBuf,
    /// Its private key, with no passphrase.
    pub key: PathBuf,
}

impl TlsFiles {
    /// The files are read when the server starts, and again when they change.
    pub fn new(certificate: PathBuf, key: PathBuf) -> Self {
        Self { certificate, key }
    }
}

/// Accepts TLS connections with the latest certificate. Its clones share that.
#[derive(Clone)]
pub(crate) struct Tls(Arc<(TlsFiles, Mutex<Loaded>)>);

struct Loaded {
    acceptor: TlsAcceptor,
    pem: [Vec<u8>; 2],
    read_at: Instant,
}

impl Tls {
    pub(crate) fn new(files: TlsFiles) -> Result<Self, String> {
        let pem = files.read()?;
        let loaded = Loaded { acceptor: files.acceptor(&pem)?, pem, read_at: Instant::now() };
        Ok(Self(Arc::new((files, Mutex::new(loaded)))))
    }

    pub(super) async fn accept(&self, stream: TcpStream) -> Result<TlsStream<TcpStream>, (io::Error, TcpStream)> {
        self.current().accept(stream).into_fallible().await
    }

    fn current(&self) -> TlsAcceptor {
        let (files, mut loaded) = (&self.0.0, self.0.1.lock());
        if loaded.read_at.elapsed() >= RELOAD_INTERVAL {
            loaded.read_at = Instant::now();
            if let Err(error) = loaded.reload_if_changed(files) {
                tracing::warn!(%error, "the old certificate stays in use");
            }
        }
        loaded.acceptor.clone()
    }
}

impl Loaded {
    fn reload_if_changed(&mut self, files: &TlsFiles) -> Result<(), String> {
        let pem = files.read()?;
        if pem != self.pem {
            (self.acceptor, self.pem) = (files.acceptor(&pem)?, pem);
            tracing::info!("a new certificate is in use");
        }
        Ok(())
    }
}

impl TlsFiles {
    fn read(&self) -> Result<[Vec<u8>; 2], String> {
        let read = |path: &Path| std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()));
        Ok([read(&self.certificate)?, read(&self.key)?])
    }

    fn acceptor(&self, [chain, key]: &[Vec<u8>; 2]) -> Result<TlsAcceptor, String> {
        let chain = CertificateDer::pem_slice_iter(chain)
            .collect::<Result<Vec<_>, pem::Error>>()
            .ok()
            .filter(|it| !it.is_empty());
        let chain = chain.ok_or_else(|| format!("{} holds no certificate in PEM", self.certificate.display()))?;
        let no_key = |_| format!("{} holds no private key in PEM, or one with a passphrase", self.key.display());
        let key = PrivateKeyDer::from_pem_slice(key).map_err(no_key)?;
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds with just a C compiler")]
        let builder = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = builder
            .with_safe_default_protocol_versions()
            .and_then(|it| it.with_no_client_auth().with_single_cert(chain, key));
        let mismatch =
            |error| format!("{} and {} do not go together: {error}", self.certificate.display(), self.key.display());
        Ok(Arc::new(config.map_err(mismatch)?).into())
    }
}
