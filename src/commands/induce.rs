//! `induce`

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Content, Files, Job, Respond, Response,
    files::{save, save_for_now},
    options::{Concepts, FeatureChoice, SearchLimits, StrategySource, Turn, attacker_as_white, typed},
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
        self, Context, Document, Feature, Formula, Scope,
        induce::Induction,
        strategy::{Role, Strategy, accidents},
    },
    render::{self, plot, words::percent},
    solver::{AtomicFile, Colour},
};

const UNFINISHED: &str = "The best so far of a search that has not ended; `induce --resume` goes on from it.";
const UNPROVED: &str =
    "the search ended with too few goals; give it a larger --budget, --horizon or --max-goals, or go on with --resume";

/// Search for a short strategy that is proved to win every won position, or a defence that holds every drawn one
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore induce KBNvK --plain --horizon 6 -o kbnk.lore\n  \
                        endlore induce KRvKB --side black -o defence.lore\n  \
                        endlore induce KRvK --horizon 3 -o krk.lore")]
#[serde(default)]
pub struct Induce {
    /// The ending, White's men first
    pub ending: String,
    /// Find a plain method, whose goals are diagrams that a person can learn
    #[arg(long)]
    pub plain: bool,
    /// The side to play; for black, find a plain defence [default: that of --from with --plain, or white]
    #[arg(long)]
    pub side: Option<Turn>,
    /// Find a plain method for just the positions in which a condition holds [default: the start of --from]
    #[arg(long, value_name = "EXPR")]
    pub start: Option<String>,
    /// Keep the goals of --from and their names, narrow any that is unsound, and add plain ones after them
    #[arg(long, requires = "from")]
    pub keep: bool,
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
    #[arg(long)]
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
    /// The side that it plays, and from where.
    #[serde(skip)]
    pub role: Role,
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
        let mut search = self.limits.search(&ending, self.is_plain())?;
        search.start = self.given(job)?;
        search.keeps_goals = self.keep;
        search.role = self.role(search.start.as_ref())?;
        if self.limits.max_size.is_some() && (self.keep || !search.role.is_whole_attack()) {
            return Err(Error::Input(
                "a defence, a start or --keep is limited by --max-goals, not by --max-size".into(),
            ));
        }
        let scope = search.start.iter().try_fold(self.concepts.scope(job, &ending)?, Scope::with)?;
        let context = Context::new(job.tables(), scope, job.scoring())?;
        let induction = self.search(&context, &search)?;

        let strategy = induction.best().strategy.clone();
        let plan = search.role.plan(&strategy);
        let agent = plan.agent(&context)?;
        let proof = agent.prove()?;
        let remarks = render::proof::remarks(&proof, &search, induction.steps, &self.typed());
        let lore = render::method::labelled_lore_of(&agent, &strategy, &proof, &remarks)?;
        let frontier = if proof.is_complete() { frontier(&induction) } else { Vec::new() };
        if let Some(path) = &self.output {
            save(path, &lore)?;
        }
        if let Some(path) = &self.plot {
            save(path, &plot::frontier(&frontier)?)?;
        }
        if !proof.is_complete() {
            job.notice(UNPROVED);
        } else if search.was_untried(&induction) {
            job.notice(&format!("note: {}", render::findings::UNTRIED));
        }
        let missed_horizon = search.limits.horizon.filter(|&wanted| wanted < proof.horizon);
        if let Some(wanted) = missed_horizon {
            let limit = if self.is_plain() { "budget and the goals" } else { "size" };
            let mut notice = format!("horizon {wanted} was not reached within the {limit} allowed");
            if search.role.is_whole_attack() {
                notice += &format!(": the best trial proved {} there", percent(induction.most_proved, proof.won));
            }
            job.notice(&notice);
        }
        respond(Induced {
            accidents: accidents(&strategy.goals),
            strategy,
            role: search.role,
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
        if self.relations && !self.is_plain() {
            return Err(Error::Input("--relations needs --plain".into()));
        }
        if self.keep && self.from.is_none() {
            return Err(Error::Input("`keep` needs `from`".into()));
        }
        Ok(())
    }

    /// Only a plain search can defend, play from a start, or keep goals.
    fn is_plain(&self) -> bool {
        self.plain || self.side == Some(Turn::Black) || self.start.is_some() || self.keep
    }

    /// What the options leave open is as in the strategy that a plain search goes on from.
    fn role(&self, given: Option<&Document>) -> Result<Role> {
        let mut role = match given.filter(|_| self.is_plain()) {
            Some(given) => Role { side: given.side, start: given.start.clone() },
            None => Role::default(),
        };
        if let Some(side) = self.side {
            role.side = side.into();
        }
        if let Some(start) = &self.start {
            role.start = Some(Formula::parse("--start", start)?);
        }
        Ok(role)
    }

    /// The strategy to go on from, if there is one.
    fn given(&self, job: &Job) -> Result<Option<Document>> {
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
        search.run(context, &features, &|strategy| self.save_so_far(context.scope(), &search.role, strategy))
    }

    /// Saves the best strategy so far. A file that is there already is replaced only by something that has goals.
    fn save_so_far(&self, scope: &Scope, role: &Role, strategy: &Strategy) -> mining::Result<()> {
        if let Some(output) = &self.output
            && !(strategy.goals.is_empty() && output.exists())
        {
            save_for_now(output, &strategy.write_as(role, scope, &[UNFINISHED.into()]))?;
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
            (" --keep", self.keep),
        ] {
            if is_set {
                options += flag;
            }
        }
        options += &typed("side", self.side.map(|side| Colour::from(side).name()));
        options += &typed("start", self.start.as_ref());
        options += &typed("from", self.from.as_ref().map(StrategySource::name));
        options + &self.features.typed() + &self.concepts.typed()
    }
}

impl Response for Induced {
    fn text(&self) -> String {
        let proof = render::proof::text(&self.proved.proof);
        let text = format!("{}{}\n{proof}", self.role.statements(), self.strategy.statements());
        if self.frontier.is_empty() {
            return text.trim_end().into();
        }
        let frontier = render::proof::frontier(&self.frontier, self.proved.proof.not_plain.is_none());
        format!("{text}Horizons reached: {frontier}.")
    }

    fn markup(&self) -> Result<Option<String>> {
        plot::frontier(&self.frontier).map(Some)
    }

    fn exit_code(&self) -> u8 {
        if self.missed_horizon.is_some() { 1 } else { self.proved.exit_code() }
    }
}
