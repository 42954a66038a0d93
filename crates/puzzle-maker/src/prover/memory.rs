//! What the searches keep between questions: the transposition table, the move history and the count of nodes.

const TABLE_ENTRIES: usize = 1 << 17;

/// The error for a search that has used up its nodes. It has proved nothing either way.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct OutOfNodes;

/// What is proved of a position with the attacker to move.
#[derive(Clone, Copy)]
struct Entry {
    key: u128,
    /// The fewest moves that are known to be enough to win.
    enough: Option<u8>,
    /// The most moves that are known to be too few.
    too_few: u8,
}

pub(super) struct Memory {
    table: Vec<Entry>,
    pub(super) nodes_left: u64,
    /// For each side and cell, how often a move there has decided a search. It only orders moves.
    pub(super) history: [[u64; 81]; 2],
}

impl Memory {
    pub(super) fn new(nodes: u64) -> Self {
        let table = vec![Entry { key: 0, enough: None, too_few: 0 }; TABLE_ENTRIES];
        Self { table, nodes_left: nodes, history: [[0; 81]; 2] }
    }

    pub(super) fn count_node(&mut self) -> Result<(), OutOfNodes> {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(OutOfNodes)?;
        Ok(())
    }

    /// Whether the attacker wins within `moves`, if that is known.
    pub(super) fn recall(&self, key: u128, moves: u8) -> Option<bool> {
        let entry = Some(&self.table[key as usize % TABLE_ENTRIES]).filter(|entry| entry.key == key)?;
        let wins = entry.enough.is_some_and(|enough| enough <= moves);
        (wins || moves <= entry.too_few).then_some(wins)
    }

    /// Stores a result that [`Self::recall`] did not know.
    pub(super) fn store(&mut self, key: u128, moves: u8, wins: bool) {
        let entry = &mut self.table[key as usize % TABLE_ENTRIES];
        if entry.key != key {
            *entry = Entry { key, enough: None, too_few: 0 };
        }
        if wins {
            entry.enough = Some(moves);
        } else {
            entry.too_few = moves;
        }
    }
}

/// Zobrist keys for each side and cell. They have 128 bits, so that no two positions of a proof share a key in practice.
pub(super) static KEYS: [[u128; 256]; 2] = {
    let (mut keys, mut index) = ([[0; 256]; 2], 0);
    while index < 512 {
        keys[index / 256][index % 256] = (mix(2 * index as u64) as u128) << 64 | mix(2 * index as u64 + 1) as u128;
        index += 1;
    }
    keys
};

/// The output function of SplitMix64. It is a bijection, so different numbers give different results.
pub(super) const fn mix(number: u64) -> u64 {
    let mut bits = number.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
