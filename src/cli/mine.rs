//! `endlore mine`

use std::path::PathBuf;

use crate::{
    Result, figures,
    mine::{FILES, Findings, mine},
    solver::{Colour, size},
    words::{self, counted, grouped, percent},
};
use clap::Args;

use super::{
    Setup,
    concepts::{Concepts, FeatureChoice},
    induce::{SearchOptions, attacker_as_white},
    output::columns,
};

/// Solve an ending, export it, learn its rules, induce and prove a strategy, and write a report
#[derive(Args)]
#[command(after_help = "Example:\n  endlore mine KRvK -o out/krk")]
pub struct Mine {
    /// The ending, with the side whose wins are mined first, as White
    ending: String,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    features: FeatureChoice,
    #[command(flatten)]
    concepts: Concepts,
}

impl Mine {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables) = (attacker_as_white(setup, &self.ending)?, setup.tables());
        let (search, context) = (self.search.search(&ending)?, self.concepts.context(setup, &tables, &ending)?);
        FILES.iter().try_for_each(|name| self.concepts.protect(&self.output.join(name)))?;
        let findings = mine(&context, &self.features.features(context.scope())?, &search, &self.output)?;
        let [white, black] = Colour::BOTH.map(|turn| findings.stats.side(turn));
        if black.win > white.win {
            setup.out.notice(&format!(
                "this is about White's wins, and Black has more; `mine {}` is about his",
                ending.swapped()
            ));
        }
        setup.out.result(&findings.summary, || {
            let longest = white.longest_win.map_or(String::new(), |depth| {
                format!(", the longest in {} ({})", counted(depth, "move"), setup.scoring.metric)
            });
            format!(
                "{ending}: White to move wins {} of {} positions{longest}.\n\n{}",
                grouped(white.win),
                grouped(white.legal),
                summary(&findings)
            )
        })?;
        Ok(u8::from(!findings.proof.is_complete()))
    }
}

fn summary(findings: &Findings) -> String {
    let mut text = String::new();
    for set in findings.learned.iter().map(|learned| &learned.set) {
        text += &format!(
            "{}: right on {} of {}\n",
            words::question(set),
            percent(set.rows - set.errors, set.rows),
            counted(set.rows, "class")
        );
        for rule in &set.rules {
            let rest = if set.rules.len() > 1 { "otherwise" } else { "with no condition" };
            text += &format!(
                "    {} {}\n",
                rule.verdict,
                rule.condition.as_ref().map_or(rest.into(), |condition| format!("when {condition}"))
            );
        }
    }
    if findings.proof.won > 0 {
        text += if findings.proof.search_only { "\nStrategy: no subgoal helped\n" } else { "\nStrategy\n" };
        text.extend(findings.induction.best().strategy.statements().lines().map(|line| format!("    {line}\n")));
    }
    let file = |path: &PathBuf| {
        let rows = path.ends_with("positions.parquet").then(|| counted(findings.rows, "row"));
        vec![
            format!("    {}", path.display()),
            size(path.metadata().map_or(0, |file| file.len()) as f64),
            rows.unwrap_or_default(),
        ]
    };
    format!(
        "{text}\n{}\nWritten\n{}",
        figures::text(&findings.proof),
        columns(&Vec::from_iter(findings.files.iter().map(file)), 1..2)
    )
}
