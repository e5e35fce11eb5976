//! Huberman's stages: the shallowest tree whose leaves are all better than the position, and whose nodes are no worse.
//!
//! A position's *standing* is its first stage and then that stage's measure, as one number; less is better. Each
//! standing has a search of its own, made when a position first needs it.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex},
};

use endlore_solver::{Colour, Field, Node, Set};
use rayon::prelude::*;

use super::{
    forcing::Forcing,
    tier::{Options, Rating, Rule, Tier},
};
use crate::{
    Context, Error, Result,
    concept::{Kind, Program},
    lore::Goal,
    moves::Oracle,
};

pub(super) struct Stages<'a> {
    context: &'a Context<'a>,
    side: Colour,
    horizon: u32,
    stages: Vec<Goal>,
    /// Each stage's best standing, and then that of a position in no stage.
    firsts: Vec<u16>,
    holdings: Vec<Option<Set>>,
    /// By the side to move.
    standings: [Field<u16>; 2],
    searches: Mutex<HashMap<u16, Arc<Forcing>>>,
}

impl<'a> Stages<'a> {
    pub fn new(context: &'a Context<'a>, side: Colour, horizon: u32, stages: &[Goal]) -> Result<Self> {
        context.require_bytes("stages", 14.0)?;
        let mut firsts = vec![0u16];
        for stage in stages {
            let program =
                Program::compile(context.scope(), side, stage.measure.iter().map(|own| (own, Some(Kind::Number))))?;
            let values = program.outputs.first().map_or(1, |output| output.high.abs_diff(output.low) + 1);
            let next = firsts[firsts.len() - 1].checked_add(values);
            firsts.push(
                next.ok_or_else(|| Error::Input("stages and their measures may take 65,535 values in all".into()))?,
            );
        }
        let mut standings = [Field::new(context.space()), Field::new(context.space())];
        for (turn, standings) in Colour::BOTH.into_iter().zip(&mut standings) {
            standings.fill(firsts[stages.len()]);
            for (stage, &first) in stages.iter().zip(&firsts) {
                let measure = stage.measure.as_ref().map(|measure| context.measure(turn, measure)).transpose()?;
                let mut own = measure.map_or_else(|| Field::new(context.space()), |measure| measure.0);
                own.paint(&context.select(turn, &stage.condition)?, |value, holds| {
                    if holds { first.wrapping_add(value) } else { u16::MAX }
                });
                standings.combine(&own, u16::min);
            }
        }
        let holding = |stage: &Goal| stage.holding.as_ref().map(|holding| context.select(!side, holding)).transpose();
        let holdings = stages.iter().map(holding).collect::<Result<_>>()?;
        Ok(Stages {
            context,
            side,
            horizon,
            stages: stages.into(),
            firsts,
            holdings,
            standings,
            searches: Mutex::default(),
        })
    }

    fn standing(&self, node: Node) -> u16 {
        self.standings[node.turn.index()][self.context.web().index(node)]
    }

    fn stage(&self, standing: u16) -> usize {
        self.firsts.partition_point(|&first| first <= standing) - 1
    }

    fn search(&self, standing: u16) -> Result<Arc<Forcing>> {
        let known = || self.searches.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(search) = known().get(&standing) {
            return Ok(search.clone());
        }
        let (space, standings) = (self.context.space(), &self.standings[(!self.side).index()]);
        let (mut better, no_worse) =
            (standings.select(space, |own| own < standing), standings.select(space, |own| own <= standing));
        better.keep(space.legal(!self.side));
        let holding = self.holdings.get(self.stage(standing)).and_then(Option::as_ref).unwrap_or(&no_worse);
        let search = Arc::new(Forcing::to_goal(self.context, self.side, Some(better), Some(holding), self.horizon)?);
        known().insert(standing, search.clone());
        Ok(search)
    }
}

impl Tier for Stages<'_> {
    fn rules(&self) -> Vec<Rule> {
        let own = self
            .stages
            .iter()
            .enumerate()
            .map(|(place, stage)| Rule::numbered("progress from stage", place, stage, true));
        own.chain([Rule { name: "some stage".into(), is_aim: true, goal: None }]).collect()
    }

    fn rate(&self, options: &Options, conversions: &Oracle) -> Result<Vec<Rating>> {
        let mut ratings = Vec::with_capacity(options.plies.len());
        for (place, &node) in options.nodes.iter().enumerate() {
            let (search, rule) = (self.search(self.standing(node))?, self.stage(self.standing(node)) as u16);
            for ply in &options.plies[options.span(place)] {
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
        let (context, space) = (self.context, self.context.space());
        let row = |row| {
            BTreeSet::from_iter(context.nodes(space.legal(self.side), row, self.side).map(|node| self.standing(node)))
        };
        let present = (0..space.rows()).into_par_iter().map(row).reduce(BTreeSet::new, |one, other| &one | &other);
        context.require_bytes("stages", 14.0 + present.len() as f64 * f64::from(self.horizon.ilog2() + 1) / 8.0)?;
        present.into_iter().try_for_each(|standing| self.search(standing).map(drop))
    }

    fn aims_alike(&self) -> bool {
        false
    }

    fn target(&self, node: Node, _: Rating) -> Result<Option<Arc<Forcing>>> {
        self.search(self.standing(node)).map(Some)
    }
}
