//! The standing of subgoals, in words.

use super::words::grouped;
use crate::{analysis::subgoals::Standings, solver::Colour};

/// A line for each subgoal, and under it a position for each way in which it falls short.
pub fn text(standings: &Standings) -> String {
    if standings.subgoals.is_empty() {
        return "The strategy has no subgoals.".into();
    }
    let mut lines = Vec::new();
    for subgoal in &standings.subgoals {
        let name = subgoal.label.as_ref().unwrap_or(&subgoal.condition);
        let failed = if subgoal.side == Colour::White { "not won" } else { "lost" };
        let results = if subgoal.side == Colour::White { "wins" } else { "draws" };
        lines.push(format!("{name}: {}; {} positions", subgoal.class, grouped(subgoal.positions)));
        if let Some(example) = &subgoal.not_won_example {
            lines.push(format!("  {} of them are {failed}, such as {example}", grouped(subgoal.not_won)));
        }
        if let Some(example) = &subgoal.bypassed_example {
            let bypassed = grouped(subgoal.bypassed);
            lines.push(format!("  {bypassed} {results} beyond the horizon cannot force it, such as {example}"));
        }
    }
    lines.join("\n")
}
