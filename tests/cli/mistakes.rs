//! What real games show: the patterns in which results are thrown away, and how often a start is reached.

use endlore::{
    analysis::annotation::Mistakes,
    mining::{Context, Scope},
    solver::{Ending, Position, Scoring, Tablebase},
};
use serde_json::{Value, json};

use super::{
    Desk,
    defence_lessons::BLOCKADE,
    lessons::{items, text},
};

/// The first two are one game, with the colours and wings exchanged: a blockader steps aside and loses. In the third,
/// White is on a key square, and gives the win away.
const GAMES: &str = r#"
[FEN "8/4k3/4P3/3K4/8/8/8/8 b - - 0 1"] 1... Kd8 2. Kd6 Ke8 3. e7 1-0

[FEN "8/8/8/8/4k3/3p4/3K4/8 w - - 0 1"] 1. Ke1 Ke3 0-1

[FEN "4k3/8/3K4/4P3/8/8/8/8 w - - 0 1"] 1. e6 Kd8 1/2-1/2

[FEN "8/8/8/4k3/8/8/8/KR6 w - - 0 1"] 1. Rb4 *
"#;

fn record<'a>(ending: &'a Value, side: &str, result: &str, pattern: &str) -> &'a Value {
    let stake = items(&ending["stakes"]).iter().find(|stake| stake["side"] == side && stake["result"] == result);
    items(&stake.unwrap()["patterns"]).iter().find(|record| record["pattern"] == pattern).unwrap()
}

#[test]
fn mistakes_are_counted_by_the_pattern_before_the_move_in_either_colours() {
    let desk = Desk::new();
    desk.write("games.pgn", GAMES);
    let endings = desk.run("annotate games.pgn --by-pattern --json").lines();
    let figures = |ending: &Value| json!([ending["ending"], ending["games"], ending["moves"], ending["mistakes"]]);
    assert_eq!(Vec::from_iter(endings.iter().map(figures)), [json!(["KPvK", 3, 8, 3]), json!(["KRvK", 1, 1, 0])]);

    // Black's third move with a blockade, 1... Kd8 in the third game, holds. His moves in lost positions do not count.
    let blockade = record(&endings[0], "black", "draw", "blockade");
    assert_eq!([&blockade["moves"], &blockade["mistakes"]], [3, 2]);
    assert_eq!(blockade["example"]["better"], json!(["Ke8"]));
    let key_square = record(&endings[0], "white", "win", "on_key_square");
    assert_eq!([&key_square["mistakes"], &key_square["example"]["game"]], [1, 3]);

    assert_eq!(desk.run("annotate games.pgn --by-pattern --endings KRvK --json").lines().len(), 1);
    assert!(desk.ok("annotate games.pgn --by-pattern").contains("Black threw away the draw 2 times in 3 moves"));
    for bad in ["--endings KPvK", "--by-pattern --by-player", "--by-pattern --endings KPvK,rook"] {
        assert_eq!(desk.run(&format!("annotate games.pgn {bad}")).code, Some(2), "{bad}");
    }
}

#[test]
fn own_games_replace_the_masters_in_a_lesson() {
    let desk = Desk::new();
    desk.write("games.pgn", GAMES);
    desk.write("own.lore", BLOCKADE);
    assert!(text(&desk.json("lesson own.lore")["mistakes"]["text"]).contains("master games"));
    let lesson = desk.json("lesson own.lore --played games.pgn");
    assert!(text(&lesson["mistakes"]["text"]).starts_with("In 3 games, Black threw away the draw 2 times"));
    assert_eq!([&lesson["mistakes"]["commonest"][0]["mistakes"], &lesson["played"]["passed"]], [2, 2]);
    desk.write("small.lore", "ending KPvK\nboard 6x6\noracle dtc");
    assert!(desk.json("lesson small.lore")["mistakes"].is_null());
}

#[test]
fn games_are_counted_by_how_near_they_come_to_a_start() {
    let desk = Desk::new();
    desk.write("own.lore", "ending KPvK\nstart rank(P) == 6 and rank(K) == 7\nhorizon 2");
    let positions = [
        // In the start, and the same for Black.
        "8/1K6/P7/8/8/8/8/7k w",
        "K7/8/8/8/8/7p/6k1/8 b",
        // One push away, and three.
        "8/1K6/8/P7/8/8/8/7k w",
        "8/1K6/8/8/8/P7/8/7k w",
        // Won, but past the start; and drawn.
        "8/PK6/8/8/8/8/8/7k w",
        "k7/8/8/8/8/8/P7/K7 w",
    ];
    desk.write("positions.txt", positions.join("\n"));
    let played = &desk.run("prove own.lore --played positions.txt --json").lines()[0]["played"];
    let keys = ["games", "attainable", "passed", "within_horizon", "at_any_distance"];
    assert_eq!(keys.map(|key| &played[key]), [6, 5, 2, 3, 4]);

    let refused = desk.run("prove kpk-plain-3 --played positions.txt");
    assert!(refused.code == Some(2) && refused.err.contains("needs a start"), "{}", refused.err);
}

/// If this fails, a concept has changed, and the file must be made again as data/README.md says.
#[test]
fn each_of_the_masters_examples_has_its_pattern_on_the_board() {
    let desk = Desk::new();
    let tables = Tablebase::new(desk.path("tables"));
    let mut examples = 0;
    for mistakes in Mistakes::all_of_masters().unwrap() {
        let ending = Ending::parse(&Default::default(), &mistakes.ending).unwrap();
        let context = Context::new(&tables, Scope::new(&ending).unwrap(), Scoring::default()).unwrap();
        for stake in &mistakes.stakes {
            for record in &stake.patterns {
                let Some((name, example)) = record.pattern.as_ref().zip(record.example.as_ref()) else { continue };
                let concept = context.scope().feature("a pattern", name).unwrap();
                let position = Position::from_fen(ending.variant(), &example.fen).unwrap();
                let evaluator = context.for_few_positions(stake.side, [(&concept.usage, None)]).unwrap();
                assert_eq!(evaluator.positions(&[position]).unwrap(), [[1]], "{name} in {}", example.fen);
                examples += 1;
            }
        }
    }
    assert!(examples > 50);
}
