//! Solving puzzles, one after another, while the lobby's connection keeps listening for news.

use oxo_client::Locate;
use oxo_protocol::{ErrorCode, Puzzle, PuzzleHelp, PuzzleQuery, Reply, Request, Solve};

use super::Controller;
use super::page::Page;
use crate::error::{Error, Halt};
use crate::game::{PuzzleAttempt, PuzzleCommand};
use crate::lobby::frontend::Frontend;

impl<L: Locate + Clone, F: Frontend> Controller<'_, L, F> {
    /// Opens the page on which a puzzle is chosen.
    pub(super) async fn open_puzzles(&mut self) -> Result<(), Error> {
        let mut query = PuzzleQuery::default();
        query.puzzle = Some("daily".into());
        let daily = self.fetch_puzzle(query).await?;
        self.navigate_to(Page::Puzzles(Box::new(daily)));
        Ok(())
    }

    /// Shows the puzzle that `query` asks for, and then others, until the user leaves or a game of theirs starts.
    pub(super) async fn solve_puzzles(&mut self, mut query: PuzzleQuery) -> Result<(), Halt> {
        let mut attempt = self.begin_attempt(query.clone()).await?;
        query.puzzle = None;
        while self.game_to_join.is_none() {
            let command = tokio::select! {
                biased;
                update = self.session.connection.next() => {
                    self.on_update(update?).await;
                    continue;
                }
                command = self.frontend.attempt_puzzle(&attempt) => command?,
            };
            if command == PuzzleCommand::Leave {
                break;
            }
            attempt.feedback.clear();
            match self.run_puzzle_command(&mut attempt, command, &query).await {
                Err(Halt::Failed(error)) if !error.is_fatal() => attempt.feedback = vec![error.to_sentence()],
                outcome => outcome?,
            }
        }
        if matches!(self.page_stack.last(), Some(Page::Puzzles(_))) {
            self.open_puzzles().await?;
        }
        Ok(())
    }

    async fn run_puzzle_command(
        &mut self,
        attempt: &mut PuzzleAttempt,
        command: PuzzleCommand,
        next: &PuzzleQuery,
    ) -> Result<(), Halt> {
        match command {
            PuzzleCommand::Play(at) => self.solve(attempt, attempt.request(Some(at), None)).await?,
            PuzzleCommand::Hint => self.solve(attempt, attempt.request(None, Some(PuzzleHelp::Hint))).await?,
            PuzzleCommand::Solution => {
                let mut request = attempt.request(None, Some(PuzzleHelp::Solution));
                self.solve(attempt, request.clone()).await?;
                request.moves.extend(attempt.puzzle.shown.iter().step_by(2));
                self.solve(attempt, request).await?;
            }
            PuzzleCommand::Retry => attempt.retry(),
            PuzzleCommand::Analyse => {
                let session = self.connector.connect(&self.session.location).await?;
                self.frontend.analyse(session, attempt.start.position.clone()).await?;
            }
            PuzzleCommand::Next => *attempt = self.begin_attempt(next.clone()).await?,
            PuzzleCommand::Leave => {}
        }
        Ok(())
    }

    async fn begin_attempt(&mut self, query: PuzzleQuery) -> Result<PuzzleAttempt, Error> {
        let date = today();
        Ok(PuzzleAttempt::new(self.fetch_puzzle(query).await?, date))
    }

    async fn solve(&mut self, attempt: &mut PuzzleAttempt, mut request: Solve) -> Result<(), Error> {
        let reply = match self.request_puzzle(Request::Solve(request.clone())).await {
            // The puzzle has been open since a day that is over everywhere.
            Err(error) if error.code() == Some(ErrorCode::BadMessage) && request.date != Some(today()) => {
                request.date = Some(today());
                self.request_puzzle(Request::Solve(request.clone())).await?
            }
            reply => reply?,
        };
        attempt.apply(request, reply);
        Ok(())
    }

    async fn fetch_puzzle(&mut self, mut query: PuzzleQuery) -> Result<Puzzle, Error> {
        query.date = Some(today());
        self.request_puzzle(Request::Puzzle(query)).await
    }

    async fn request_puzzle(&mut self, request: Request) -> Result<Puzzle, Error> {
        match self.request(request).await? {
            Reply::Puzzle(puzzle) => Ok(*puzzle),
            _ => Err(Error::expected_reply("puzzle")),
        }
    }
}

/// The date where the user is, such as `2026-06-22`.
fn today() -> String {
    jiff::Zoned::now().date().to_string()
}
