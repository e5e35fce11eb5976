//! The keys and figures that scripts rely on.

use serde_json::json;

use crate::Desk;

#[test]
fn stats_has_both_sides_and_the_zugzwangs() {
    let desk = Desk::new();
    let stats = desk.json("stats krk");
    assert_eq!(
        [&stats["white_to_move"]["legal"], &stats["white_to_move"]["longest_win"], &stats["mutual_zugzwangs"]],
        [175_168, 16, 0]
    );
    assert_eq!([&stats["black_to_move"]["draw"], &stats["white_to_move"]["wins_by_depth"]["1"]], [22_244, 1_512]);
    assert_eq!(desk.json("stats KQvKR --board 4x4")["zugzwangs"].as_array().unwrap().len(), 9);
    let [plain, ruled] =
        ["", "--rule50"].map(|rule| desk.json(&format!("stats KRvK --board 26x26 {rule}"))["white_to_move"].clone());
    assert_eq!(
        [&plain["longest_win"], &ruled["longest_win"], &ruled["cursed_wins"]],
        [&json!(58), &json!(50), &ruled["draw"]]
    );
}

#[test]
fn probe_gives_every_move_and_a_line() {
    let desk = Desk::new();
    let probe = desk.json("probe '7k/8/8/8/8/8/8/R6K w' --pgn");
    assert_eq!([&probe["result"], &probe["depth"], &probe["plies"]], [&json!("win"), &json!(9), &json!(17)]);
    assert_eq!(probe["moves"][0], json!({"san": "Rg1", "uci": "a1g1", "result": "win", "depth": 8, "optimal": true}));
    assert_eq!(probe["moves"].as_array().unwrap().iter().filter(|each| each["optimal"] == true).count(), 1);
    assert!(probe["pgn"].as_str().unwrap().trim_end().ends_with("# 1-0"));

    for (clock, result, cursed) in [(71, "win", false), (72, "draw", true)] {
        let probe = desk.json(&format!("probe 8/8/8/3k4/8/8/8/KR6 w - - {clock} 90 --rule50"));
        assert_eq!((&probe["result"], &probe["cursed"]), (&json!(result), &json!(cursed)));
    }
    // Mated, and then forced to capture into a lost ending.
    for (fen, plies) in [("8/8/8/8/8/8/1R6/kR5K b", 0), ("7K/8/8/8/8/8/7R/kR6 b", 1)] {
        let probe = desk.json(&format!("probe '{fen}'"));
        assert_eq!([&probe["result"], &probe["depth"], &probe["plies"]], [&json!("loss"), &json!(0), &json!(plies)]);
    }
}

#[test]
fn a_batch_reports_a_bad_item_in_its_place() {
    let desk = Desk::new();
    desk.write("list.epd", "\u{feff}7k/8/8/8/8/8/8/R6K w\r\n\r\n# a remark\r\nnonsense\r\n7B/6n1/5k2/8/8/7B/8/K7 w\r\n7k/8/8/8/8/8/8/N6K b");
    let run = desk.run("probe --file list.epd --json");
    let lines = run.lines();
    assert_eq!((run.code, lines.len(), &lines[0]["depth"], &lines[3]["depth"]), (Some(2), 4, &json!(9), &json!(null)));
    assert!(lines[1]["error"].is_string() && lines[2]["error"].as_str().unwrap().contains("--solve-missing"));
}

#[test]
fn find_export_and_learn_count_classes() {
    let desk = Desk::new();
    let found = desk.json("find KRvKB --where 'win and depth == 18'");
    assert_eq!([&found["classes"], &found["positions"]], [29, 232]);
    let exported =
        desk.json("export KBBvK -o a.parquet --features 'room_bk,distance(K, k)' --sample 100 --seed 1 --fen");
    let columns = [
        "turn",
        "white_king",
        "black_king",
        "white_bishop_1",
        "white_bishop_2",
        "result",
        "depth",
        "weight",
        "room_bk",
        "distance(K, k)",
        "fen",
    ];
    assert_eq!((&exported["rows"], &exported["columns"]), (&json!(100), &json!(columns)));
    let learned = desk.json("learn KPvK --target result --turn white --exact --budget 0 -o kpk.lore");
    assert_eq!([&learned["rows"], &learned["errors"]], [81_664, 0]);
    assert!(desk.read("kpk.lore").contains("rules result for white"));
}

#[test]
fn tables_lists_and_removes() {
    let desk = Desk::new();
    desk.ok("verify KRvK --all");
    desk.write("tables/notes.txt", "mine");
    assert_eq!(desk.json("tables")["tables"].as_array().unwrap().len(), 2);
    assert_eq!(desk.run("tables remove KQvK KRvK").code, Some(2));
    desk.ok("solve KRvK --board 4x4");
    assert_eq!(desk.json("tables remove --all --board 4x4")["removed"].as_array().unwrap().len(), 2);
    desk.ok("tables remove kvkr");
    assert_eq!(desk.list("tables"), ["KvK-dtc.table", "notes.txt"]);
    desk.ok("tables remove --all");
    assert_eq!(desk.list("tables"), ["notes.txt"]);
}

#[test]
fn a_survey_resumes_from_its_own_folder() {
    let desk = Desk::new();
    let first = desk.run("survey KXvK --men WF,N --boards 4..5 -o out --discard --json").lines();
    assert_eq!(
        Vec::from_iter(first.iter().map(|finding| finding["generally_won"] == true)),
        [true, true, false, false]
    );
    assert!(desk.list("tables").iter().all(|name| name.starts_with("KvK")));
    let run = desk.run("survey KXvK --men WF,N --boards 4..6 -o out --no-solve --json");
    assert_eq!((run.code, &run.lines()[..2], run.lines()[2]["error"].is_string()), (Some(2), &first[..2], true));
    assert_eq!((desk.read("out/survey.csv").lines().count(), desk.list("out").len()), (5, 3));
}
