//! The cookie that keeps a browser's token.

use crate::support::{Client, Server};

#[tokio::test]
async fn only_the_servers_own_page_can_set_the_cookie_or_read_it() {
    let server = Server::with_flags(&["--origin", "https://friend.example"]).await;
    let ada = Client::guest(&server, "Ada").await;
    let token = ada.welcome["token"].as_str().unwrap();
    let post = async |origin: &str, header: &str| {
        let origin = if origin.is_empty() { String::new() } else { format!("Origin: {origin}\r\n") };
        server.http("POST /api/session", &format!("{origin}{header}\r\n")).await
    };
    let (bearer, own) = (format!("Authorization: Bearer {token}"), format!("https://{}", server.address));
    let response = post(&own, &bearer).await;
    let (cookie, attributes) = response.split_once("set-cookie: ").unwrap().1.split_once("; ").unwrap();
    assert!(cookie.starts_with("__Host-") && attributes.contains("HttpOnly; SameSite=Strict; Secure; Path=/\r"));

    let sent = format!("Cookie: other=1; {cookie}");
    let restored = post(&own, &sent).await;
    assert!(restored.contains(token) && !restored.contains("access-control"), "{restored}");
    assert!(!post(&own, &format!("{sent}; {cookie}")).await.contains(token));
    for origin in ["https://friend.example", "null", ""] {
        assert!(!post(origin, &bearer).await.contains(token) && !post(origin, &sent).await.contains(token));
    }
    assert!(!post(&own, "Authorization: Bearer guess").await.contains("set-cookie"));
    assert!(!post(&own.replace("https", "http"), &bearer).await.contains("Secure"));
}
