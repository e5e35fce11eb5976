//! A proof's figures, as JSON and as text.

use endlore_mining::{
    induce::Search,
    strategy::{Counterexample, Fault, Proof},
};
use serde_json::{Value, json};

use crate::{
    notation::{pgn, san, uci},
    words::{counted, grouped, percent},
};

fn fault(fault: Fault) -> &'static str {
    match fault {
        Fault::Loop => "The position has come again, so Black can go round for ever.",
        Fault::LostWin => "The strategy's last move gives the win away.",
        Fault::NoMove => "The strategy can force none of its goals here, so it has no move.",
    }
}

fn game(example: &Counterexample) -> String {
    pgn("Counterexample", &example.start, &example.line, Some(fault(example.fault)))
}

/// What `prove --json` prints.
pub fn json(proof: &Proof) -> Value {
    let counterexample = |example: &Counterexample| {
        let mut position = example.start.clone();
        let spell = |&played: &endlore_solver::Move| {
            let spelled = (san(&position, played), uci(position.board(), played));
            position = position.play(played);
            spelled
        };
        let (san, uci): (Vec<String>, Vec<String>) = example.line.iter().map(spell).unzip();
        json!({"fen": example.start.to_string(), "fault": example.fault, "san": san, "uci": uci, "pgn": game(example)})
    };
    let (longest, mean) = proof.shortest_path();
    json!({
        "metric": "dtc", "unit": "moves", "won": proof.won, "proved": proof.proved, "oracle_free": proof.oracle_free, "search_only": proof.search_only,
        "horizon": proof.horizon, "guard": proof.guard, "size": proof.size,
        "longest_game": proof.longest_game(), "mean_game": proof.mean_game(),
        "path_efficiency": proof.path_efficiency, "roycroft_ratio": proof.roycroft_ratio,
        "proved_by_search": proof.proved_by_search, "shortest_path": {"longest_game": longest, "mean_game": mean},
        "counterexample": proof.counterexample.as_ref().map(counterexample),
    })
}

/// Whether the strategy is proved, as a sentence.
pub fn verdict(proof: &Proof) -> String {
    match proof.won {
        0 => "White wins no position, so there is nothing to prove.".into(),
        won if proof.is_complete() => format!("Proved on all {} won positions, against every defence.", grouped(won)),
        won => format!(
            "Not proved: it wins {} of {} won positions ({}).",
            grouped(proof.proved),
            grouped(won),
            percent(proof.proved, won)
        ),
    }
}

/// What the goals add to search, as a sentence.
pub fn against_search(proof: &Proof) -> String {
    if proof.search_only {
        return format!("It has no subgoals (search_only): it only searches {} ahead.", counted(proof.horizon, "move"));
    }
    format!("With no goals, the same horizon proves {}.", percent(proof.proved_by_search, proof.won))
}

/// The horizon, guard and size, and whether the oracle is read.
pub fn cost(proof: &Proof) -> String {
    let kind = if proof.oracle_free { "oracle-free" } else { "oracle-guarded" };
    format!("Horizon {}, guard {}, size {}, {kind}.", proof.horizon, proof.guard, proof.size)
}

/// What `prove` prints.
pub fn text(proof: &Proof) -> String {
    let (longest, mean) = proof.shortest_path();
    let mut text = verdict(proof) + "\n";
    if proof.won > 0 {
        text += &format!(
            "{} {}\nGames, in White's moves to mate or conversion: longest {}, mean {:.2}; shortest path {longest} and {mean:.2}.\n\
             Path efficiency {:.3}, Roycroft's ratio {:.3}.\n",
            cost(proof),
            against_search(proof),
            proof.longest_game(),
            proof.mean_game(),
            proof.path_efficiency,
            proof.roycroft_ratio
        );
    }
    text + &proof.counterexample.as_ref().map_or(String::new(), |example| format!("\n{}", game(example)))
}

/// The comments at the head of an induced strategy's file.
pub fn remarks(proof: &Proof, search: &Search, steps: u64) -> Vec<String> {
    let horizon = search.horizon.map_or(String::new(), |horizon| format!("--horizon {horizon} "));
    let (version, Search { max_size, seed, .. }) = (env!("CARGO_PKG_VERSION"), search);
    let origin =
        format!("Induced by Endlore {version} with {horizon}--max-size {max_size} --seed {seed} --steps {steps}");
    [origin].into_iter().chain(text(proof).lines().map(String::from)).collect()
}
