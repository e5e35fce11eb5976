//! `endlore induce`

use std::{path::PathBuf, time::Duration};

use clap::Args;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice},
    output::{option, refuse_to_overwrite, save},
};
use crate::{
    Error, Result, figures, learning,
    mining::{
        Context, Document, Scope,
        induce::{Guidance, Search, induce_with},
        strategy::{Strategy, accidents},
    },
    plot,
    solver::{AtomicFile, Ending},
    strategies,
    words::percent,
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
    /// A strategy to repair or shorten: a .lore file, or a shipped one
    #[arg(long, value_name = "STRATEGY")]
    from: Option<String>,
    /// Go on from the strategy in the output file, which always holds the best so far
    #[arg(long, requires = "output", conflicts_with = "from")]
    resume: bool,
    /// Offer the ending's concepts and new compositions of the built-ins too
    #[arg(long)]
    invent: bool,
    /// Withhold the concepts that are written for the ending
    #[arg(long, conflicts_with = "invent")]
    general: bool,
    /// An SVG file for the frontier of size against horizon
    #[arg(long, value_name = "F")]
    plot: Option<PathBuf>,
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
        let resumed =
            self.output.as_ref().filter(|output| self.resume && output.exists()).map(|output| Document::read(output));
        let document = resumed.transpose()?.map(Ok).or(self.from.as_deref().map(strategies::find)).transpose()?;
        let scope = document.iter().try_fold(self.concepts.scope(&ending)?, Scope::with)?;
        let (search, context) = (self.search.search(&ending)?, Context::new(&tables, scope, setup.scoring)?);
        let (scope, start) = (context.scope(), document.as_ref().map(Strategy::from_document).transpose()?);
        let mut features = self.features.features(scope)?;
        features.retain(|feature| !self.general || scope.is_general(feature));
        features.extend(if self.invent { learning::inventions(scope)? } else { vec![] });
        self.output.iter().try_for_each(|output| self.concepts.protect(output))?;
        self.from.iter().zip(&self.output).try_for_each(|(from, output)| refuse_to_overwrite(from.as_ref(), output))?;
        [&self.output, &self.plot].into_iter().flatten().try_for_each(|path| AtomicFile::create(path).map(drop))?;
        let write = |strategy: &Strategy, remarks: &[String]| -> crate::mining::Result<()> {
            let Some(mut file) = self.output.as_deref().map(AtomicFile::create).transpose()? else { return Ok(()) };
            file.append(strategy.write(scope, remarks).as_bytes())?;
            Ok(file.commit()?)
        };
        // A resumed file is replaced only by something that has goals too.
        let keep = |strategy: &Strategy| match strategy.goals.is_empty()
            && self.output.as_ref().is_some_and(|output| output.exists())
        {
            true => Ok(()),
            false => write(
                strategy,
                &["The best so far of a search that has not ended; `induce --resume` goes on from it.".into()],
            ),
        };
        let mut guidance = Guidance::default();
        guidance.start = start.as_ref();
        guidance.keep = Some(&keep);
        let induction = induce_with(&context, &features, &search, &guidance)?;
        let strategy = &induction.best().strategy;
        let proof = strategy.player(&context)?.prove()?;
        let mut remarks = figures::remarks(&proof, &search, induction.steps);
        let flags = [(self.invent, " --invent"), (self.general, " --general"), (self.resume, " --resume")];
        remarks[0].extend(flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1));
        remarks[0] += &option("from", self.from.as_ref());
        remarks[0] += &(option("features", self.features.list.as_ref()) + &self.concepts.options());
        write(strategy, &remarks)?;
        if let Some(path) = &self.plot {
            save(path, &plot::frontier(&induction)?)?;
        }
        let frontier = Vec::from_iter(induction.frontier.iter().map(|found| (found.strategy.horizon, found.size)));
        let mut json = figures::json(&proof);
        json["frontier"] =
            frontier.iter().map(|(horizon, size)| serde_json::json!({"horizon": horizon, "size": size})).collect();
        json["accidents"] = accidents(&strategy.goals).into();
        let frontier =
            Vec::from_iter(frontier.iter().map(|(horizon, size)| format!("{horizon} at size {size}"))).join("; ");
        setup.out.result(&json, || {
            format!("{}\n{}Horizons reached: {frontier}.", strategy.statements(), figures::text(&proof))
        })?;
        let missed = search.horizon.filter(|&wanted| wanted < proof.horizon);
        if let Some(wanted) = missed {
            let share = percent(induction.most_proved, proof.won);
            setup.out.notice(&format!(
                "horizon {wanted} was not reached within the size allowed: the best trial proved {share} there"
            ));
        }
        Ok(u8::from(missed.is_some() || !proof.is_complete()))
    }
}
