//! Serving `https` and `wss` without a proxy.

use std::fs;

use crate::support::{Process, TempHome, eventually};

#[tokio::test]
async fn with_a_certificate_every_client_speaks_wss_and_a_renewal_needs_no_restart() {
    let home = TempHome::new();
    let issue = |trusted: &str| {
        let issued = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        fs::write(home.path().join("key.pem"), issued.signing_key.serialize_pem()).unwrap();
        ["cert.pem", trusted].iter().for_each(|name| fs::write(home.path().join(name), issued.cert.pem()).unwrap());
    };
    issue("first.pem");
    let serve = |key| home.start(&["serve", "--listen", "127.0.0.1:0", "--tls-cert", "cert.pem", "--tls-key", key]);
    assert!(serve("cert.pem").finish().await.stderr.contains("cert.pem holds no private key"));
    let mut server = serve("key.pem");
    let url = format!("https://localhost:{}", server.expect("listening on https://127.0.0.1:").await);
    let trusting = |file: &str, arguments: &[&str]| {
        let mut command = home.command(arguments);
        command.env("SSL_CERT_FILE", file);
        Process::start(command)
    };
    trusting("first.pem", &["bot", "--server", &url.replace("https", "wss"), "--stay"]).expect("online").await;
    let mut ada = trusting("first.pem", &["play", "--server", &url]);
    ada.write("1\n3\nrandom\n\n\n1 1\n").await;
    ada.expect("Computer (random) placed").await;

    issue("second.pem");
    let works = async |file| trusting(file, &["play", "--server", &url]).finish().await.status.success();
    eventually("the new certificate", async || works("second.pem").await).await;
    assert!(!works("first.pem").await);
}
