//! Why a strategy is not proved: which rule does what wrong, at what cost, and the shortest game that shows it.

use std::collections::BTreeSet;

use endlore_solver::{Colour, Field, Node, Set};
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Agent, Counterexample, Fault,
    choices::{Choices, STUCK, THROWN},
};
use crate::Result;

/// The most replies that the search for short loops looks at for each length.
const LOOP_BUDGET: usize = 40_000_000;
/// The loops of each length that are played out on the board, where a mirror image is not yet a repetition.
const LOOPS_PLAYED: usize = 40;

/// One way in which a strategy fails.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Blame {
    /// What goes wrong.
    pub fault: Fault,
    /// The statement that makes the move; for a loop, those of the shortest one found.
    pub rule: Option<String>,
    /// The positions from which the other side can force this. Loops count only those with no other fault.
    pub positions: u64,
}

impl Agent<'_> {
    /// The faults, costliest first, and a shortest counterexample from the failing positions of `start`.
    pub(super) fn diagnose(
        &self,
        choices: &Choices,
        failing: &Set,
        start: &Set,
    ) -> Result<(Vec<Blame>, Counterexample)> {
        let space = self.context.space();
        let among_starts = |set: &Set| start.without(&start.without(set));
        let direct = choices.rows.iter().flatten().filter(|edge| edge.to == THROWN || edge.to == STUCK);
        let (mut blames, mut examples, mut looping) = (Vec::new(), Vec::new(), among_starts(failing));
        for (to, rule) in BTreeSet::from_iter(direct.map(|edge| (edge.to, edge.rule))) {
            let mut nearest = None;
            let reaching = choices.clone().forced_to(
                |edge| (edge.to, edge.rule) == (to, rule),
                |fresh| nearest = nearest.or_else(|| among_starts(fresh).members().next()),
            );
            looping.remove(&reaching);
            if let Some((cell, lane)) = nearest {
                let fault = if to == STUCK { Fault::NoMove } else { Fault::LostWin };
                let rule = (to == THROWN).then(|| self.rule(rule.0.into(), rule.1).name);
                blames.push(Blame { fault, rule, positions: space.count(&among_starts(&reaching)) });
                examples.push(self.refute(failing, space.position(cell, lane, self.plan.side)?)?);
            }
        }
        if !looping.is_empty() {
            let example = self.shortest_loop(choices, failing, &looping)?;
            let rule = Some(self.rules_at_fault(&example)?.join(" and "));
            blames.push(Blame { fault: Fault::Loop, rule, positions: space.count(&looping) });
            examples.push(example);
        }
        blames.sort_by_key(|blame| std::cmp::Reverse(blame.positions));
        Ok((
            blames,
            examples.into_iter().min_by_key(|example| example.line.len()).expect("a failing start has a fault"),
        ))
    }

    /// The statements that make a counterexample's last move, or the moves of its loop.
    pub fn rules_at_fault(&self, example: &Counterexample) -> Result<Vec<String>> {
        let mut positions = vec![example.start.clone()];
        example.line.iter().for_each(|&played| positions.push(positions[positions.len() - 1].play(played)));
        let (last, mut rules) = (positions.pop().expect("the start"), Vec::new());
        let first = match example.fault {
            Fault::Loop => {
                positions.iter().position(|own| (own.men(), own.turn()) == (last.men(), last.turn())).unwrap_or(0)
            }
            Fault::LostWin => positions.len() - 1,
            Fault::NoMove => positions.len(),
        };
        for position in positions[first..].iter().step_by(2) {
            let rule = self.decide(position)?.map(|decision| decision.rule).filter(|rule| !rules.contains(rule));
            rules.extend(rule);
        }
        Ok(rules)
    }

    /// Looks for loops of one length after another, among classes, and plays some of each out.
    fn shortest_loop(&self, choices: &Choices, failing: &Set, starts: &Set) -> Result<Counterexample> {
        let (space, web, squares) = (self.context.space(), self.context.web(), self.context.space().board().squares());
        let mut halves = [Field::<u16>::new(space), Field::new(space)];
        for edge in choices.rows.iter().flatten().filter(|edge| edge.to < STUCK) {
            (halves[0][edge.from as usize], halves[1][edge.from as usize]) = (edge.to as u16, (edge.to >> 16) as u16);
        }
        let halves = halves.map(|half| space.symmetrised(&half));
        let after = |index: usize| usize::from(halves[0][index]) | usize::from(halves[1][index]) << 16;
        let node = |index: usize, turn| Node { ending: 0, cell: index / squares, lane: index % squares, turn };
        let comes_back = |start: usize, length: usize| {
            let (mut layer, mut replies) = (vec![after(start)], Vec::new());
            for _ in 0..length {
                replies.clear();
                layer.iter().for_each(|&index| web.plies(node(index, Colour::Black), &mut replies));
                let open = replies
                    .iter()
                    .filter(|reply| !reply.played.converts() && failing.has(reply.next.cell, reply.next.lane));
                layer = open.map(|reply| after(web.index(reply.next))).filter(|&index| index != 0).collect();
                layer.sort_unstable();
                layer.dedup();
            }
            layer.contains(&after(start))
        };
        let all: Vec<usize> = starts.members().map(|(cell, lane)| cell * squares + lane).collect();
        let play = |start: usize| self.refute(failing, web.position(node(start, Colour::White))?);
        let mut best = play(all[0])?;
        for length in 1..=8 {
            if best.line.len() <= 2 * length.max(2) {
                break;
            }
            let stride = (all.len() * 4usize.pow(length as u32)).div_ceil(LOOP_BUDGET);
            let found: Vec<usize> = all
                .par_iter()
                .step_by(stride)
                .copied()
                .filter(|&start| after(start) != 0 && comes_back(start, length))
                .collect();
            for &start in found.iter().step_by(found.len() / LOOPS_PLAYED + 1) {
                best = std::cmp::min_by_key(best, play(start)?, |example| example.line.len());
            }
        }
        Ok(best)
    }
}
