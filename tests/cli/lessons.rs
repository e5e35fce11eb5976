//! The lesson of a plain method: all that it says is held against `advise` and `probe`.

use endlore::{
    mining::{Context, Document, Scope, strategy::Strategy},
    render::method::labelled_lore,
    solver::{Position, Scoring, Tablebase},
};
use serde_json::Value;

use super::Desk;

const MEASURE: &str = "lore 2\nending KRvK\nhorizon 3\n\
    goal safe(3) seek least distance(K, R), least room(k), greatest corner(K)";

/// Fixed and sliding zones, pens, a named condition, and measures with conditions in them.
pub const PICTURES: &str = "lore 2\nending KRvK\nhorizon 2
    goal safe(1) and diagram { K: diagonal -5.., antidiagonal 8..11; k: file ..a; R: file ..b; pen: diagonal ..6 }
        seek least distance(K, R), least room(k), least offset(K, k)
    goal safe(1) and diagram { K: diagonal 3.., up 0..; R: antidiagonal 9..; pen: diagonal 4.. }
        seek greatest defended(R), greatest corner(k)
    goal safe(1) and not divides(R)
        and diagram { K: file e.., rank ..6, diagonal ..2, right ..1; R: up 1..; pen: antidiagonal 7.. }
        seek least room(k)
    goal safe(1) seek greatest defended(R), least room(k), least safe_mobility(R)";

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn lesson(desk: &Desk, lore: &str) -> Value {
    desk.write("own.lore", lore);
    desk.json("lesson own.lore")["method"].take()
}

/// What a command says of each of some positions.
pub fn for_each(desk: &Desk, command: &str, fens: &[&str]) -> Vec<Value> {
    desk.write("fens.txt", fens.join("\n"));
    desk.run(&format!("{command} --file fens.txt --json")).lines()
}

/// The position before each move of a unit's model line.
fn starts(unit: &Value) -> Vec<&str> {
    [&unit["start"]].into_iter().chain(items(&unit["line"]).iter().map(|ply| &ply["fen"])).map(text).collect()
}

#[test]
fn the_figures_of_a_measure_are_those_that_advise_gives() {
    let desk = Desk::new();
    let method = lesson(&desk, MEASURE);
    let goal = &method["main"][0];
    let fens: Vec<&str> = starts(goal).into_iter().step_by(2).collect();
    let advice = for_each(&desk, "advise own.lore", &fens);
    assert!(advice.len() > 5);
    for (remark, advice) in items(&goal["line"]).iter().step_by(2).zip(&advice) {
        let (figures, moves) = text(&remark["aim"]).split_once(" in ").unwrap();
        let [near, room, corner] = Vec::from_iter(figures.split(" / "))[..] else { panic!("{figures}") };
        let why = text(&advice["why"]);
        assert!(why.contains(&format!("at {near}, then room(k) at {room}, then corner(K) at {corner}")), "{why}");
        assert!(why.contains(&format!("within {moves} moves")) || (moves == "1" && why.contains("reaches")), "{why}");
        assert!(moves != "1" || remark["reading"] == figures, "{remark}");
    }

    assert_eq!(items(&method["examples"]).len(), 2);
    for example in items(&method["examples"]) {
        let advice = &for_each(&desk, "advise own.lore", &[text(&example["fen"])])[0];
        assert_eq!(advice["san"], example["candidates"][0]["san"]);
    }
    let rule = method["instructions"].to_string();
    assert!(rule.contains("Look three moves ahead") && rule.contains("within three moves of his own"), "{rule}");
    assert!(!rule.contains("Turn the board"), "there is no picture to turn");
}

#[test]
fn each_stage_has_a_picture_that_its_example_fits_and_a_line_that_is_true() {
    let desk = Desk::new();
    let method = lesson(&desk, PICTURES);
    let main = items(&method["main"]);
    assert_eq!(super::each(&method["main"], "goal"), serde_json::json!([4, 3, 2, 1, 0]));
    assert!((main.iter().map(|unit| unit["share"].as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(main.iter().all(|unit| main.iter().filter(|other| other["name"] == unit["name"]).count() == 1));

    let mut zones = 0;
    for unit in &main[..4] {
        let position = Position::from_fen(&Default::default(), text(&unit["fen"])).unwrap();
        for zone in items(&unit["zones"]) {
            let man = position.men().iter().filter(|(man, _)| zone["man"] == man.symbol().to_string());
            let mut held: Vec<Value> = man.map(|&(_, square)| position.board().name(square).into()).collect();
            held.extend(items(&unit["pen"]).iter().filter(|_| zone["man"] == "pen").cloned());
            assert!(!held.is_empty() && held.iter().all(|square| items(&zone["squares"]).contains(square)), "{zone}");
            zones += 1;
        }
    }
    assert_eq!(zones, 10);

    for unit in main {
        let fens = starts(unit);
        let probes = for_each(&desk, "probe", &fens);
        for (place, ply) in items(&unit["line"]).iter().enumerate() {
            assert!(items(&probes[place]["moves"]).iter().any(|legal| legal["uci"] == ply["uci"]), "{ply}");
            let Some((_, denied)) = ply["reason"].as_str().and_then(|reason| reason.split_once("takes away ")) else {
                continue;
            };
            assert!(items(&probes[place + 1]["moves"]).iter().all(|reply| text(&reply["uci"])[2..] != denied[..2]));
        }
        if let Some(trap) = unit["trap"].as_object() {
            let probe = &for_each(&desk, "probe", &[text(&trap["fen"])])[0];
            let probed = items(&probe["moves"]).iter().find(|legal| legal["uci"] == trap["line"][0]["uci"]).unwrap();
            assert_eq!(probed["result"] == "win", text(&trap["text"]).ends_with("moves longer."), "{trap:?}");
            assert_eq!(probed["optimal"], false);
        }
    }
    assert!(main.iter().any(|unit| unit["trap"].is_object()) && main.iter().any(|unit| unit["best_try"].is_object()));
    assert!(text(&items(&method["game"]["line"]).last().unwrap()["san"]).ends_with('#'));
}

#[test]
fn a_lesson_is_one_offline_page_or_a_study_and_keeps_labels_as_text() {
    let desk = Desk::new();
    desk.write("own.lore", PICTURES.replacen("goal ", "goal \"<img src=x> } 1-0\" ", 1));
    desk.ok("lesson own.lore -o lesson.html");
    let page = desk.read("lesson.html");
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img") && !page.contains("<link"));
    let parts = ["The map", "How to choose a move", "id=\"goal-4\"", "id=\"goal-0\"", "worked out", "A whole game"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());

    desk.ok("lesson own.lore -o study.pgn");
    let study = desk.read("study.pgn");
    assert!(study.contains("[ChapterName \"Goal 1: <img src=x> } 1-0\"]") && study.contains("[%csl"), "{study}");
    let read = desk.run("annotate study.pgn --json");
    assert_eq!([read.code, Some(read.lines().len() as i32)], [Some(0), Some(6)], "{}", read.err);
    assert_eq!(desk.run("lesson own.lore -o lesson.pdf").code, Some(2));
}

#[test]
fn a_method_that_is_not_proved_is_not_taught_as_one() {
    let desk = Desk::new();
    assert!(lesson(&desk, &MEASURE.replace("horizon 3", "horizon 1")).is_null());
}

#[test]
fn a_labelled_file_has_names_and_pictures_and_plays_the_same() {
    let desk = Desk::new();
    let file = Document::parse("own", PICTURES).unwrap();
    let tables = Tablebase::new(desk.path("tables"));
    let context =
        Context::new(&tables, Scope::new(file.ending.as_ref().unwrap()).unwrap(), Scoring::default()).unwrap();
    let player = Strategy::from_document(&file).unwrap().player(&context).unwrap();
    let labelled = labelled_lore(&player, &player.prove().unwrap(), &[]).unwrap();
    assert_eq!([labelled.matches("\ngoal \"").count(), labelled.matches("Black to move").count()], [4, 4]);

    desk.write("bare.lore", PICTURES);
    desk.write("labelled.lore", labelled);
    let [bare, labelled] = ["bare", "labelled"].map(|name| desk.json(&format!("prove {name}.lore")));
    assert!(["proved", "mean_game", "bounds"].iter().all(|key| bare[key] == labelled[key]), "{bare} {labelled}");
}

#[test]
fn a_report_opens_with_the_method_and_its_landmarks() {
    let desk = Desk::new();
    let printed = desk.ok("mine KQvK --board 6x6 --steps 30 -o out");
    assert!(["The method", "Landmarks", "The result with"].map(|part| printed.find(part).expect(part)).is_sorted());
    let report = desk.read("out/report.html");
    let parts = ["How to choose a move", "id=\"landmarks\"", "id=\"goal-1\"", "id=\"depths\"", "id=\"rules\""];
    assert!(parts.map(|part| report.find(part).expect(part)).is_sorted());
}
