//! The TLS client configuration with which the server connects to PostgreSQL and NATS.

use std::path::PathBuf;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};

/// Which root certificates the other end's certificate is verified against.
#[derive(Clone, PartialEq, Debug)]
pub(crate) enum TlsRoots {
    /// The system's root certificates, or those in `SSL_CERT_FILE`.
    System,
    /// The root certificates in a PEM file.
    File(PathBuf),
}

impl TlsRoots {
    pub(crate) fn load(&self) -> Result<Vec<CertificateDer<'static>>, String> {
        match self {
            Self::System => Ok(rustls_native_certs::load_native_certs().certs),
            Self::File(path) => CertificateDer::pem_file_iter(path)
                .and_then(Iterator::collect)
                .map_err(|error| format!("cannot read {}: {error}", path.display())),
        }
    }

    /// A configuration that verifies a certificate as a browser would.
    pub(crate) fn client_config(&self) -> Result<ClientConfig, String> {
        Ok(builder().with_root_certificates(root_store(&self.load()?)).with_no_client_auth())
    }
}

pub(crate) fn root_store(authorities: &[CertificateDer<'static>]) -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(authorities.iter().cloned());
    roots
}

pub(crate) fn builder() -> ConfigBuilder<ClientConfig, WantsVerifier> {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds with just a C compiler")]
    let provider = rustls::crypto::ring::default_provider();
    let builder = ClientConfig::builder_with_provider(Arc::new(provider));
    builder.with_safe_default_protocol_versions().expect("ring has a cipher for each version")
}
