//! A study's verdict in words.

use super::words::counted;
use crate::analysis::study::{Alternatives, Deviation, Note, Verdict};

/// For a terminal.
pub fn text(verdict: &Verdict) -> String {
    let heading = format!("{}\n{}", verdict.title, verdict.fen);
    let mut lines = vec![heading.trim().to_owned(), stipulation(verdict)];
    lines.extend(length(verdict));
    if !verdict.keys.is_empty() {
        lines.push(format!("Solved by {}.", verdict.keys.join(", ")));
    }
    if verdict.cooked {
        lines.push("It is cooked, since more than one first move solves it.".into());
    }
    if verdict.uncertain {
        lines.push("This is uncertain, since the Syzygy files do not settle it.".into());
    }
    lines.extend(verdict.deviations.iter().map(deviation));
    if !verdict.only_moves.is_empty() {
        lines.push(format!("Only moves: {}.", verdict.only_moves.join(", ")));
    }
    lines.extend(verdict.alternatives.iter().map(alternatives));
    if !verdict.reasons.is_empty() {
        lines.push("Why:".into());
        lines.extend(notes(&verdict.reasons));
    }
    lines.join("\n") + "\n"
}

/// A reason for each move, after its number. A combination is announced once, and its later moves get their next reason.
fn notes(notes: &[Note]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut is_announced = false;
    for note in notes {
        let number = note.at.split(' ').next().unwrap_or_default();
        let reason = note.reasons.iter().find(|reason| !(is_announced && reason.kind == "combination"));
        lines.extend(reason.map(|reason| format!("  {number} {}", reason.text)));
        is_announced |= note.reasons[0].kind == "combination";
    }
    lines
}

fn stipulation(verdict: &Verdict) -> String {
    let judgement = match verdict.result {
        _ if verdict.stipulation_right => "right".into(),
        Some(result) => format!("wrong: it is a {}", result.name()),
        None => "wrong".into(),
    };
    format!("{}: {judgement}.", verdict.stipulation)
}

fn length(verdict: &Verdict) -> Option<String> {
    let length = verdict.length?;
    let claim = match verdict.claimed_length {
        None => String::new(),
        Some(claimed) if claimed == length => ", as claimed".into(),
        Some(claimed) => format!(", not the {claimed} claimed"),
    };
    Some(format!("It takes {} by {}{claim}.", counted(length, "move"), verdict.by))
}

fn deviation(deviation: &Deviation) -> String {
    let value = |depth: Option<u32>| depth.map_or("a draw".into(), |depth| format!("a win in {depth}"));
    let change = if deviation.changes_result {
        "changes the result".into()
    } else {
        format!("turns {} into {}", value(deviation.from), value(deviation.to))
    };
    format!("  {} {change}; optimal: {}", deviation.at, deviation.optimal.join(" "))
}

fn alternatives(alternatives: &Alternatives) -> String {
    let mut parts = Vec::new();
    for (kind, moves) in [("duals", &alternatives.duals), ("merely wasting time", &alternatives.waste_time)] {
        if !moves.is_empty() {
            parts.push(format!("{kind}: {}", moves.join(" ")));
        }
    }
    format!("  at {}, {}", alternatives.at, parts.join("; "))
}
