//! `test`

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{
    Command, Files, Job, Respond, Response,
    options::{ChoicesOf, Concepts, Filter},
};
use crate::{
    Result,
    analysis::evidence::{Evidence, Question},
    mining::{Formula, dataset::Hypothesis},
    render,
};

const WHITE_WINS: &str = "if white_to_move then win else loss";

/// Test a concept on every position: its coverage, precision, depths and rank correlation, with counterexamples
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[command(after_help = "Examples:\n  endlore test KPvK on_key_square --turn white\n  \
                        endlore test KBBvKN two_paths --where win --turn white --claim '45 <= depth <= 55'")]
#[serde(default)]
pub struct Test {
    /// The ending, White's men first
    pub ending: String,
    /// A condition or a number
    #[arg(allow_hyphen_values = true)]
    pub concept: String,
    /// What is claimed to hold wherever the concept does [default: that White wins]
    #[arg(long, value_name = "EXPR")]
    pub claim: Option<String>,
    /// A trivial feature whose rank correlation stands beside the concept's
    #[arg(long, value_name = "EXPR", default_value_t = Test::default().baseline)]
    pub baseline: String,
    /// The most counterexamples to list
    #[arg(long, value_name = "N", default_value_t = Test::default().examples)]
    pub examples: usize,
    /// The positions to test on.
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
}

impl Default for Test {
    fn default() -> Test {
        Test {
            ending: String::new(),
            concept: String::new(),
            claim: None,
            baseline: "distance(K, k)".into(),
            examples: 3,
            filter: Filter::default(),
            concepts: Concepts::default(),
            strategies: ChoicesOf::default(),
        }
    }
}

impl Command for Test {
    type Response = Evidence;

    fn files(&self) -> Files {
        Files::none().reading(&self.concepts.files).reading(self.strategies.files())
    }

    fn run(&self, job: &Job, respond: Respond<Evidence>) -> Result<()> {
        let context = self.strategies.context(job, &self.concepts, &self.ending)?;
        let claim = Formula::parse("--claim", self.claim.as_deref().unwrap_or(WHITE_WINS))?;
        let concept = context.scope().feature("the concept", &self.concept)?;
        let baseline = context.scope().feature("--baseline", &self.baseline)?;
        let population = self.filter.population(job, &context)?;
        let test = Hypothesis::test(&context, population, [&concept, &baseline], &claim, self.examples)?;
        let question = Question {
            concept: concept.name,
            baseline: baseline.name,
            claim: self.claim.clone(),
            turn: self.filter.turn(),
            condition: self.filter.condition.clone(),
        };
        respond(Evidence::new(question, test, job.scoring().metric))
    }
}

impl Response for Evidence {
    fn text(&self) -> String {
        render::concepts::evidence(self)
    }
}
