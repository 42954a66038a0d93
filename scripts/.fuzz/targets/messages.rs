//! Fuzzes the protocol's parsers. No text may cause a panic, a decoded request must survive encoding and decoding
//! again, and a valid name must be visible and free of control characters.

#![no_main]

use oxo_protocol::{ChatText, ClientMessage, Name, PlayerId, Request, ServerMessage, Symbol};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(message) = ClientMessage::decode(text) {
        assert_eq!(ClientMessage::decode(&message.encode()).as_ref(), Ok(&message));
        if let Request::Review(review) = message.request {
            let _ = review.game();
        }
    }
    let _ = (ServerMessage::decode(text), PlayerId::with_tag(text), text.parse::<Symbol>(), text.parse::<ChatText>());
    if let Ok(name) = text.parse::<Name>() {
        assert!(!name.as_str().contains(char::is_control) && name.drawn().next().is_some());
    }
});
