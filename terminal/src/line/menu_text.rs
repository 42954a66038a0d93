//! The text of the menu, which a game prints too as it ends.

pub(super) const MENU: &str = "
1. Start a New Game
2. Resume an Existing Game
3. View Active Games
4. Replay a Finished Game
5. Join a Game
6. Watch a Game
7. Exit
Or type lobby (quick matches, players and tournaments) or leaderboard.";

pub(super) const MENU_PROMPT: &str = "Choose an option:";

/// Whether the menu is on the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MenuState {
    /// As at the end of a game.
    Printed,
    NotPrinted,
}
