//! `induce`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    files::{save, save_for_now},
    options::{Concepts, FeatureChoice, SearchLimits, StrategySource, attacker_as_white, typed},
    prove::{Proved, note_metric},
};
use crate::{
    Error, Result,
    analysis::{
        frontier::{FrontierPoint, frontier},
        learning::inventions,
        search::StrategySearch,
        strategies::refuse_rule50,
    },
    mining::{
        self, Context, Document, Feature, Scope,
        induce::Induction,
        strategy::{Strategy, accidents},
    },
    render::{self, plot, words::percent},
    solver::AtomicFile,
};

const UNFINISHED: &str = "The best so far of a search that has not ended; `induce --resume` goes on from it.";

/// Search for a short strategy for White that is proved on every won position
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore induce KBNvK --plain --horizon 6 -o kbnk.lore\n  \
                        endlore induce KRvK --horizon 3 -o krk.lore")]
#[serde(default)]
pub struct Induce {
    /// The ending, White's men first
    pub ending: String,
    /// Find a plain method, whose goals are diagrams that a person can learn
    #[arg(long)]
    pub plain: bool,
    /// The .lore file to write
    #[arg(short, long, value_name = "F")]
    pub output: Option<PathBuf>,
    /// Puts that file's text in the response, for callers that have no files.
    #[arg(skip)]
    pub lore: bool,
    /// A strategy to repair or shorten: a .lore file, or a shipped one
    #[arg(long, value_name = "STRATEGY")]
    pub from: Option<StrategySource>,
    /// Go on from the strategy in the output file, which always holds the best so far
    #[arg(long, requires = "output", conflicts_with = "from")]
    pub resume: bool,
    /// Offer the ending's concepts and new compositions of the built-ins too
    #[arg(long)]
    pub invent: bool,
    /// Withhold the concepts that are written for the ending
    #[arg(long, conflicts_with = "invent")]
    pub general: bool,
    /// Offer how each two men stand to one another too, such as `same_colour(B, N)`
    #[arg(long, requires = "plain")]
    pub relations: bool,
    /// An SVG file for the frontier of size against horizon
    #[arg(long, value_name = "F")]
    pub plot: Option<PathBuf>,
    /// What to look for, and for how long.
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: SearchLimits,
    /// What goals are made from.
    #[command(flatten)]
    #[serde(flatten)]
    pub features: FeatureChoice,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
}

/// The best strategy that a search found. Its markup is a plot of the frontier.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Induced {
    /// Its goals and horizon.
    #[serde(skip)]
    pub strategy: Strategy,
    /// Its proof.
    #[serde(flatten)]
    pub proved: Proved,
    /// The least size found for each horizon.
    pub frontier: Vec<FrontierPoint>,
    /// How many of its tests look like accidents of the search rather than chess.
    pub accidents: usize,
    /// It as a `.lore` file that stands alone, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lore: Option<String>,
    /// The horizon that was asked for, if it was not reached.
    #[serde(skip)]
    pub missed_horizon: Option<u32>,
}

impl Command for Induce {
    type Response = Induced;

    fn files(&self) -> Files {
        let start = self.from.as_ref().and_then(StrategySource::path);
        Files::none()
            .reading(start)
            .reading(&self.concepts.files)
            .writing_as(Content::Lore, &self.output)
            .writing_as(Content::Svg, &self.plot)
    }

    fn run(&self, job: &Job, respond: Respond<Induced>) -> Result<()> {
        self.check_options()?;
        refuse_rule50(job.scoring())?;
        note_metric(job);
        let ending = attacker_as_white(job, &self.ending)?;
        let mut search = self.limits.search(&ending, self.plain)?;
        search.start = self.start(job)?;
        let scope = search.start.iter().try_fold(self.concepts.scope(job, &ending)?, Scope::with)?;
        let context = Context::new(job.tables(), scope, job.scoring())?;
        let induction = self.search(&context, &search)?;

        let strategy = induction.best().strategy.clone();
        let player = strategy.player(&context)?;
        let proof = player.prove()?;
        let remarks = render::proof::remarks(&proof, &search, induction.steps, &self.typed());
        let lore = render::method::labelled_lore(&player, &proof, &remarks)?;
        let frontier = frontier(&induction);
        if let Some(path) = &self.output {
            save(path, &lore)?;
        }
        if let Some(path) = &self.plot {
            save(path, &plot::frontier(&frontier)?)?;
        }
        if search.was_untried(&induction) {
            job.notice(&format!("note: {}", render::findings::UNTRIED));
        }
        let missed_horizon = search.limits.horizon.filter(|&wanted| wanted < proof.horizon);
        if let Some(wanted) = missed_horizon {
            let share = percent(induction.most_proved, proof.won);
            let limit = if self.plain { "budget and the goals" } else { "size" };
            job.notice(&format!(
                "horizon {wanted} was not reached within the {limit} allowed: the best trial proved {share} there"
            ));
        }
        respond(Induced {
            accidents: accidents(&strategy.goals),
            strategy,
            proved: Proved::new(proof),
            frontier,
            lore: self.lore.then_some(lore),
            missed_horizon,
        })
    }
}

impl Induce {
    fn check_options(&self) -> Result<()> {
        if self.resume && (self.output.is_none() || self.from.is_some()) {
            return Err(Error::Input("`resume` needs `output`, and cannot be used with `from`".into()));
        }
        if self.general && self.invent {
            return Err(Error::Input("`general` cannot be used with `invent`".into()));
        }
        if self.relations && !self.plain {
            return Err(Error::Input("`relations` needs `plain`".into()));
        }
        Ok(())
    }

    /// The strategy to go on from, if there is one.
    fn start(&self, job: &Job) -> Result<Option<Document>> {
        match &self.output {
            Some(output) if self.resume && output.exists() => Ok(Some(Document::read(output)?)),
            _ => self.from.as_ref().map(|source| source.document(job)).transpose(),
        }
    }

    fn offered_features(&self, scope: &Scope) -> Result<Vec<Feature>> {
        let mut features = self.features.features(scope)?;
        if self.general {
            features.retain(|feature| scope.is_general(feature));
        }
        if self.relations {
            features.extend(scope.relations());
        }
        if self.invent {
            features.extend(inventions(scope)?);
        }
        Ok(features)
    }

    fn search(&self, context: &Context, search: &StrategySearch) -> Result<Induction> {
        let features = self.offered_features(context.scope())?;
        // A file that cannot be written should show now, and not after minutes of search.
        for path in self.output.iter().chain(&self.plot) {
            AtomicFile::create(path)?;
        }
        search.run(context, &features, &|strategy| self.keep(context.scope(), strategy))
    }

    /// Saves the best strategy so far. A file that is there already is replaced only by something that has goals.
    fn keep(&self, scope: &Scope, strategy: &Strategy) -> mining::Result<()> {
        if let Some(output) = &self.output
            && !(strategy.goals.is_empty() && output.exists())
        {
            save_for_now(output, &strategy.write(scope, &[UNFINISHED.into()]))?;
        }
        Ok(())
    }

    /// The options that shape the search, besides its limits, as they would be typed into a shell.
    fn typed(&self) -> String {
        let mut options = String::new();
        for (flag, is_set) in [
            (" --invent", self.invent),
            (" --general", self.general),
            (" --relations", self.relations),
            (" --resume", self.resume),
        ] {
            if is_set {
                options += flag;
            }
        }
        options += &typed("from", self.from.as_ref().map(StrategySource::name));
        options + &self.features.typed() + &self.concepts.typed()
    }
}

impl Response for Induced {
    fn text(&self) -> String {
        let proof = render::proof::text(&self.proved.proof);
        let frontier = render::proof::frontier(&self.frontier, self.proved.proof.not_plain.is_none());
        format!("{}\n{proof}Horizons reached: {frontier}.", self.strategy.statements())
    }

    fn markup(&self) -> Result<Option<String>> {
        plot::frontier(&self.frontier).map(Some)
    }

    fn exit_code(&self) -> u8 {
        if self.missed_horizon.is_some() { 1 } else { self.proved.exit_code() }
    }
}
