//! Detects player names that look alike, so that nobody can impersonate the owner of a claimed name.
//!
//! It builds on the confusable "skeletons" of Unicode's UTS #39, and also ignores case, whitespace, accents and
//! invisible characters.

use oxo_protocol::Name;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::general_security_profile::IdentifierType;
use unicode_security::{GeneralSecurityProfile, skeleton};

/// The skeletons of a name. Two names look alike if they have a skeleton in common.
///
/// There can be two, one as written and one in lower case, because what a letter resembles depends on its case:
/// Cyrillic В passes for B, but в does not pass for b.
pub(crate) fn skeletons(name: &Name) -> Vec<String> {
    let written: String = name.drawn().nfkc().collect();
    let mut keys = vec![normalized_skeleton(&written), normalized_skeleton(&written.to_lowercase())];
    keys.dedup();
    keys
}

/// Whether the name contains something that looks like `#`, and so could pass for a tagged name such as `Ada#k7m2`.
pub(crate) fn looks_tagged(name: &Name) -> bool {
    skeletons(name).iter().any(|key| key.contains(['#', '♯', '⌗', '⋕', 'ⵌ', '⧣', 'ꖛ']))
}

fn normalized_skeleton(text: &str) -> String {
    let lower = skeleton(text).collect::<String>().to_lowercase();
    let mut key = String::new();
    for c in skeleton(&lower).filter(|&c| !c.is_whitespace() && is_visible(c)) {
        // On Latin, Greek and Cyrillic letters a combining mark is an accent. In other scripts it may be a vowel.
        let is_accent = is_combining_mark(c) && key.chars().next_back().is_none_or(|base| base < '\u{530}');
        // UTS #39 treats `I` as `l`. Case is ignored here, so `i` must become `l` too.
        key.extend((!is_accent).then_some(if c == 'i' { 'l' } else { c }));
    }
    key
}

/// False for unassigned, private-use and default-ignorable characters, any of which a font may draw as nothing.
fn is_visible(c: char) -> bool {
    use IdentifierType::{Default_Ignorable, Not_Character};
    !matches!(c.identifier_type(), None | Some(Not_Character | Default_Ignorable))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alike(one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(|name| skeletons(&name.parse().unwrap()));
        one.iter().any(|key| other.contains(key))
    }

    #[test]
    fn names_that_could_pass_for_each_other_are_alike() {
        for (name, fakes) in [
            (
                "Ada",
                &["ADA", "Аdа", "Αda", "Ａｄａ", "𝐀𝐝𝐚", "A\u{200B}da", "A da", "Adạ", "A\u{2800}da", "Ad\u{FE0F}a"][..],
            ),
            ("Bill", &["BiII", "Bi11", "BILL", "Вill"]),
            ("Lee", &["Le\u{2D7F}e", "Le\u{E000}e", "Le\u{378}e", "Le\u{483}e", "Le\u{20D2}e"]),
            ("Tom", &["T0m", "Torn", "ТОМ"]),
            ("Вера", &["вера", "Bepa"]),
        ] {
            fakes.iter().for_each(|fake| assert!(alike(name, fake), "{name} and {fake}"));
        }
    }

    #[test]
    fn different_names_are_not_alike() {
        for (one, other) in [("Ada", "Adam"), ("Ada", "Ada2"), ("李雷", "李明"), ("किरण", "करण"), ("🐱", "🐶")]
        {
            assert!(!alike(one, other), "{one} and {other}");
        }
    }

    #[test]
    fn a_name_that_seems_to_have_a_tag_is_detected() {
        let seems = |name: &str| looks_tagged(&name.parse().unwrap());
        assert!(seems("Ada#k7m2") && seems("Ada＃k7m2") && seems("Ada♯k7m2") && !seems("Ada k7m2"));
    }
}
