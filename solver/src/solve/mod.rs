//! Solves one ending or one slice of it, given the tables that it converts to.
//!
//! Each colour's wins are a [`Retrograde`] of their own, seeded with mates and won conversions. Pawns
//! are men like any other, so a slice is solved whole. Where a pawn move ends the count (`dtz`, and the
//! 50-move rule) its worth must be known first, and the solve takes several passes:
//!
//! 1. `Results` finds who wins, with no limit.
//! 2. `Clocked` treats pawn moves as conversions into the previous pass's results and stops at 100
//!    plies, again and again until nothing changes. Pawns never move back, so the fixed point is unique.
//! 3. `Depths` records plies. Under the rule, a metric that the clock does not follow is counted
//!    among the positions that pass 2 left won.
//!
//! Where results alone are wanted, there is no pass 3.

mod checkpoint;
pub(crate) mod conversions;
mod exchange;
mod journal;
mod promotions;
mod seeds;

pub(crate) use checkpoint::Checkpoints;
pub(crate) use journal::{HELD_BYTES, Journal};
pub(crate) use promotions::Promotions;
pub(crate) use seeds::PAGED_BYTES;
pub use seeds::Seeds;

use crate::{
    Colour, Frontier, Metric, Movers, RULE50_PLIES, Result, Retrograde, Scoring, Set, Space, Step, Value,
    error::refuse, table::Detail,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    Results,
    Clocked,
    Depths,
}

/// Where a solve stands between passes.
struct State {
    winner: Colour,
    pass: Pass,
    /// The previous pass's unwon and lost positions, if there was one.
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

pub(crate) struct Solver<'a, 'b> {
    pub space: &'a Space,
    pub scoring: Scoring,
    pub detail: Detail,
    pub seeds: [Seeds; 2],
    pub journal: &'b mut Journal<'a>,
    pub checkpoints: &'b mut Checkpoints,
    pub report: &'b dyn Fn(&str, &str),
}

impl Solver<'_, '_> {
    /// Writes every won and lost position into the journal.
    pub fn solve(mut self) -> Result<()> {
        let Scoring { metric, rule50 } = self.scoring;
        let pawns = self.space.ending().has_pawns();
        let first = match metric {
            _ if self.detail == Detail::Results => {
                if rule50 && !pawns {
                    Pass::Clocked
                } else {
                    Pass::Results
                }
            }
            _ if pawns && (rule50 || metric == Metric::Dtz) => Pass::Results,
            Metric::Dtm if rule50 => Pass::Clocked,
            _ => Pass::Depths,
        };
        let (state, mut interrupted) = self.checkpoints.restore(self.space, self.journal).unzip();
        let mut state = state.unwrap_or(State { winner: Colour::White, pass: first, prior: vec![] });
        match &interrupted {
            Some(saved) => (self.report)("resuming", &format!("from the checkpoint at ply {}", saved.ply)),
            None => self.checkpoints.remove(),
        }
        loop {
            let mut found = self.pass(&state, interrupted.take())?;
            (state.winner, state.pass) = match (state.winner, state.pass) {
                (winner, Pass::Results) if rule50 => (winner, Pass::Clocked),
                (winner, Pass::Clocked) if pawns && found != state.prior => (winner, Pass::Clocked),
                (winner, Pass::Results | Pass::Clocked) if self.detail == Detail::Depths => (winner, Pass::Depths),
                (winner, _) => {
                    self.record_results(winner, std::mem::take(&mut found))?;
                    if winner == Colour::Black {
                        return Ok(());
                    }
                    (Colour::Black, first)
                }
            };
            state.prior = found;
        }
    }

    /// Records what a last pass has found, unless it recorded depths itself. Each result stands as one in one ply.
    fn record_results(&mut self, winner: Colour, found: Vec<Set>) -> Result<()> {
        let Ok([mut unwon, lost]) = <[Set; 2]>::try_from(found) else { return Ok(()) };
        unwon.combine(self.space.legal(winner), |unwon, legal| legal & !unwon);
        self.journal.record_all(winner, Value::win(1), &Frontier::from_set(self.space, unwon))?;
        self.journal.record_all(!winner, Value::loss(1), &Frontier::from_set(self.space, lost))
    }

    /// Runs one pass. Unless it records depths, it returns the winner's unwon positions and the lost ones.
    fn pass(&mut self, state: &State, interrupted: Option<Interrupted>) -> Result<Vec<Set>> {
        let (space, Scoring { metric, rule50 }, winner) = (self.space, self.scoring, state.winner);
        let pawns = space.ending().has_pawns();
        let records = state.pass == Pass::Depths;
        let follows_clock = metric == Metric::Dtz || (metric == Metric::Dtc && !pawns);
        let clocked = state.pass == Pass::Clocked || (records && follows_clock);
        let timed = records && metric == Metric::Dtm;
        let (attack, defence) = (&self.seeds[winner.index()], &self.seeds[(!winner).index()]);

        let mut losable = if timed { defence.losable_at_once(space) } else { defence.losable().clone() };
        let (mut movers, mut pushing_wins, mut confined) = (Movers::All, None, None);
        match &state.prior[..] {
            [unwon, lost] if clocked => {
                let pushes = |side| Step { space, side, movers: Movers::Pawns };
                pushing_wins = Some(pushes(winner).back(lost));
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
        let (mut ply, mut retrograde) = match interrupted {
            None => {
                let mut retrograde = Retrograde::new(space, winner, movers, defence.mated(space), losable);
                if movers == Movers::All {
                    retrograde.know_doomed(defence.doomed.all().collect());
                }
                if state.pass == Pass::Results {
                    retrograde.hasten_doomed();
                }
                (0, retrograde)
            }
            Some(Interrupted { ply, unwon, unlost, won, lost }) => {
                drop(losable);
                let mut retrograde = Retrograde::new(space, winner, movers, lost, unlost);
                (retrograde.unwon, retrograde.won) = (unwon, Frontier::from_set(space, won));
                (ply, retrograde)
            }
        };
        retrograde.winnable = confined.as_ref().map(|(won, _)| won);
        if records && ply == 0 {
            self.journal.record_all(!winner, Value::loss(0), &retrograde.lost)?;
        }
        retrograde.won.log = records.then(|| self.journal.log());
        retrograde.lost.log = records.then(|| self.journal.log());

        let last_seed = if timed { attack.wins.last_ply().max(defence.releases.last_ply()) } else { 1 };
        while (ply < last_seed || !retrograde.is_settled()) && !(clocked && rule50 && ply == RULE50_PLIES) {
            ply += 1;
            if ply > Value::MAX_PLIES {
                refuse!("{} has wins longer than {} plies", space.ending(), Value::MAX_PLIES);
            }
            among_workers(space, || {
                if timed {
                    for (word, bits) in defence.releases.at(ply) {
                        retrograde.release(word, confined.as_ref().map_or(bits, |(_, lost)| bits & lost[word]));
                    }
                    retrograde.advance(attack.wins.at(ply));
                } else if ply == 1 {
                    retrograde.advance(pushing_wins.take().iter().flat_map(Set::words));
                    retrograde.add_wins(attack.wins.parts());
                } else {
                    retrograde.advance([]);
                }
                record_ply(self.journal, winner, ply, &retrograde)
            })?;
            (self.report)("solving", &format!("{winner}'s wins, ply {ply}"));
            if let Err(error) = self.checkpoints.save_if_due(space, state, self.journal, ply, &retrograde) {
                (self.report)("cannot checkpoint", &error.to_string());
            }
        }
        let lost = could_be_lost.map(|losable| losable.without(&retrograde.unlost));
        Ok(lost.map_or(vec![], |lost| vec![retrograde.unwon, lost]))
    }
}

/// Records the positions that a ply has settled, if they were logged.
fn record_ply(journal: &mut Journal, winner: Colour, ply: u32, retrograde: &Retrograde) -> Result<()> {
    for (turn, value, settled) in
        [(winner, Value::win(ply), &retrograde.won), (!winner, Value::loss(ply), &retrograde.lost)]
    {
        if let Some(log) = settled.log.as_ref().filter(|_| !settled.is_empty()) {
            journal.record(turn, value, log)?;
        }
    }
    Ok(())
}

/// Does several parallel steps on a worker thread, so that the workers are woken once for all of them.
/// A space with one batch of rows has no work for them.
fn among_workers<T: Send>(space: &Space, steps: impl FnOnce() -> T + Send) -> T {
    if space.rows() > space.legal(Colour::White).batch_rows() { rayon::scope(|_| steps()) } else { steps() }
}
