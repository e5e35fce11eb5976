//! `endlore test`

use clap::Args;
use serde_json::json;

use super::{
    Setup,
    concepts::{Concepts, Filter},
    output::columns,
};
use crate::{
    Result,
    mining::{
        Formula,
        dataset::{Group, Hypothesis, Population},
    },
    words::{grouped, percent},
};

/// Test a concept on every position: its coverage, precision, depths and rank correlation, with counterexamples
#[derive(Args)]
#[command(after_help = "Examples:\n  endlore test KPvK on_key_square --turn white\n  \
                        endlore test KBBvKN two_paths --where win --turn white --claim '45 <= depth <= 55'")]
pub struct Test {
    /// The ending, White's men first
    ending: String,
    /// A condition or a number
    #[arg(allow_hyphen_values = true)]
    concept: String,
    /// What is claimed to hold wherever the concept does [default: that White wins]
    #[arg(long, value_name = "EXPR")]
    claim: Option<String>,
    /// A trivial feature whose rank correlation stands beside the concept's
    #[arg(long, value_name = "EXPR", default_value = "distance(K, k)")]
    baseline: String,
    /// The most counterexamples to list
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: usize,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    concepts: Concepts,
}

impl Test {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables) = (setup.ending(&self.ending)?, setup.tables());
        let context = self.concepts.context(setup, &tables, &ending)?;
        let (scope, claim) = (
            context.scope(),
            Formula::parse("--claim", self.claim.as_deref().unwrap_or("if white_to_move then win else loss"))?,
        );
        let (concept, baseline) =
            (scope.feature("the concept", &self.concept)?, scope.feature("--baseline", &self.baseline)?);
        let population = Population::new(&context, self.filter.turn(), self.filter.condition(setup, scope)?.as_ref())?;
        let test = Hypothesis::test(&context, population, [&concept, &baseline], &claim, self.examples)?;
        let (all, holding) = (&test.population, &test.holding);
        let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        let json = json!({
            "metric": setup.scoring.metric, "unit": "moves", "population": all, "holding": holding,
            "coverage": share(holding.positions, all.positions), "precision": share(holding.claimed, holding.positions),
            "recall": share(holding.claimed, all.claimed), "baseline_precision": share(all.claimed, all.positions),
            "spearman": test.spearman, "baseline_spearman": test.baseline_spearman,
            "levels": Vec::from_iter(test.levels.iter().map(|(value, group)| json!({"value": value, "group": group}))),
            "counterexamples": Vec::from_iter(test.counterexamples.iter().map(ToString::to_string)),
        });
        setup.out.result(&json, || {
            let row = |name: String, group: &Group| {
                let depths = [0.0, 0.25, 0.5, 0.75, 1.0]
                    .map(|share| group.quantile(share).map_or("-".into(), |depth| depth.to_string()));
                [
                    name,
                    grouped(group.positions),
                    percent(group.positions, all.positions),
                    percent(group.claimed, group.positions),
                ]
                .into_iter()
                .chain(depths)
                .collect()
            };
            let mut rows: Vec<Vec<String>> = vec![
                [
                    &*concept.name,
                    "positions",
                    "coverage",
                    "claim holds",
                    "least depth",
                    "lower quartile",
                    "median",
                    "upper quartile",
                    "greatest",
                ]
                .map(String::from)
                .into(),
            ];
            rows.extend(test.levels.iter().map(|(value, group)| {
                row(if test.is_condition { (*value != 0).to_string() } else { value.to_string() }, group)
            }));
            rows.push(row("all (the baseline)".into(), all));
            let [own, trivial] = [test.spearman, test.baseline_spearman]
                .map(|rho| rho.map_or("none".into(), |rho| format!("{rho:+.3}")));
            let claim = self.claim.as_deref().unwrap_or("White wins");
            let mut text = format!(
                "Claim: {claim}\n{}Rank correlation with {} depth: {own}; for {}, {trivial}.\n",
                columns(&rows, 1..9),
                setup.scoring.metric,
                baseline.name
            );
            if test.is_condition {
                text += &format!(
                    "The claim fails in {} of the {} positions with the concept.\n",
                    grouped(holding.positions - holding.claimed),
                    grouped(holding.positions)
                );
                text.extend(test.counterexamples.iter().map(|position| format!("  {position}\n")));
            }
            text
        })?;
        Ok(0)
    }
}
