//! `endlore induce`

use std::{path::PathBuf, time::Duration};

use crate::{
    Error, Result, figures,
    mining::induce::{Search, induce},
    solver::{AtomicFile, Ending},
    words::percent,
};
use clap::Args;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice},
};

#[derive(Args)]
pub struct SearchOptions {
    /// Seconds to search for [default: 8 for three men, about 60 for four, 240 for five]
    #[arg(long, value_name = "SECONDS", alias = "time")]
    budget: Option<f64>,
    /// Stop after so many trials instead, which makes the search reproducible from its seed
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Settle for this horizon, and then seek the smallest strategy [default: the lowest that can be reached]
    #[arg(long, value_name = "H", value_parser = clap::value_parser!(u32).range(1..=4096))]
    horizon: Option<u32>,
    /// The greatest size allowed
    #[arg(long, value_name = "N", default_value_t = 100)]
    max_size: usize,
    /// The search's seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl SearchOptions {
    pub fn search(&self, ending: &Ending) -> Result<Search> {
        let seconds = |seconds| {
            Duration::try_from_secs_f64(seconds)
                .map_err(|_| Error::Input(format!("--budget takes seconds, not {seconds}")))
        };
        let usual = Search::new(ending).time.filter(|_| self.steps.is_none());
        let time = self.budget.map(seconds).transpose()?.or(usual);
        Ok(Search { horizon: self.horizon, max_size: self.max_size, time, steps: self.steps, seed: self.seed })
    }
}

/// An ending in which White has something to win with: strategies play White.
pub fn attacker_as_white(setup: &Setup, name: &str) -> Result<Ending> {
    let ending = setup.ending(name)?;
    let is_bare = |colour| ending.side(colour).count() == 1;
    if is_bare(crate::solver::Colour::White) && !is_bare(crate::solver::Colour::Black) {
        setup.out.notice(&format!("strategies play White, so {ending} is taken as {}", ending.swapped()));
        return Ok(ending.swapped());
    }
    Ok(ending)
}

/// Search for a short strategy for White that is proved on every won position
#[derive(Args)]
#[command(after_help = "Example:\n  endlore induce KRvK --horizon 3 -o krk.lore")]
pub struct Induce {
    /// The ending, White's men first
    ending: String,
    /// The .lore file to write
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    features: FeatureChoice,
    #[command(flatten)]
    concepts: Concepts,
}

impl Induce {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables) = (attacker_as_white(setup, &self.ending)?, setup.tables());
        let (search, context) = (self.search.search(&ending)?, self.concepts.context(setup, &tables, &ending)?);
        let features = self.features.features(context.scope())?;
        self.output.iter().try_for_each(|output| self.concepts.protect(output))?;
        let file = self.output.as_deref().map(AtomicFile::create).transpose()?;
        let induction = induce(&context, &features, &search)?;
        let strategy = &induction.best().strategy;
        let proof = strategy.player(&context)?.prove()?;
        if let Some(mut file) = file {
            file.append(
                strategy.write(context.scope(), &figures::remarks(&proof, &search, induction.steps)).as_bytes(),
            )?;
            file.commit()?;
        }
        setup.out.result(&figures::json(&proof), || format!("{}\n{}", strategy.statements(), figures::text(&proof)))?;
        let missed = search.horizon.filter(|&wanted| wanted < proof.horizon);
        if let Some(wanted) = missed {
            let share = percent(induction.most_proved, proof.won);
            setup.out.notice(&format!("horizon {wanted} was not reached: the best trial proved {share} there"));
        }
        Ok(u8::from(missed.is_some() || !proof.is_complete()))
    }
}
