//! The proof against one that only asks for advice and plays moves.

use std::collections::{HashMap, HashSet};

use endlore_mining::{
    Context, Document, Scope,
    strategy::{Agent, Fault, Plan, Proof},
};
use endlore_solver::{Colour, Metric, Move, Position, Scoring};

use crate::{
    TABLES, context, positions,
    strategies::{CASES, white_wins},
};

/// Each other kind of statement, sound and broken.
const PLANS: [(&str, &str, &str); 12] = [
    ("KRvK", "5x5", "horizon 10"),
    ("KRvK", "5x5", "horizon 1 goal true"),
    ("KRvK", "5x5", "horizon 4 stage safe(1) and distance(K, R) == 1 minimise room(k) stage safe(1)"),
    ("KRvK", "5x5", "prefer mate within 2 advice play safe(1) and room(k) < before(room(k)) advice play moved(K)"),
    ("KRvK", "5x5", "advice when edge(k) == 0 play check advice force safe(1) and edge(k) == 0 within 3"),
    ("KRvK", "4x5", "symmetry none advice play safe(1) minimise rank(k) + room(k)"),
    ("KQvK", "4x4", "search 3"),
    ("KRvK", "4x4", "search 2 evaluate 100 * material(white) - room(k)"),
    ("KRvK", "5x5", "oracle dtm"),
    ("KRvK", "5x5", "oracle dtc skill 80 seed 3"),
    ("KPvK", "4x6", "horizon 3 prefer promotion goal safe(2) minimise steps(P)"),
    ("KQvKR", "4x4", "horizon 2 prefer mate within 3 prefer KQvK goal safe(1) minimise room(k)"),
];

fn read(name: &str, board: &str, text: &str) -> (Context<'static>, Plan) {
    let document = Document::parse("test", text).unwrap();
    let scope = Scope::new(context(name, board).ending()).unwrap().with(&document).unwrap();
    (Context::new(&TABLES, scope, Scoring::default()).unwrap(), Plan::from_document(&document).unwrap())
}

fn name(position: &Position) -> String {
    position.clone().with_counters(0, 1).to_string()
}

/// The longest game from a position, or none if some defence beats the player.
fn longest(agent: &Agent, position: &Position, known: &mut HashMap<String, Option<u32>>) -> Option<u32> {
    if let Some(&length) = known.get(&name(position)) {
        return length;
    }
    // Meeting it again on the way is a loop, and so a failure.
    known.insert(name(position), None);
    let played = agent.decide(position).unwrap()?.played;
    let after = position.play(played);
    let mut length = white_wins(&after).then_some(1)?;
    for reply in after.moves().into_iter().filter(|reply| !played.converts() && !reply.converts()) {
        length = length.max(1 + longest(agent, &after.play(reply), known)?);
    }
    known.insert(name(position), Some(length));
    Some(length)
}

/// Checks a proof in every position, and gives its counterexample's fault.
fn agree(ending: &str, board: &str, text: &str) -> Option<Fault> {
    let (context, plan) = read(ending, board, text);
    let agent = plan.agent(&context).unwrap();
    let space = context.space();
    let proof = agent.prove().unwrap();
    let mut known = HashMap::new();
    let mut won = 0;
    let mut proved = 0;
    let mut efficiency = 0.0;
    for position in positions(&context, Colour::White) {
        let length = longest(&agent, &position, &mut known);
        assert_eq!(proof.length(&context, &position), length, "{text} in {position}");
        let weight = space.row_weight(space.place(&position).unwrap().0 / space.cells());
        let value = TABLES.value(&position, Metric::Dtc.into()).unwrap();
        won += weight * u64::from(value.is_win());
        proved += weight * u64::from(length.is_some());
        efficiency +=
            length.map_or(0.0, |length| weight as f64 * f64::from(value.depth().unwrap()) / f64::from(length));
    }
    assert_eq!([proof.won, proof.proved], [won, proved].map(|count| count / space.copies()), "{text}");
    assert!((proof.path_efficiency - efficiency / won as f64).abs() < 1e-9, "{text}");
    assert_eq!(proof.counterexample.is_none(), proved == won, "{text}");
    let costs = proof.faults.iter().map(|blame| blame.positions);
    let failing = proof.won - proof.proved;
    assert!(costs.clone().sum::<u64>() >= failing && costs.max().unwrap_or(0) <= failing, "{text}");
    let example = proof.counterexample?;
    let mut line = vec![example.start.clone()];
    for played in example.line {
        let position = line.last().unwrap();
        assert!(position.moves().contains(&played) && white_wins(position));
        assert!(position.turn() == Colour::Black || agent.decide(position).unwrap().unwrap().played == played);
        line.push(position.play(played));
    }
    let last = line.pop().unwrap();
    assert!(match example.fault {
        Fault::Loop => line.iter().any(|earlier| earlier.men() == last.men() && earlier.turn() == last.turn()),
        Fault::LostWin => !white_wins(&last),
        Fault::NoMove => agent.decide(&last).unwrap().is_none(),
    });
    Some(example.fault)
}

#[test]
fn the_proof_agrees_with_playing_every_defence() {
    let faults = Vec::from_iter(CASES.into_iter().chain(PLANS).map(|(name, board, text)| agree(name, board, text)));
    let expected = [None, Some(Fault::Loop), Some(Fault::LostWin), Some(Fault::NoMove)];
    assert!(expected.iter().all(|fault| faults.contains(fault)), "{faults:?}");
}

#[test]
fn it_agrees_on_whole_endings_of_three_men() {
    for (ending, name) in [("KRvK", "krk-bratko"), ("KQvK", "kqk-staged"), ("KPvK", "kpk-promotion")] {
        assert_eq!(agree(ending, "8x8", &Plan::shipped(name).unwrap()), None, "{name}");
    }
}

/// Whether no attack beats a defence, by playing them all. `held` has the positions that are known to be held.
fn holds(agent: &Agent, start: &Position, held: &mut HashSet<String>) -> bool {
    let mut waiting = vec![start.clone()];
    let mut seen = HashSet::new();
    while let Some(position) = waiting.pop() {
        if white_wins(&position) {
            return false;
        } else if position.moves().is_empty() || held.contains(&name(&position)) || !seen.insert(name(&position)) {
            continue;
        }
        let Some(decision) = agent.decide(&position).unwrap() else { return false };
        let after = position.play(decision.played);
        if white_wins(&after) {
            return false;
        }
        let goes_on = |attack: &Move| !decision.played.converts() && !attack.converts();
        waiting.extend(after.moves().into_iter().filter(goes_on).map(|attack| after.play(attack)));
    }
    held.extend(seen);
    true
}

#[test]
fn a_defence_is_proved_where_no_attack_beats_it() {
    for (text, sound) in [
        ("side black oracle dtc", true),
        ("side black horizon 2 avoid steps(P) <= 1", false),
        ("side black advice play true minimise distance(k, P)", false),
        ("side black horizon 1 goal not win", true),
        ("side black horizon 2 goal safe(1, black) minimise distance(k, P)", false),
    ] {
        let (context, plan) = read("KPvK", "4x6", text);
        let agent = plan.agent(&context).unwrap();
        let proof = agent.prove().unwrap();
        let space = context.space();
        let mut known = HashSet::new();
        let mut held = 0;
        for position in positions(&context, Colour::Black) {
            let is_held = holds(&agent, &position, &mut known);
            assert_eq!(proof.covers(&context, &position), is_held, "{text} in {position}");
            held += u64::from(is_held) * space.row_weight(space.place(&position).unwrap().0 / space.cells());
        }
        assert_eq!((proof.proved, proof.is_complete()), (held / space.copies(), sound), "{text}");
    }
}

/// Goals for either side, each with a start. Between them they have like men, en passant, White's king on an axis,
/// a man that Black's king ties with, and a board of more than one word.
const WITH_STARTS: [(&str, &str, &str, &str); 10] = [
    ("KRvK", "5x5", "horizon 2 goal safe(1) minimise room(k)", "edge(k) == 0 and edge(K) == 2"),
    ("KBBvK", "4x5", "horizon 2 goal safe(1) minimise room(k)", "distance(K, k) == 3"),
    ("KNNNvK", "4x4", "horizon 2 goal edge(k) == 0 and safe(1) goal true", "edge(K) == 1"),
    ("KPvKP", "4x6", "horizon 2 goal safe(1) minimise steps(P)", "rank(P) == 2"),
    ("KPvKP", "5x6", "side black horizon 2 goal safe(2, black) minimise distance(k, P)", "rank(P) == 2"),
    ("KRvKB", "5x5", "side black horizon 2 goal safe(2, black) and edge(k) > 0 goal safe(1, black)", "edge(k) == 2"),
    ("KRvKN", "4x5", "side black horizon 1 goal safe(2, black) and distance(k, n) == 1", "distance(k, n) == 1"),
    ("KRvKNN", "4x4", "side black horizon 1 goal safe(2, black)", "edge(k) == 1"),
    ("KRPvKR", "4x5", "side black horizon 2 goal safe(2, black) and rank(k) == 5 goal true", "rank(P) == 2"),
    ("KPvK", "9x9", "side black horizon 2 goal true minimise distance(k, P)", "rank(P) == 2"),
];

/// Advice that is never taken leaves the moves as they are, and has the proof ask for each class's.
const IDLE_ADVICE: &str = "advice play false";

#[test]
fn goals_are_proved_alike_by_cell_and_by_class() {
    for (ending, board, goals, start) in WITH_STARTS {
        for text in [goals.to_string(), format!("start {start} {goals}")] {
            let (context, plan) = read(ending, board, &text);
            let by_cell = plan.agent(&context).unwrap().prove().unwrap();
            let (_, plan) = read(ending, board, &format!("{text} {IDLE_ADVICE}"));
            let by_class = plan.agent(&context).unwrap().prove().unwrap();
            let summary = |proof: &Proof| {
                format!(
                    "{} {} {:?} {:?} {:?}",
                    proof.won, proof.proved, proof.games, proof.faults, proof.counterexample
                )
            };
            assert_eq!(summary(&by_cell), summary(&by_class), "{ending}: {text}");
        }
    }
}

#[test]
fn a_start_is_proved_where_the_whole_ending_is() {
    for (ending, board, goals, start) in WITH_STARTS {
        let (context, plan) = read(ending, board, goals);
        let whole = plan.agent(&context).unwrap().prove().unwrap();
        let (_, plan) = read(ending, board, &format!("start {start} {goals}"));
        let from_start = plan.agent(&context).unwrap().prove().unwrap();
        let space = context.space();
        let stated = context.select(plan.side, plan.start.as_ref().unwrap()).unwrap();
        assert_eq!(from_start.start_positions, Some(space.count(&stated)));
        assert!(from_start.proved > 0, "{ending}: {goals}");
        for (cell, lane) in stated.members().filter(|&(cell, _)| cell < space.diagram_rows() * space.cells()) {
            let position = space.position(cell, lane, plan.side).unwrap();
            if plan.side == Colour::White || !TABLES.value(&position, Metric::Dtc.into()).unwrap().is_win() {
                let length = from_start.length(&context, &position);
                assert_eq!(length, whole.length(&context, &position), "{goals} in {position}");
            }
        }
    }
}

#[test]
fn no_stage_of_a_shipped_method_is_idle() {
    for (name, ending, horizon) in [
        ("kqk-staged", "KQvK", 5),
        ("krk-huberman", "KRvK", 8),
        ("kbbk-staged", "KBBvK", 9),
        ("kbnk-staged", "KBNvK", 16),
        ("kpk-promotion", "KPvK", 6),
    ] {
        let text = Plan::shipped(name).unwrap();
        let prove = |text: &str| {
            let (context, plan) = read(ending, "8x8", text);
            plan.agent(&context).unwrap().prove().unwrap()
        };
        let whole = prove(&text);
        assert!(whole.is_complete() && whole.oracle_free && whole.horizon <= horizon, "{name}");
        let mut starts =
            Vec::from_iter(["\ngoal ", "\nstage "].iter().flat_map(|word| text.match_indices(word)).map(|own| own.0));
        starts.push(text.len());
        assert!(starts.len() > 2, "{name}");
        for span in starts.windows(2) {
            let without = prove(&[&text[..span[0]], &text[span[1]..]].concat());
            assert!(!without.is_complete(), "{name} needs no{}", &text[span[0]..span[1]]);
        }
    }
}
