//! What a mark on an empty cell would make along all four lines together.

use std::sync::LazyLock;

use crate::pattern::{PATTERN_COUNT, Pattern};

/// One side's four patterns in a cell, four bits each. 0 for an occupied cell.
pub(crate) type Shape = u16;

/// Kinds of cell that the search asks for. A cell may be of several.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Threat {
    Five,
    /// An open four, or two fours.
    Unstoppable,
    /// A four or an open three, and another open three.
    Fork,
    /// A four, and on another line something to go on with.
    FourAndMore,
    Four,
    /// Or a four.
    OpenThree,
    /// It shares a line with another mark of the side.
    Connected,
}

pub(crate) const THREAT_COUNT: usize = Threat::Connected as usize + 1;

/// What the order of a shape's patterns does not change.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShapeClass {
    /// Into [`ShapeClasses::patterns`].
    pub index: u16,
    /// Bit n stands for threat n.
    pub threats: u8,
    pub strongest: u8,
}

pub(crate) struct ShapeClasses {
    pub of_shape: Box<[ShapeClass; 1 << 16]>,
    /// Each kind's patterns, weakest first. Kind 0 is an occupied cell.
    pub patterns: Vec<[u8; 4]>,
}

pub(crate) static SHAPE_CLASSES: LazyLock<ShapeClasses> = LazyLock::new(|| {
    let (mut of_shape, mut patterns) = (vec![ShapeClass::default(); 1 << 16], vec![[0; 4]]);
    for shape in 0..=Shape::MAX {
        let mut sorted = [12, 8, 4, 0].map(|shift| (shape >> shift & 0xF) as u8);
        sorted.sort_unstable();
        if sorted[0] == 0 || usize::from(sorted[3]) >= PATTERN_COUNT {
            continue;
        }
        // Of all the shapes of a kind the sorted one is the smallest number, so it comes first.
        let first = sorted.iter().fold(0, |shape, &pattern| shape << 4 | Shape::from(pattern));
        of_shape[usize::from(shape)] = if shape == first {
            patterns.push(sorted);
            ShapeClass { index: patterns.len() as u16 - 1, threats: threats(sorted), strongest: sorted[3] }
        } else {
            of_shape[usize::from(first)]
        };
    }
    ShapeClasses { of_shape: of_shape.try_into().ok().expect("the length is right"), patterns }
});

fn threats([.., second, best]: [u8; 4]) -> u8 {
    let is = |pattern: u8, least: Pattern| pattern >= least as u8;
    let holds = [
        (Threat::Five, is(best, Pattern::Five)),
        (Threat::Unstoppable, is(best, Pattern::OpenFour) || is(second, Pattern::Four)),
        (Threat::Fork, is(second, Pattern::OpenThree)),
        (Threat::FourAndMore, is(best, Pattern::Four) && is(second, Pattern::Two)),
        (Threat::Four, is(best, Pattern::Four)),
        (Threat::OpenThree, is(best, Pattern::OpenThree)),
        (Threat::Connected, is(best, Pattern::Two)),
    ];
    holds.into_iter().map(|(threat, holds)| u8::from(holds) << threat as u8).sum()
}

impl ShapeClass {
    pub(crate) fn has(self, threat: Threat) -> bool {
        self.threats >> threat as u8 & 1 == 1
    }
}
