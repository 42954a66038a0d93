//! The variants and opening rules that a program can play.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::opening::OpeningRule;
use crate::ruleset::Ruleset;
use crate::variant::Variant;

/// A set of variants and opening rules. It is serialized as a list of their names, and unknown names are dropped.
///
/// The default is the empty set, which stands for a program that plays only plain K in a row.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct VariantSet(u16);

/// The name and title of every opening rule and variant. Its place here is its bit in a set.
fn members() -> impl Iterator<Item = (&'static str, &'static str)> {
    let opening_rules = OpeningRule::ALL.iter().map(|rule| (rule.name(), rule.title()));
    opening_rules.chain(Variant::ALL.iter().map(|variant| (variant.name(), variant.title())))
}

impl VariantSet {
    /// Every variant and opening rule.
    pub fn all() -> Self {
        Self::from_names(members().map(|(name, _)| name))
    }

    /// The set of those that have these names. An unknown name is ignored, because it may be from a later release.
    pub fn from_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let bit = |asked: &str| members().position(|(name, _)| name == asked).map_or(0, |place| 1 << place);
        Self(names.into_iter().fold(0, |bits, name| bits | bit(name.as_ref())))
    }

    /// What a program must know in order to play by `ruleset`. Starting moves need nothing, as they are ordinary moves.
    pub fn needed_for(ruleset: &Ruleset) -> Self {
        let names = [ruleset.variant().map(Variant::name), ruleset.opening_rule().map(OpeningRule::name)];
        Self::from_names(names.into_iter().flatten())
    }

    /// The names of the members.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.members().map(|(name, _)| name)
    }

    /// Whether the set is empty.
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// The title of the first member of `needed` that this set lacks, if there is one.
    pub fn lacks(self, needed: Self) -> Option<&'static str> {
        Self(needed.0 & !self.0).members().next().map(|(_, title)| title)
    }

    fn members(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        members().enumerate().filter(move |(place, _)| self.0 >> place & 1 == 1).map(|(_, member)| member)
    }
}

impl Serialize for VariantSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}

impl<'de> Deserialize<'de> for VariantSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_names(Option::<Vec<String>>::deserialize(deserializer)?.unwrap_or_default()))
    }
}
