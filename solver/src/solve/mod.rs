//! Solves one ending, given the tables that it converts to.
//!
//! Each colour's wins are a [`Retrograde`] of their own, seeded with mates and won conversions. Pawns
//! are men like any other, so an ending is solved whole. Where a pawn move ends the count (`dtz`, and the
//! 50-move rule) its worth must be known first, and the solve takes several passes:
//!
//! 1. `Results` finds who wins, with no limit.
//! 2. `Clocked` treats pawn moves as conversions into the previous pass's results and stops at 100
//!    plies, again and again until nothing changes. Pawns never move back, so the fixed point is unique.
//! 3. `Depths` records plies. Under the rule, a metric that the clock does not follow is counted
//!    among the positions that pass 2 left won.

mod checkpoint;
mod conversions;
mod seeds;

use std::borrow::Cow;

pub(crate) use checkpoint::Checkpoints;
pub use seeds::Seeds;

use crate::{
    Colour, Frontier, Metric, Movers, RULE50_PLIES, Result, Retrograde, Scoring, Set, Space, Step, Value,
    error::refuse, vector::unpack,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    Results,
    Clocked,
    Depths,
}

/// Everything that a solve has found so far.
struct State {
    pass: Pass,
    /// For each side to move, bit `n` of plies + 1 for the positions that are won or lost.
    planes: [Vec<Set>; 2],
    /// For each colour that is finished, its legal positions that it does not win.
    unwon: Vec<Set>,
    /// The previous pass's `unwon` and lost positions, if there was one.
    prior: Vec<Set>,
}

/// A pass in mid-course, as a checkpoint holds it.
struct Interrupted {
    ply: u32,
    unwon: Set,
    unlost: Set,
    won: Set,
    lost: Set,
}

/// The result and depth of every position, as bit planes.
pub(crate) struct Solution<'a> {
    space: &'a Space,
    state: State,
}

impl Solution<'_> {
    /// Writes one row's values.
    #[inline(always)]
    pub fn values(&self, turn: Colour, row: usize, lanes: &mut [u16]) {
        let squares = self.space.board().squares();
        lanes.fill(0);
        for (bit, plane) in self.state.planes[turn.index()].iter().enumerate() {
            if plane.row_any(row) {
                unpack(squares, plane.row(row), lanes, |lane, set| if set { lane | 1 << bit } else { lane });
            }
        }
        // Plies + 1 is a loss's value as it stands, and its negation is a win's; an illegal lane stays 0.
        unpack(squares, self.state.unwon[turn.index()].row(row), lanes, |lane, unwon| match (unwon, lane) {
            (true, 0) => Value::DRAW.0,
            (true, _) => lane,
            (false, _) => lane.wrapping_neg(),
        });
    }
}

pub(crate) struct Solver<'a> {
    pub space: &'a Space,
    pub scoring: Scoring,
    pub seeds: [Seeds; 2],
    pub checkpoints: &'a mut Checkpoints,
    pub report: &'a dyn Fn(&str, &str),
}

impl<'a> Solver<'a> {
    pub fn solve(mut self) -> Result<Solution<'a>> {
        let Scoring { metric, rule50 } = self.scoring;
        let pawns = self.space.ending().has_pawns();
        let first = match metric {
            _ if pawns && (rule50 || metric == Metric::Dtz) => Pass::Results,
            Metric::Dtm if rule50 => Pass::Clocked,
            _ => Pass::Depths,
        };
        let (mut state, mut interrupted) = match self.checkpoints.restore(self.space) {
            Some((state, interrupted)) => {
                (self.report)("resuming", &format!("from the checkpoint at ply {}", interrupted.ply));
                (state, Some(interrupted))
            }
            None => (State { pass: first, planes: Default::default(), unwon: vec![], prior: vec![] }, None),
        };
        while let Some(&winner) = Colour::BOTH.get(state.unwon.len()) {
            let mut found = self.pass(winner, &mut state, interrupted.take())?;
            state.pass = match state.pass {
                Pass::Results if rule50 => Pass::Clocked,
                Pass::Clocked if pawns && found != state.prior => Pass::Clocked,
                Pass::Results | Pass::Clocked => Pass::Depths,
                Pass::Depths => {
                    state.unwon.append(&mut found);
                    first
                }
            };
            state.prior = found;
        }
        Ok(Solution { space: self.space, state })
    }

    /// Runs one pass. Returns the winner's unwon positions and, unless it records depths, the lost ones.
    fn pass(&mut self, winner: Colour, state: &mut State, interrupted: Option<Interrupted>) -> Result<Vec<Set>> {
        let (space, Scoring { metric, rule50 }) = (self.space, self.scoring);
        let pawns = space.ending().has_pawns();
        let records = state.pass == Pass::Depths;
        let follows_clock = metric == Metric::Dtz || (metric == Metric::Dtc && !pawns);
        let clocked = state.pass == Pass::Clocked || (records && follows_clock);
        let timed = records && metric == Metric::Dtm;
        let (attack, defence) = (&self.seeds[winner.index()], &self.seeds[(!winner).index()]);

        let mut wins = Cow::Borrowed(&attack.wins);
        let mut losable = if timed { defence.losable_at_once(space) } else { defence.losable().clone() };
        let mut movers = Movers::All;
        let mut confined = None;
        match &state.prior[..] {
            [unwon, lost] if clocked => {
                let pushes = |side| Step { space, side, movers: Movers::Pawns };
                wins.to_mut().add_at_once(&pushes(winner).back(lost));
                losable.remove(&pushes(!winner).back(unwon));
                movers = Movers::Pieces;
            }
            [unwon, lost] => {
                losable.keep(lost);
                confined = Some((space.legal(winner).without(unwon), lost));
            }
            _ => {}
        }
        let could_be_lost = (!records).then(|| losable.clone());
        let mut retrograde = Retrograde::new(space, winner, movers, defence.mated(space), losable);
        retrograde.winnable = confined.as_ref().map(|(won, _)| won);

        let mut ply = 0;
        if let Some(saved) = interrupted {
            (ply, retrograde.unwon, retrograde.unlost) = (saved.ply, saved.unwon, saved.unlost);
            retrograde.won = Frontier::from_set(space, saved.won);
            retrograde.lost = Frontier::from_set(space, saved.lost);
        } else if records {
            record(space, &mut state.planes[(!winner).index()], &retrograde.lost, 0);
        }
        let last_seed = if timed { wins.last_ply().max(defence.releases.last_ply()) } else { 1 };
        while (ply < last_seed || !retrograde.is_settled()) && !(clocked && rule50 && ply == RULE50_PLIES) {
            ply += 1;
            if ply > Value::MAX_PLIES {
                refuse!("{} has wins longer than {} plies", space.ending(), Value::MAX_PLIES);
            }
            if timed {
                for (word, bits) in defence.releases.during(ply..=ply) {
                    retrograde.release(word, confined.as_ref().map_or(bits, |(_, lost)| bits & lost[word]));
                }
            }
            let due = if !timed && ply == 1 { 1..=Value::MAX_PLIES } else { ply..=ply };
            retrograde.advance(wins.during(due).take_while(|_| timed || ply == 1));
            if records {
                record(space, &mut state.planes[winner.index()], &retrograde.won, ply);
                record(space, &mut state.planes[(!winner).index()], &retrograde.lost, ply);
            }
            (self.report)("solving", &format!("{winner}'s wins, ply {ply}"));
            if let Err(error) = self.checkpoints.save_if_due(space, state, ply, &retrograde) {
                (self.report)("cannot checkpoint", &error.to_string());
            }
        }
        let lost = could_be_lost.map(|losable| losable.without(&retrograde.unlost));
        Ok([retrograde.unwon].into_iter().chain(lost).collect())
    }
}

/// Writes plies + 1 into the bit planes, for the positions settled at that ply.
fn record(space: &Space, planes: &mut Vec<Set>, settled: &Frontier, ply: u32) {
    if settled.is_empty() {
        return;
    }
    let bits = (ply + 1).ilog2() as usize + 1;
    planes.resize_with(planes.len().max(bits), || Set::new(space));
    for (bit, plane) in planes.iter_mut().enumerate() {
        if (ply + 1) >> bit & 1 != 0 {
            settled.toggle(plane);
        }
    }
}
