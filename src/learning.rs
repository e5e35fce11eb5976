//! What is said of learned rules, as JSON and as text.

use endlore_mining::{
    Feature, Scope,
    concept::{Kind, Program},
    rules::{Assessment, Checked, Learned},
};
use endlore_solver::Colour;
use serde_json::{Value, json};

use crate::{
    Result,
    notation::san,
    words::{self, columns, counted, grouped, percent},
};

/// The most answers whose confusion is printed.
const WIDEST: usize = 20;

/// The features that invention adds: the oracle-free concepts of a position, and compositions of the built-ins.
pub fn inventions(scope: &Scope) -> Result<Vec<Feature>> {
    let mut all = scope.oracle_free(&scope.concepts()?)?;
    all.retain(|feature| {
        Program::compile(scope, Colour::White, [(&feature.usage, Some(Kind::Number))])
            .is_ok_and(|program| program.guard.is_none())
    });
    Ok([all, scope.inventions()?].concat())
}

/// What `learn --json` prints.
pub fn json(learned: &Learned, held_out: Option<&Assessment>) -> Value {
    let set = &learned.set;
    json!({
        "rows": set.rows, "errors": set.errors, "rules": set.rules.len(), "size": learned.size, "baseline_errors": set.baseline_errors,
        "fit": learned.assessment, "held_out": held_out,
        "curve": Vec::from_iter(learned.curve.iter().map(|(size, errors)| json!({"size": size, "errors": errors}))),
        "invented": Vec::from_iter(learned.inventions.iter().map(|own| &own.0)),
    })
}

fn standing(own: &Assessment) -> String {
    let linfa = own
        .linfa
        .map_or(String::new(), |(name, right)| format!(", and {:.1}% of a sample for linfa's {name}", 100.0 * right));
    let mean = own.mean_error.map_or(String::new(), |error| format!("; mean error {error:.2}"));
    format!(
        "{} wrong of {} ({} right, against {} for the commonest answer{linfa}){mean}.",
        grouped(own.errors),
        counted(own.rows, "row"),
        percent(own.rows - own.errors, own.rows),
        percent(own.rows - own.baseline_errors, own.rows),
    )
}

/// A line on the rows learned from, and one on any held out.
pub fn summary(learned: &Learned, held_out: Option<&Assessment>) -> Vec<String> {
    let model = if learned.sum.is_some() { "a weighted sum".into() } else { counted(learned.set.rules.len(), "rule") };
    let own =
        format!("{}: {model}, size {}; {}", words::question(&learned.set), learned.size, standing(&learned.assessment));
    [own].into_iter().chain(held_out.map(|own| format!("Held out: {}", standing(own)))).collect()
}

/// The confusion, of the held-out rows if there are any, and the curve of size against errors.
pub fn tables(learned: &Learned, held_out: Option<&Assessment>) -> String {
    let (own, mut text) = (held_out.unwrap_or(&learned.assessment), String::new());
    if own.errors > 0 && own.classes.len() <= WIDEST {
        let heading = [if held_out.is_some() { "held out: is \\ said" } else { "is \\ said" }.into()]
            .into_iter()
            .chain(own.classes.clone())
            .collect();
        let row = |(class, counts): (&String, &Vec<u64>)| {
            [class.clone()].into_iter().chain(counts.iter().map(grouped)).collect()
        };
        text += &(columns(
            &Vec::from_iter([heading].into_iter().chain(own.classes.iter().zip(&own.confusion).map(row))),
            1..usize::MAX,
        ) + "\n");
    }
    let points: Vec<_> = learned.curve.iter().rev().step_by(learned.curve.len() / 10 + 1).rev().collect();
    let row = |name: &str, cell: fn(&(usize, u64)) -> String| {
        [name.into()].into_iter().chain(points.iter().copied().map(cell)).collect()
    };
    text + &columns(&[row("size", |point| grouped(point.0)), row("errors", |point| grouped(point.1))], 1..usize::MAX)
}

/// What `check --json` prints for one statement.
pub fn checked_json(checked: &Checked) -> Value {
    let misses = checked.misses.iter().map(|miss| {
        json!({"fen": miss.position.to_string(), "san": miss.played.map(|played| san(&miss.position, played)), "said": miss.said, "truth": miss.truth})
    });
    json!({
        "target": checked.target, "turn": checked.turn, "rows": checked.rows, "errors": checked.errors, "size": checked.size,
        "oracle_free": checked.oracle_free, "misses": Vec::from_iter(misses),
    })
}
