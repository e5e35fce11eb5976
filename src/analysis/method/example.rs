//! Picks each goal's typical position and model line, and turns them and the picture to one orientation.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{games::Run, is_hunt, speaks_of_pen};
use crate::{
    Result,
    mining::{
        concept::{Fit, Picture, pen},
        lore::Gauge,
        strategy::{Agent, PlainGoal, Proof},
    },
    solver::{BLACK_KING, Colour, Metric, Move, Position, Space, Square, Symmetry},
};

/// Of the positions that fit a goal which play never reaches, so many are weighed as its example.
const STAND_INS: usize = 2000;
/// The games that have a say in how a picture is turned.
const VOTERS: usize = 50;
/// The most positions that are named as the usual ways to reach a goal, and the fewest games that make one usual.
const MOST_ARRIVALS: usize = 3;
const FEWEST_ARRIVALS: usize = 10;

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
    /// The position, just after the method's move.
    pub position: Position,
    /// For each zone, the square of the man who takes it.
    pub squares: Vec<Square>,
    /// The squares that Black's king could walk to, with his own. It is empty where that does not matter.
    pub pen: Vec<Square>,
    /// Whether a game reached it. If not, the method found a better goal on the way in every game that was tried.
    pub is_reached: bool,
    /// The positions in which at least a tenth of the games reach the goal, commonest first.
    pub arrivals: Vec<Arrival>,
}

/// A position in which many games reach a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// Just after the method's move. It fits the picture as that stands.
    pub position: Position,
    /// The games that end their play for the goal in it, in any orientation.
    pub games: usize,
    /// All the games that reach the goal.
    pub out_of: usize,
}

/// The moves of one game that head for one goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelLine {
    /// With the method to move.
    pub start: Position,
    /// Both sides' moves.
    pub moves: Vec<Move>,
}

impl ModelLine {
    /// The method's move is the last.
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

    /// The position after each of the method's moves.
    pub(super) fn after_each_move(&self) -> Vec<Position> {
        let mut positions = vec![self.start.clone()];
        for &played in &self.moves {
            positions.push(positions[positions.len() - 1].play(played));
        }
        positions.into_iter().skip(1).step_by(2).collect()
    }
}

/// The files from the board's side to the most central pawn, up to two. A rook's or knight's pawn is a special case, and
/// so makes a poor example.
pub(super) fn centrality(position: &Position) -> usize {
    let board = position.board();
    let pawns = position.men().iter().filter(|(piece, _)| piece.is_pawn()).map(|&(_, square)| board.file(square));
    pawns.map(|file| file.min(board.files() - 1 - file).min(2)).max().unwrap_or(0)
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
        let run = self.typical(runs);
        let arrival = run.filter(|run| run.arrives()).map(Run::end);
        let position = match arrival {
            Some(position) => Some(position.clone()),
            None => self.stand_in(goal, run)?,
        };
        let mut illustration = Illustration { picture: picture.clone(), example: None, model: None };
        if let Some(position) = position {
            let preferred = run.map_or(Symmetry::IDENTITY, |run| self.usual_turn(run, runs));
            if run.is_some() && self.orientation == Orientation::Aligned {
                let wanted = position.image(preferred);
                if let Some(fit) = picture.fits(self.space, &wanted).first() {
                    picture = picture.image(self.space.board(), fit.symmetry.inverse());
                }
            }
            let fits = picture.fits(self.space, &position);
            if let Some(Fit { symmetry, squares, .. }) = fits.into_iter().min_by_key(|fit| fit.symmetry != preferred) {
                let position = position.image(symmetry).with_counters(0, 1);
                let shows_pen = is_hunt(self.space.ending(), self.proof.side) || speaks_of_pen(goal);
                let pen = if shows_pen { pen(self.space, &position) } else { Vec::new() };
                let arrivals = self.arrivals(runs, &picture, &squares);
                illustration = Illustration {
                    picture,
                    example: Some(Example { position, squares, pen, is_reached: arrival.is_some(), arrivals }),
                    model: run.map(|run| ModelLine::new(run, symmetry)),
                };
            }
        }
        self.done.push(illustration.clone());
        Ok(illustration)
    }

    /// A model line for the moves that force the game's end.
    pub fn finish(&self, runs: &[Run]) -> Option<ModelLine> {
        self.typical(runs).map(|run| ModelLine::new(run, self.aligning(run)))
    }

    /// A run to the commonest end. It is one of the longer ones, so that it shows the manoeuvre, and of those it has the
    /// commonest start, which is likeliest to follow on from the goal before. A defence is shown where it is
    /// hardest pressed, and against a [central](centrality) pawn if it can be.
    fn typical<'r, 'g>(&self, runs: &'r [Run<'g>]) -> Option<&'r Run<'g>> {
        let class = |position: &Position| position.image(position.orientation(self.space.group())).squares();
        let mut by_end: BTreeMap<Vec<Square>, Vec<&Run>> = BTreeMap::new();
        for run in runs {
            by_end.entry(class(run.end())).or_default().push(run);
        }
        let moves = |alike: &Vec<&Run>| alike.iter().map(|run| run.turns().len().min(4)).sum::<usize>();
        if self.proof.side == Colour::Black {
            let peril = |alike: &Vec<&Run>| alike.iter().map(|run| run.peril()).sum::<usize>();
            let commonest =
                by_end.into_values().max_by_key(|alike| (centrality(alike[0].end()), moves(alike), peril(alike)))?;
            return commonest.into_iter().max_by_key(|run| run.peril());
        }
        let mut commonest = by_end.into_values().max_by_key(moves)?;
        commonest.sort_by_key(|run| run.turns().len());
        let longer = &commonest[commonest.len() / 2..=commonest.len() * 9 / 10];
        let starts: Vec<Vec<Square>> = longer.iter().map(|run| class(run.start())).collect();
        let merit = |&place: &usize| {
            let king = starts[place][BLACK_KING];
            let alike = starts.iter().filter(|&start| *start == starts[place]).count();
            (alike, Gauge::Edge.read(self.space.board(), king, king))
        };
        (0..longer.len()).max_by_key(merit).map(|place| longer[place])
    }

    /// The commonest ends of some runs, each turned to fit a picture and to lie as near as it can to an example.
    fn arrivals(&self, runs: &[Run], picture: &Picture, example: &[Square]) -> Vec<Arrival> {
        let mut by_squares: BTreeMap<Vec<Square>, Arrival> = BTreeMap::new();
        for run in runs.iter().filter(|run| run.arrives()) {
            let fits = picture.fits(self.space, run.end());
            let Some(fit) = fits.iter().min_by_key(|fit| self.apart(&fit.squares, example)) else { continue };
            let position = run.end().image(fit.symmetry).with_counters(0, 1);
            by_squares.entry(position.squares()).or_insert(Arrival { position, games: 0, out_of: runs.len() }).games +=
                1;
        }
        let mut arrivals = Vec::from_iter(by_squares.into_values());
        arrivals.retain(|arrival| arrival.games >= FEWEST_ARRIVALS && 10 * arrival.games >= arrival.out_of);
        arrivals.sort_by_key(|arrival| Reverse(arrival.games));
        arrivals.truncate(MOST_ARRIVALS);
        arrivals
    }

    /// The turn of a run that aligns most of the games that pass through its end. One game alone may go an odd way.
    fn usual_turn(&self, run: &Run, runs: &[Run]) -> Symmetry {
        let group = self.space.group();
        let images: Vec<Vec<Square>> = group.iter().map(|&symmetry| run.end().image(symmetry).squares()).collect();
        let alike = runs.iter().filter(|other| images.contains(&other.end().squares())).take(VOTERS);
        let votes: Vec<Vec<Square>> = alike.map(|other| other.end().image(self.aligning(other)).squares()).collect();
        let tally = |&place: &usize| votes.iter().filter(|&vote| *vote == images[place]).count();
        (0..group.len()).max_by_key(tally).map_or(Symmetry::IDENTITY, |place| group[place])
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
        let last = run.game.end.squares()[BLACK_KING];
        let path: Vec<Square> = run.game.turns.iter().map(|turn| turn.after.squares()[BLACK_KING]).collect();
        let height = |symmetry: &&Symmetry| {
            let turned = symmetry.apply(board, last);
            let climb: usize = path.iter().map(|&square| board.rank(symmetry.apply(board, square))).sum();
            (board.rank(turned) + board.files() - board.file(turned), climb)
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

    /// For a goal that no game reached, a sound position that fits it, as like the end of a run as can be found.
    fn stand_in(&self, goal: &PlainGoal, run: Option<&Run>) -> Result<Option<Position>> {
        let context = self.agent.context();
        let fitting = context.select(!self.proof.side, &goal.goal().condition)?;
        let stride = fitting.members().count().div_ceil(STAND_INS).max(1);
        let mut won = Vec::new();
        for (cell, lane) in fitting.members().step_by(stride) {
            let position = self.space.position(cell, lane, !self.proof.side)?;
            let replies = position.moves();
            if !replies.is_empty() && self.is_sound(&position, &replies)? {
                won.extend(self.space.group().iter().map(|&symmetry| position.image(symmetry)));
            }
        }
        let near = run.map_or(Vec::new(), |run| run.end().squares());
        Ok(won.into_iter().min_by_key(|position| self.apart(&position.squares(), &near)))
    }

    /// Whether the method is proved after every reply. A proof from a start knows only the positions that its games
    /// pass through, and a defence may meet a capture, so for those it is enough that the result is kept.
    fn is_sound(&self, position: &Position, replies: &[Move]) -> Result<bool> {
        let context = self.agent.context();
        if self.proof.from_start || self.proof.side == Colour::Black {
            let value = context.tables().value(position, Metric::Dtc.into())?;
            return Ok(if self.proof.side == Colour::White { value.is_loss() } else { !value.is_win() });
        }
        Ok(replies.iter().all(|&reply| self.proof.length(context, &position.play(reply)).is_some()))
    }
}
