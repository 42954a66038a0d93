//! The files that a run leaves for the teacher: the standings, the list of games, and each game.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use oxo_protocol::{Entrant, ErrorCode, GameId, Leg, PlayerId, Replay, Request, RoomId, State};
use oxo_records::{Assumed, Columns, Format};

use crate::organiser::Organiser;
use crate::out_folder::{GAMES, STANDINGS};

pub(crate) struct Results {
    /// Each submission's file name and version.
    pub files: HashMap<PlayerId, [String; 2]>,
    /// For each saved game that the tournament still lists, the times of each seat's moves, as a cell of `games.csv`.
    times: HashMap<RoomId, [String; 2]>,
}

impl Results {
    pub(crate) fn new(files: HashMap<PlayerId, [String; 2]>) -> Self {
        Self { files, times: HashMap::new() }
    }

    /// Saves each game that has ended since the last call and `is_wanted`.
    pub(crate) async fn save_new_games(
        &mut self,
        organiser: &mut Organiser,
        is_wanted: fn(&Leg) -> bool,
    ) -> Result<()> {
        let games = organiser.tournament.pairings.iter().flat_map(|pairing| &pairing.games);
        let rooms = Vec::from_iter(games.filter(|it| it.reason.is_some() && is_wanted(it)).filter_map(|it| it.room));
        let mut known = std::mem::take(&mut self.times);
        for room in rooms {
            let times = match known.remove(&room) {
                Some(times) => times,
                None => load_or_save(organiser, room).await?.as_ref().map(times_by_seat).unwrap_or_default(),
            };
            self.times.insert(room, times);
        }
        Ok(())
    }

    pub(crate) fn write_standings(&self, Organiser { out, tournament, .. }: &Organiser) -> Result<()> {
        let cells = |entrant: &Entrant| self.files.get(&entrant.who.player).cloned().unwrap_or_default().into();
        let text = oxo_records::standings_csv_with(tournament, Columns(&["submission", "version"], &cells));
        out.write(&out.path.join(STANDINGS), &text)
    }

    pub(crate) fn write_games(&self, Organiser { out, tournament, .. }: &Organiser) -> Result<()> {
        let cells = |game: &Leg| game.room.and_then(|room| self.times.get(&room)).cloned().unwrap_or_default().into();
        let text = oxo_records::games_csv_with(tournament, Columns(&["first_move_ms", "second_move_ms"], &cells));
        out.write(&out.path.join(GAMES), &text)
    }
}

/// A finished game: from its file if an earlier run has saved it, or else from the server. It is `None` if the
/// server has deleted it.
async fn load_or_save(organiser: &mut Organiser, room: RoomId) -> Result<Option<State>> {
    let path = organiser.out.game(room);
    if let Some(saved) = std::fs::read(&path).ok().and_then(|bytes| oxo_records::read(&bytes, Assumed::default()).ok())
    {
        return Ok(Some(saved));
    }
    loop {
        match organiser.connection.ask_state(Request::Replay(Replay::new(GameId { room, number: Some(1) }))).await {
            Err(oxo_client::Error::Refused(refusal)) if let Some(wait) = refusal.retry_in_ms => {
                tokio::time::sleep(Duration::from_millis(wait)).await;
            }
            Err(oxo_client::Error::Refused(refusal)) if refusal.code == ErrorCode::NoSuchRoom => return Ok(None),
            fetched => {
                let state = fetched?;
                return organiser.out.write(&path, &oxo_records::write(&state, Format::Json)?).map(|()| Some(state));
            }
        }
    }
}

/// The times are joined with `|`, which no spreadsheet takes for a part of a number or for the end of a cell.
fn times_by_seat(state: &State) -> [String; 2] {
    [0, 1].map(|seat| {
        let own = state.moves.iter().zip(&state.times_ms).filter(|(mark, _)| mark.seat.index() == seat);
        Vec::from_iter(own.map(|(_, time)| time.to_string())).join("|")
    })
}
