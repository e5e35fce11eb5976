//! What `mine` says in a terminal.

use super::{
    course::WordedCourse,
    landmarks::Caption,
    proof,
    words::{columns, counted, grouped, percent, question},
};
use crate::{
    analysis::findings::Findings,
    mining::rules::RuleSet,
    solver::{Colour, Metric},
};

/// What is said of a search that made no trial.
pub const UNTRIED: &str = "the budget ended before a subgoal was tried; give a larger --budget or --steps";

/// Why a search ended with no subgoal.
pub fn why_search_only(findings: &Findings) -> String {
    match findings.induction.steps {
        _ if findings.untried => UNTRIED.into(),
        0 => "search alone wins within the horizon, so no subgoal was needed".into(),
        trials => format!("no subgoal helped in the {} that the budget allowed", counted(trials, "trial")),
    }
}

/// How much White wins, the rules, the strategy and its proof. A plain method and the landmarks come first.
pub fn text(ending: &str, metric: Metric, findings: &Findings) -> String {
    let white = findings.stats.side(Colour::White);
    let mut text = format!("{ending}: White to move wins {} of {} positions", grouped(white.win), grouped(white.legal));
    if let Some(depth) = white.longest_win {
        text += &format!(", the longest in {} ({metric})", counted(depth, "move"));
    }
    text += ".\n\n";
    let trees: String = findings.trees.iter().map(|tree| rules(&tree.set)).collect();
    if let Some(course) = &findings.course {
        let map = WordedCourse::new(course, &findings.proof).map();
        text += &format!("The method, with the share of White's moves that each busy goal decides\n{map}");
        return format!("{text}{}{}\n{trees}", proof::text(&findings.proof), landmarks(findings));
    }
    text += &trees;
    if findings.proof.won > 0 {
        text += &match findings.proof.search_only {
            true => format!("\nStrategy: {}\n", why_search_only(findings)),
            false => "\nStrategy\n".into(),
        };
        for line in findings.induction.best().strategy.statements().lines() {
            text += &format!("    {line}\n");
        }
    }
    text + "\n" + &proof::text(&findings.proof)
}

fn landmarks(findings: &Findings) -> String {
    let captions = findings.landmarks.as_ref().map_or(Vec::new(), Caption::all);
    let rows =
        Vec::from_iter(captions.into_iter().map(|caption| vec![format!("  {}", caption.traffic), caption.heading]));
    let heading = "Landmarks, with the share of best lines that pass through each";
    if rows.is_empty() { String::new() } else { format!("\n{heading}\n{}", columns(&rows, 0..1)) }
}

fn rules(set: &RuleSet) -> String {
    let right = percent(set.rows - set.errors, set.rows);
    let mut text = format!("{}: right on {right} of {}\n", question(set), counted(set.rows, "class"));
    for rule in &set.rules {
        text += &match &rule.condition {
            Some(condition) => format!("    {} when {condition}\n", rule.verdict),
            None if set.rules.len() > 1 => format!("    {} otherwise\n", rule.verdict),
            None => format!("    {} with no condition\n", rule.verdict),
        };
    }
    text
}
