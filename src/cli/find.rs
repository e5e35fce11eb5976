//! `endlore find`

use clap::Args;
use endlore::{Result, diagram, mining::dataset::Population, words};
use serde_json::json;

use super::{
    Setup,
    concepts::{Concepts, Filter},
};

/// Count and list the positions in which a condition holds
#[derive(Args)]
#[command(after_help = "Example:\n  endlore find KRvKB --where 'win and depth == 18' --diagrams")]
pub struct Find {
    /// The ending, White's men first
    ending: String,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    concepts: Concepts,
    /// The most symmetry classes to list; 0 only counts
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: usize,
    /// Draw each position
    #[arg(long)]
    diagrams: bool,
}

impl Find {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables) = (setup.ending(&self.ending)?, setup.tables());
        let context = self.concepts.context(setup, &tables, &ending)?;
        let condition = self.filter.condition(setup, context.scope())?;
        let found = Population::new(&context, self.filter.turn(), condition.as_ref())?;
        let (classes, positions) = (found.classes(), found.positions(&context));
        let listed = found.iter(&context).take(self.limit).collect::<endlore::mining::Result<Vec<_>>>()?;
        let json = json!({"classes": classes, "positions": positions, "fens": Vec::from_iter(listed.iter().map(ToString::to_string))});
        setup.out.result(&json, || {
            let drawn = |position| if self.diagrams { diagram::text(position) + "\n" } else { String::new() };
            let lines: String = listed.iter().map(|position| format!("{position}\n{}", drawn(position))).collect();
            let rest = if listed.len() < classes && self.limit > 0 { "; --limit lists more" } else { "" };
            // A comment, so that `probe --file` takes the list as it is.
            format!("{lines}# {}, {}{rest}", words::counted(classes, "class"), words::counted(positions, "position"))
        })?;
        Ok(0)
    }
}
