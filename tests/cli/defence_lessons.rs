//! The lesson of a defence, and of a method with a start: what it says is held against `advise` and `probe`.

use endlore::{
    mining::{
        Context, Document, Scope,
        strategy::{Plan, Strategy},
    },
    render::method::labelled_lore_of,
    solver::{Position, Scoring, Tablebase},
};
use serde_json::{Value, json};

use super::{
    Desk, each,
    lessons::{for_each, items, text},
};

pub const BLOCKADE: &str = "lore 2\nending KPvK\nside black\nstart diagram { anchor P; k: right 0, up 1 }\nhorizon 2
    goal \"Block the pawn\" safe(3, black) and diagram { anchor P; k: right 0, up 1 }
    goal safe(3, black) and diagram { anchor P; k: right 0, up 2 }
    goal safe(3, black) and opposition and diagram { anchor P; k: right -1..1, up 1..2 }";

fn taught(desk: &Desk, lore: &str) -> Value {
    desk.write("own.lore", lore);
    desk.json("lesson own.lore")
}

fn losing_moves(desk: &Desk, fen: &Value) -> Vec<Value> {
    let probe = &for_each(desk, "probe", &[text(fen)])[0];
    items(&probe["moves"]).iter().filter(|legal| legal["result"] == "loss").map(|legal| legal["uci"].clone()).collect()
}

#[test]
fn a_defence_plays_its_own_moves_against_traps_that_are_real() {
    let desk = Desk::new();
    let method = &taught(&desk, BLOCKADE)["method"];
    assert_eq!(each(&method["main"], "goal"), json!([1, 2, 0]));
    assert_eq!([&method["side"], &method["main"][0]["name"]], ["black", "Block the pawn"]);
    let rule = method["instructions"].to_string();
    assert!(rule.contains("You are Black") && rule.contains("White, to play, can force mate or a promotion"), "{rule}");

    let mut traps = 0;
    let mut tries = 0;
    for unit in items(&method["main"]).iter().chain([&method["game"]]) {
        let line = items(&unit["line"]);
        let fens: Vec<&str> =
            [&unit["start"]].into_iter().chain(line.iter().map(|ply| &ply["fen"])).map(text).collect();
        let own: Vec<&str> = fens[..line.len()].iter().copied().step_by(2).collect();
        for (ply, advice) in line.iter().step_by(2).zip(for_each(&desk, "advise own.lore", &own)) {
            assert_eq!(ply["uci"], advice["uci"]);
        }
        if unit["trap"].is_object() {
            assert!(losing_moves(&desk, &unit["trap"]["fen"]).contains(&unit["trap"]["line"][0]["uci"]), "{unit}");
            traps += 1;
        }
        if let [attack, answer] = items(&unit["best_try"]["line"]) {
            let losing = losing_moves(&desk, &attack["fen"]);
            assert!(!losing.is_empty() && !losing.contains(&answer["uci"]), "{unit}");
            tries += 1;
        }
    }
    assert!(traps > 0 && tries > 0);
    let pawn_moves =
        items(&method["game"]["line"]).iter().skip(1).step_by(2).filter(|ply| !text(&ply["san"]).contains('K'));
    assert!(pawn_moves.count() > 0, "the attacker only shuffles: {}", method["game"]);
}

#[test]
fn a_start_is_counted_and_drawn_and_its_games_begin_in_it() {
    let desk = Desk::new();
    let lesson = taught(&desk, BLOCKADE);
    assert_eq!(lesson["start"]["positions"], desk.json("prove own.lore")["won"]);
    for fen in [&lesson["start"]["fen"], &lesson["method"]["game"]["start"]] {
        let squares = Position::from_fen(&Default::default(), text(fen)).unwrap().squares();
        assert_eq!(squares[1], squares[2] + 8, "{fen}");
    }
    assert_eq!(items(&lesson["start"]["zones"][0]["squares"]).len(), 1);

    // A start that is no diagram is drawn from its positions, also for a strategy that is not plain.
    let lesson = taught(&desk, "ending KPvK\nstart rank(P) == 6 and rank(K) == 7\noracle dtc");
    let zones = &lesson["start"]["zones"];
    assert_eq!(each(zones, "man"), json!(["P", "K"]));
    assert_eq!(zones[0]["squares"], json!(["a6", "b6", "c6", "d6", "e6", "f6", "g6", "h6"]));
    assert!(items(&zones[1]["squares"]).iter().all(|square| text(square).ends_with('7')));
    assert_eq!(lesson["rests_on"]["endings"][0]["ending"], "KQvK");
}

#[test]
fn a_lesson_names_the_endings_that_its_games_enter_or_must_judge() {
    let desk = Desk::new();
    let rests_on = &desk.json("lesson kpk-plain-3")["rests_on"];
    let row = |name: &str| items(&rests_on["endings"]).iter().find(|row| row["ending"] == name).expect(name);
    let entered: u64 = items(&rests_on["endings"]).iter().map(|row| row["entered"].as_u64().unwrap()).sum();
    assert_eq!(rests_on["games"], entered);
    assert_eq!(rests_on["endings"][0]["ending"], "KQvK");
    assert!(row("KvK")["judged"].as_u64() > Some(0));
    assert_eq!([&row("KvK")["entered"], &row("KvK")["won"]], [0, 0]);
}

#[test]
fn a_defence_is_a_page_and_a_study_that_open_with_mistakes() {
    let desk = Desk::new();
    desk.write("own.lore", BLOCKADE);
    desk.ok("lesson own.lore -o lesson.html");
    let page = desk.read("lesson.html");
    let parts =
        ["The commonest mistakes", "id=\"start\"", "The map", "What it rests on", "id=\"goal-1\"", "A whole game"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    assert!(page.contains("The goal: White to play") && !page.contains("The goal: Black to play"));

    desk.ok("lesson own.lore -o study.pgn");
    let study = desk.read("study.pgn");
    let parts = ["\"Mistake 1: ", "\"The start\"", "\"Goal 1: Block the pawn\"", "White's best try"];
    assert!(parts.map(|part| study.find(part).expect(part)).is_sorted() && !study.contains("Orientation \"white\""));
    let read = desk.run("annotate study.pgn --json");
    assert_eq!(read.code, Some(0), "{}", read.err);
    assert!(read.lines().iter().all(|game| game["black"]["results_lost"] == 0 && game["faults"].is_null()));
}

#[test]
fn a_labelled_defence_keeps_its_side_its_start_and_its_labels() {
    let desk = Desk::new();
    let file = Document::parse("own", BLOCKADE).unwrap();
    let tables = Tablebase::new(desk.path("tables"));
    let context =
        Context::new(&tables, Scope::new(file.ending.as_ref().unwrap()).unwrap(), Scoring::default()).unwrap();
    let agent = Plan::from_document(&file).unwrap().agent(&context).unwrap();
    let strategy = Strategy::from_document(&file).unwrap();
    let labelled = labelled_lore_of(&agent, &strategy, &agent.prove().unwrap(), &[]).unwrap();
    assert_eq!([labelled.matches("\ngoal \"").count(), labelled.matches("White to move").count()], [3, 3]);
    assert!(labelled.contains("goal \"Block the pawn\"") && labelled.contains("# The start holds 2,686 drawn"));

    desk.write("bare.lore", BLOCKADE);
    desk.write("labelled.lore", labelled);
    let [bare, labelled] = ["bare", "labelled"].map(|name| desk.json(&format!("prove {name}.lore")));
    assert!(["side", "won", "proved", "bounds"].iter().all(|key| bare[key] == labelled[key]), "{bare} {labelled}");
}
