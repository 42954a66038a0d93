//! Verifies PostgreSQL's certificate as libpq does, which accepts more than a browser.
//!
//! PostgreSQL's own manual has operators make certificates of X.509 version 1, with the host in the common name alone,
//! or signed by themselves. Rustls refuses all three.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_cert::der::oid::db::{rfc4519::CN, rfc5280::ID_CE_SUBJECT_ALT_NAME};
use x509_cert::der::{Decode, Encode};
use x509_cert::{Certificate, TbsCertificate, Version};

use crate::common::tls_roots::{self, TlsRoots};

/// What is checked of the server's certificate.
#[derive(Clone, PartialEq, Debug)]
pub(super) enum Verification {
    /// Nothing, so the connection is only encrypted. This is libpq's default.
    None,
    /// That one of the roots has signed it, as for `sslmode=verify-ca`.
    Authority(TlsRoots),
    /// That, and that it is for the host, as for `sslmode=verify-full`.
    Full(TlsRoots),
}

#[derive(Debug)]
struct Verifier {
    verification: Verification,
    authorities: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verification {
    pub(super) fn client_config(&self) -> Result<ClientConfig, String> {
        let authorities = match self {
            Self::None => Vec::new(),
            Self::Authority(roots) | Self::Full(roots) => roots.load().map_err(|why| format!("sslrootcert: {why}"))?,
        };
        let (builder, roots) = (tls_roots::builder(), tls_roots::root_store(&authorities));
        let algorithms = builder.crypto_provider().signature_verification_algorithms;
        let verifier = Arc::new(Verifier { verification: self.clone(), authorities, roots, algorithms });
        let mut config = builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth();
        // With `sslnegotiation=direct`, PostgreSQL refuses a client that does not name its protocol.
        config.alpn_protocols = vec![b"postgresql".into()];
        Ok(config)
    }
}

impl Verifier {
    fn verify_authority(
        &self,
        der: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<(), Error> {
        let TbsCertificate { version, validity, .. } = parse(der)?;
        if self.authorities.contains(der) {
            let valid =
                validity.not_before.to_unix_duration().as_secs()..=validity.not_after.to_unix_duration().as_secs();
            return valid.contains(&now.as_secs()).then_some(()).ok_or(CertificateError::Expired.into());
        }
        if version == Version::V1 {
            let advice = "issue one with a subjectAltName, or give the server's own certificate as sslrootcert";
            return Err(Error::General(format!("sslmode cannot verify a certificate of X.509 version 1; {advice}")));
        }
        verify_server_cert_signed_by_trust_anchor(&der.try_into()?, &self.roots, chain, now, self.algorithms.all)
    }
}

/// The common name counts only in a certificate that has no alternative names.
fn verify_host(der: &CertificateDer<'_>, host: &ServerName<'_>) -> Result<(), Error> {
    let TbsCertificate { subject, extensions, .. } = parse(der)?;
    if extensions.iter().flatten().any(|it| it.extn_id == ID_CE_SUBJECT_ALT_NAME) {
        return verify_server_name(&ParsedCertificate::try_from(der)?, host);
    }
    let host = host.to_str();
    let wildcard = host.split_once('.').map(|(_, domain)| format!("*.{domain}"));
    let common_name =
        subject.0.iter().flat_map(|part| part.0.iter()).find(|it| it.oid == CN).map(|it| it.value.value());
    let is_named = |name: &str| common_name.is_some_and(|it| it.eq_ignore_ascii_case(name.as_bytes()));
    (is_named(&host) || wildcard.is_some_and(|it| is_named(&it)))
        .then_some(())
        .ok_or(CertificateError::NotValidForName.into())
}

fn parse(der: &CertificateDer<'_>) -> Result<TbsCertificate, Error> {
    Certificate::from_der(der).map(|it| it.tbs_certificate).map_err(|_| CertificateError::BadEncoding.into())
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.verification != Verification::None {
            self.verify_authority(certificate, chain, now)?;
        }
        if let Verification::Full(_) = self.verification {
            verify_host(certificate, host)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if parse(certificate)?.version == Version::V1 {
            let cause =
                "a certificate of X.509 version 1 needs TLS 1.3, which the server's ssl_max_protocol_version forbids";
            return Err(Error::General(cause.into()));
        }
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = parse(certificate)?.subject_public_key_info.to_der().map_err(|_| CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
#[test]
fn the_protocol_is_named_for_direct_tls() {
    assert_eq!(Verification::None.client_config().unwrap().alpn_protocols, [b"postgresql"]);
}
