//! SGF with variations, comments and setup stones comes back as it was, as a property.

use oxo_protocol::{Comment, Notes, State, VariationMove};
use oxo_records::{Assumed, Format, RecordFile, read, write};
use oxo_rules::{Action, Coord, Move, Position, Preset, Seat};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// The position after one of the legal moves, with its cell.
fn after(position: &Position, pick: Index) -> Option<(Position, Coord)> {
    let Action::Place(at) =
        *Some(position.legal_actions()).filter(|it| !it.is_empty()).map(|it| *pick.get(&it)).as_ref()?
    else {
        return None;
    };
    let mut next = position.clone();
    next.apply(Action::Place(at)).ok().map(|()| (next, at))
}

/// Three stones of one side along the bottom row, where no game leads, or else the empty board.
fn first_position(preset: Preset, is_set_up: bool, first: Seat) -> Position {
    let ruleset = preset.ruleset();
    let stones = [0, 2, 4].map(|col| Move { seat: Seat::FIRST, row: ruleset.rows() - 1, col });
    let set_up = Position::set_up(ruleset.clone(), &stones, first).ok().filter(|_| is_set_up);
    set_up.unwrap_or_else(|| Position::new(ruleset, first))
}

/// Games with variations at any depth, also after the last move. They are in no particular order.
fn annotated_games() -> impl Strategy<Value = State> {
    let presets = select(&[Preset::Classic, Preset::Five, Preset::Renju, Preset::Gravity, Preset::Ultimate][..]);
    let comment = r"[a-z李\]\[\\();:]([a-z \n\]\\();]{0,12}[a-z\]\\])?";
    let notes =
        (prop::collection::vec(any::<[Index; 2]>(), 0..25), prop::collection::vec((any::<Index>(), comment), 0..6));
    (presets, any::<[bool; 2]>(), prop::collection::vec(any::<Index>(), 0..12), notes).prop_map(
        |(preset, [is_set_up, second_starts], main_line, (branches, comments))| {
            let start = first_position(preset, is_set_up, Seat::all().nth(second_starts.into()).unwrap());
            let (stones, mut positions) = (start.moves().len(), vec![start]);
            main_line.iter().for_each(|&pick| positions.extend(after(positions.last().unwrap(), pick).map(|it| it.0)));
            let (mut state, mut notes) = (State::of_position(positions.last().unwrap()), Notes::default());
            for [from, pick] in branches {
                let from = from.index(positions.len());
                if let Some((next, at)) = after(&positions[from], pick) {
                    notes.variations.push(VariationMove::new(stones + from, at.row, at.col));
                    positions.push(next);
                }
            }
            notes.comments =
                comments.into_iter().map(|(at, text)| Comment::new(stones + at.index(positions.len()), text)).collect();
            (notes.title, notes.date, notes.event) = ("A [title]".into(), "2026-06-22".into(), r"Back\slash".into());
            state.notes = Some(Box::new(notes));
            state
        },
    )
}

/// Every position as the cells that lead to it, with its comments, in an order that does not depend on the numbering.
fn positions(state: &State) -> Vec<(Vec<Coord>, String)> {
    let notes = state.notes.as_deref().unwrap();
    let mut paths =
        Vec::from_iter((0..=state.moves.len()).map(|n| Vec::from_iter(state.moves[..n].iter().map(|it| it.at()))));
    notes
        .variations
        .iter()
        .for_each(|it| paths.push([&paths[it.from][..], &[Coord { row: it.row, col: it.col }]].concat()));
    let words =
        |at| notes.comments.iter().filter(move |it| it.at == at).flat_map(|it| it.text.split_whitespace()).collect();
    let mut all = Vec::from_iter(paths.into_iter().enumerate().map(|(at, path)| (path, words(at))));
    all.sort();
    all
}

fn through(state: &State, format: Format) -> State {
    let text = write(state, format).unwrap();
    let game = RecordFile::open(text.as_bytes(), Assumed::default()).and_then(|file| file.first());
    let game = game.unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(game.warnings.is_empty(), "{:?}\n{text}", game.warnings);
    game.state
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..Default::default() })]

    #[test]
    fn variations_and_comments_come_back_from_sgf_and_json(state in annotated_games()) {
        let from_json = through(&state, Format::Json);
        prop_assert_eq!(positions(&from_json), positions(&state));
        prop_assert_eq!((&from_json.moves, from_json.turn), (&state.moves, state.turn));
        prop_assert_eq!(through(&from_json, Format::Sgf), from_json);
    }
}

#[test]
fn uneven_setup_stones_are_kept_and_even_ones_become_moves() {
    let convert = |text: &str| write(&read(text.as_bytes(), Assumed::default()).unwrap(), Format::Sgf).unwrap();
    assert!(convert("(;AB[aa][cc][ee][gg][ii]AW[ba][ca]PL[W])").ends_with("AB[aa][cc][ee][gg][ii]AW[ba][ca]PL[W])\n"));
    assert!(convert("(;AB[aa][cc]AW[ba]PL[B]C[Black to win])").ends_with("AB[aa][cc]AW[ba]PL[B]C[Black to win])\n"));
    assert!(convert("(;AB[aa][cc]AW[ba]C[Now])").ends_with("\n;B[aa];W[ba];B[cc]C[Now])\n"));
    let white_only = read(b"(;RU[Renju]AW[dd])", Assumed::default()).unwrap();
    assert_eq!((white_only.setup_stones, &through(&white_only, Format::Json)), (1, &white_only));
    let set_up = read(b"(;AB[aa][cc])", Assumed::default()).unwrap();
    assert!(write(&set_up, Format::Psq).unwrap_err().to_string().contains("SGF and JSON can"));
}

#[test]
fn a_comment_that_opens_a_variation_stays_with_it() {
    let state = read(b"(;B[hh](;C[one];W[ii])(;C[other];W[jj]))", Assumed::default()).unwrap();
    assert_eq!(state.notes.unwrap().comments, [Comment::new(2, "one".into()), Comment::new(3, "other".into())]);
}
