//! The tables, moves and probes agree with a slow solver on every position.

mod slow;

use std::sync::Arc;

use endlore_solver::{Colour, Ending, Metric, Move, Position, Scoring, Tablebase, Value, Variant, verify};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use slow::{Rules, SlowSolver, State, random_ending, random_state};

const METRICS: [Metric; 3] = [Metric::Dtc, Metric::Dtm, Metric::Dtz];

/// Reads an ending, a board, and then any men declared and the pawns' promotions: `KPvK 3x40 X=WF X`.
fn ending(text: &str) -> Ending {
    let words: Vec<&str> = text.split(' ').collect();
    let mut variant = Variant::new(words[1].parse().unwrap());
    variant.set_double_step(variant.board().ranks() >= 5).unwrap();
    for word in &words[2..] {
        if word.contains('=') { variant.declare(word) } else { variant.set_promotions(word) }.unwrap();
    }
    Ending::parse(&Arc::new(variant), words[0]).unwrap()
}

/// What a comparison met, so that a test can tell that its case is the one intended.
#[derive(Debug, Default)]
struct Met {
    wins: u64,
    most_plies: u32,
    en_passant_rights: u64,
}

/// Compares an ending's table with the slow solver on every way to put its men on the board, verifies it,
/// and compares some probes. With pawns, it does the same for a table and for probes that are solved by slices.
fn compare(ending: &Ending, scoring: Scoring) -> Met {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path());
    let table = tables.table(ending, scoring).unwrap();
    let (rules, mut slow) = (Rules::new(ending.variant()), SlowSolver::new(ending.variant(), scoring));
    let (men, squares, mut met) = (ending.men(), ending.board().squares(), Met::default());
    let loaded = Colour::BOTH.map(|turn| table.load(turn).unwrap());
    let mut diagram = vec![0; men.len()];
    loop {
        for turn in Colour::BOTH {
            let state = State::new(men.iter().zip(&diagram).map(|(&piece, &square)| rules.unit(piece, square)), turn);
            let entry = table.space().find(&diagram).map(|(cell, lane)| cell * squares + lane);
            let stored = entry.map_or(Value::ILLEGAL, |entry| Value(loaded[turn.index()][entry]));
            assert_eq!(stored, slow.value(&state), "{}: {state:?}", table.id().identity());
            met.wins += u64::from(stored.is_win());
            met.most_plies = met.most_plies.max(stored.plies().unwrap_or(0));
        }
        let Some(slot) = diagram.iter().position(|&square| square + 1 < squares) else { break };
        diagram[slot] += 1;
        diagram[..slot].fill(0);
    }

    let verdict = verify(&tables, ending, scoring).unwrap();
    assert_eq!(verdict.faults, [], "{}", table.id().identity());

    let sliced_folder = tempfile::tempdir().unwrap();
    let sliced = Tablebase::new(sliced_folder.path()).with_slices_above(0.0).lean();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..if verdict.checked > 0 { 600 } else { 0 } {
        let state = random_state(&mut random, &rules, ending);
        met.en_passant_rights += u64::from(rules.position(&state).en_passant().is_some());
        compare_moves(&rules, &state);
        compare_probe(&tables, &mut slow, &rules, &state, scoring);
        if ending.has_pawns() {
            compare_probe(&sliced, &mut slow, &rules, &state, scoring);
        }
    }
    if ending.has_pawns() {
        let joined = sliced.table(ending, scoring).unwrap();
        assert!(Colour::BOTH.map(|turn| joined.load(turn).unwrap()) == loaded, "{}", table.id().identity());
    }
    met
}

fn compare_moves(rules: &Rules, state: &State) {
    let position = rules.position(state);
    let mut moves = Vec::new();
    for action in rules.moves(state) {
        let (played, expected) = (rules.played(state, action), rules.position(&state.after(action)));
        assert_eq!(position.play(played).with_counters(0, 1), expected, "{position} {played:?}");
        moves.push(played);
    }
    moves.sort_unstable();
    moves.dedup();
    assert_eq!(position.moves(), moves, "{position}");
    assert_eq!(position.in_check(), rules.in_check(state), "{position}");
}

fn compare_probe(tables: &Tablebase, slow: &mut SlowSolver, rules: &Rules, state: &State, scoring: Scoring) {
    let position = rules.position(state);
    let probe = tables.probe(&position, scoring).unwrap();
    assert_eq!(probe.value, slow.value(state), "{position} {scoring:?}");
    if let Some(best) = probe.moves.first() {
        assert_eq!(best.value.outcome(), probe.value.outcome(), "{position} {scoring:?}");
    }
    // Under the rule a probe runs the clock on, and the slow solver starts it afresh after every move.
    if !scoring.rule50 {
        assert!(probe.moves.first().is_none_or(|best| best.value == probe.value && best.optimal), "{position}");
        assert_eq!(probe.moves.len(), position.moves().len());
        for action in rules.moves(state) {
            let probed = probe.moves.iter().find(|probed| probed.played == rules.played(state, action));
            assert_eq!(probed.map(|probed| probed.value), Some(slow.worth(state, action)), "{position} {action:?}");
        }
    }
}

/// Compares an ending in which somebody wins, in each metric.
fn compare_metrics(text: &str) -> [Met; 3] {
    let met = METRICS.map(|metric| compare(&ending(text), metric.into()));
    assert!(met.iter().all(|each| each.wins > 0 && each.wins == met[0].wins), "{text}: {met:?}");
    met
}

#[test]
fn three_men() {
    for name in ["KQvK", "KRvK", "KPvK", "KvKP"] {
        compare_metrics(&format!("{name} 8x8"));
    }
    for (name, metric) in ["KBvK 8x8", "KNvK 8x8"].into_iter().flat_map(|name| METRICS.map(|metric| (name, metric))) {
        assert_eq!(compare(&ending(name), metric.into()).wins, 0);
    }
}

#[test]
fn rook_against_bishop() {
    assert!(compare(&ending("KRvKB 8x8"), Metric::Dtc.into()).wins > 0);
}

#[test]
fn rook_against_knight() {
    assert!(compare(&ending("KRvKN 8x8"), Metric::Dtc.into()).wins > 0);
}

#[test]
fn two_bishops() {
    assert!(compare(&ending("KBBvK 8x8"), Metric::Dtc.into()).wins > 0);
}

#[test]
fn a_pawn_each_with_every_promotion() {
    assert!(compare_metrics("KPvKP 3x6").iter().all(|met| met.en_passant_rights > 0));
}

#[test]
fn five_men_with_pawns_on_both_sides() {
    for text in ["KPPvKP 3x5 RN", "KPvKNP 3x5 Q"] {
        assert!(compare_metrics(text).iter().all(|met| met.en_passant_rights > 0), "{text}");
    }
}

#[test]
fn other_boards() {
    for text in ["KQvKR 4x4", "KRvKR 4x4", "KNvKRR 4x3", "KPvKP 4x4", "KRvK 12x8"] {
        compare_metrics(text);
    }
    assert!(compare(&ending("KvKP 12x8 R"), Metric::Dtz.into()).wins > 0);
}

#[test]
fn the_50_move_rule_spoils_wins() {
    for text in ["KXvK 3x32 X=WF", "KPvK 3x32 X=WF X"] {
        let free = compare(&ending(text), Metric::Dtz.into());
        for metric in METRICS {
            let ruled = compare(&ending(text), Scoring { metric, rule50: true });
            assert!(0 < ruled.wins && ruled.wins < free.wins, "{text} {metric}: {ruled:?} of {free:?}");
        }
    }
}

#[test]
fn depths_pass_255_plies() {
    assert!(compare(&ending("KPvK 3x40 X=WF X"), Metric::Dtm.into()).most_plies > 255);
}

#[test]
fn random_boards_and_men() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut decisive = 0;
    for _ in 0..30 {
        let scoring = Scoring { metric: *METRICS.choose(&mut random).unwrap(), rule50: random.random_bool(0.25) };
        decisive += u32::from(compare(&random_ending(&mut random), scoring).wins > 0);
    }
    assert!(decisive >= 15, "only {decisive} endings have a win");
}

#[test]
fn orthodox_moves_are_shakmatys() {
    use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, PositionError, fen::Fen};

    let (mut random, mut en_passant_captures) = (ChaCha8Rng::seed_from_u64(3), 0);
    for name in ["KPPvKPP", "KRPvKBP", "KQPvKNP", "KQRvKBN"] {
        let ending = ending(&format!("{name} 8x8"));
        let rules = Rules::new(ending.variant());
        for _ in 0..4000 {
            let position: Position = rules.position(&random_state(&mut random, &rules, &ending)).with_counters(7, 30);
            let fen: Fen = position.to_string().parse().unwrap();
            let peer: Chess =
                fen.into_position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).unwrap();
            let moves = peer.legal_moves();
            assert_eq!(position.moves().len(), moves.len(), "{position}");
            for action in moves {
                let (from, to) = (action.from().unwrap(), action.to());
                let taken =
                    if action.is_en_passant() { shakmaty::Square::from_coords(to.file(), from.rank()) } else { to };
                let played = Move {
                    from: from.into(),
                    to: to.into(),
                    promotion: action.promotion().map(|role| role.upper_char()),
                    capture: action.is_capture().then_some(taken.into()),
                };
                assert!(position.moves().contains(&played), "{position} {played:?}");
                let after = Fen::from_position(&peer.clone().play(action).unwrap(), EnPassantMode::Legal);
                assert_eq!(position.play(played).to_string(), after.to_string(), "{position} {played:?}");
                en_passant_captures += u32::from(action.is_en_passant());
            }
        }
    }
    assert!(en_passant_captures > 50);
}
