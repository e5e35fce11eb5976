//! The figures of proofs, probes and tables, as JSON and as text.

use endlore_mining::{
    induce::Search,
    strategy::{Counterexample, Fault, Proof},
};
use endlore_solver::{
    Colour, Ending, Metric, Position, Probe, ProbedMove, Scoring, SideStats, Stats, Tablebase, Zugzwang,
};
use serde_json::{Value, json};

use crate::{
    notation::{pgn, san, uci},
    words::{counted, grouped, percent},
};

fn fault(fault: Fault) -> &'static str {
    match fault {
        Fault::Loop => "The position has come again, so Black can go round for ever.",
        Fault::LostWin => "The strategy's last move gives the result away.",
        Fault::NoMove => "None of the strategy's statements gives a move here.",
    }
}

fn game(proof: &Proof, example: &Counterexample) -> String {
    let rules = if proof.rules_at_fault.is_empty() {
        String::new()
    } else {
        format!(" At fault: {}.", proof.rules_at_fault.join("; "))
    };
    pgn("Counterexample", &example.start, &example.line, Some(&format!("{}{rules}", fault(example.fault))))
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
        json!({"fen": example.start.to_string(), "fault": example.fault, "rules": proof.rules_at_fault, "san": san, "uci": uci, "pgn": game(proof, example)})
    };
    let (longest, mean) = proof.shortest_path();
    json!({
        "metric": "dtc", "unit": "moves", "won": proof.won, "proved": proof.proved, "oracle_free": proof.oracle_free, "search_only": proof.search_only,
        "horizon": proof.horizon, "guard": proof.guard, "size": proof.size,
        "longest_game": proof.longest_game(), "mean_game": proof.mean_game(),
        "path_efficiency": proof.path_efficiency, "roycroft_ratio": proof.roycroft_ratio,
        "proved_by_search": proof.proved_by_search, "shortest_path": {"longest_game": longest, "mean_game": mean},
        "counterexample": proof.counterexample.as_ref().map(counterexample),
        "side": proof.side, "from_start": proof.from_start, "faults": proof.faults,
    })
}

/// Whether the strategy is proved, as a sentence.
pub fn verdict(proof: &Proof) -> String {
    let (kind, verb, opponent) =
        if proof.side == Colour::White { ("won", "wins", "defence") } else { ("drawn", "holds", "attack") };
    let start = if proof.from_start { " of its start set" } else { "" };
    match proof.won {
        0 if proof.from_start || proof.side == Colour::Black => {
            format!("There is no {kind} position{start}, so there is nothing to prove.")
        }
        0 => "White wins no position, so there is nothing to prove.".into(),
        won if proof.is_complete() => {
            format!("Proved on all {} {kind} positions{start}, against every {opponent}.", grouped(won))
        }
        won => format!(
            "Not proved: it {verb} {} of {} {kind} positions{start} ({}).",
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
    if proof.won > 0 && proof.side == Colour::Black {
        text += &format!("{} {}\n", cost(proof), against_search(proof));
    } else if proof.won > 0 {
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
    for blame in &proof.faults {
        let rule = blame.rule.as_deref().unwrap_or_default();
        let what = match blame.fault {
            Fault::Loop => format!("Loops, as by {rule}, cost"),
            Fault::LostWin => format!("Giving the result away by {rule} costs"),
            Fault::NoMove => "Having no move costs".into(),
        };
        text += &format!("{what} {}.\n", counted(blame.positions, "position"));
    }
    text + &proof.counterexample.as_ref().map_or(String::new(), |example| format!("\n{}", game(proof, example)))
}

/// The comments at the head of an induced strategy's file.
pub fn remarks(proof: &Proof, search: &Search, steps: u64) -> Vec<String> {
    let horizon = search.horizon.map_or(String::new(), |horizon| format!("--horizon {horizon} "));
    let (version, Search { max_size, seed, .. }) = (env!("CARGO_PKG_VERSION"), search);
    let origin =
        format!("Induced by Endlore {version} with {horizon}--max-size {max_size} --seed {seed} --steps {steps}");
    [origin].into_iter().chain(text(proof).lines().map(String::from)).collect()
}

/// What `probe --json` prints.
pub fn probe(position: &Position, probe: &Probe, scoring: Scoring, by_syzygy: bool) -> Value {
    let each = |probed: &ProbedMove| {
        let mut json = json!({
            "san": san(position, probed.played), "uci": uci(position.board(), probed.played),
            "result": probed.value.outcome(), "depth": probed.depth, "optimal": probed.optimal,
        });
        if scoring.rule50 {
            json["cursed"] = probed.cursed.into();
        }
        json
    };
    let mut json = json!({
        "fen": position.to_string(), "result": probe.value.outcome(), "depth": probe.value.depth(), "plies": probe.value.plies(),
        "metric": scoring.metric, "unit": "moves", "rule50": scoring.rule50, "cursed": probe.cursed,
        "moves": Vec::from_iter(probe.moves.iter().map(each)),
    });
    if by_syzygy {
        (json["source"], json["rounding"]) = ("syzygy".into(), crate::syzygy::LABEL.into());
    }
    json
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
