//! The bar that long work shows on a terminal. In a pipe it draws nothing.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) fn bar(steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len}  {msg}  {eta} left").expect("the template is valid");
    ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
}
