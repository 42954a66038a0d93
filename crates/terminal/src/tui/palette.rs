//! The colours, which `NO_COLOR` turns off.

use ratatui::style::{Color, Style};

/// Makes styles with or without colour. Colour is never the only sign of anything, so turning it off loses nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Palette {
    pub colourful: bool,
}

impl Palette {
    pub(crate) fn colour(self, colour: Color) -> Style {
        if self.colourful { Style::new().fg(colour) } else { Style::new() }
    }

    /// The style for the marks of a seat, or of Black (0) or White (1).
    pub(crate) fn side(self, index: usize) -> Style {
        use Color::{Blue, Cyan, Green, Magenta, Red, Yellow};
        self.colour([Cyan, Magenta, Green, Yellow, Red, Blue][index % 6]).bold()
    }

    pub(crate) fn warning(self) -> Style {
        self.colour(Color::Yellow).bold()
    }
}
