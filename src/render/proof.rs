//! What a proof shows, in words.

use super::words::{counted, grouped, percent};
use crate::{
    analysis::{
        frontier::FrontierPoint,
        proof::ProofFigures,
        search::{GoalForm, StrategySearch},
    },
    games::notation::pgn,
    mining::{
        induce::Search,
        strategy::{Blame, Counterexample, Fault, Proof},
    },
    solver::Colour,
};

/// A proof's figures, with any counterexample as an annotated game.
pub fn figures(proof: &Proof) -> ProofFigures {
    ProofFigures::new(proof, counterexample)
}

/// Whether the strategy is proved, as a sentence.
pub fn verdict(proof: &Proof) -> String {
    let attacks = proof.side == Colour::White;
    let kind = if attacks { "won" } else { "drawn" };
    let start = if proof.from_start { " of its start set" } else { "" };
    let all = format!("{} {kind} positions{start}", grouped(proof.won));
    if proof.won == 0 && attacks && !proof.from_start {
        "White wins no position, so there is nothing to prove.".into()
    } else if proof.won == 0 {
        format!("There is no {kind} position{start}, so there is nothing to prove.")
    } else if proof.is_complete() {
        let opponent = if attacks { "defence" } else { "attack" };
        format!("Proved on all {all}, against every {opponent}.")
    } else {
        let verb = if attacks { "wins" } else { "holds" };
        format!("Not proved: it {verb} {} of {all} ({}).", grouped(proof.proved), percent(proof.proved, proof.won))
    }
}

/// How large the start is, as a sentence, if there is one.
pub fn start(proof: &Proof) -> Option<String> {
    let positions = proof.start_positions?;
    let kind = if proof.side == Colour::White { "won" } else { "drawn" };
    let held = format!("The start holds {} with {} to move", counted(positions, "position"), proof.side);
    Some(match positions {
        0 => held + ".",
        _ => format!("{held}; {} {kind} ({}).", grouped(proof.won), percent(proof.won, positions)),
    })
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
    let mut text = verdict(proof) + "\n";
    text.extend(start(proof).map(|start| start + "\n"));
    if proof.won > 0 {
        text += &format!("{} {}\n", cost(proof), against_search(proof));
        text += &plainness(proof);
        if proof.side == Colour::White {
            text += &game_lengths(proof);
        }
    }
    text.extend(proof.faults.iter().map(fault));
    if let Some(example) = &proof.counterexample {
        text += &format!("\n{}", counterexample(proof, example));
    }
    text
}

/// A line for a plain strategy, and for one that has diagrams and so may have been meant as plain.
fn plainness(proof: &Proof) -> String {
    match &proof.not_plain {
        None => format!("It is plain: {} with {}.\n", counted(proof.goals, "goal"), counted(proof.bounds, "bound")),
        Some(reason) if proof.bounds > 0 => format!("It is not plain: {reason}.\n"),
        Some(_) => String::new(),
    }
}

fn game_lengths(proof: &Proof) -> String {
    let (longest, mean) = proof.shortest_path();
    format!(
        "Games, in White's moves to mate or conversion: longest {}, mean {:.2}; shortest path {longest} and {mean:.2}.\n\
         Path efficiency {:.3}, Roycroft's ratio {:.3}.\n",
        proof.longest_game(),
        proof.mean_game(),
        proof.path_efficiency,
        proof.roycroft_ratio
    )
}

fn fault(blame: &Blame) -> String {
    let rule = blame.rule.as_deref().unwrap_or_default();
    let positions = counted(blame.positions, "position");
    match blame.fault {
        Fault::Loop => format!("Loops, as by {rule}, cost {positions}.\n"),
        Fault::LostWin => format!("Giving the result away by {rule} costs {positions}.\n"),
        Fault::NoMove => format!("Having no move costs {positions}.\n"),
    }
}

/// A game that the strategy does not win, as PGN that ends with the reason.
fn counterexample(proof: &Proof, example: &Counterexample) -> String {
    let mut comment = String::from(match example.fault {
        Fault::Loop => "The position has come again, so Black can go round for ever.",
        Fault::LostWin => "The strategy's last move gives the result away.",
        Fault::NoMove => "None of the strategy's statements gives a move here.",
    });
    if !proof.rules_at_fault.is_empty() {
        comment += &format!(" At fault: {}.", proof.rules_at_fault.join("; "));
    }
    pgn("Counterexample", &example.start, &example.line, Some(&comment))
}

/// The comments at the head of an induced strategy's file: how to make it again, and what it achieves.
/// `options` are any that shaped the search besides its limits, as they would be typed.
pub fn remarks(proof: &Proof, search: &StrategySearch, steps: u64, options: &str) -> Vec<String> {
    let Search { horizon, max_size, seed, .. } = search.limits;
    let mut command = format!("Induced by Endlore {} with", env!("CARGO_PKG_VERSION"));
    if let GoalForm::Plain { most_goals } = search.form {
        command += " --plain";
        command.extend(most_goals.map(|most| format!(" --max-goals {most}")));
    }
    command.extend(horizon.map(|horizon| format!(" --horizon {horizon}")));
    if search.form == GoalForm::Formulas || max_size < usize::MAX {
        command += &format!(" --max-size {max_size}");
    }
    let mut remarks = vec![format!("{command} --seed {seed} --steps {steps}{options}")];
    remarks.extend(text(proof).lines().map(String::from));
    remarks
}

/// Each horizon that a search reached, with its size, as in `4 at size 12; 3 at size 20`, or else with its goals.
pub fn frontier(points: &[FrontierPoint], counts_goals: bool) -> String {
    let point = |point: &FrontierPoint| match counts_goals {
        true => format!("{} with {}", point.horizon, counted(point.goals, "goal")),
        false => format!("{} at size {}", point.horizon, point.size),
    };
    Vec::from_iter(points.iter().map(point)).join("; ")
}
