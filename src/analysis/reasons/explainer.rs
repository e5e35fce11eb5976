//! The way in: explains a position, or one move.

use endlore_mining::{Document, landmarks::Map, strategy::Agent};
use endlore_solver::{Move, Position};

use super::{
    ExplainedMove, Explanation, Finding, inquiry::Inquiry, kings, patterns::Patterns, pawns, pieces, sight, tempo,
};
use crate::{Error, Result, analysis::judge::Judge, solver::Colour};

/// Finds reasons by probing. It keeps each ending's compiled concepts, and many threads may share it.
///
/// ```
/// use endlore::{analysis::{judge::Judge, reasons::Explainer}, solver::{Position, Scoring, Tablebase}};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let explainer = Explainer::new(Judge::new(&tables, Scoring::default(), None), &[]);
/// let explanation = explainer.explain(&Position::from_fen(&Default::default(), "7k/8/5K2/8/8/8/8/6R1 w")?)?;
/// assert_eq!(explanation.moves[0].reasons[0].kind(), "mate");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Explainer<'a> {
    pub(super) judge: Judge<'a>,
    pub(super) patterns: Patterns<'a>,
}

impl<'a> Explainer<'a> {
    /// The conditions in the files of `concepts` join the shipped ones as named patterns.
    pub fn new(judge: Judge<'a>, concepts: &'a [Document]) -> Self {
        Explainer { judge, patterns: Patterns::new(judge.tables, concepts) }
    }

    /// Lets reaching or leaving a strategy's goals be a reason.
    pub fn with_strategy(mut self, agent: &Agent<'a>) -> Result<Self> {
        self.patterns.add_goals(agent)?;
        Ok(self)
    }

    /// Lets reaching or leaving the landmarks of an ending be a reason.
    pub fn with_landmarks(mut self, map: &Map) -> Self {
        self.patterns.add_landmarks(map);
        self
    }

    /// Whether a table has a position and all its moves.
    pub fn covers(&self, position: &Position) -> Result<bool> {
        Ok(self.judge.try_probe(position)?.is_some())
    }

    /// Every move of a position, best first.
    pub fn explain(&self, position: &Position) -> Result<Explanation> {
        Inquiry::new(self, position)?.explain(|_| true)
    }

    /// A position with just one of its moves. The reasons are those that [`Explainer::explain`] gives it.
    pub fn explain_only(&self, position: &Position, played: Move) -> Result<Explanation> {
        Inquiry::new(self, position)?.explain(|candidate| candidate == played)
    }

    /// One legal move.
    pub fn explain_move(&self, position: &Position, played: Move) -> Result<ExplainedMove> {
        let explained = self.explain_only(position, played)?.moves.pop();
        explained.ok_or_else(|| Error::Input(format!("the move is illegal in {position}")))
    }

    /// What speaks for a move that keeps the result, even if another is quicker; or else what is wrong with it.
    pub fn justify(&self, position: &Position, played: Move) -> Result<ExplainedMove> {
        let explained = Inquiry::new(self, position)?.justify(played)?;
        explained.ok_or_else(|| Error::Input(format!("the move is illegal in {position}")))
    }

    /// What one side has on the board, whoever is to move.
    pub(super) fn lasting(&self, position: &Position, side: Colour) -> Result<Vec<Finding>> {
        let mut found = self.patterns.of(position, side)?;
        kings::lasting(position, side, &mut found);
        pieces::lasting(position, side, &mut found);
        Ok(found)
    }

    /// What the mover has on the board after a move, whether it is a good one or not.
    pub(super) fn standing(&self, before: &Position, played: Move) -> Result<Vec<Finding>> {
        let after = before.play(played);
        let mut found = self.lasting(&after, before.turn())?;
        kings::of_move(&after, played, &mut found);
        pawns::of_move(&after, played, &mut found);
        pieces::of_move(before, &after, played, &mut found);
        if sight::lands_safely(&after, played) {
            found.extend(tempo::threat(self.judge, &after)?);
        }
        Ok(found)
    }
}
