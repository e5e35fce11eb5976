//! `features`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{Concepts, FeatureChoice},
};
use crate::{Result, analysis::glossary::Glossary, render};

/// Past so many men, even finding an example takes gigabytes.
const MOST_MEN_FOR_EXAMPLES: usize = 5;

/// List an ending's features and concepts, each with its meaning and an example, and the language's built-ins
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[command(
    after_help = "Examples:\n  endlore features KBBvKN --brief\n  endlore features KPvK --features on_key_square"
)]
#[serde(default)]
pub struct Features {
    /// The ending, White's men first
    pub ending: String,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The only ones to describe.
    #[command(flatten)]
    #[serde(flatten)]
    pub only: FeatureChoice,
    /// A line for each, with no example
    #[arg(long)]
    pub brief: bool,
}

impl Command for Features {
    type Response = Glossary;

    fn files(&self) -> Files {
        Files::none().reading(&self.concepts.files)
    }

    fn run(&self, job: &Job, respond: Respond<Glossary>) -> Result<()> {
        let ending = job.ending(&self.ending)?;
        let scope = self.concepts.scope(job, &ending)?;
        let wants_examples = !self.brief && ending.men().len() <= MOST_MEN_FOR_EXAMPLES;
        let context = if wants_examples { self.concepts.context(job, &ending).ok() } else { None };
        let selection = if self.only.list.is_some() { Some(self.only.features(&scope)?) } else { None };
        respond(Glossary::new(&scope, selection, context.as_ref())?)
    }
}

impl Response for Glossary {
    fn text(&self) -> String {
        render::concepts::glossary(self)
    }
}
