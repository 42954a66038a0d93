//! Which names look alike: Unicode's confusables (UTS #39), and what that standard leaves to us. No I/O.

use oxo_protocol::Name;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Two names look alike if they have one of these keys in common.
///
/// There are two because a letter's likeness depends on its case: Cyrillic В passes for B, but в not for b.
pub(crate) fn likenesses(name: &Name) -> Vec<String> {
    let written: String = name.drawn().nfkc().collect();
    let mut keys = vec![fold(&written), fold(&written.to_lowercase())];
    keys.dedup();
    keys
}

/// Whether the name could pass for another's with its tag.
pub(crate) fn seems_tagged(name: &Name) -> bool {
    likenesses(name).iter().any(|key| key.contains(['#', '♯', '⌗', '⋕']))
}

fn fold(text: &str) -> String {
    let lower = skeleton(text).collect::<String>().to_lowercase();
    let is_accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c);
    // The standard takes I for l, so without case i has to go with them.
    skeleton(&lower).filter(|c| !is_accent(c) && !c.is_whitespace()).map(|c| if c == 'i' { 'l' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alike(one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(|name| likenesses(&name.parse().unwrap()));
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
            ("Tom", &["T0m", "Torn", "ТОМ"]),
            ("Вера", &["вера", "Bepa"]),
        ] {
            fakes.iter().for_each(|fake| assert!(alike(name, fake), "{name} and {fake}"));
        }
    }

    #[test]
    fn different_names_are_not() {
        for (one, other) in [("Ada", "Adam"), ("Ada", "Ada2"), ("李雷", "李明"), ("किरण", "करण"), ("🐱", "🐶")]
        {
            assert!(!alike(one, other), "{one} and {other}");
        }
    }

    #[test]
    fn a_name_that_seems_to_have_a_tag_is_known() {
        let seems = |name: &str| seems_tagged(&name.parse().unwrap());
        assert!(seems("Ada#k7m2") && seems("Ada＃k7m2") && seems("Ada♯k7m2") && !seems("Ada k7m2"));
    }
}
