//! What `mine` says in a terminal.

use super::{
    course::WordedCourse,
    landmarks::Caption,
    proof, results, shipped_rules,
    words::{columns, counted, grouped, percent, question},
};
use crate::{
    analysis::findings::{Findings, FurtherMethod, SoughtMethod},
    mining::{Document, landmarks::title, rules::RuleSet},
    solver::{Colour, Metric},
};

/// What is said of a search that made no trial.
pub const UNTRIED: &str = "the budget ended before a subgoal was tried; give a larger --budget or --steps";

/// Why a search ended with no subgoal.
pub fn why_search_only(method: &SoughtMethod) -> String {
    match method.induction.steps {
        _ if method.untried => UNTRIED.into(),
        0 => "search alone wins within the horizon, so no subgoal was needed".into(),
        trials => format!("no subgoal helped in the {} that the budget allowed", counted(trials, "trial")),
    }
}

/// What a dataset of so many rows holds, in an ending of so many classes.
pub fn learned_from(rows: usize, classes: usize) -> String {
    match rows < classes {
        true => format!("a uniform sample of {} of the {} symmetry classes", grouped(rows), grouped(classes)),
        false => "every symmetry class".into(),
    }
}

/// How much White wins, what there is to teach, and the learned rules. A strategy that is not plain comes last.
pub fn text(findings: &Findings, metric: Metric, is_sampled: bool) -> String {
    let white = findings.stats.side(Colour::White);
    let Findings { ending, method, .. } = findings;
    let mut opening =
        format!("{ending}: White to move wins {} of {} positions", grouped(white.win), grouped(white.legal));
    if let Some(depth) = white.longest_win {
        opening += &format!(", the longest in {} ({metric})", counted(depth, "move"));
    }
    let mut parts = vec![opening + ".\n"];
    parts.extend(method.as_ref().and_then(plain_method));
    parts.extend(findings.breakdown.as_ref().map(|breakdown| results::text(ending, breakdown)));
    parts.extend(findings.further_methods.iter().map(further_method));
    parts.extend(findings.breakdown.as_ref().map(results::trials_text));
    parts.push(findings.shipped_rules.iter().map(shipped_rules::text).collect());
    parts.push(landmarks(findings));
    parts.push(findings.trees.iter().map(|tree| rules(&tree.set, is_sampled)).collect());
    parts.extend(method.as_ref().filter(|method| method.lesson.course.is_none()).map(strategy));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn plain_method(method: &SoughtMethod) -> Option<String> {
    let proof = &method.lesson.proof;
    let map = WordedCourse::new(method.lesson.course.as_ref()?, proof).map();
    Some(format!(
        "The method, with the share of White's moves that each busy goal decides\n{map}{}",
        proof::text(proof)
    ))
}

fn strategy(method: &SoughtMethod) -> String {
    let proof = &method.lesson.proof;
    if proof.won == 0 {
        return proof::text(proof);
    }
    let mut text = match proof.search_only {
        true => format!("Strategy: {}\n", why_search_only(method)),
        false => "Strategy\n".into(),
    };
    for line in method.induction.best().strategy.statements().lines() {
        text += &format!("    {line}\n");
    }
    text + "\n" + &proof::text(proof)
}

fn further_method(method: &FurtherMethod) -> String {
    let proof = &method.lesson.proof;
    let name = method.document.name();
    format!("{} ({name})\n  {}\n  {}\n", heading(method), proof::verdict(proof), proof::cost(proof))
}

/// What a shipped method is for, as in `Holding Philidor's position`. Its name ends in that of its pattern, if it has one.
pub fn heading(method: &FurtherMethod) -> String {
    let Document { side, start, .. } = &method.document;
    let pattern = method.document.name().rsplit('-').next().map(title).filter(|_| start.is_some());
    match (side, pattern) {
        (Colour::White, Some(pattern)) => format!("Winning {pattern}"),
        (Colour::Black, Some(pattern)) => format!("Holding {pattern}"),
        (Colour::White, None) => "The method".into(),
        (Colour::Black, None) => "The defence".into(),
    }
}

fn landmarks(findings: &Findings) -> String {
    let captions = findings.landmarks.as_ref().map_or(Vec::new(), Caption::all);
    let rows =
        Vec::from_iter(captions.into_iter().map(|caption| vec![format!("  {}", caption.traffic), caption.heading]));
    let heading = "Landmarks, with the share of best lines that pass through each";
    if rows.is_empty() { String::new() } else { format!("{heading}\n{}", columns(&rows, 0..1)) }
}

fn rules(set: &RuleSet, is_sampled: bool) -> String {
    let right = percent(set.rows - set.errors, set.rows);
    let sample = if is_sampled { "a sample of " } else { "" };
    let mut text = format!("{}: right on {right} of {sample}{}\n", question(set), counted(set.rows, "class"));
    for rule in &set.rules {
        text += &match &rule.condition {
            Some(condition) => format!("    {} when {condition}\n", rule.verdict),
            None if set.rules.len() > 1 => format!("    {} otherwise\n", rule.verdict),
            None => format!("    {} with no condition\n", rule.verdict),
        };
    }
    text
}
