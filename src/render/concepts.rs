//! Concepts in words: what they mean, where they hold, and what goes with them.

use super::{
    diagram,
    words::{self, columns, counted, grouped, percent},
};
use crate::{
    analysis::{
        evidence::Evidence,
        glossary::{Entry, Glossary},
        matches::Matches,
    },
    mining::dataset::Group,
};

/// A card with a diagram for each feature and concept, or without examples a line.
pub fn glossary(glossary: &Glossary) -> String {
    let mut text = String::new();
    for (title, entries) in [("Features", &glossary.features), ("Concepts", &glossary.concepts)] {
        if entries.is_empty() {
            continue;
        }
        text += &format!("{title} of {}\n", glossary.ending);
        if glossary.with_examples {
            text += "\n";
            text.extend(entries.iter().map(card));
        } else {
            let rows = entries.iter().map(|entry| words::row(&entry.name, [usage(entry), &meaning(entry)]));
            text += &columns(&rows.collect::<Vec<_>>(), 0..0);
            text += "\n";
        }
    }
    if !glossary.is_selection {
        let rows = glossary.builtins.iter().map(|builtin| words::row(builtin.signature, [builtin.meaning]));
        text += "Built-ins\n";
        text += &columns(&rows.collect::<Vec<_>>(), 0..0);
    }
    text.trim_end().into()
}

/// How an entry is written, unless that is just its name.
fn usage(entry: &Entry) -> &str {
    if entry.usage == entry.name { "" } else { &entry.usage }
}

/// An entry's meaning, after any warnings about its use.
fn meaning(entry: &Entry) -> String {
    let mut text = String::new();
    if !entry.oracle_free {
        text += "oracle: ";
    }
    if entry.about_move {
        text += "of a move: ";
    }
    if entry.oriented {
        text += "read in the canonical orientation: ";
    }
    text + &entry.meaning
}

fn card(entry: &Entry) -> String {
    let heading = format!("{}  {}", entry.name, usage(entry));
    let mut text = format!("{}\n  {}\n", heading.trim_end(), meaning(entry));
    if let Some(example) = &entry.example {
        let played = example.san.as_ref().map_or(String::new(), |san| format!("for {san} "));
        text += &format!("  {} {played}in {}\n", example.value, example.position);
        text += &diagram::text(&example.position);
    }
    text + "\n"
}

/// The listed positions and the counts. All else is in comments, so that `probe --file` takes the list as it is.
pub fn matches(matches: &Matches, diagrams: bool) -> String {
    let line = |place: usize| {
        let position = &matches.listed[place];
        let written = matches.epds.as_ref().map_or_else(|| position.to_string(), |epds| epds[place].clone());
        if diagrams { format!("{written}\n{}\n", diagram::text(position)) } else { written + "\n" }
    };
    let mut text = String::new();
    if let Some(families) = &matches.families {
        for (number, family) in (1..).zip(families) {
            text += &format!("# family {number}: {}\n", counted(family.len(), "class"));
            text.extend(family.iter().copied().map(line));
        }
    } else {
        text.extend((0..matches.listed.len()).map(line));
    }
    text += &format!("# {}, {}", counted(matches.classes, "class"), counted(matches.positions, "position"));
    if (1..matches.classes).contains(&matches.listed.len()) {
        text += "; --limit lists more";
    }
    text
}

/// A row for each of a concept's values, its correlation with depth, and the counterexamples.
pub fn evidence(evidence: &Evidence) -> String {
    let question = &evidence.question;
    let correlation = |rho: Option<f64>| rho.map_or("none".into(), |rho| format!("{rho:+.3}"));
    let mut text = format!("Claim: {}\n", question.claim.as_deref().unwrap_or("White wins"));
    if question.turn.is_some() || question.condition.is_some() {
        let turn = question.turn.map_or(String::new(), |turn| format!(" with {turn} to move"));
        let filter =
            question.condition.as_ref().map_or(String::new(), |condition| format!(" in which `{condition}` holds"));
        text += &format!("Only the positions{turn}{filter} are counted.\n");
    }
    text += &levels(evidence);
    text += &format!(
        "Rank correlation with {} depth: {}; for {}, {}.",
        evidence.metric,
        correlation(evidence.spearman),
        question.baseline,
        correlation(evidence.baseline_spearman)
    );
    if evidence.is_condition {
        let holding = &evidence.holding;
        let failures = grouped(holding.positions - holding.claimed);
        text += &format!(
            "\nThe claim fails in {failures} of the {} positions with the concept.",
            grouped(holding.positions)
        );
        for fen in &evidence.counterexamples {
            text += &format!("\n  {fen}");
        }
    }
    text
}

fn levels(evidence: &Evidence) -> String {
    let row = |name: String, group: &Group| {
        let mut cells = vec![
            name,
            grouped(group.positions),
            percent(group.positions, evidence.population.positions),
            percent(group.claimed, group.positions),
        ];
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            cells.push(group.quantile(share).map_or("-".into(), |depth| depth.to_string()));
        }
        cells
    };
    let titles = [
        "positions",
        "coverage",
        "claim holds",
        "least depth",
        "lower quartile",
        "median",
        "upper quartile",
        "greatest",
    ];
    let mut rows = vec![words::row(&evidence.question.concept, titles)];
    for level in &evidence.levels {
        let name = if evidence.is_condition { (level.value != 0).to_string() } else { level.value.to_string() };
        rows.push(row(name, &level.group));
    }
    rows.push(row("all (the baseline)".into(), &evidence.population));
    columns(&rows, 1..9)
}
