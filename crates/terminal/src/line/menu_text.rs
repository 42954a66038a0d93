//! The text of the main menu. It is apart from `main_menu` because `game` also prints it, when a game ends.

pub(super) const MENU: &str = "
1. Start a New Game
2. Resume an Existing Game
3. View Active Games
4. Replay a Finished Game
5. Join a Game
6. Watch a Game
7. Exit
Or type lobby (quick matches, players and tournaments), leaderboard or puzzles.";

pub(super) const MENU_PROMPT: &str = "Choose an option:";

/// Whether the menu and its prompt have already been printed for the next choice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MenuState {
    Printed,
    NotPrinted,
}
