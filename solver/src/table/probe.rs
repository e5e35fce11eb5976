//! Answers for one position: its value, every move's, and a best line.

use super::{Detail, Tablebase};
use crate::{Metric, Move, Outcome, Position, RULE50_PLIES, Result, Scoring, Value};

/// What the tables say of a position.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Its value for the side to move.
    pub value: Value,
    /// Whether it is a draw only because of the 50-move rule.
    pub cursed: bool,
    /// Its legal moves, best first.
    pub moves: Vec<ProbedMove>,
}

/// What the tables say of a move.
#[derive(Clone, Copy, Debug)]
pub struct ProbedMove {
    /// The move.
    pub played: Move,
    /// Its value for the mover, counting the move itself.
    pub value: Value,
    /// The depth of the position after it: 0 if it ends the metric's count, none if drawn.
    pub depth: Option<u32>,
    /// Whether it draws only because of the 50-move rule.
    pub cursed: bool,
    /// Whether no move is better: by depth, or by plies under `dtz`.
    pub optimal: bool,
}

impl Tablebase {
    /// A position's value. Under the 50-move rule, its clock counts.
    pub fn value(&self, position: &Position, scoring: Scoring) -> Result<Value> {
        self.value_in(position, scoring, Detail::Depths)
    }

    /// The same, in no more detail than is asked for. Without depths, the plies mean nothing.
    fn value_in(&self, position: &Position, scoring: Scoring, detail: Detail) -> Result<Value> {
        let value = self.fresh_value(position, scoring, detail)?;
        if scoring.rule50 && position.clock() > 0 && value != Value::DRAW {
            let clocked = Scoring { metric: Metric::Dtz, ..scoring };
            let plies = self.fresh_value(position, clocked, Detail::Depths)?.plies().unwrap_or(0);
            if plies > 0 && plies.saturating_add(position.clock()) > RULE50_PLIES {
                return Ok(Value::DRAW);
            }
        }
        Ok(value)
    }

    /// The value with the clock at zero. Tables hold no en passant right, so one is searched.
    fn fresh_value(&self, position: &Position, scoring: Scoring, detail: Detail) -> Result<Value> {
        if position.en_passant().is_none() {
            let table = self.table_around(position, scoring, detail)?;
            let value = table.get(&position.squares(), position.turn())?;
            if value == Value::ILLEGAL {
                let problem = format!("the table has no value for the legal position {position}");
                return Err(crate::Error::Damaged { path: table.path().to_owned(), problem });
            }
            return Ok(value);
        }
        let position = position.clone().with_counters(0, 1);
        let mut best = Value::ILLEGAL;
        for played in position.moves() {
            best = best.max(self.move_value(&position, played, scoring, detail)?);
        }
        Ok(best)
    }

    fn move_value(&self, position: &Position, played: Move, scoring: Scoring, detail: Detail) -> Result<Value> {
        let ends_count = match scoring.metric {
            Metric::Dtc => played.converts(),
            Metric::Dtz => position.resets_clock(played),
            Metric::Dtm => false,
        };
        let detail = if ends_count { Detail::Results } else { detail };
        Ok(self.value_in(&position.play(played), scoring, detail)?.before(ends_count))
    }

    /// A position's value, and each of its moves'.
    pub fn probe(&self, position: &Position, scoring: Scoring) -> Result<Probe> {
        let value = self.value(position, scoring)?;
        let cursed = |position: &Position, value| -> Result<bool> {
            let without_rule = || self.value_in(position, Metric::Dtc.into(), Detail::Results);
            Ok(scoring.rule50 && value == Value::DRAW && without_rule()? != Value::DRAW)
        };
        // Once the clock has run out a draw can be claimed, whatever a move would lead to.
        let expired = scoring.rule50 && position.clock() >= RULE50_PLIES;
        // Most moves only shift one piece within the position's own table, and are looked up together.
        let (legal, squares, mut moves) = (position.moves(), position.squares(), Vec::new());
        let is_plain = |played: Move| !scoring.rule50 && !position.resets_clock(played);
        let shifted = legal.iter().filter(|&&played| is_plain(played)).flat_map(|played| {
            squares.iter().map(move |&square| if square == played.from { played.to } else { square })
        });
        let table = self.table_around(position, scoring, Detail::Depths)?;
        let mut plain = table.get_each(&Vec::from_iter(shifted), !position.turn())?.into_iter();
        for played in legal {
            let value = match is_plain(played).then(|| plain.next()).flatten() {
                _ if expired => Value::DRAW,
                Some(after) if after != Value::ILLEGAL => after.before(false),
                _ => self.move_value(position, played, scoring, Detail::Depths)?,
            };
            let depth = value.plies().map(|plies| (plies - u32::from(value.is_win())) / 2);
            let cursed = scoring.rule50 && cursed(&position.play(played), value)?;
            moves.push(ProbedMove { played, value, depth, cursed, optimal: false });
        }
        moves.sort_by_key(|probed| std::cmp::Reverse(probed.value));
        let worth = |probed: &ProbedMove| {
            (probed.value.outcome(), if scoring.metric == Metric::Dtz { probed.value.plies() } else { probed.depth })
        };
        let best = moves.first().map(worth);
        moves.iter_mut().for_each(|probed| probed.optimal = Some(worth(probed)) == best);
        Ok(Probe { value, cursed: cursed(position, value)?, moves })
    }

    /// Best play by both sides, on through any conversions to mate. A drawn position has none.
    pub fn best_line(&self, position: &Position, scoring: Scoring) -> Result<Vec<Move>> {
        let (mut position, mut line) = (position.clone(), Vec::new());
        // The bound matters only if a wrong table goes round in circles.
        while self.value(&position, scoring)?.outcome() != Some(Outcome::Draw) && line.len() < Value::MAX_PLIES as usize
        {
            let mut rated = Vec::new();
            for played in position.moves() {
                rated.push((played, self.move_value(&position, played, scoring, Detail::Depths)?));
            }
            let top = rated.iter().map(|&(_, value)| value).max();
            // Between conversions that the metric rates alike, look at what follows.
            let mut best = None;
            for (played, _) in rated.into_iter().rev().filter(|&(_, value)| Some(value) == top) {
                let after = self.value(&position.play(played), scoring)?.before(false);
                best = best.filter(|&(better, _)| better > after).or(Some((after, played)));
            }
            let Some((_, played)) = best else { break };
            line.push(played);
            position = position.play(played);
        }
        Ok(line)
    }
}
