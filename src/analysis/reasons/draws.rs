//! The ways to save a game: stalemate, perpetual check and a fortress.

use std::collections::{HashMap, HashSet};

use endlore_solver::{Move, Outcome, Piece, Position, Square, Value};

use super::{
    Fact, Finding, sight,
    tactics::{Tactics, punishment, result_after},
};
use crate::{Result, analysis::judge::Judge};

/// The most positions that are looked at to show a perpetual check.
const MOST_POSITIONS: usize = 600;
/// The plies of one that are shown.
const SHOWN_PLIES: usize = 6;
/// How far behind in material a side must be for a draw to be a fortress, in pawns.
const FORTRESS_DEFICIT: usize = 2;

/// The side to move can take a man, but that would be stalemate.
pub(super) fn stalemate_trick(after: &Position) -> Option<Finding> {
    let capture =
        after.moves().into_iter().find(|&reply| reply.capture.is_some() && sight::is_stalemate(&after.play(reply)))?;
    let offered = sight::man_on(after, capture.capture?)?;
    let squares = [offered.square, sight::king(after, offered.piece.colour)];
    Some(Finding::new(Fact::StalemateTrick(offered.piece), squares).after(&[capture]))
}

/// The side that has just moved is well behind, has his men together, and draws wherever the other king stands.
pub(super) fn fortress(judge: Judge, after: &Position) -> Result<Option<Finding>> {
    let board = after.board();
    let side = !after.turn();
    let king = sight::king(after, side);
    let walls: Vec<Square> = sight::men(after).filter(|man| man.piece.colour == side).map(|man| man.square).collect();
    let has_footing = sight::is_on_edge(board, king) || sight::pawns(after).any(|pawn| pawn.piece.colour == side);
    let strongest = |side| sight::pieces(after, side).map(|man| sight::worth(after, man.piece)).max();
    if strongest(side) >= strongest(!side)
        || sight::material(after, side) + FORTRESS_DEFICIT > sight::material(after, !side)
        || !has_footing
        || after.in_check()
        || walls.iter().any(|&square| sight::distance(board, king, square) > 2)
        || judge.try_value(after)? != Some(Value::DRAW)
    {
        return Ok(None);
    }
    // The squares near the fortress are the likeliest to break it.
    let mut squares: Vec<Square> = (0..board.squares()).collect();
    squares.sort_by_key(|&square| sight::distance(board, king, square));
    for square in squares {
        let mut men = after.men().to_vec();
        men[after.turn().index()].1 = square;
        if let Ok(besieged) = Position::new(after.variant().clone(), men, side)
            && judge.try_value(&besieged)? < Some(Value::DRAW)
        {
            return Ok(None);
        }
    }
    Ok(Some(Finding::new(Fact::Fortress, walls)))
}

pub(super) type Diagram = Vec<(Piece, Square)>;

/// How the checking side goes on from a position.
#[derive(Clone)]
enum Options {
    /// He is stalemated, or can take a man and draw, if need be by a short tactic.
    Saved,
    /// These checks keep the draw.
    Checks(Vec<Move>),
}

/// Looks for a set of positions that the checking side never has to leave.
///
/// A pass assumes that a position which it has already met is good. A position that fails even so is really bad, and the
/// pass starts again without it. A pass with no failure has found the set.
pub(super) struct Perpetual<'a> {
    judge: Judge<'a>,
    options: HashMap<Diagram, Options>,
    bad: HashSet<Diagram>,
    /// The positions that this pass has met, each with its check.
    met: HashMap<Diagram, Option<Move>>,
    repeats: bool,
}

impl<'a> Perpetual<'a> {
    pub fn new(judge: Judge<'a>) -> Self {
        Perpetual { judge, options: HashMap::new(), bad: HashSet::new(), met: HashMap::new(), repeats: false }
    }

    /// The side to move is in a check that draws, and more will follow.
    pub fn find(mut self, after: &Position) -> Result<Option<Finding>> {
        if !after.in_check() {
            return Ok(None);
        }
        loop {
            let known_bad = self.bad.len();
            self.met.clear();
            self.repeats = false;
            if !self.holds_against_every_reply(after)? {
                return Ok(None);
            }
            if self.bad.len() == known_bad {
                break;
            }
        }
        let fact = Fact::PerpetualCheck { escapable: self.met.values().any(Option::is_none) };
        let finding = Finding { fact, squares: vec![sight::king(after, after.turn())], line: self.line(after) };
        Ok(self.repeats.then_some(finding))
    }

    fn holds_against_every_reply(&mut self, after: &Position) -> Result<bool> {
        let replies: Vec<Position> = after.moves().into_iter().map(|reply| after.play(reply)).collect();
        if replies.iter().any(|next| self.bad.contains(next.men())) {
            return Ok(false);
        }
        for next in &replies {
            if !self.holds(next)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn holds(&mut self, position: &Position) -> Result<bool> {
        if let Some(check) = self.met.get(position.men()) {
            self.repeats |= check.is_some();
            return Ok(true);
        }
        if self.options.len() >= MOST_POSITIONS || self.bad.contains(position.men()) {
            return Ok(false);
        }
        let diagram = position.men().to_vec();
        let Options::Checks(mut checks) = self.options_in(position)? else {
            self.met.insert(diagram, None);
            return Ok(true);
        };
        checks.sort_by_cached_key(|&check| self.new_positions(&position.play(check)));
        for check in checks {
            self.met.insert(diagram.clone(), Some(check));
            if self.holds_against_every_reply(&position.play(check))? {
                return Ok(true);
            }
        }
        self.met.remove(&diagram);
        self.bad.insert(diagram);
        Ok(false)
    }

    fn new_positions(&self, after: &Position) -> usize {
        after.moves().into_iter().filter(|&reply| !self.met.contains_key(after.play(reply).men())).count()
    }

    fn options_in(&mut self, position: &Position) -> Result<Options> {
        if let Some(options) = self.options.get(position.men()) {
            return Ok(options.clone());
        }
        let tactics = Tactics { judge: self.judge, result: Outcome::Draw };
        let mut is_saved = sight::is_stalemate(position);
        let mut checks = Vec::new();
        for played in position.moves() {
            let after = position.play(played);
            if played.capture.is_some() {
                is_saved |= tactics.payoff(position, played)?.is_some();
            } else if after.in_check() && result_after(self.judge, &after)? >= Some(Outcome::Draw) {
                checks.push(played);
            }
        }
        if checks.is_empty() && !is_saved {
            is_saved = punishment(self.judge, position)?.is_some();
        }
        let options = if is_saved { Options::Saved } else { Options::Checks(checks) };
        self.options.insert(position.men().to_vec(), options.clone());
        Ok(options)
    }

    fn line(&self, after: &Position) -> Vec<Move> {
        let mut position = after.clone();
        let mut line = Vec::new();
        while line.len() < SHOWN_PLIES {
            let answered = |reply| Some([reply, (*self.met.get(position.play(reply).men())?)?]);
            let Some([reply, check]) = position.moves().into_iter().find_map(answered) else { break };
            line.extend([reply, check]);
            position = position.play(reply).play(check);
        }
        line
    }
}
