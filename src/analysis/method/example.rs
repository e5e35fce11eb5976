//! Picks each goal's typical position and model line, and turns them and the picture to one orientation.

use std::{cmp::Reverse, collections::BTreeMap};

use super::games::Run;
use crate::{
    Result,
    mining::{
        concept::{Fit, Picture, pen},
        strategy::{Agent, PlainGoal, Proof},
    },
    solver::{BLACK_KING, Colour, Move, Position, Space, Square, Symmetry},
};

/// Of the positions that fit a goal which play never reaches, so many are weighed as its example.
const STAND_INS: usize = 2000;

/// How a method's pictures are turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// Each as its diagram is written.
    AsWritten,
    /// So that play runs on from each picture into the next, and ends at the top of the board, as in a book.
    Aligned,
}

/// A position that fits a picture as it stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    /// The position, with Black to move.
    pub position: Position,
    /// For each zone, the square of the man who takes it.
    pub squares: Vec<Square>,
    /// The squares that Black's king could walk to, with his own.
    pub pen: Vec<Square>,
    /// Whether a game reached it. If not, White found a better goal on the way in every game that was tried.
    pub is_reached: bool,
}

/// The moves of one game that head for one goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelLine {
    /// With White to move.
    pub start: Position,
    /// Both sides' moves. White's is the last.
    pub moves: Vec<Move>,
}

impl ModelLine {
    pub(super) fn new(run: &Run, symmetry: Symmetry) -> ModelLine {
        let mut moves = Vec::new();
        for turn in run.turns() {
            moves.push(turn.choice.played);
            moves.extend(turn.reply);
        }
        moves.truncate(2 * run.turns().len() - 1);
        let start = run.start().image(symmetry).with_counters(0, 1);
        ModelLine { moves: moves.iter().map(|played| played.image(start.board(), symmetry)).collect(), start }
    }

    /// Where it ends.
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start.clone(), |position, &played| position.play(played))
    }
}

/// What is shown of one goal, all in one orientation.
#[derive(Clone)]
pub(super) struct Illustration {
    pub picture: Picture,
    pub example: Option<Example>,
    pub model: Option<ModelLine>,
}

/// Illustrates goals best first, so that each can be turned to suit those that it leads to.
pub(super) struct Illustrator<'a> {
    agent: &'a Agent<'a>,
    proof: &'a Proof,
    space: &'a Space,
    orientation: Orientation,
    done: Vec<Illustration>,
}

impl<'a> Illustrator<'a> {
    pub fn new(agent: &'a Agent<'a>, proof: &'a Proof, orientation: Orientation) -> Self {
        Illustrator { agent, proof, space: agent.context().space(), orientation, done: Vec::new() }
    }

    pub fn next_goal(&mut self, goal: &PlainGoal, runs: &[Run]) -> Result<Illustration> {
        let mut picture = goal.picture(self.agent.context().scope())?;
        let run = self.typical(runs, !goal.measure.is_empty());
        let arrival = run.filter(|run| run.arrives()).map(Run::end);
        let position = match arrival {
            Some(position) => Some(position.clone()),
            None => self.stand_in(goal, run)?,
        };
        let mut illustration = Illustration { picture: picture.clone(), example: None, model: None };
        if let Some(position) = position {
            if let Some(run) = run.filter(|_| self.orientation == Orientation::Aligned) {
                let wanted = position.image(self.aligning(run));
                if let Some(fit) = picture.fits(self.space, &wanted).first() {
                    picture = picture.image(self.space.board(), fit.symmetry.inverse());
                }
            }
            let preferred = run.map_or(Symmetry::IDENTITY, |run| self.aligning(run));
            let fits = picture.fits(self.space, &position);
            if let Some(Fit { symmetry, squares, .. }) = fits.into_iter().min_by_key(|fit| fit.symmetry != preferred) {
                let position = position.image(symmetry).with_counters(0, 1);
                let pen = pen(self.space, &position);
                illustration = Illustration {
                    picture,
                    example: Some(Example { position, squares, pen, is_reached: arrival.is_some() }),
                    model: run.map(|run| ModelLine::new(run, symmetry)),
                };
            }
        }
        self.done.push(illustration.clone());
        Ok(illustration)
    }

    /// A model line for the moves that force the game's end.
    pub fn finish(&self, runs: &[Run]) -> Option<ModelLine> {
        self.typical(runs, false).map(|run| ModelLine::new(run, self.aligning(run)))
    }

    /// A run to the commonest end. Without a measure it is one of the longer ones, so that it shows the manoeuvre;
    /// with one, a run can last a whole game, and the median is enough.
    fn typical<'r, 'g>(&self, runs: &'r [Run<'g>], has_measure: bool) -> Option<&'r Run<'g>> {
        let mut by_end: BTreeMap<Vec<Square>, Vec<&Run>> = BTreeMap::new();
        for run in runs {
            let canonical = run.end().image(run.end().orientation(self.space.group()));
            by_end.entry(canonical.squares()).or_default().push(run);
        }
        let moves = |alike: &Vec<&Run>| alike.iter().map(|run| run.turns().len().min(4)).sum::<usize>();
        let mut commonest = by_end.into_values().max_by_key(|alike| (alike.len(), moves(alike)))?;
        commonest.sort_by_key(|run| run.turns().len());
        Some(commonest[commonest.len() * if has_measure { 2 } else { 3 } / 4])
    }

    /// The turn that makes a run's game reach a later picture as that is drawn, or else end at the top left.
    fn aligning(&self, run: &Run) -> Symmetry {
        for turn in run.later_turns().iter().filter(|turn| turn.arrives()) {
            let Some(later) = turn.choice.goal().and_then(|goal| self.done.get(goal)) else { continue };
            let Some(example) = &later.example else { continue };
            let fits = later.picture.fits(self.space, &turn.after);
            if let Some(fit) = fits.iter().min_by_key(|fit| self.apart(&fit.squares, &example.squares)) {
                return fit.symmetry;
            }
        }
        let board = self.space.board();
        let men = run.game.end.squares();
        let height = |symmetry: &&Symmetry| {
            let black = symmetry.apply(board, men[BLACK_KING]);
            let white = symmetry.apply(board, men[0]);
            (board.rank(black), Reverse(board.file(black)), Reverse(board.rank(white)))
        };
        self.space.group().iter().max_by_key(height).copied().unwrap_or(Symmetry::IDENTITY)
    }

    /// The files and ranks between two placements of the men, added up.
    fn apart(&self, these: &[Square], those: &[Square]) -> usize {
        let board = self.space.board();
        let taxi = |(&one, &other): (&Square, &Square)| {
            board.file(one).abs_diff(board.file(other)) + board.rank(one).abs_diff(board.rank(other))
        };
        these.iter().zip(those).map(taxi).sum()
    }

    /// For a goal that no game reached, a won position that fits it, as like the end of a run as can be found.
    fn stand_in(&self, goal: &PlainGoal, run: Option<&Run>) -> Result<Option<Position>> {
        let context = self.agent.context();
        let fitting = context.select(Colour::Black, &goal.goal().condition)?;
        let stride = fitting.members().count().div_ceil(STAND_INS).max(1);
        let mut won = Vec::new();
        for (cell, lane) in fitting.members().step_by(stride) {
            let position = self.space.position(cell, lane, Colour::Black)?;
            let replies = position.moves();
            let is_proved = |&reply: &Move| self.proof.length(context, &position.play(reply)).is_some();
            if !replies.is_empty() && replies.iter().all(is_proved) {
                won.extend(self.space.group().iter().map(|&symmetry| position.image(symmetry)));
            }
        }
        let near = run.map_or(Vec::new(), |run| run.end().squares());
        Ok(won.into_iter().min_by_key(|position| self.apart(&position.squares(), &near)))
    }
}
