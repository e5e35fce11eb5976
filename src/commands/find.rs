//! `find`

use clap::{Args, builder::ArgPredicate};
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{ChoicesOf, Concepts, Filter, within},
};
use crate::{Result, analysis::matches::Matches, render};

/// Count and list the positions in which a condition holds
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(after_help = "Example:\n  endlore find KRvKB --where 'win and depth == 18' --diagrams")]
#[serde(default)]
pub struct Find {
    /// The ending, White's men first
    pub ending: String,
    /// The condition.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The strategies whose choices are features.
    #[command(flatten)]
    #[serde(flatten)]
    pub strategies: ChoicesOf,
    /// The most symmetry classes to list; 0 only counts. With --families the default is 5000
    #[arg(long, value_name = "N", default_value_t = Find::default().limit)]
    #[arg(default_value_if("families", ArgPredicate::IsPresent, "5000"))]
    pub limit: usize,
    /// Draw each position
    #[arg(long)]
    pub diagrams: bool,
    /// List EPD, with each position's result and depth
    #[arg(long)]
    pub epd: bool,
    /// Group the listed positions into families, in which each differs from another by at most so many men's squares
    #[arg(long, value_name = "MEN", num_args = 0..=1, default_missing_value = "1")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=6))]
    pub families: Option<u8>,
}

impl Default for Find {
    fn default() -> Find {
        Find {
            ending: String::new(),
            filter: Filter::default(),
            concepts: Concepts::default(),
            strategies: ChoicesOf::default(),
            limit: 100,
            diagrams: false,
            epd: false,
            families: None,
        }
    }
}

/// The positions that match, and whether to draw them.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Found {
    /// The positions.
    pub matches: Matches,
    #[serde(skip)]
    diagrams: bool,
}

impl Command for Find {
    type Response = Found;

    fn files(&self) -> Files {
        Files::none().reading(&self.concepts.files).reading(self.strategies.files())
    }

    fn run(&self, job: &Job, respond: Respond<Found>) -> Result<()> {
        within("families", self.families, 1..=6)?;
        let context = self.strategies.context(job, &self.concepts, &self.ending)?;
        let population = self.filter.population(job, &context)?;
        let mut matches = Matches::new(&context, &population, self.limit)?;
        if let Some(men) = self.families {
            matches.add_families(men.into())?;
            if matches.listed.len() < matches.classes {
                job.notice(&format!(
                    "only the first {} of the {} classes are grouped",
                    matches.listed.len(),
                    matches.classes
                ));
            }
        }
        if self.epd {
            matches.add_epds(job.tables(), job.scoring())?;
        }
        respond(Found { matches, diagrams: self.diagrams })
    }
}

impl Response for Found {
    fn text(&self) -> String {
        render::concepts::matches(&self.matches, self.diagrams)
    }
}
