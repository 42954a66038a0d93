//! Cargo notices changes to the files that are embedded, but not new ones.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
