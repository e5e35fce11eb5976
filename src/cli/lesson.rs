//! `endlore lesson`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{
    Setup,
    output::{refuse_to_overwrite, save},
    strategy::StrategyFile,
};
use crate::{Result, lesson, notation::numbered, report};

/// Teach a strategy: each stage in plain English, with a diagram, a model game and its exceptions
#[derive(Args)]
#[command(after_help = "Example:\n  endlore lesson kbnk-induced -o lesson.html")]
pub struct Lesson {
    #[command(flatten)]
    file: StrategyFile,
    /// An HTML file to write too
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
}

impl Lesson {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        self.output.iter().try_for_each(|output| refuse_to_overwrite(self.file.strategy.as_ref(), output))?;
        let tables = setup.tables();
        let (plan, context) = self.file.load(setup, &tables, None)?;
        let agent = plan.agent(&context)?;
        let proof = agent.prove()?;
        let chapters = lesson::chapters(&agent, &proof)?;
        if let Some(output) = &self.output {
            save(output, &report::lesson(&agent, &proof, &chapters)?)?;
        }
        let each = |own: &lesson::Chapter| {
            let exception =
                own.exception.as_ref().map(|(words, example)| json!({"words": words, "fen": example.to_string()}));
            json!({
                "name": own.name, "tests": own.explanation.tests, "terms": own.explanation.terms, "fen": own.start.to_string(),
                "game": numbered(&own.start, &own.line).join(" "), "exception": exception,
            })
        };
        setup
            .out
            .result(&json!({"chapters": Vec::from_iter(chapters.iter().map(each))}), || lesson::text(&chapters, &proof))
            .map(|()| 0)
    }
}
