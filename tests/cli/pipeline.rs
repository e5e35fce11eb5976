//! `mine`, and what can be done with its files.

use serde_json::json;

use crate::Desk;

#[test]
fn krvk_is_mined_and_its_strategy_fails_once_broken() {
    let desk = Desk::new();
    let printed = desk.ok("mine KRvK -o out/krk --formulas --steps 1500");
    assert!(printed.contains("Proved on all 175,168") && printed.contains("draw when"), "{printed}");
    assert_eq!(
        desk.list("out/krk"),
        ["positions.parquet", "report.html", "rules.lore", "strategy.lore", "summary.json"]
    );

    let proof = desk.json("prove out/krk/strategy.lore");
    let summary: serde_json::Value = serde_json::from_str(&desk.read("out/krk/summary.json")).unwrap();
    assert_eq!((&summary["strategy"], &summary["dataset"]["rows"]), (&proof, &json!(50_015)));
    for (key, expected) in [
        ("won", json!(175_168)),
        ("proved", json!(175_168)),
        ("oracle_free", json!(true)),
        ("search_only", json!(false)),
        ("counterexample", json!(null)),
    ] {
        assert_eq!(proof[key], expected, "{key}");
    }
    assert!(proof["horizon"].as_u64() <= Some(3), "{proof}");

    let report = desk.read("out/krk/report.html");
    assert!(
        ["id=\"depths\"", "id=\"features\"", "id=\"rules\"", "id=\"strategy\"", "Shortest path: 16 moves"]
            .iter()
            .all(|part| report.contains(part))
    );
    assert!(!report.contains("src=") && !report.contains("<link"));
    assert_eq!(desk.json("learn out/krk/positions.parquet --turn black --exact")["errors"], 0);

    let strategy = desk.read("out/krk/strategy.lore");
    desk.write("broken.lore", &strategy[..strategy.rfind("\ngoal").unwrap()]);
    desk.write("aimless.lore", "ending KRvK\nhorizon 2\ngoal safe(1) minimise room(k)");
    for (file, fault) in [("broken.lore", "no_move"), ("aimless.lore", "loop")] {
        let run = desk.run(&format!("prove {file} --json"));
        assert_eq!((run.code, &run.lines()[0]["counterexample"]["fault"]), (Some(1), &json!(fault)));
    }
    let run = desk.run("prove aimless.lore");
    assert!(
        run.out.starts_with("Not proved") && run.out.contains("[FEN \"") && run.out.contains("\n1. "),
        "{}",
        run.out
    );
}

#[test]
fn with_no_time_to_search_it_says_search_only() {
    let desk = Desk::new();
    let printed = desk.ok("mine KvKQ -o out --afresh --budget 0");
    assert!(printed.contains("before a subgoal was tried") && printed.contains("search_only"), "{printed}");
    let proof = desk.json("prove out/strategy.lore");
    assert_eq!(
        [&proof["search_only"], &proof["horizon"], &proof["path_efficiency"]],
        [&json!(true), &json!(10), &json!(1.0)]
    );
    assert!(desk.ok("mine KNvK -o drawn").contains("nothing to prove"));
    desk.ok("mine KvK -o bare");
}

#[test]
fn other_boards_and_men_go_through_the_whole_pipeline() {
    let desk = Desk::new();
    desk.write("own.lore", "feature far \"<script>&\\\"far\\\"\" = distance(X, k) > 3 # a user's own text");
    desk.ok("mine KXvK --board 10x7 --man X=WFN --concepts own.lore -o out --steps 60");
    let report = desk.read("out/report.html");
    assert!(report.contains("&lt;script&gt;&amp;&quot;far&quot;") && !report.contains("<script>&"));
    // The file says its own board and men.
    assert_eq!(desk.run("prove out/strategy.lore --man X=N").code, Some(2));
    desk.write("pawn.lore", "ending KPvK\nhorizon 30");
    assert_eq!(desk.json("prove pawn.lore --double-step false")["proved"], 122_610);
    let proof = desk.json("prove out/strategy.lore");
    assert_eq!(proof["proved"], desk.json("stats KXvK --board 10x7 --man X=WFN")["white_to_move"]["win"]);
}

#[test]
fn shipped_strategies_are_proved() {
    let desk = Desk::new();
    for (name, _) in endlore::mining::strategy::SHIPPED.iter().filter(|shipped| !shipped.0.starts_with("kbbkn")) {
        let proof = desk.json(&format!("prove {name}"));
        assert_eq!((&proof["proved"], &proof["oracle_free"]), (&proof["won"], &json!(true)), "{name}");
    }
}

#[test]
fn advice_needs_no_table_of_its_own_ending() {
    let desk = Desk::new();
    desk.ok("solve KvK");
    let advice = desk.json("advise krk-induced '6k1/8/6K1/8/8/8/8/R7 w' --no-solve");
    assert_eq!([&advice["san"], &advice["uci"]], ["Ra8#", "a1a8"]);
    assert_eq!(desk.json("advise krk-induced 'r7/8/8/8/8/6k1/8/6K1 b' --no-solve")["san"], "Ra1#");
    assert_eq!(desk.list("tables"), ["KvK-dtc.table"]);
}
