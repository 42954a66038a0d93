//! Passwords and recovery codes: which are acceptable, and how they are hashed and checked. It follows OWASP's cheat
//! sheets on authentication and on password storage.
//!
//! The functions on passwords take tens of milliseconds and 19 MiB, so they must not run on an async thread.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use oxo_protocol::limits::PASSWORD_LENGTH;
use oxo_protocol::{ErrorCode, Name, Refusal, Token};
use rand::seq::IndexedRandom;
use unicode_normalization::UnicodeNormalization;

/// A password is refused if zxcvbn expects it to be found in fewer guesses. That covers its 30,000 common passwords, and
/// runs, repeats and names with little added.
const LEAST_GUESSES: u64 = 100_000;
/// Crockford's base 32, which has no two characters that look alike.
const CODE_ALPHABET: &[u8] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// Checks a new password, and hashes it with Argon2id and a random salt. The library's default cost is the one that OWASP
/// recommends: 19 MiB, two passes and one lane.
pub(crate) fn hash_new(password: &Token, owner: &Name) -> Result<String, Refusal> {
    let (password, (least, most)) = (normalised(password), PASSWORD_LENGTH.into_inner());
    let problem = if !PASSWORD_LENGTH.contains(&password.chars().count()) {
        format!("A password has from {least} to {most} characters. A few words make a good one.")
    } else if zxcvbn::zxcvbn(&password, &[owner.as_str(), "oxo", "tictactoe", "gomoku"]).guesses() < LEAST_GUESSES {
        "That password is among the first that anyone would guess. Add a word or two.".into()
    } else {
        let hash = Argon2::default().hash_password(password.as_bytes());
        return hash.map(|it| it.to_string()).map_err(|error| Refusal::new(ErrorCode::Unavailable, error));
    };
    Err(Refusal::new(ErrorCode::BadPassword, problem))
}

/// Whether `password` is the one that was hashed. With no hash it does the same work, so that the time it takes does not
/// show who has a password.
pub(crate) fn matches(password: &Token, hash: Option<&str>) -> bool {
    let (argon2, password) = (Argon2::default(), normalised(password));
    match hash.and_then(|hash| PasswordHash::new(hash).ok()) {
        Some(hash) => argon2.verify_password(password.as_bytes(), &hash).is_ok(),
        None => {
            drop(std::hint::black_box(argon2.hash_password(password.as_bytes())));
            false
        }
    }
}

/// The NFKC form, because keyboards encode the same accented letter in different ways. Spaces at either end are
/// dropped, as they come along when a password is pasted.
fn normalised(password: &Token) -> String {
    password.reveal().trim().nfkc().collect()
}

/// A code of 120 random bits, in six groups of four characters.
pub(crate) fn new_recovery_code() -> Token {
    let character = |_| char::from(*CODE_ALPHABET.choose(&mut rand::rng()).expect("the alphabet is not empty"));
    [(); 6].map(|()| String::from_iter((0..4).map(character))).join("-").into()
}

/// A recovery code without what changes when it is copied by hand: its case, its separators, and letters for digits.
pub(crate) fn canonical_code(code: &Token) -> Token {
    let kept: String = code.reveal().nfkc().filter(char::is_ascii_alphanumeric).collect();
    kept.to_uppercase().replace('O', "0").replace(['I', 'L'], "1").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secret(text: &str) -> Token {
        text.to_owned().into()
    }

    fn hashed(password: &str) -> Result<String, ErrorCode> {
        hash_new(&secret(password), &"Wilhelmina Q".parse().unwrap()).map_err(|it| it.code)
    }

    #[test]
    fn a_password_is_hashed_at_owasps_cost_and_matches_however_its_accents_are_encoded() {
        let hash = hashed("crème brûlée at noon").unwrap();
        assert!(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{hash}");
        assert_ne!(hashed("crème brûlée at noon").unwrap(), hash);
        assert!(matches(&secret("cre\u{300}me bru\u{302}le\u{301}e at noon "), Some(&hash)));
        assert!(!matches(&secret("Crème brûlée at noon"), Some(&hash)) && !matches(&secret(""), None));
    }

    #[test]
    fn a_short_long_or_obvious_password_is_refused() {
        for password in
            ["x7#kq!z", &"long words ".repeat(12), "password1", "qwertyuiop", "aaaaaaaaaaaa", "wilhelmina q"]
        {
            assert_eq!(hashed(password), Err(ErrorCode::BadPassword), "{password}");
        }
    }

    #[test]
    fn a_recovery_code_may_be_typed_loosely() {
        assert_eq!(canonical_code(&secret(" k7mo – il2x\n")), canonical_code(&secret("K7M0-112X")));
        assert_eq!(canonical_code(&new_recovery_code()).reveal().len(), 24);
    }
}
