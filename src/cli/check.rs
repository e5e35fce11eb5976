//! `endlore check`

use clap::Args;

use super::{Setup, concepts::Concepts};
use crate::{
    Result, learning,
    mining::{Context, rules},
    notation::san,
    strategies,
    words::{counted, grouped, percent},
};

/// Check saved rules against the table, on their own board or another, and list their errors
#[derive(Args)]
#[command(after_help = "Example:\n  endlore check krk-result --board 10x10")]
pub struct Check {
    /// A .lore file of rules, or shipped ones such as kpk-result
    rules: String,
    /// The ending, for rules that name none
    #[arg(long)]
    ending: Option<String>,
    #[command(flatten)]
    concepts: Concepts,
    /// The most errors to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
}

impl Check {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (document, tables) = (strategies::find(&self.rules)?, setup.tables());
        let scope = self.concepts.scope(&setup.ending_of(&document, self.ending.as_deref())?)?.with(&document)?;
        let all = rules::check(&Context::new(&tables, scope, setup.scoring)?, &document, self.limit)?;
        for own in &all {
            setup.out.result(&learning::checked_json(own), || {
                let (turn, kind) = (
                    own.turn.map_or(String::new(), |turn| format!(" with {turn} to move")),
                    if own.oracle_free { "oracle-free" } else { "oracle-guarded" },
                );
                let right = percent(own.rows - own.errors, own.rows);
                let mut text = format!(
                    "{}{turn}, size {}, {kind}: {} wrong of {} ({right} right)\n",
                    own.target,
                    own.size,
                    grouped(own.errors),
                    counted(own.rows, "row")
                );
                for miss in &own.misses {
                    let played = miss.played.map_or(String::new(), |played| san(&miss.position, played) + " ");
                    text += &format!("  {}  {played}is {}, not {}\n", miss.position, miss.truth, miss.said);
                }
                text
            })?;
        }
        Ok(all.iter().any(|own| own.errors > 0).into())
    }
}
