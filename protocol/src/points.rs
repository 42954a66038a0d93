//! A tournament's points, which are exact multiples of a quarter.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A number of tournament points. It is always a multiple of 0.25.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug, JsonSchema)]
#[schemars(with = "f64")]
pub struct Points {
    /// The number of quarter points, which keeps the arithmetic exact.
    pub quarters: u32,
}

impl Points {
    /// The points for a draw.
    pub const DRAW: Self = Self { quarters: 2 };
    /// The points for a win.
    pub const WIN: Self = Self { quarters: 4 };
}

impl From<Points> for f64 {
    fn from(points: Points) -> Self {
        Self::from(points.quarters) / 4.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.quarters % 4 {
            0 => serializer.serialize_u32(self.quarters / 4),
            _ => serializer.serialize_f64((*self).into()),
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { quarters: (f64::deserialize(deserializer)? * 4.0).round() as u32 })
    }
}
