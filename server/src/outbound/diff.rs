//! Finds the JSON Patch between two versions of a view.
//!
//! The libraries compare lists by position, so one new game at the top of a list would change every row. This matches
//! rows by their ids.

use oxo_protocol::PatchOperation::{self, Add, Move, Remove, Replace};
use serde::Serialize;
use serde_json::Value;

/// The fields that identify a row, in order of preference.
const IDS: [&str; 3] = ["game", "tournament", "player"];

/// The operations that turn `old` into `new`, which are both at `path`. No field of a view has a `/` or a `~` in its name,
/// so none is escaped.
pub(super) fn diff(path: &str, old: &Value, new: &Value) -> Vec<PatchOperation> {
    let whole = || vec![Replace { path: path.into(), value: new.clone() }];
    let parts = match (old, new) {
        _ if old == new => return Vec::new(),
        (Value::Object(old), Value::Object(new)) => {
            let gone =
                old.keys().filter(|key| !new.contains_key(*key)).map(|key| Remove { path: format!("{path}/{key}") });
            let changed = new.iter().flat_map(|(key, value)| match old.get(key) {
                Some(old) => diff(&format!("{path}/{key}"), old, value),
                None => vec![Add { path: format!("{path}/{key}"), value: value.clone() }],
            });
            gone.chain(changed).collect()
        }
        (Value::Array(old), Value::Array(new)) => diff_lists(path, old, new),
        _ => return whole(),
    };
    if length(&parts) < length(new) + path.len() + REPLACE_BYTES { parts } else { whole() }
}

/// The length of a `replace` without its path and value.
const REPLACE_BYTES: usize = r#"[{"op":"replace","path":"","value":}]"#.len();

/// Rows without an id all match each other, and so are compared by position.
fn diff_lists(path: &str, old: &[Value], new: &[Value]) -> Vec<PatchOperation> {
    let (at, mut operations) = (|index: usize| format!("{path}/{index}"), Vec::new());
    // The list as the operations so far leave it.
    let mut rows = Vec::from_iter(old);
    for index in (0..old.len()).rev().filter(|&index| !new.iter().any(|row| id(row) == id(&old[index]))) {
        rows.remove(index);
        operations.push(Remove { path: at(index) });
    }
    for (index, row) in new.iter().enumerate() {
        let Some(offset) = rows[index..].iter().position(|other| id(other) == id(row)) else {
            rows.insert(index, row);
            operations.push(Add { path: at(index), value: row.clone() });
            continue;
        };
        rows[index..=index + offset].rotate_right(1);
        operations.extend((offset > 0).then(|| Move { from: at(index + offset), path: at(index) }));
        operations.extend(diff(&at(index), rows[index], row));
    }
    operations.extend((new.len()..rows.len()).rev().map(|index| Remove { path: at(index) }));
    operations
}

fn id(row: &Value) -> Option<&Value> {
    IDS.iter().find_map(|field| row.get(field))
}

fn length(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).expect("every key is a string").len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    /// Values with so few ids and fields that two of them have much in common, and with text that is costly to repeat.
    fn view() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![Just(Value::Null), (0..4).prop_map(Value::from), Just(json!("long ".repeat(40)))];
        leaf.prop_recursive(3, 40, 8, |inner| {
            let row =
                (0..6, inner.clone()).prop_map(|(id, value)| json!({"game": id, "a": value, "b": "long ".repeat(40)}));
            prop_oneof![
                prop::collection::vec(row, 0..8).prop_map(Value::from),
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::btree_map("[abc]", inner, 0..3).prop_map(|fields| json!(fields)),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]
        #[test]
        fn another_implementation_of_json_patch_turns_the_old_view_into_the_new(mut old in view(), new in view()) {
            let patch: json_patch::Patch = serde_json::from_value(json!(diff("", &old, &new))).unwrap();
            json_patch::patch(&mut old, &patch).unwrap();
            prop_assert_eq!(old, new);
        }
    }

    #[test]
    fn a_new_row_at_the_top_leaves_the_others_alone() {
        let page = |newest: u32| json!(Vec::from_iter((newest - 19..=newest).rev().map(|game| json!({"game": game}))));
        let expected = json!([{"op": "remove", "path": "/19"}, {"op": "add", "path": "/0", "value": {"game": 21}}]);
        assert_eq!(json!(diff("", &page(20), &page(21))), expected);
    }
}
