//! Shapes: the combination of a cell's four line patterns, and the threats that it amounts to.

use std::sync::LazyLock;

use crate::pattern::{PATTERN_COUNT, Pattern};

/// One side's patterns in a cell, with four bits for each of the four directions. It is 0 for an occupied cell.
pub(crate) type Shape = u16;

/// A kind of threat that a mark would make. Each includes anything stronger, so one cell can have several.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Threat {
    /// The mark wins.
    Five,
    /// An open four or a double four, which one move cannot block.
    Unstoppable,
    /// A four-three or a double three: an open three, with a four or an open three on another line.
    Fork,
    /// A four, with at least a two on another line to continue the attack.
    FourAndMore,
    /// A four, which forces the opponent to block.
    Four,
    /// An open three, which threatens an open four.
    OpenThree,
    /// At least a two, which means that the cell is in line with a nearby mark of the same side.
    Connected,
}

pub(crate) const THREAT_COUNT: usize = Threat::Connected as usize + 1;

/// The class of all shapes that have the same four patterns, in whichever directions.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShapeClass {
    /// The index of the class in [`ShapeClasses::patterns`].
    pub index: u16,
    /// The threats of the class, with bit n set for the [`Threat`] whose value is n.
    pub threats: u8,
    /// The strongest of the four patterns.
    pub strongest: u8,
}

/// The lookup tables of all shape classes.
pub(crate) struct ShapeClasses {
    /// The class of each shape.
    pub of_shape: Box<[ShapeClass; 1 << 16]>,
    /// The patterns of each class, weakest first. Class 0 is an occupied cell.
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
        // The sorted shape is the smallest number in its class, so the loop reaches it before the others.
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

/// The bit mask of the threats that these patterns make. They are sorted from weakest to strongest.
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
