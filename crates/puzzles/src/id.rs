//! A puzzle's id, which is a hash of its position.

use oxo_rules::{Position, Preset};

const LENGTH: u32 = 6;
const RADIX: u64 = 36;
const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// Hashes the game and the board, but not the order of the moves. Links and players' results hold ids, so this function
/// must never change.
pub(crate) fn id_of(preset: Preset, position: &Position) -> String {
    let board = position.board();
    let cells = board.coords().map(|at| board.get(at).map_or(0, |seat| seat.index() as u8 + 1));
    // In Ultimate, the last move's place in its small board decides where the solver may play.
    let last = position.moves().last().filter(|_| preset == Preset::Ultimate);
    let bytes = preset.name().bytes().chain(cells).chain(last.map(|mark| mark.row % 3 * 3 + mark.col % 3));
    let hash = bytes.fold(FNV_OFFSET, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME));
    let digit = |place| char::from_digit((hash / RADIX.pow(place) % RADIX) as u32, RADIX as u32);
    (0..LENGTH).filter_map(digit).collect()
}
