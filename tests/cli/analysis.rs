//! `annotate`, `study` and `chart`.

use serde_json::{Value, json};

use crate::{Desk, each};

const ROOK: &str = "[FEN \"7k/8/8/8/8/8/8/R6K w - - 0 1\"]\n\n";

#[test]
fn a_game_is_marked_from_where_the_tables_begin_variations_included() {
    let desk = Desk::new();
    desk.write("game.pgn", format!("{ROOK}1. Ra7 (1. Rg1 Kh7) Kg8 2. Rg7+ Kxg7 1/2-1/2"));
    let game = desk.json("annotate game.pgn --strategy krk-capablanca");
    assert_eq!(each(&game["moves"], "result"), json!(["win", "loss", "draw", "draw"]));
    assert_eq!(each(&game["moves"], "optimal"), json!([false, true, false, true]));
    assert_eq!([&game["moves"][0]["depth"], &game["moves"][0]["optimal_moves"]], [&json!(9), &json!(["Rg1"])]);
    assert_eq!([&game["white"]["results_lost"], &game["white"]["followed"]], [1, 1]);
    assert!(game["variations"].to_string().contains("\"san\":\"Rg1\",\"result\":\"win\",\"depth\":8"), "{game}");

    desk.ok("annotate game.pgn -o marked.pgn");
    assert_eq!(each(&desk.json("annotate marked.pgn")["moves"], "depth"), each(&game["moves"], "depth"));
    desk.write("late.pgn", "[FEN \"k7/8/8/3pp3/8/2N5/8/K3R3 w - - 0 1\"]\n1. Nxd5 Kb7 2. Rxe5 Kc6 3. Kb2 *");
    let late = desk.run("annotate late.pgn --json");
    assert_eq!(each(&late.lines()[0]["moves"], "san"), json!(["Kc6", "Kb2"]));
    assert!(late.err.contains("--solve-missing"), "{}", late.err);
    let game = |men: &str| format!("[FEN \"1k6/8/8/8/8/8/8/2K2{men} w - - 0 1\"]\n1. Kc2 *\n\n");
    desk.write("many.pgn", ["RRR", "RRN", "RNN", "NNN", "QRR", "QRN", "QNN"].map(game).concat());
    let notes = desk.run("annotate many.pgn --quiet").err;
    assert!(notes.lines().count() == 6 && notes.contains("2 more"), "{notes}");
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let desk = Desk::new();
    let tags = "[White \"Réti\"]\n[FEN \"7k/8/8/8/8/8/P7/KN6 w - - 0 1\"]\n";
    let clean = format!("{tags}\n1. Na3 Kg7 2. Nc4 *\n");
    desk.write("clean.pgn", &clean);
    let expected = desk.json("annotate clean.pgn");
    assert_eq!(each(&expected["moves"], "san"), json!(["Na3", "Kg7", "Nc4"]));
    let utf16 = |order: fn(u16) -> [u8; 2]| Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(order));
    let moves = |text: &str| format!("{tags}{text}").into_bytes();
    for (bytes, options) in [
        (format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(), ""),
        (clean.replace('\n', "\n\n\n").into_bytes(), ""),
        (clean.chars().map(|letter| letter as u8).collect(), ""),
        (utf16(u16::to_le_bytes), ""),
        (utf16(u16::to_be_bytes), ""),
        (moves("1.Sa3 {a {nested} comment} Kg7 2.Sc4!"), ""),
        (moves("1. Nb1-a3 Kh8-g7 2. a3c4"), ""),
        (moves("1. ♘a3 ♚g7 2. ♘c4"), ""),
        (moves("1. Kt-R3 K-N2 2. N-B4"), ""),
        (moves("1. Ca3 Rg7 2. Cc4"), "--letters fr"),
    ] {
        desk.write("saved.pgn", &bytes);
        assert_eq!(desk.json(&format!("annotate saved.pgn {options}")), expected, "{}", bytes.escape_ascii());
    }
    assert_eq!(desk.typing("annotate - --json", &clean).lines(), [expected]);
}

#[test]
fn a_bad_game_is_named_in_its_place_and_the_rest_go_on() {
    let desk = Desk::new();
    let deep = format!("1. Ra2 {}", "(1. Ra3 ".repeat(100_000));
    let games = ["1. Ra7 *", "1. Ra7 Kh7 *", "1. Zz9 *", &deep, &"x".repeat(1000), "1. Rg1 -- 2. Rg2 *"];
    desk.write("games.pgn", String::from_iter(games.map(|moves| format!("{ROOK}{moves}\n\n"))));
    let lines = desk.run("annotate games.pgn --json").lines();
    for (line, cause) in lines[1..5].iter().zip(["`Kh7`, is illegal", "`Zz9`, is unreadable", "nested", "255"]) {
        assert!(line["error"].as_str().is_some_and(|error| error.contains(cause) && error.contains("line ")), "{line}");
    }
    assert_eq!(
        [&lines[0], &lines[5]].map(|game| each(&game["moves"], "san")),
        [json!(["Ra7"]), json!(["Rg1", "--", "Rg2"])]
    );
}

#[test]
fn the_three_studies_get_the_papers_verdicts() {
    let studies = Value::from(Desk::new().run("study krkb-studies --json").lines());
    assert_eq!(each(&studies, "stipulation_right"), json!([true, true, true]));
    assert_eq!([each(&studies, "claimed_length"), each(&studies, "length")], [json!([11, 9, 13]), json!([11, 14, 18])]);
    let changes = |study: usize| ["from", "to"].map(|key| each(&studies[study]["deviations"], key));
    assert_eq!(changes(0), [json!([8, 7, 9, 14]), json!([7, 9, 14, 6])]);
    assert_eq!(changes(1), [json!([13, 6, 5]), json!([7, 5, 6])]);
    assert_eq!(changes(2), [json!([12, 6]), json!([8, 5])]);
    assert_eq!(studies[0]["alternatives"][0], json!({"at": "3. Re3", "duals": [], "waste_time": ["Re6"]}));
}

#[test]
fn a_direct_mate_is_searched_and_a_false_claim_fails() {
    let desk = Desk::new();
    let prinz = desk.json("study prinz");
    assert_eq!([&prinz["keys"], &prinz["by"]], [&json!(["Rh6"]), &json!("search")]);
    for line in ["'5Kbk/6pp/6P1/8/8/8/8/7R w' --stipulation #1", "'7k/8/8/8/8/8/8/R6K w' --stipulation draw"] {
        let run = desk.run(&format!("study {line} --json"));
        assert_eq!((run.code, &run.lines()[0]["stipulation_right"]), (Some(1), &json!(false)), "{line}");
    }
}

#[test]
fn a_chart_shows_what_probing_each_square_gives() {
    let desk = Desk::new();
    let chart = desk.json("chart '4k3/R7/4K3/8/4b3/8/8/8 w' --vary b -o chart.svg");
    let squares = chart["squares"].as_array().unwrap();
    let fens = String::from_iter(squares.iter().map(|square| format!("{}\n", square["fen"].as_str().unwrap())));
    assert_eq!(
        each(&chart["squares"], "number"),
        each(&desk.typing("probe --file - --json", &fens).lines().into(), "depth")
    );
    assert!(squares.len() == 61 && squares.iter().any(|own| own["square"] == "e4" && own["number"] == 11));
    assert!(desk.read("chart.svg").starts_with("<svg"));

    desk.ok("chart 'White: Kc7; Black: Kc4' --add P --show 'rank(P) < 4' -o chart.svg");
    assert!(desk.read("chart.svg").contains("rank(P) &lt; 4"));
    let ahead = desk.json("chart '7k/8/8/8/8/8/8/R6K w' --strategy krk-capablanca");
    assert_eq!(each(&ahead["squares"], "number").as_array().unwrap().iter().filter_map(Value::as_i64).max(), Some(6));
}
