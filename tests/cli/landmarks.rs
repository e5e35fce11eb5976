//! `landmarks`

use std::sync::Arc;

use endlore::solver::{Position, Symmetry, Variant};
use serde_json::{Value, json};

use crate::{Desk, each};

/// The landmark whose `fen` has some men on their squares, in any orientation.
fn showing<'a>(found: &'a Value, men: &str) -> &'a Value {
    let variant = Arc::new(Variant::default());
    let wanted = Position::from_fen(&variant, men).unwrap();
    let shows = |landmark: &&Value| {
        let position = Position::from_fen(&variant, landmark["fen"].as_str().unwrap()).unwrap();
        let holds = |&symmetry: &Symmetry| wanted.image(symmetry).men().iter().all(|man| position.men().contains(man));
        Symmetry::group(position.board(), false).iter().any(holds)
    };
    let landmarks = found["landmarks"].as_array().unwrap();
    assert_eq!(landmarks.len(), 10);
    landmarks.iter().find(shows).unwrap_or_else(|| panic!("no landmark has {men}"))
}

#[test]
fn the_table_alone_gives_philidors_position() {
    let desk = Desk::new();
    let philidor = "WKc6 WQa5 BKb8 BRb7 BTM";
    let general = desk.json("landmarks KQvKR --general");
    let landmark = showing(&general, philidor);
    assert_eq!(landmark, &general["landmarks"][0]);
    assert_eq!(landmark["name"], Value::Null);
    assert_eq!(landmark["depth"], 5);
    assert_eq!(landmark["would_rather_pass"], true);
    let pasted = desk.json(&format!("find KQvKR --turn black --where '{}'", landmark["pattern"].as_str().unwrap()));
    assert_eq!(pasted["positions"], 8);

    let named = desk.json("landmarks KQvKR");
    assert_eq!(showing(&named, philidor)["name"], "philidor");
    assert_eq!(showing(&named, philidor)["title"], "Philidor's position");
}

#[test]
fn the_table_alone_gives_the_w_manoeuvre() {
    let general = Desk::new().json("landmarks KBNvK --general");
    assert_eq!(showing(&general, "WKc3 WNd4 BKd1 BTM"), &general["landmarks"][0]);
}

#[test]
fn a_pattern_slides_past_the_files_on_which_it_fails() {
    let desk = Desk::new();
    let found = desk.json("landmarks KQvKP --general");
    let staircase = showing(&found, "WKf6 WQd4 BKd1 BPe2 BTM");
    assert_eq!([&staircase["files"], &staircase["fails_on"]], [&json!(["b", "d", "e", "g"]), &json!(["c", "f"])]);
    let pattern = staircase["pattern"].as_str().unwrap();
    let count = |condition| desk.json(&format!("find KQvKP --turn black --where '{condition}'"))["positions"].clone();
    assert_eq!([count(pattern.to_owned()), count(format!("({pattern}) and loss"))], [8, 8]);

    let printed = desk.ok("landmarks KQvKP --general --limit 1");
    assert!(printed.contains("on files d, e and g; mirrored, on files b, d and e."), "{printed}");
    assert!(printed.contains("Moved to file f or h, the same position is no win."), "{printed}");

    let names = each(&desk.json("landmarks KRvKP")["landmarks"], "name");
    assert!(!names.as_array().unwrap().contains(&json!("escorted")), "a name for nearly all is none: {names}");

    // The wins of a pawn against a rook are few beside those in which the rook hangs.
    assert_eq!(desk.json("landmarks KPvKR --limit 1")["from"], "depth >= 8");
}

#[test]
fn a_pawn_ending_has_its_books_names_and_promotes_to_a_queen() {
    let found = Desk::new().json("landmarks KPvK");
    assert_eq!(showing(&found, "WKd4 WPd2 BKd6 BTM")["name"], "on_key_square");
    assert_eq!(showing(&found, "WKd4 WPd2 BKd6 BTM")["fails_on"], json!(["a", "h"]));
    for line in each(&found["landmarks"], "line").as_array().unwrap() {
        assert!(line.as_array().unwrap().last().unwrap().as_str().unwrap().ends_with('q'), "{line}");
    }
}

#[test]
fn the_map_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let on = |threads| desk.ok(&format!("landmarks KBNvK --board 5x6 --json --threads {threads}"));
    assert_eq!(on(1), on(3));
}

#[test]
fn starts_can_be_chosen() {
    let desk = Desk::new();
    let found = desk.json("landmarks KRvK --from 'depth == 6' --limit 3");
    let starts = desk.json("find KRvK --turn white --where 'win and depth == 6' --limit 0");
    assert_eq!(found["starts"], starts["positions"]);
    let depths = each(&found["landmarks"], "depth");
    assert_eq!(depths.as_array().unwrap().len(), 3);
    assert!(depths.as_array().unwrap().iter().all(|depth| depth.as_u64() < Some(6)));
    assert!(desk.ok("landmarks KRvK --from 'depth > 99'").contains("With no starts there are no landmarks"));
}

#[test]
fn an_ending_with_no_wins_says_so() {
    let desk = Desk::new();
    assert!(desk.ok("landmarks KBvK -o none.svg").contains("wins no position of KBvK"));
    assert!(desk.read("none.svg").contains("wins no position of KBvK"));
    assert!(desk.ok("landmarks KvKR").contains("ask for KRvK"));
    assert_eq!(desk.json("landmarks KvK")["landmarks"], Value::Array(Vec::new()));
}

#[test]
fn the_map_is_drawn_as_its_extension_says() {
    let desk = Desk::new();
    desk.ok("landmarks KRvK --limit 4 -o map.svg");
    assert!(desk.read("map.svg").starts_with("<svg"));
    assert_eq!(desk.read("map.svg").matches("class=\"board\"").count(), 4);

    let first = desk.json("landmarks KRvK")["landmarks"][0]["pattern"].clone();
    desk.write("mine.lore", format!("define mine \"<b>mine</b>\" = {}", first.as_str().unwrap()));
    desk.ok("landmarks KRvK --concepts mine.lore -o map.html");
    let page = desk.read("map.html");
    assert!(page.contains("id=\"landmark-10\"") && page.contains("&lt;b&gt;mine") && !page.contains("<b>mine"));
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    let desk = Desk::new();
    for (options, cause) in [
        ("-o map.png", ".svg or .html"),
        ("--limit 0", "from 1 to 50"),
        ("--from 'edge(k)'", "--from"),
        ("--rule50", "50-move rule"),
    ] {
        let run = desk.run(&format!("landmarks KRvK {options}"));
        assert!(run.code == Some(2) && run.err.contains(cause), "{options}: {}", run.err);
    }
    assert!(desk.list("tables").is_empty());
}
