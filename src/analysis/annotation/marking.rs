//! Marks the moves of a line, from tables that are already built.

use std::collections::{HashMap, HashSet};

use endlore_mining::{moves::Oracle, strategy::Agent};
use endlore_solver::{Position, Probe, ProbedMove, Value};

use super::{
    Mark, Marks, Source,
    concepts::{Marker, Material, Pending},
};
use crate::{
    Result,
    analysis::judge::{Finding, Judge, optimal_moves},
    games::{Line, Step, notation::san},
};

/// The question marks for giving a result away, as Roycroft counts them.
const BLUNDER: u32 = 6;

/// The most moves whose concepts are evaluated together.
const MOST_PENDING: usize = 4096;

/// What marking needs. It builds nothing, so many threads may share it.
pub(super) struct Marking<'a> {
    pub judge: Judge<'a>,
    pub strategy: Option<&'a Agent<'a>>,
    /// The endings that no table has.
    pub absent: &'a HashSet<Material>,
    /// The concepts of each ending that has any.
    pub markers: HashMap<&'a Material, Marker<'a>>,
}

impl Marking<'_> {
    /// The marks of a line and of its variations.
    pub fn line(&self, line: &Line) -> Result<Marks> {
        let mut marks = Marks::default();
        let mut pending = Vec::new();
        for (place, step) in line.steps.iter().enumerate() {
            if let Some((position, played)) = &step.from
                && let Some(Finding { probe, by_syzygy, doubts }) = self.ask(position)?
            {
                let own = probe.moves.iter().find(|probed| Some(probed.played) == *played);
                let mut mark = unjudged(place, step, position, &probe);
                mark.source = self.judge.syzygy.map(|_| if by_syzygy { Source::Syzygy } else { Source::Endlore });
                if let Some(own) = own {
                    let is_doubted = |probed: &ProbedMove| doubts.moves.contains(&probed.played);
                    mark.uncertain = doubts.position || is_doubted(own) || is_doubted(&probe.moves[0]);
                    judge_move(&mut mark, own, &probe);
                    self.compare_with_strategy(&mut mark, position, own)?;
                    let after = position.play(own.played);
                    let after_best = position.play(probe.moves[0].played);
                    pending.push(Pending { mark: marks.moves.len(), after, after_best });
                }
                marks.moves.push(mark);
            }
            if pending.len() == MOST_PENDING {
                self.add_concepts(&mut marks.moves, &mut pending)?;
            }
            for variation in &step.variations {
                marks.variations.push((place, self.line(variation)?));
            }
        }
        self.add_concepts(&mut marks.moves, &mut pending)?;
        Ok(marks)
    }

    /// Completes the marks that wait for their concepts.
    fn add_concepts(&self, marks: &mut [Mark], pending: &mut Vec<Pending>) -> Result<()> {
        for run in pending.chunk_by(|one, next| Material::is_shared(&one.after, &next.after)) {
            if let Some(marker) = self.markers.get(&Material::of(&run[0].after)) {
                marker.mark(marks, run)?;
            }
        }
        pending.clear();
        Ok(())
    }

    fn ask(&self, position: &Position) -> Result<Option<Finding>> {
        if self.absent.contains(&Material::of(position)) { Ok(None) } else { self.judge.try_ask(position) }
    }

    fn compare_with_strategy(&self, mark: &mut Mark, position: &Position, own: &ProbedMove) -> Result<()> {
        if let Some(agent) = self.strategy
            && agent.plays(position)
        {
            let advised = agent.decide(position)?.map(|decision| decision.played);
            mark.follows = Some(advised == Some(own.played));
            mark.strategy_move = advised.map(|played| san(position, played));
        }
        Ok(())
    }
}

/// A mark that speaks only of the position, as a null move's does.
fn unjudged(place: usize, step: &Step, position: &Position, probe: &Probe) -> Mark {
    Mark {
        number: step.number,
        side: step.side,
        san: step.san.clone(),
        result: None,
        depth: None,
        optimal: None,
        fen: position.to_string(),
        result_before: probe.value.outcome(),
        depth_before: probe.value.depth(),
        best_depth: probe.moves.first().and_then(|best| best.depth),
        depth_lost: None,
        optimal_moves: optimal_moves(position, probe),
        only_move: false,
        question_marks: 0,
        follows: None,
        strategy_move: None,
        concepts: Vec::new(),
        phases_lost: None,
        best_for_mate: false,
        source: None,
        uncertain: false,
        reasons: None,
        place,
    }
}

fn judge_move(mark: &mut Mark, own: &ProbedMove, probe: &Probe) {
    let keeps_result = |probed: &ProbedMove| probed.value.outcome() == probe.value.outcome();
    let keepers = probe.moves.iter().filter(|probed| keeps_result(probed)).count();
    mark.result = own.value.outcome();
    mark.depth = own.depth;
    mark.optimal = Some(own.optimal);
    mark.depth_lost = Oracle::depth_lost(own.value, probe.moves[0].value);
    mark.only_move = probe.value >= Value::DRAW && keeps_result(own) && keepers == 1;
    mark.question_marks = match mark.depth_lost {
        _ if own.optimal => 0,
        // Rounding may be all that tells it from the best.
        Some(0 | 1) if mark.uncertain => 0,
        Some(_) => 1,
        None => BLUNDER,
    };
}
