//! The standing of subgoals, in words.

use super::words::grouped;
use crate::analysis::subgoals::Standings;

/// A line for each subgoal, and under it a position for each way in which it falls short.
pub fn text(standings: &Standings) -> String {
    if standings.subgoals.is_empty() {
        return "The strategy has no subgoals.".into();
    }
    let mut lines = Vec::new();
    for subgoal in &standings.subgoals {
        let name = subgoal.label.as_ref().unwrap_or(&subgoal.condition);
        lines.push(format!("{name}: {}; {} positions", subgoal.class, grouped(subgoal.positions)));
        if let Some(example) = &subgoal.not_won_example {
            lines.push(format!("  {} of them are not won, such as {example}", grouped(subgoal.not_won)));
        }
        if let Some(example) = &subgoal.bypassed_example {
            let wins = grouped(subgoal.bypassed);
            lines.push(format!("  {wins} wins beyond the horizon cannot force it, such as {example}"));
        }
    }
    lines.join("\n")
}
