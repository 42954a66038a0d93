//! Shapes: the combination of a cell's four line patterns, and the threats that it amounts to.

use std::sync::LazyLock;

use crate::pattern::Pattern;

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
    /// A four, which forces the opponent to block.
    Four,
    /// A four, with at least a two on another line to continue the attack.
    FourAndMore,
    /// An open three, which threatens an open four.
    OpenThree,
    /// At least a two, which means that the cell is in line with a nearby mark of the same side.
    Connected,
}

/// A position keeps the set of cells for this many threats, from the first on. The others are looked up cell by cell.
pub(crate) const TRACKED_THREATS: usize = Threat::Four as usize + 1;

/// The threats that a shape amounts to, with bit n set for the [`Threat`] whose value is n.
#[derive(Clone, Copy, Default)]
pub(crate) struct Threats(pub u8);

/// The threats of each shape.
pub(crate) static THREATS_OF_SHAPE: LazyLock<Box<[Threats; 1 << 16]>> = LazyLock::new(|| {
    let of_shape = |shape: Shape| {
        let [a, b, c, d] = [0, 4, 8, 12].map(|shift| (shape >> shift & 0xF) as u8);
        let (firsts, seconds) = ([a.max(b), c.max(d)], [a.min(b), c.min(d)]);
        threats(firsts[0].max(firsts[1]), firsts[0].min(firsts[1]).max(seconds[0]).max(seconds[1]))
    };
    Vec::from_iter((0..=Shape::MAX).map(of_shape)).try_into().ok().expect("the length is right")
});

/// The threats of a shape, given its two strongest patterns.
fn threats(best: u8, second: u8) -> Threats {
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
    Threats(holds.into_iter().map(|(threat, holds)| u8::from(holds) << threat as u8).sum())
}

impl Threats {
    pub(crate) fn has(self, threat: Threat) -> bool {
        self.0 >> threat as u8 & 1 == 1
    }
}
