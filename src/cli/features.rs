//! `endlore features`

use clap::Args;
use serde_json::json;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice},
    output::columns,
};
use crate::{
    Result, diagram,
    mining::concept::{BUILTINS, Program},
    notation::san,
    solver::Colour,
};

/// List an ending's features and concepts, each with its meaning and an example, and the language's built-ins
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore features KBBvKN --brief\n  endlore features KPvK --features on_key_square"
)]
pub struct Features {
    /// The ending, White's men first
    ending: String,
    #[command(flatten)]
    concepts: Concepts,
    #[command(flatten)]
    only: FeatureChoice,
    /// A line for each, with no example
    #[arg(long)]
    brief: bool,
}

impl Features {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables) = (setup.ending(&self.ending)?, setup.tables());
        let scope = self.concepts.scope(&ending)?;
        // Past five men, even finding an example takes gigabytes.
        let context = (!self.brief && ending.men().len() <= 5)
            .then(|| self.concepts.context(setup, &tables, &ending).ok())
            .flatten();
        let others = if self.only.list.is_some() { vec![] } else { scope.concepts()? };
        let (mut lists, mut text) = ([Vec::new(), Vec::new()], String::new());
        for ((title, features), listed) in
            [("Features", self.only.features(&scope)?), ("Concepts", others)].into_iter().zip(&mut lists)
        {
            let (mut rows, mut cards) = (Vec::new(), String::new());
            for feature in &features {
                let program = Program::compile_for_moves(&scope, Colour::White, [(&feature.usage, None)])?;
                let oriented = program.oriented && scope.group().len() > 1;
                let marks = [
                    (!program.is_oracle_free(), "oracle: "),
                    (program.about_move, "of a move: "),
                    (oriented, "read in the canonical orientation: "),
                ];
                let meaning =
                    marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect::<String>() + &feature.meaning;
                let usage = Some(feature.usage.text()).filter(|&usage| usage != feature.name).unwrap_or_default();
                let example = match context.as_ref().map(|context| context.example(&feature.usage)).transpose() {
                    Err(crate::mining::Error::Solver(crate::solver::Error::Missing { .. })) => None,
                    example => example?.flatten(),
                };
                cards += format!("{}  {usage}", feature.name).trim_end();
                cards += &format!("\n  {meaning}\n");
                let shown = example.as_ref().map(|(position, played, value)| {
                    let played = played.map(|played| san(position, played));
                    cards += &format!(
                        "  {value} {}in {position}\n{}",
                        played.as_ref().map_or(String::new(), |played| format!("for {played} ")),
                        diagram::text(position)
                    );
                    json!({"fen": position.to_string(), "san": played, "value": value})
                });
                cards += "\n";
                rows.push(vec![feature.name.clone(), usage.into(), meaning]);
                listed.push(json!({
                    "name": feature.name, "meaning": feature.meaning, "definition": feature.definition, "oracle_free": program.is_oracle_free(),
                    "oriented": oriented, "about_move": program.about_move, "example": shown,
                }));
            }
            if !features.is_empty() {
                text += &format!(
                    "{title} of {ending}\n{}",
                    if context.is_some() { format!("\n{cards}") } else { columns(&rows, 0..0) + "\n" }
                );
            }
        }
        let builtins =
            BUILTINS.iter().map(|builtin| json!({"signature": builtin.signature, "meaning": builtin.meaning}));
        let json = json!({"features": lists[0], "concepts": lists[1], "builtins": Vec::from_iter(builtins)});
        let builtins: Vec<_> =
            BUILTINS.iter().map(|builtin| vec![builtin.signature.into(), builtin.meaning.into()]).collect();
        setup
            .out
            .result(&json, || {
                if self.only.list.is_some() { text } else { format!("{text}Built-ins\n{}", columns(&builtins, 0..0)) }
            })
            .map(|()| 0)
    }
}
