//! `endlore chart`

use std::path::PathBuf;

use clap::Args;

use super::{Setup, batch::SyzygyFolder, concepts::Concepts, output::save};
use crate::{
    Result, chart,
    judge::Judge,
    mining::{Formula, concept::Program},
    solver::{Colour, Position},
    strategies,
};

/// Draw a depthchart: fix all the men but one, and show what holds with him on each square
#[derive(Args)]
#[command(after_help = "Examples:\n  endlore chart '4k3/R7/4K3/8/4b3/8/8/8 w' --vary b -o bishop.svg\n  \
                        endlore chart 'WKc7 BKc4' --add P --show on_key_square")]
pub struct Chart {
    /// The position
    #[arg(required = true)]
    position: Vec<String>,
    /// The man that goes round, by his square or FEN letter
    #[arg(long, value_name = "MAN", default_value = "k")]
    vary: String,
    /// Add the man with this FEN letter instead, as Roycroft does
    #[arg(long, value_name = "LETTER", conflicts_with = "vary")]
    add: Option<String>,
    /// depth, result, or any number or condition
    #[arg(long, value_name = "WHAT", default_value = "depth", allow_hyphen_values = true)]
    show: String,
    /// Show a strategy's look-ahead instead
    #[arg(long, conflicts_with = "show")]
    strategy: Option<String>,
    /// An SVG file to write too
    #[arg(short, long, value_name = "F")]
    output: Option<PathBuf>,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    syzygy: SyzygyFolder,
}

impl Chart {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (position, tables) = (Position::from_fen(&setup.variant, &self.position.join(" "))?, setup.tables());
        let chart = chart::Chart::new(&position, self.add.as_ref().unwrap_or(&self.vary), self.add.is_some())?;
        let chart = if let Some(name) = &self.strategy {
            let (document, own) = (strategies::find(name)?, chart.position().ending()?.to_string());
            let ending = setup.ending_of(&document, document.ending.is_none().then_some(&*own))?;
            let (plan, context) =
                strategies::load(&tables, &document, &ending, &self.concepts.documents()?, setup.scoring)?;
            chart.look_ahead(&plan.agent(&context)?)?
        } else if ["depth", "result"].contains(&&*self.show) {
            chart.values(Judge::new(&tables, setup.scoring, self.syzygy.open(setup)?.as_ref()), self.show == "depth")?
        } else {
            // The shipped concepts are written with White as the stronger side.
            let (formula, ending) = (Formula::parse("--show", &self.show)?, chart.position().ending()?);
            let suits = |ending: &_| {
                self.concepts
                    .scope(ending)
                    .is_ok_and(|scope| Program::compile(&scope, Colour::White, [(&formula, None)]).is_ok())
            };
            let ending = if !suits(&ending) && suits(&ending.swapped()) { ending.swapped() } else { ending };
            chart.concept(&self.concepts.context(setup, &tables, &ending)?, &formula)?
        };
        self.output
            .iter()
            .try_for_each(|output| self.concepts.protect(output).and_then(|()| save(output, &chart.svg())))?;
        setup.out.result(&chart.json(), || chart.text()).map(|()| 0)
    }
}
