//! Learned rules and their errors, in words.

use serde::Serialize;

use super::{
    diagram,
    words::{self, columns, counted, grouped, percent},
};
use crate::{
    Result,
    analysis::learning::{CheckedRules, WeightedErrors, WrongAnswer},
    mining::{
        Context,
        dataset::Omission,
        rules::{Assessment, Learned, Picked, Task, Weighted},
    },
    solver::Scoring,
};

/// The most answers whose confusion is printed.
const WIDEST: usize = 20;
/// The most points of the curve that are printed.
const CURVE_POINTS: usize = 10;
/// The most rules that get a diagram.
const MOST_DRAWN: usize = 40;

/// One rule, ready to be shown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleCard {
    /// The rule in plain English.
    pub words: String,
    /// The rows that it applies to.
    pub rows: u64,
    /// Those on which it is wrong.
    pub errors: u64,
    /// A position in which it is right. Only the first rules about an ending have one.
    pub svg: Option<String>,
}

/// A card for each rule. Rules that were learned from a file have no context, and no diagrams.
pub fn cards(task: &Task, context: Option<&Context>, learned: &Learned) -> Result<Vec<RuleCard>> {
    let mut cards = Vec::new();
    for rule in &learned.set.rules {
        let example = match context {
            Some(context) if cards.len() < MOST_DRAWN => task.place(context, rule.example)?,
            _ => None,
        };
        let svg = example.map(|(position, played)| diagram::svg(&position, played));
        cards.push(RuleCard { words: rule.words(), rows: rule.rows, errors: rule.errors, svg });
    }
    Ok(cards)
}

/// A model in `.lore`, after the definitions that it uses; or in English, unless it is a sum.
pub fn statement(task: &Task, learned: &Learned, english: bool) -> String {
    if english && learned.sum.is_none() {
        return learned.set.rules.iter().map(|rule| rule.words() + "\n").collect();
    }
    task.definitions(learned) + &learned.statement()
}

/// A line on the rows learned from, one on what the learner picked, and one on any rows held out.
pub fn summary(learned: &Learned, held_out: Option<&Assessment>) -> Vec<String> {
    let question = words::question(&learned.set);
    let model = if learned.sum.is_some() { "a weighted sum".into() } else { counted(learned.set.rules.len(), "rule") };
    let mut lines = vec![format!("{question}: {model}, size {}; {}", learned.size, standing(&learned.assessment))];
    if let Some(start) = &learned.start {
        lines.push(format!("Only the positions in which `{}` holds are counted.", start.print()));
    }
    lines.extend(learned.omitted.iter().map(|&omitted| omission(omitted).to_owned()));
    lines.extend(learned.picked.as_ref().map(choice));
    if let Some(held_out) = held_out {
        lines.push(format!("Held out: {}", standing(held_out)));
    }
    lines
}

/// What a learner chose for itself, and what that cost.
fn choice(Picked { kept, used, validated_leaves, budget, spent, tried, .. }: &Picked) -> String {
    let mut text = format!("Picked a {} on {} of {}", kept.learner, grouped(used), counted(kept.features, "feature"));
    if kept.invented > 0 {
        text += &format!(" ({} of them invented)", grouped(kept.invented));
    }
    if kept.steps > 0 {
        text += &format!(", after {}", counted(kept.steps, "change"));
    }
    if kept.lookahead > 0 {
        text += &format!(", growing out {} splits of each node", kept.lookahead);
    }
    if let Some(leaves) = validated_leaves {
        text += &format!(", with the number of leaves that did best on rows set aside, {}", grouped(leaves));
    }
    text += &format!("; {} tried in {spent:.1} of {budget:.1} nominal seconds.", counted(tried.len(), "model"));
    if tried.len() == 1 && kept.errors > 0 && validated_leaves.is_none() {
        text += " A greater --budget tries more.";
    }
    text
}

fn by_weight(Weighted { weight, errors, baseline_errors, mean_error, .. }: Weighted) -> String {
    // Parts in a billion, so that a share is rounded as those of rows are.
    let right = |errors: f64| percent(1_000_000_000 - (1e9 * errors / weight).ceil().min(1e9) as u64, 1_000_000_000);
    let mean_error = mean_error.map_or(String::new(), |error| format!("; mean error {error:.2}"));
    format!(" By weight, {} right, against {}{mean_error}.", right(errors), right(baseline_errors))
}

fn omission(omission: Omission) -> &'static str {
    match omission {
        Omission::Draws => "Drawn positions have no depth, and are not counted.",
        Omission::Conversions => "The rows are moves; captures and promotions are not counted.",
        Omission::Unanswered => "Rows with no answer to predict are not counted.",
        Omission::Unsampled => "The rows are a sample; `check` counts every position.",
        Omission::Unlisted => "The rows are the positions of one file; `check` counts every position.",
        Omission::OtherShards => "The rows are not all of the dataset's shards; `check` counts every position.",
        _ => "Some rows are not counted.",
    }
}

fn standing(assessment: &Assessment) -> String {
    let Assessment { rows, errors, baseline_errors, .. } = *assessment;
    let mut text = format!(
        "{} wrong of {} ({} right, against {} for the commonest answer",
        grouped(errors),
        counted(rows, "row"),
        percent(rows - errors, rows),
        percent(rows - baseline_errors, rows),
    );
    if let Some((model, right)) = assessment.linfa {
        text += &format!(", and {:.1}% of a sample for linfa's {model}", 100.0 * right);
    }
    text += ")";
    if let Some(error) = assessment.mean_error {
        text += &format!("; mean error {error:.2}");
    }
    text + "." + &assessment.weighted.map_or(String::new(), by_weight)
}

/// The confusion, of the held-out rows if there are any, and the curve of size against errors.
pub fn tables(learned: &Learned, held_out: Option<&Assessment>) -> String {
    let confusion = match held_out {
        Some(held_out) => confusion("held out: is \\ said", held_out),
        None => confusion("is \\ said", &learned.assessment),
    };
    confusion + &curve(learned)
}

fn confusion(title: &str, assessment: &Assessment) -> String {
    if assessment.errors == 0 || assessment.classes.len() > WIDEST {
        return String::new();
    }
    let other = assessment.other.first().map(|_| "other");
    let mut rows = vec![words::row(title, assessment.classes.iter().map(String::as_str).chain(other))];
    for (place, (class, counts)) in assessment.classes.iter().zip(&assessment.confusion).enumerate() {
        rows.push(words::row(class, counts.iter().chain(assessment.other.get(place)).map(grouped)));
    }
    columns(&rows, 1..usize::MAX) + "\n"
}

fn curve(learned: &Learned) -> String {
    let mut sizes = vec!["size".to_owned()];
    let mut errors = vec!["errors".to_owned()];
    // Counted from the end, so that the model's own point is among them.
    let step = learned.curve.len() / CURVE_POINTS + 1;
    for (size, wrong) in learned.curve.iter().rev().step_by(step).rev() {
        sizes.push(grouped(size));
        errors.push(grouped(wrong));
    }
    columns(&[sizes, errors], 1..usize::MAX)
}

/// A line on a saved statement, and one for each listed error.
pub fn checked(checked: &CheckedRules) -> String {
    let CheckedRules { target, size, rows, errors, .. } = checked;
    let turn = checked.turn.map_or(String::new(), |turn| format!(" with {turn} to move"));
    let kind = if checked.oracle_free { "oracle-free" } else { "oracle-guarded" };
    let mut text = format!(
        "{target}{turn}, size {size}, {kind}: {} wrong of {} ({} right)",
        grouped(errors),
        counted(rows, "row"),
        percent(rows - errors, *rows)
    );
    if checked.scoring != Scoring::default() {
        let rule = if checked.scoring.rule50 { ", under the 50-move rule" } else { "" };
        text += &format!(", by {}{rule}", checked.scoring.metric);
    }
    if let Some(WeightedErrors { weight, errors, .. }) = checked.weighted {
        let right = percent(weight - errors, weight);
        text += &format!("\n  By weight, {} wrong of {} ({right} right).", grouped(errors), grouped(weight));
    }
    if let Some(start) = &checked.start {
        let filter = if checked.start_reads_oracle { "filtered by the oracle" } else { "filtered" };
        text += &format!("\n  The population is {filter}: only the positions in which `{start}` holds are counted.");
    }
    for &omitted in &checked.omitted {
        text += &format!("\n  {}", omission(omitted));
    }
    for name in &checked.redefined {
        text += &format!("\n  The target rests on the file's own definition of `{name}`, which is not Endlore's.");
    }
    for WrongAnswer { fen, san, said, truth } in &checked.misses {
        let played = san.as_ref().map_or(String::new(), |san| format!("{san} "));
        text += &format!("\n  {fen}  {played}is {truth}, not {said}");
    }
    text
}
