//! Worksheets: their answers are held against `probe` and `advise`.

use serde_json::Value;

use super::{
    Desk,
    lessons::{PICTURES, for_each, items, text},
};

const GAMES: &str = "[White \"<i>Ann</i>\"]\n[Black \"Bo\"]\n[FEN \"8/8/4k3/8/8/4K3/4P3/8 w - - 0 1\"]\n\n1. Kd2 *\n\n\
    [White \"Cy\"]\n[Black \"Di\"]\n[FEN \"6k1/8/8/5K2/3P4/8/8/8 b - - 0 1\"]\n\n1... Kf8 *\n";

fn fens(sheet: &Value) -> Vec<&str> {
    items(&sheet["exercises"]).iter().map(|exercise| text(&exercise["fen"])).collect()
}

#[test]
fn an_endings_exercises_have_just_the_right_moves_that_the_table_has() {
    let desk = Desk::new();
    let sheet = desk.json("worksheet KPvK --count 9 --seed 4 -o sheet.html");
    let probes = for_each(&desk, "probe", &fens(&sheet));
    assert_eq!(probes.len(), 9);
    for (exercise, probe) in items(&sheet["exercises"]).iter().zip(&probes) {
        let is_race = text(&exercise["task"]).contains("quickest");
        let is_right = |each: &&Value| each["result"] == probe["result"] && (!is_race || each["optimal"] == true);
        let right: Vec<&Value> = items(&probe["moves"]).iter().filter(is_right).map(|each| &each["uci"]).collect();
        let given = items(&exercise["right_uci"]);
        assert!(right.len() <= 2 && right.len() == given.len() && given.iter().all(|uci| right.contains(&uci)));
        assert!(text(&exercise["task"]).contains(text(&probe["result"])) && exercise["kind"].is_string(), "{exercise}");
    }
    assert_eq!([&sheet["exercises"][0]["level"], &sheet["exercises"][8]["level"]], ["easy", "hard"]);

    assert_eq!(sheet, desk.json("worksheet KPvK --count 9 --seed 4 --threads 1"));
    assert_ne!(fens(&sheet), fens(&desk.json("worksheet KPvK --count 9 --seed 5")));
    let page = desk.read("sheet.html");
    let (questions, answers) = page.split_once("<section class=\"answers\">").unwrap();
    let first = text(&sheet["exercises"][0]["right"][0]);
    assert!(!questions.contains(&format!("{first} ")) && answers.contains(first));
}

#[test]
fn a_sheet_keeps_to_one_kind_of_reason_or_one_goal() {
    let desk = Desk::new();
    let sheet = desk.json("worksheet KPvK --kind opposition --count 3");
    assert_eq!(super::each(&sheet["exercises"], "kind"), serde_json::json!(vec!["opposition"; 3]));

    desk.write("own.lore", PICTURES);
    let sheet = desk.json("worksheet --strategy own.lore --goal 3 --count 5 -o sheet.html");
    let advice = for_each(&desk, "advise own.lore", &fens(&sheet));
    assert_eq!(advice.len(), 5);
    for (exercise, advice) in items(&sheet["exercises"]).iter().zip(&advice) {
        assert!(items(&exercise["right"]).contains(&advice["san"]) && text(&advice["why"]).contains("goal 3"));
    }
    assert!(desk.read("sheet.html").contains("class=\"picture\""));
}

#[test]
fn a_players_mistakes_become_exercises_and_names_stay_text() {
    let desk = Desk::new();
    desk.write("games.pgn", GAMES);
    assert_eq!(fens(&desk.json("worksheet --games games.pgn")).len(), 2);
    let sheet = desk.json("worksheet --games games.pgn --player '<i>ann' -o sheet.html");
    assert_eq!(fens(&sheet), ["8/8/4k3/8/8/4K3/4P3/8 w - - 0 1"]);
    assert!(text(&sheet["exercises"][0]["wrong"]).starts_with("The game went Kd2, which only draws"));
    let page = desk.read("sheet.html");
    assert!(page.contains("&lt;i&gt;Ann") && !page.to_lowercase().contains("<i>ann"));

    desk.ok("worksheet --games games.pgn -o sheet.pgn");
    assert_eq!(desk.run("annotate sheet.pgn --json").lines().len(), 2);
}

#[test]
fn a_sheet_that_cannot_be_set_says_why() {
    let desk = Desk::new();
    desk.write("games.pgn", GAMES);
    desk.write("own.lore", PICTURES);
    let cases = [
        ("", "needs an ending"),
        ("KPvK --kind forks", "no kind of reason"),
        ("KPvK --count 0", "count"),
        ("KPvK --goal 1", "needs `strategy`"),
        ("KPvK -o sheet.pdf", ".html"),
        ("KRvK --board 4x4 --kind race --count 1", "no position was found"),
        ("--strategy own.lore --goal 5", "goal"),
        ("--strategy krk-bratko", "plain, proved"),
        ("--games games.pgn --player Zed", "no game"),
        ("--games games.pgn --player Bo", "no such mistake"),
    ];
    for (arguments, words) in cases {
        let run = desk.run(&format!("worksheet {arguments}"));
        assert!(run.code == Some(2) && run.err.contains(words), "{arguments}: {}", run.err);
    }
}
