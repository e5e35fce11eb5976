//! Huberman's stages: the shallowest tree whose leaves are all better than the position, and whose nodes are no worse.
//!
//! A position's *standing* is its first stage and then that stage's measure, as one number; less is better. Each
//! standing has a search of its own, made when a position first needs it.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex, PoisonError},
};

use endlore_solver::{Colour, Field, Node, Set};
use rayon::prelude::*;

use super::tier::{Candidates, Rating, Rule, Tier};
use crate::{
    Context, Error, Result,
    concept::{Kind, Program},
    lore::Goal,
    moves::Oracle,
    strategy::force::{Forcing, holding_positions},
};

/// The memory that stages need for each diagram, before any search.
const BYTES_PER_DIAGRAM: f64 = 14.0;

pub(super) struct Stages<'a> {
    context: &'a Context<'a>,
    side: Colour,
    horizon: u32,
    stages: Vec<Goal>,
    /// Each stage's best standing, and then that of a position in no stage.
    best_standings: Vec<u16>,
    holdings: Vec<Option<Set>>,
    /// By the side to move.
    standings: [Field<u16>; 2],
    searches: Mutex<HashMap<u16, Arc<Forcing>>>,
}

impl<'a> Stages<'a> {
    pub fn new(context: &'a Context<'a>, side: Colour, horizon: u32, stages: &[Goal]) -> Result<Self> {
        context.require_bytes("stages", BYTES_PER_DIAGRAM)?;
        let best_standings = best_standings(context, side, stages)?;
        let white = standings(context, Colour::White, stages, &best_standings)?;
        let black = standings(context, Colour::Black, stages, &best_standings)?;
        let holdings = stages.iter().map(|stage| holding_positions(context, !side, stage)).collect::<Result<_>>()?;
        Ok(Stages {
            context,
            side,
            horizon,
            stages: stages.into(),
            best_standings,
            holdings,
            standings: [white, black],
            searches: Mutex::default(),
        })
    }

    fn standing(&self, node: Node) -> u16 {
        self.standings[node.turn.index()][self.context.web().index(node)]
    }

    fn stage(&self, standing: u16) -> usize {
        self.best_standings.partition_point(|&best| best <= standing) - 1
    }

    /// How soon a better standing can be forced.
    fn search(&self, standing: u16) -> Result<Arc<Forcing>> {
        let searches = || self.searches.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(search) = searches().get(&standing) {
            return Ok(search.clone());
        }
        let space = self.context.space();
        let after_move = &self.standings[(!self.side).index()];
        let no_worse = after_move.select(space, |after| after <= standing);
        let mut better = after_move.select(space, |after| after < standing);
        better.keep(space.legal(!self.side));
        let holding = self.holdings.get(self.stage(standing)).and_then(Option::as_ref).unwrap_or(&no_worse);
        let search = Arc::new(Forcing::to_goal(self.context, self.side, Some(better), Some(holding), self.horizon)?);
        searches().insert(standing, search.clone());
        Ok(search)
    }

    /// The standings that some position has, with the strategy's side to move.
    fn standings_present(&self) -> BTreeSet<u16> {
        let space = self.context.space();
        let of_row = |row| {
            let nodes = self.context.nodes(space.legal(self.side), row, self.side);
            nodes.map(|node| self.standing(node)).collect()
        };
        (0..space.rows()).into_par_iter().map(of_row).reduce(BTreeSet::new, |left, right| &left | &right)
    }
}

/// Gives each stage a standing for each value that its measure can take.
fn best_standings(context: &Context, side: Colour, stages: &[Goal]) -> Result<Vec<u16>> {
    let too_many = || Error::Input("stages and their measures may take 65,535 values in all".into());
    let mut next: u16 = 0;
    let mut best = vec![next];
    for stage in stages {
        let measure = stage.measure.iter().map(|measure| (measure, Some(Kind::Number)));
        let program = Program::compile(context.scope(), side, measure)?;
        let values = program.outputs.first().map_or(1, |output| output.high.abs_diff(output.low) + 1);
        next = next.checked_add(values).ok_or_else(too_many)?;
        best.push(next);
    }
    Ok(best)
}

/// The standing of every position with one side to move.
fn standings(context: &Context, turn: Colour, stages: &[Goal], best_standings: &[u16]) -> Result<Field<u16>> {
    let mut standings = Field::new(context.space());
    standings.fill(best_standings[stages.len()]);
    for (stage, &best) in stages.iter().zip(best_standings) {
        let mut in_stage = match &stage.measure {
            Some(measure) => context.measure(turn, measure)?.0,
            None => Field::new(context.space()),
        };
        let members = context.select(turn, &stage.condition)?;
        in_stage.paint(&members, |measure, is_member| if is_member { best.wrapping_add(measure) } else { u16::MAX });
        standings.combine(&in_stage, u16::min);
    }
    Ok(standings)
}

impl Tier for Stages<'_> {
    fn rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (place, stage) in self.stages.iter().enumerate() {
            rules.push(Rule::to_reach("progress from stage").numbered(place, stage));
        }
        rules.push(Rule::to_reach("some stage"));
        rules
    }

    fn rate(&self, candidates: &Candidates, conversions: &Oracle) -> Result<Vec<Rating>> {
        let mut ratings = Vec::with_capacity(candidates.plies.len());
        for (place, &node) in candidates.nodes.iter().enumerate() {
            let standing = self.standing(node);
            let search = self.search(standing)?;
            let rule = self.stage(standing) as u16;
            for ply in &candidates.plies[candidates.span(place)] {
                let mut rating = Rating { rule, ..Rating::in_moves(search.moves(ply, conversions)) };
                // Of the moves that are better at once, the best.
                if rating.moves == 1 {
                    rating.score += u32::from(if ply.played.converts() { u16::MAX } else { !self.standing(ply.next) });
                }
                ratings.push(rating);
            }
        }
        Ok(ratings)
    }

    fn prepare(&self) -> Result<()> {
        let present = self.standings_present();
        let bytes_per_search = f64::from(self.horizon.ilog2() + 1) / 8.0;
        self.context.require_bytes("stages", BYTES_PER_DIAGRAM + present.len() as f64 * bytes_per_search)?;
        for standing in present {
            self.search(standing)?;
        }
        Ok(())
    }

    fn aims_alike(&self) -> bool {
        false
    }

    fn target(&self, node: Node, _: Rating) -> Result<Option<Arc<Forcing>>> {
        self.search(self.standing(node)).map(Some)
    }
}
