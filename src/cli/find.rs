//! `endlore find`

use crate::{
    Result, diagram,
    mining::dataset::{Population, families},
    solver::Position,
    words,
};
use clap::Args;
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
    /// List EPD, with each position's result and depth
    #[arg(long)]
    epd: bool,
    /// Group the listed positions into families, in which each differs from another by at most so many men's squares
    #[arg(long, value_name = "MEN", num_args = 0..=1, default_missing_value = "1", value_parser = clap::value_parser!(u8).range(1..=6))]
    families: Option<u8>,
}

impl Find {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables) = (setup.ending(&self.ending)?, setup.tables());
        let context = self.concepts.context(setup, &tables, &ending)?;
        let condition = self.filter.condition(setup, context.scope())?;
        let found = Population::new(&context, self.filter.turn(), condition.as_ref())?;
        let (classes, positions) = (found.classes(), found.positions(&context));
        let listed = found.iter(&context).take(self.limit).collect::<crate::mining::Result<Vec<_>>>()?;
        let groups = self.families.map(|men| families(&listed, men.into())).transpose()?;
        let epd = |position: &Position| -> Result<String> {
            let (value, fen) = (tables.value(position, setup.scoring)?, position.to_string());
            let depth =
                value.depth().map_or(String::new(), |depth| format!(" c1 \"{} {depth}\";", setup.scoring.metric));
            Ok(format!(
                "{} c0 \"{}\";{depth}",
                fen.trim_end_matches(" 0 1"),
                value.outcome().map_or("", |outcome| outcome.name())
            ))
        };
        let written = listed
            .iter()
            .map(|position| if self.epd { epd(position) } else { Ok(position.to_string()) })
            .collect::<Result<Vec<_>>>()?;
        let mut json = json!({"classes": classes, "positions": positions, "fens": Vec::from_iter(listed.iter().map(ToString::to_string))});
        json.as_object_mut().expect("an object").extend(
            groups
                .iter()
                .map(|groups| ("families".into(), json!(groups)))
                .chain(self.epd.then(|| ("epds".into(), json!(written)))),
        );
        setup.out.result(&json, || {
            let line = |place: usize| {
                format!(
                    "{}\n{}",
                    written[place],
                    if self.diagrams { diagram::text(&listed[place]) + "\n" } else { String::new() }
                )
            };
            let family = |(number, family): (usize, &Vec<usize>)| {
                format!(
                    "# family {number}: {}\n{}",
                    words::counted(family.len(), "class"),
                    family.iter().copied().map(line).collect::<String>()
                )
            };
            let lines: String = groups.as_ref().map_or_else(
                || (0..listed.len()).map(line).collect(),
                |groups| (1..).zip(groups).map(family).collect(),
            );
            let rest = if listed.len() < classes && self.limit > 0 { "; --limit lists more" } else { "" };
            // A comment, so that `probe --file` takes the list as it is.
            format!("{lines}# {}, {}{rest}", words::counted(classes, "class"), words::counted(positions, "position"))
        })?;
        Ok(0)
    }
}
