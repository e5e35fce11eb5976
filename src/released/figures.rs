//! The figures of proofs, probes and tables, as JSON and as text.

use endlore_mining::{induce::Search, strategy::Proof};
use endlore_solver::{Colour, Ending, Metric, Position, Probe, Scoring, SideStats, Stats, Tablebase, Zugzwang};
use serde_json::{Value, json};

pub use crate::render::proof::{against_search, cost, text, verdict};
use crate::{analysis::probe::Probed, render};

/// What `prove --json` prints.
pub fn json(proof: &Proof) -> Value {
    serde_json::to_value(render::proof::figures(proof)).expect("figures are plain data")
}

/// The comments at the head of an induced strategy's file.
pub fn remarks(proof: &Proof, search: &Search, steps: u64) -> Vec<String> {
    render::proof::remarks(proof, search, steps, "")
}

/// What `probe --json` prints.
pub fn probe(position: &Position, probe: &Probe, scoring: Scoring, by_syzygy: bool) -> Value {
    serde_json::to_value(Probed::new(position, probe, scoring, by_syzygy)).expect("figures are plain data")
}

/// A table's counts, and what `stats --json` prints of them.
pub fn stats(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> crate::Result<(Stats, Value)> {
    let stats = tables.table(ending, scoring)?.stats()?;
    let plain = scoring.rule50.then(|| tables.table(ending, Metric::Dtc.into())?.stats()).transpose()?;
    // The wins and the losses that the 50-move rule turns into draws.
    let cursed = |turn| {
        plain
            .as_ref()
            .map(|plain| (plain.side(turn).win - stats.side(turn).win, plain.side(turn).loss - stats.side(turn).loss))
    };
    let (full, half): (Vec<&Zugzwang>, Vec<_>) = stats.zugzwangs.iter().partition(|zugzwang| zugzwang.is_full_point());
    let zugzwang = |zugzwang: &Zugzwang| {
        let [white, black] = zugzwang.outcomes;
        json!({"fen": zugzwang.position.to_string(), "white_to_move": white, "black_to_move": black, "full_point": zugzwang.is_full_point()})
    };
    let json = json!({
        "ending": ending.to_string(), "board": ending.board().to_string(), "metric": scoring.metric, "unit": "moves", "rule50": scoring.rule50,
        "white_to_move": side_json(stats.side(Colour::White), cursed(Colour::White)),
        "black_to_move": side_json(stats.side(Colour::Black), cursed(Colour::Black)),
        "mutual_zugzwangs": stats.zugzwangs.len(), "half_point_zugzwangs": half.len(), "full_point_zugzwangs": full.len(),
        "zugzwangs": Vec::from_iter(stats.zugzwangs.iter().map(zugzwang)),
    });
    Ok((stats, json))
}

fn side_json(side: &SideStats, cursed: Option<(u64, u64)>) -> Value {
    let mut json = json!({
        "legal": side.legal, "win": side.win, "draw": side.draw, "loss": side.loss,
        "longest_win": side.longest_win.unwrap_or(0), "longest_win_plies": side.longest_win_plies.unwrap_or(0),
        "wins_by_depth": side.wins_by_depth, "losses_by_depth": side.losses_by_depth,
        "longest_wins": Vec::from_iter(side.longest_wins.iter().map(ToString::to_string)),
    });
    if let Some((wins, losses)) = cursed {
        (json["cursed_wins"], json["blessed_losses"]) = (wins.into(), losses.into());
    }
    json
}
