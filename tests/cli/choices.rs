//! A strategy's choices as rows and features, and rows from a user's file.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::Desk;

pub(crate) type Row = BTreeMap<String, String>;

/// One strategy of each kind, for KRvK on 5x5. Most of them fail somewhere.
const KINDS: [&str; 9] = [
    "horizon 3\ngoal \"pen\" safe(2) minimise room(k) + taxi(K, k)",
    "horizon 1\ngoal edge(k) == 0",
    "horizon 2\nstage safe(1) minimise room(k)",
    "horizon 2\nprefer mate within 2\nadvice play safe(1) minimise mobility(k)",
    "horizon 2\navoid edge(k) == 2\nadvice force safe(1) and edge(k) == 0 within 2",
    "search 2",
    "oracle dtm skill 80",
    "symmetry none\nhorizon 2\ngoal safe(1) minimise 4 * rank(k) + distance(K, k)",
    "start depth > 3\noracle dtc",
];

/// Exports CSV, and reads it back. No cell here has a comma.
pub(crate) fn rows(desk: &Desk, options: &str) -> Vec<Row> {
    desk.ok(&format!("export {options} -o rows.csv"));
    read(desk)
}

fn read(desk: &Desk) -> Vec<Row> {
    let text = desk.read("rows.csv");
    let mut lines = text.lines().map(|line| line.split(',').map(|cell| cell.trim_matches('"').to_owned()));
    let names: Vec<String> = lines.next().unwrap().collect();
    lines.map(|cells| names.iter().cloned().zip(cells).collect()).collect()
}

pub(crate) fn number(row: &Row, column: &str) -> u64 {
    row[column].parse().unwrap()
}

/// The positions that some of the rows stand for.
pub(crate) fn positions(rows: &[Row], holds: impl Fn(&Row) -> bool) -> u64 {
    rows.iter().filter(|row| holds(row)).map(|row| number(row, "weight")).sum()
}

fn write_strategy(desk: &Desk, statements: &str) {
    desk.write("own.lore", format!("ending KRvK\nboard 5x5\n{statements}"));
}

#[test]
fn every_kinds_rows_add_up_to_its_proof_and_hold_its_advice() {
    let desk = Desk::new();
    for kind in KINDS {
        write_strategy(&desk, kind);
        let rows = rows(&desk, "KRvK --strategy own.lore --turn white --features in_check --fen");
        let proof = desk.run("prove own.lore --json").lines().remove(0);
        assert_eq!(proof["won"], positions(&rows, |row| !row["proved"].is_empty()), "{kind}");
        assert_eq!(proof["proved"], positions(&rows, |row| row["proved"] == "true"), "{kind}");

        let proved = || rows.iter().filter(|row| row["proved"] == "true");
        let total: u64 = proved().map(|row| number(row, "weight") * number(row, "game_length")).sum();
        let mean = total as f64 / proof["proved"].as_f64().unwrap();
        assert!((mean - proof["mean_game"].as_f64().unwrap()).abs() < 1e-9, "{kind}");
        assert_eq!(proof["longest_game"], proved().map(|row| number(row, "game_length")).max().unwrap(), "{kind}");

        assert!(rows.iter().all(|row| (row["proved"] == "false") != row["fault"].is_empty()), "{kind}");
        let loops = proof["faults"].as_array().unwrap().iter().find(|blame| blame["fault"] == "loop");
        let loops = loops.map_or(0, |blame| blame["positions"].as_u64().unwrap());
        assert_eq!(loops, positions(&rows, |row| row["fault"] == "loop"), "{kind}");

        desk.write("fens", Vec::from_iter(rows.iter().map(|row| row["fen"].as_str())).join("\n"));
        let advice = desk.run("advise own.lore --file fens --json").lines();
        assert_eq!(advice.len(), rows.len(), "{kind}");
        for (row, advice) in rows.iter().zip(&advice) {
            assert_eq!(row["strategy_move"], advice["uci"].as_str().unwrap_or(""), "{kind}: {row:?}");
            assert!(row["allowed_moves"].contains(&row["strategy_move"]), "{kind}: {row:?}");
        }
    }
}

#[test]
fn a_defence_has_rows_with_black_to_move() {
    let desk = Desk::new();
    desk.write("own.lore", "ending KPvK\nboard 4x5\nside black\noracle dtc");
    let rows = rows(&desk, "KPvK --strategy own.lore --features in_check");
    assert_eq!(desk.json("prove own.lore")["proved"], positions(&rows, |row| row["proved"] == "true"));
    assert!(rows.iter().all(|row| row["turn"] == "black" || row["strategy_move"].is_empty()));
}

#[test]
fn each_move_says_whether_each_strategy_allows_it() {
    let desk = Desk::new();
    write_strategy(&desk, KINDS[7]);
    desk.write("pen.lore", format!("ending KRvK\nboard 5x5\n{}", KINDS[0]));
    let options = "KRvK --board 5x5 --turn white --features in_check --moves --sample 300";
    let rows = rows(&desk, &format!("{options} --strategy own.lore --strategy pen.lore --strategy shortest --effort"));
    for row in &rows {
        for name in ["own", "pen", "shortest"] {
            let is_listed = row[&format!("{name}_allowed_moves")].contains(&row["move"]);
            assert_eq!(row[&format!("{name}_allowed")], is_listed.to_string(), "{name}: {row:?}");
            if row[&format!("{name}_strategy_move")] == row["move"] {
                assert_eq!(row[&format!("{name}_depth_lost")], row["depth_lost"], "{name}: {row:?}");
            }
        }
        assert_eq!(row["shortest_allowed"], row["optimal"], "{row:?}");
        assert_eq!(row["shortest_effort"].is_empty(), row["move_result"] != "win", "{row:?}");
    }
}

#[test]
fn effort_counts_each_position_of_the_tree_once() {
    let desk = Desk::new();
    // Mate at once; and then a move, the one reply, and mate.
    desk.write("fens", "k7/8/1K6/8/8/8/8/7R w\nk7/8/2K5/8/8/8/8/7R w");
    let efforts = rows(&desk, "KRvK --from fens --strategy shortest --effort --features in_check");
    assert_eq!(efforts.iter().map(|row| number(row, "effort")).collect::<Vec<_>>(), [1, 3]);

    // A guard of 1 adds each reply, and a move in answer to it. Rg1 leaves one reply.
    desk.write("own.lore", "ending KRvK\nsymmetry none\nhorizon 1\ngoal R == g1 and safe(1)");
    desk.write("fens", "7k/8/8/8/8/8/8/R6K w");
    assert_eq!(rows(&desk, "KRvK --from fens --strategy own.lore --effort --features in_check")[0]["effort"], "3");
}

#[test]
fn choices_are_features_for_find_test_and_learn() {
    let desk = Desk::new();
    write_strategy(&desk, KINDS[0]);
    let rows = rows(&desk, "KRvK --strategy own.lore --turn white --features in_check --effort");
    let at_least = |column: &'static str, least: u64| {
        positions(&rows, |row| row[column].parse().is_ok_and(|value: u64| value >= least))
    };
    let found = |condition: &str| {
        desk.json(&format!("find KRvK --strategy own.lore --where '{condition}'"))["positions"].clone()
    };
    assert!(at_least("depth_lost", 1) > 0);
    assert_eq!(found("depth_lost >= 1"), at_least("depth_lost", 1));
    assert_eq!(found("game_length >= 5"), at_least("game_length", 5));
    assert_eq!(found("effort >= 20"), at_least("effort", 20));
    assert_eq!(found("proved"), positions(&rows, |row| row["proved"] == "true"));

    let test = desk.json("test KRvK 'depth_lost >= 1' --claim 'depth > 3' --turn white --strategy own.lore");
    assert_eq!([&test["holding"]["positions"], &test["precision"]], [&json!(at_least("depth_lost", 1)), &json!(1.0)]);
    let learned = desk.json("learn KRvK --turn white --target 'depth_lost >= 1' --strategy own.lore --leaves 64");
    assert!(learned["errors"].as_u64() < learned["baseline_errors"].as_u64(), "{learned}");
}

#[test]
fn a_files_rows_keep_its_order_and_the_way_back_to_each_game() {
    let desk = Desk::new();
    let games = "[WhiteElo \"2100\"]\n[BlackElo \"2500\"]\n[FEN \"r6k/8/8/8/8/8/8/7K b - - 0 60\"]\n\n60... Ra2 61. Kg1 0-1\n\n\
                 [FEN \"7k/8/8/8/8/8/8/R6K w - - 0 1\"]\n\n1. Qa7 *\n\n\
                 [FEN \"7k/8/8/8/8/8/8/R6K w - - 0 1\"]\n\n1. Rg1 *\n";
    desk.write("games.pgn", games);
    let run = desk.run("export KRvK --from games.pgn --strategy krk-capablanca --features in_check -o rows.csv --json");
    assert!(run.code == Some(2) && run.err.contains("game 2 is left out"), "{}", run.err);
    assert_eq!(run.lines()[0]["unreadable"][0]["game"], 2);

    let rows = read(&desk);
    let column = |name: &str| -> Value { rows.iter().map(|row| row[name].clone()).collect() };
    assert_eq!(column("game"), json!(["1", "1", "1", "3", "3"]));
    assert_eq!(column("turn"), json!(["white", "black", "white", "white", "black"]));
    assert_eq!(column("colours_swapped"), json!(["true", "true", "true", "false", "false"]));
    assert_eq!(column("played_san"), json!(["Ra2", "Kg1", "", "Rg1", ""]));
    assert_eq!(column("rating"), json!(["2500", "2100", "2500", "", ""]));
    assert_eq!([&rows[0]["played_depth_lost"], &rows[3]["played_depth_lost"]], ["1", "0"]);
    assert_eq!([&rows[0]["played_move"], &rows[3]["strategy_move"]], [&rows[0]["strategy_move"]; 2]);
}
