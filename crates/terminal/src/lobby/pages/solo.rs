//! The pages for playing alone: choosing a puzzle, and a game against the computer.

use oxo_protocol::{ComputerLevel, Puzzle, PuzzleQuery};
use oxo_rules::Preset;

use crate::lobby::action::Action;
use crate::lobby::menu_page::MenuPage;
use crate::text;

/// The games that have puzzles.
const PUZZLE_GAMES: [Preset; 4] = [Preset::Five, Preset::Renju, Preset::Gravity, Preset::Ultimate];

/// `daily` is today's puzzle.
pub(crate) fn puzzles(daily: &Puzzle) -> MenuPage {
    let open = |puzzle: Option<&str>, preset| {
        let mut query = PuzzleQuery::default();
        (query.puzzle, query.preset) = (puzzle.map(String::from), preset);
        Action::Puzzle(Some(query))
    };
    let (mut page, mut progress) = (MenuPage::titled("Puzzles"), daily.progress);
    progress.rating.change = None;
    page.text(text::puzzle_progress(progress));
    let solved = if progress.daily_solved { " (solved)" } else { "" };
    page.keyword_choice("daily", format!("{}{solved}", text::puzzle_title(daily)), open(Some("daily"), None));
    page.keyword_choice("any", "Puzzles for your rating, from any game", open(None, None));
    for preset in PUZZLE_GAMES {
        page.keyword_choice(preset.name(), format!("Only {}", text::preset_title(preset)), open(None, Some(preset)));
    }
    page
}

/// Adds the lobby's rows for puzzles and for each level of the computer.
pub(super) fn add_solo_play(page: &mut MenuPage, levels: &[ComputerLevel]) {
    // A server of the first release lists no such levels, and has no puzzles.
    if levels.is_empty() {
        return;
    }
    page.heading("Puzzles, and the computer");
    page.keyword_choice("puzzles", "Solve puzzles", Action::Puzzle(None));
    for ComputerLevel { level, title, .. } in levels {
        let label = format!("{} (computer)", text::level_label(levels, level));
        page.keyword_choice(title, label, Action::ChooseGameAgainst(level.clone()));
    }
}

pub(crate) fn games_against(level: &str, levels: &[ComputerLevel]) -> MenuPage {
    let mut page = MenuPage::titled(format!("Against the computer, at level {}", text::level_label(levels, level)));
    for preset in Preset::all() {
        let label = format!("Play {}", text::preset_title(preset));
        page.keyword_choice(preset.name(), label, Action::PlayLevel(level.into(), preset));
    }
    page
}
