//! Recognises positions that differ only by a rotation or a reflection.

use oxo_rules::{Coord, Position, Variant};

/// The marks of a position, by seat and cell.
pub(crate) type Marks = Vec<(usize, Coord)>;

/// The same marks for every position that a symmetry of the game turns into this one.
pub(crate) fn canonical(position: &Position) -> Marks {
    let (last_row, last_col) = (position.board().rows() - 1, position.board().columns() - 1);
    let image = |symmetry: u8| {
        let turn = |Coord { row, col }| {
            let col = if symmetry & 1 == 0 { col } else { last_col - col };
            let row = if symmetry & 2 == 0 { row } else { last_row - row };
            if symmetry & 4 == 0 { Coord { row, col } } else { Coord { row: col, col: row } }
        };
        let mut marks: Marks = position.moves().iter().map(|mark| (mark.seat.index(), turn(mark.at()))).collect();
        marks.sort_unstable();
        marks
    };
    let symmetries = if position.ruleset().variant() == Some(Variant::Gravity) { 2 } else { 8 };
    (1..symmetries).map(image).fold(image(0), Marks::min)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use oxo_puzzles::Puzzle;
    use oxo_rules::{Preset, Seat};

    use super::*;

    fn marks(preset: Preset, moves: &str) -> Marks {
        canonical(&Position::new(preset.ruleset().with_start_named(moves).unwrap(), Seat::FIRST))
    }

    #[test]
    fn a_turned_or_mirrored_position_is_the_same_one() {
        assert_eq!(marks(Preset::Five, "h8 i10 a2"), marks(Preset::Five, "h8 j7 b15"));
        assert_ne!(marks(Preset::Five, "h8 i10 a2"), marks(Preset::Five, "h8 j7 a2"));
        assert_eq!(marks(Preset::Gravity, "a1 c1"), marks(Preset::Gravity, "g1 e1"));
        assert_ne!(marks(Preset::Gravity, "a1 c1"), marks(Preset::Gravity, "c1 a1"));
    }

    #[test]
    fn the_built_in_collection_holds_no_position_twice() {
        let positions: HashSet<_> = Puzzle::all().iter().map(|puzzle| canonical(&puzzle.position())).collect();
        assert_eq!(positions.len(), Puzzle::all().len());
    }
}
