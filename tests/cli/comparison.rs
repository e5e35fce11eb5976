//! Where `compare` finds a strategy's cost and effort, and how it judges real moves. Rows give each figure a second way.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    Desk,
    choices::{Row, number, positions, rows},
    each,
};

const PEN: &str = "ending KRvK\nboard 5x5\nhorizon 3\ngoal \"<pen>\" safe(2) minimise room(k) + taxi(K, k)";
/// Capablanca's position, where he plays Ra7 and the shortest path has Rg1.
const CORNERS: &str = "[FEN \"7k/8/8/8/8/8/8/R6K w - - 0 1\"]\n\n";

fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < 1e-9, "{figure} is not {expected}");
}

fn total(list: &Value, key: &str) -> u64 {
    list.as_array().unwrap().iter().map(|item| item[key].as_u64().unwrap()).sum()
}

#[test]
fn costs_and_efforts_are_the_sums_of_the_rows() {
    let desk = Desk::new();
    desk.write("pen.lore", PEN);
    let rows = rows(
        &desk,
        "KRvK --board 5x5 --strategy pen.lore --strategy shortest --effort --turn white --features in_check",
    );
    let weighted = |rows: &[Row], column: &str| -> u64 {
        rows.iter().map(|row| number(row, "weight") * row[column].parse::<u64>().unwrap_or(0)).sum()
    };
    let compared = desk.json("compare KRvK pen.lore -o sheet.svg");
    let costs = &compared["strategies"][1]["costs"];
    let lost = weighted(&rows, "pen_depth_lost");
    assert!(lost > 0);
    assert_eq!([total(&costs["by_goal"], "depth_lost"), total(&costs["by_king_square"], "depth_lost")], [lost; 2]);
    let at_depth: Vec<Row> = rows.iter().filter(|row| row["depth"] == "6").cloned().collect();
    assert_eq!(costs["by_depth"]["6"]["depth_lost"], weighted(&at_depth, "pen_depth_lost"));
    let on_b1 = desk.json("find KRvK --strategy pen.lore --where 'edge(k) == 0 and corner(k) == 1 and depth_lost > 0'");
    assert_eq!(on_b1["positions"], 8 * costs["by_king_square"][1]["differing"].as_u64().unwrap());
    let typical = &costs["typical"][0];
    assert_eq!(
        typical["positions"],
        positions(&rows, |row| row["pen_depth_lost"].parse::<u64>().ok() == typical["depth_lost"].as_u64())
    );

    let shortest = &compared["strategies"][0];
    assert_eq!([&shortest["effort"]["sampled"], &shortest["effort"]["classes"]], [&json!(false), &json!(rows.len())]);
    assert_near(
        &shortest["effort"]["mean"],
        weighted(&rows, "shortest_effort") as f64 / positions(&rows, |_| true) as f64,
    );
    let proved: Vec<Row> = rows.iter().filter(|row| row["pen_proved"] == "true").cloned().collect();
    let saving = weighted(&proved, "shortest_effort") as f64 / weighted(&proved, "pen_effort") as f64;
    assert_near(&compared["strategies"][1]["effort"]["saving"]["mean"], saving);

    let sheet = desk.read("sheet.svg");
    assert!(
        sheet.contains("&lt;pen&gt;") && !sheet.contains("<pen>") && sheet.contains(typical["fen"].as_str().unwrap())
    );
}

#[test]
fn effort_that_is_not_affordable_is_sampled_and_says_so() {
    let desk = Desk::new();
    let effort = &desk.json("compare KRvK krk-bratko --effort 1")["strategies"][0]["effort"];
    let [low, high] = [0, 1].map(|end| effort["interval"][end].as_f64().unwrap());
    // Over every position, the mean is 528.
    assert!(effort["sampled"] == true && low < 528.0 && 528.0 < high, "{effort}");
    assert!(desk.json("compare KRvK krk-bratko --trees 0")["strategies"][1]["effort"].is_null());
}

#[test]
fn real_moves_are_judged_in_either_colour_and_a_bad_game_is_left_out() {
    let desk = Desk::new();
    let black = "[BlackElo \"2650\"]\n[FEN \"r6k/8/8/8/8/8/8/7K b - - 0 60\"]\n\n60... Ra2 61. Kg1 *\n\n";
    desk.write("games.pgn", format!("{CORNERS}1. Ra7 *\n\n{CORNERS}1. Qa7 *\n\n{black}{CORNERS}1. Rg1 *\n"));
    let run = desk.run("compare KRvK krk-capablanca --played games.pgn --effort 0 --json");
    assert!(run.code == Some(2) && run.err.contains("game 2 is left out"), "{}", run.err);
    let compared = run.lines().remove(0);
    assert_eq!(each(&compared["played"]["unreadable"], "game"), json!([2]));
    assert_eq!(each(&compared["played"]["other_metrics"], "metric"), json!(["dtm", "dtz"]));

    let [shortest, method] = [0, 1].map(|place| &compared["strategies"][place]["played"]);
    assert_eq!([&method["moves"], &method["games"], &method["interval"]], [&json!(3), &json!(3), &Value::Null]);
    assert_near(&method["agreement"], 2.0 / 3.0);
    assert_near(&shortest["agreement"], 1.0 / 3.0);
    assert_eq!(each(&method["by_rating"], "band"), json!(["2600-2699", "unrated"]));
    assert_eq!(each(&method["by_depth"], "band"), json!(["6-10"]));
    let parting = &method["parted"]["positions"][1];
    assert_eq!(json!([parting["game"], parting["played"], parting["optimal"]]), json!([3, "Ra2", ["Rg8"]]));
}

#[test]
fn an_ending_with_no_moves_gives_no_figure() {
    let desk = Desk::new();
    desk.write("games.pgn", format!("{CORNERS}1. Ra7 *\n"));
    let line = "compare KQvK kqk-staged --played games.pgn --effort 0";
    let played = &desk.json(line)["strategies"][1]["played"];
    assert_eq!(json!([played["moves"], played["agreement"], played["chance"]]), json!([0, null, null]));
    assert!(desk.ok(line).ends_with("games.pgn has no move by the winning side in a won position of KQvK.\n"));
    assert!(desk.run("compare KPvK kpk-defence kpk-promotion --played games.pgn").err.contains("is a defence"));
}

/// A game of one move from each position, in which `preference` is least among the winning moves.
fn games_of(by_position: &BTreeMap<&str, Vec<&Row>>, preference: fn(&Row) -> i64) -> String {
    let game = |(fen, moves): (&&str, &Vec<&Row>)| {
        let played = moves.iter().min_by_key(|row| preference(row)).unwrap();
        format!("[FEN \"{fen}\"]\n\n1. {} *\n\n", played["move"])
    };
    by_position.iter().map(game).collect()
}

#[test]
fn players_of_a_known_kind_are_found_out() {
    let desk = Desk::new();
    let rows = rows(
        &desk,
        "KRvK --strategy krk-capablanca --turn white --features in_check --fen --moves --effort --sample 60",
    );
    let mut by_position: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row["move_result"] == "win") {
        by_position.entry(&row["fen"]).or_default().push(row);
    }
    let judge = |games: String| {
        desk.write("games.pgn", games);
        desk.json("compare KRvK krk-capablanca --played games.pgn --effort 1")["strategies"][1]["played"].clone()
    };

    let follower = judge(games_of(&by_position, |row| (row["allowed"] != "true").into()));
    assert_eq!(json!([follower["agreement"], follower["interval"]]), json!([1.0, [1.0, 1.0]]));
    assert_eq!([&follower["parted"]["agreement"], &follower["parted"]["shortest"]["agreement"]], [1.0, 0.0]);
    let chance =
        |moves: &Vec<&Row>| moves.iter().filter(|row| row["allowed"] == "true").count() as f64 / moves.len() as f64;
    assert_near(&follower["chance"], by_position.values().map(chance).sum::<f64>() / 60.0);

    let lazy = judge(games_of(&by_position, |row| row["effort"].parse().unwrap_or(i64::MAX)));
    assert!(lazy["least_effort"]["easier"]["interval"][0].as_f64() > Some(0.8), "{lazy}");
    let laborious = judge(games_of(&by_position, |row| -row["effort"].parse::<i64>().unwrap_or(0)));
    assert!(laborious["least_effort"]["easier"]["interval"][1].as_f64() < Some(0.2), "{laborious}");
}

#[test]
fn an_interval_is_as_wide_as_the_games_make_it_however_many_moves_they_have() {
    let desk = Desk::new();
    // In the long game the rook shuffles; in the short ones it takes the shortest path.
    let shuffle = "1. Ra2 Kg8 2. Ra1 Kh8 3. Ra2 Kg8 4. Ra1 Kh8 5. Ra2 Kg8 6. Ra1 Kh8 7. Ra2 Kg8 8. Ra1 *";
    desk.write("games.pgn", format!("{CORNERS}{shuffle}\n\n{}", format!("{CORNERS}1. Rg1 *\n\n").repeat(7)));
    let played = &desk.json("compare KRvK shortest --played games.pgn --effort 0")["strategies"][0]["played"];
    assert_near(&played["agreement"], 7.0 / 15.0);
    // A third of the resamples lack the long game. By single moves, the interval would end near 0.73.
    assert_eq!(played["interval"][1], 1.0);
}
