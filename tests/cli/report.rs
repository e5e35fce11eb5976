//! What `mine` teaches besides a method for the whole ending.

use serde_json::{Value, json};

use crate::{Desk, each};

const QUIET: &str = "not attacked(K) and not attacked(k) and all(m in men: defended(m) or not attacked(m))";

/// Asserts that the tallies of some positions are what `find` counts.
fn assert_counted(desk: &Desk, ending: &str, condition: &str, results: &Value) {
    for (turn, verdicts) in [("white", ["win", "draw", "loss"]), ("black", ["loss", "draw", "win"])] {
        for (key, verdict) in ["white_wins", "draws", "black_wins"].into_iter().zip(verdicts) {
            let found =
                desk.json(&format!("find {ending} --turn {turn} --limit 0 --where '{verdict} and {condition}'"));
            assert_eq!(results[format!("{turn}_to_move")][key], found["positions"], "{condition}: {turn}, {key}");
        }
    }
}

fn with<'a>(list: &'a Value, key: &str, value: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|entry| entry[key] == value).unwrap_or_else(|| panic!("no {key} is {value}"))
}

#[test]
fn results_are_counted_by_each_pawns_square_and_in_named_positions() {
    let desk = Desk::new();
    let ending = "KPvKP --board 5x5 --promotions R";
    desk.write("own.lore", "define racing \"a race\" = in_square(P)\ndefine checked \"<b>check</b>\" = check");
    let summary = desk.json(&format!("mine {ending} --no-search --concepts own.lore -o out"));
    let breakdown = &summary["breakdown"];
    assert_counted(&desk, ending, QUIET, &breakdown["quiet"]);

    // `find` cannot tell a square from its mirror image, so it counts both.
    for (side, pawn, square) in [("white", 'P', "e2"), ("white", 'P', "c3"), ("black", 'p', "b4")] {
        let results = with(&with(&breakdown["pawns"], "side", side)["squares"], "square", square);
        let mirrored = format!("{pawn} in {{{square}, {}}}", square.replace('e', "a").replace('b', "d"));
        let wings = if square == "c3" { 1 } else { 2 };
        let found = desk.json(&format!("find {ending} --turn white --where 'win and {mirrored} and {QUIET}'"));
        assert_eq!(json!(wings * results["white_to_move"]["white_wins"].as_u64().unwrap()), found["positions"]);
    }

    let named = &breakdown["named_positions"];
    assert_eq!(each(named, "quiet"), json!([true, false]));
    assert_counted(&desk, ending, &format!("in_square(P) and {QUIET}"), with(named, "name", "racing"));
    assert_counted(&desk, ending, "check", with(named, "name", "checked"));
    let report = desk.read("out/report.html");
    assert!(report.contains("&lt;b&gt;check") && !report.contains("<b>check"));
}

#[test]
fn a_rule_of_thumb_is_tried_on_every_position() {
    let desk = Desk::new();
    let ending = "KRPvKR --board 4x4 --promotions R --concepts own.lore";
    desk.write(
        "own.lore",
        "define rule_of_five = rank(P) == 3
        define rule_of_five_corrected = rule_of_five and defended(P)
        define rule_of_five_exception = if attacked(R) then 1 else 3",
    );
    let summary = desk.json(&format!("mine {ending} --no-search --sample 100 -o out"));
    let trial = with(&summary["breakdown"]["rules_of_thumb"], "name", "rule_of_five");
    let count =
        |condition: &str| desk.json(&format!("find {ending} --limit 0 --where '{condition}'"))["positions"].clone();
    let fails = "not (if white_to_move then win else loss)";
    assert_eq!(trial["all"]["positions"], count("rule_of_five"));
    assert_eq!(trial["quiet"]["exceptions"], count(&format!("rule_of_five and {QUIET} and {fails}")));
    assert_eq!(trial["once_corrected"]["exceptions"], count(&format!("rule_of_five_corrected and {fails}")));
    let of_kind = |kind| count(&format!("rule_of_five and rule_of_five_exception == {kind} and {fails}"));
    assert_eq!(trial["exceptions_by_kind"], json!([of_kind(1), 0, of_kind(3), 0]));
    assert!(desk.read("out/report.html").contains("The rule of five"));
}

#[test]
fn with_no_search_nothing_is_called_a_strategy_and_a_sample_says_so() {
    let desk = Desk::new();
    let printed = desk.ok("mine KRvK --board 6x6 --no-search --sample 500 -o out");
    assert!(printed.contains("a sample of 500 rows") && !printed.contains("Strategy"), "{printed}");
    let summary: Value = serde_json::from_str(&desk.read("out/summary.json")).unwrap();
    assert_eq!([&summary["dataset"]["rows"], &summary["dataset"]["sampled"]], [&json!(500), &json!(true)]);
    assert_eq!([&summary["strategy"], &summary["search"]["steps"]], [&Value::Null, &json!(0)]);
    assert_eq!(summary["files"].as_array().unwrap().len(), desk.list("out").len());
    assert!(desk.read("out/rules.lore").contains("a uniform sample of 500"));
    let report = desk.read("out/report.html");
    assert!(report.contains("a uniform sample of 500") && !report.contains("id=\"strategy\""));
    assert!(desk.ok("learn out/positions.parquet").contains("sample"));

    assert_eq!(desk.json("mine KRvK --board 4x4 --no-search --sample 99999 -o all")["dataset"]["sampled"], false);
    for (options, cause) in [("--no-search --steps 5", "--no-search"), ("--sample 0", "--sample")] {
        let run = desk.run(&format!("mine KRvK -o refused {options}"));
        assert!(run.code == Some(2) && run.err.contains(cause), "{options}: {}", run.err);
    }
}

#[test]
fn what_is_shipped_is_proved_or_checked_again_and_taught() {
    let desk = Desk::new();
    let summary = desk.json("mine KPvK -o out");
    let mut defence = with(&summary["methods"], "name", "kpk-defence").clone();
    defence.as_object_mut().unwrap().remove("name");
    assert_eq!(defence, desk.json("prove kpk-defence"));
    let checked = desk.run("check kpk-result --weight --limit 1 --json").lines();
    assert_eq!(with(&summary["shipped_rules"], "name", "kpk-result")["statements"], json!(checked));

    let report = desk.read("out/report.html");
    let parts = ["strategy", "pawn", "named", "mistakes", "kpk-defence", "trial", "depths"];
    assert!(parts.map(|part| report.find(&format!("id=\"{part}\"")).expect(part)).is_sorted());
    for link in report.split("href=\"#").skip(1) {
        let (anchor, _) = link.split_once('"').unwrap();
        assert_eq!(report.matches(&format!("id=\"{anchor}\"")).count(), 1, "{anchor}");
    }
}
