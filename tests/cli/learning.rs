//! `learn` and `check`.

use serde_json::json;

use crate::Desk;

#[test]
fn what_each_learner_writes_makes_the_errors_that_it_claims() {
    let desk = Desk::new();
    for options in [
        "--learner list --exact --steps 10 --turn black",
        "--learner list --max-size 12 --steps 6 --invent",
        "--max-size 20 --target depth_band --turn white",
        "--max-depth 4 --target 'lost_within(3)' --turn black --lookahead 3",
        "--learner regression --leaves 12 --target depth --turn white",
        "--learner sum --target depth --turn white",
        "--nested --exact --invent --steps 5 --target 'won_within(3)' --turn white",
        "--target optimal --turn white",
        "--target 'room(k) > 9' --features 'edge(k),distance(R, k)'",
    ] {
        let learn = |threads| {
            let figures = desk.json(&format!("learn KRvK --board 6x6 {options} -o rules.lore --threads {threads}"));
            (figures, desk.read("rules.lore"))
        };
        let (figures, text) = learn(1);
        assert_eq!(learn(3), (figures.clone(), text.clone()), "{options}");
        let checked = desk.run("check rules.lore --json").lines();
        let total = |key: &str| checked.iter().map(|list| list[key].as_u64().unwrap()).sum::<u64>();
        assert_eq!([&figures["rows"], &figures["errors"]], [total("rows"), total("errors")], "{options}: {text}");
        assert!(checked.iter().all(|list| list["oracle_free"] == true), "{text}");
        assert!(figures["errors"].as_u64() < figures["baseline_errors"].as_u64(), "{options}: {figures}");
    }
}

#[test]
fn the_first_line_of_learned_rules_makes_them_again() {
    let desk = Desk::new();
    let own = "define ring \"a set, which is no column\" = attacks(k)\nfeature free = count(ring - attacks(white))";
    desk.write("my concepts.lore", own);
    desk.ok(
        "learn KRvK --turn black --where 'edge(k) == 0' --concepts 'my concepts.lore' --invent --as lost -o one.lore",
    );
    let text = desk.read("one.lore");
    let command = text.lines().next().unwrap().strip_prefix("# endlore ").unwrap();
    desk.ok(&format!("{command} -o other.lore"));
    assert_eq!(desk.read("other.lore"), text);
}

#[test]
fn one_sided_rules_never_call_a_draw_a_win() {
    let desk = Desk::new();
    for learner in ["tree", "list"] {
        let figures =
            desk.json(&format!("learn KPvK --turn white --learner {learner} --max-size 12 --steps 6 --one-sided"));
        let (classes, confusion) = (&figures["fit"]["classes"], &figures["fit"]["confusion"]);
        let [win, draw] = if classes[0] == "win" { [0, 1] } else { [1, 0] };
        assert!(confusion[draw][win] == 0 && confusion[win][win].as_u64() > Some(20_000) && confusion[win][draw] != 0);
    }
}

#[test]
fn one_learned_concept_is_a_feature_for_the_next_and_rules_play() {
    let desk = Desk::new();
    desk.ok("learn KRvK --turn black --target draw --learner list --exact --steps 10 --as saved -o saved.lore");
    let next = desk.json("learn KRvK --turn black --concepts saved.lore --features saved --exact");
    assert_eq!([&next["errors"], &next["rules"]], [0, 2]);
    desk.ok("learn KRvK --board 5x5 --turn black --target depth --exact -o depth.lore");
    let proof = desk.json("prove depth.lore");
    assert_eq!([&proof["path_efficiency"], &proof["oracle_free"]], [&json!(1.0), &json!(true)]);
}

#[test]
fn a_csv_file_as_people_save_it_reads_like_a_clean_one() {
    let desk = Desk::new();
    let row = |n: usize| {
        format!(
            "{},{},{}\n",
            n % 7,
            ["red", "blue", "green"][n % 3],
            ["no", "yes"][usize::from(n % 7 > 2 && !n.is_multiple_of(3))]
        )
    };
    let body = String::from_iter((0..84).map(row));
    let clean = format!("count,colour,wins\n{body}");
    let learn = |bytes: &[u8]| {
        desk.write("own.csv", bytes);
        let figures = desk.json("learn own.csv --exact");
        ["rows", "errors", "rules", "size"].map(|key| figures[key].clone())
    };
    assert_eq!(learn(clean.as_bytes()), [84, 0, 2, 2].map(|n| json!(n)));
    for saved in [
        clean.replace(',', ";").into_bytes(),
        clean.replace(',', "\t").into_bytes(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        format!("My games\n\n{}", clean.replace('\n', "\n,,\n")).into_bytes(),
        clean.replace("red", "\"r,ed\"").into_bytes(),
        body.into_bytes(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(learn(&saved), learn(clean.as_bytes()), "{}", saved[..60].escape_ascii());
    }
    desk.write("own.csv", format!("{clean}many,red,no\n"));
    let notices = desk.run("learn own.csv").err;
    assert!(notices.contains("`many` in row 85") && notices.contains("`wins`, the last column"), "{notices}");
    desk.write("own.csv", format!("{clean}1,red,no,more\n"));
    let run = desk.run("learn own.csv");
    assert!(run.code == Some(2) && run.err.contains("line 86"), "{}", run.err);
}

#[test]
fn shipped_rules_are_as_good_as_they_claim() {
    let desk = Desk::new();
    for (name, size, errors) in RULES {
        let lists = desk.run(&format!("check {name} --json")).lines();
        let total = |key: &str| lists.iter().map(|list| list[key].as_u64().unwrap()).sum::<u64>();
        assert_eq!([total("size"), total("errors")], [size, errors], "{name}");
        assert!(lists.iter().all(|list| list["oracle_free"] == true), "{name}");
    }
    assert_eq!(RULES.len(), endlore::mining::rules::SHIPPED.len());
    assert_eq!(desk.json("check krk-result --board 10x9")["errors"], 0);
    let elsewhere = desk.run("check kpk-result --board 8x9 --json");
    assert!(elsewhere.code == Some(1) && elsewhere.lines()[0]["misses"][0]["fen"].is_string(), "{}", elsewhere.out);
}

/// Each shipped set's size and errors.
const RULES: [(&str, u64, u64); 7] = [
    ("kpk-result", 100, 0),
    ("krk-result", 3, 0),
    ("kqk-result", 4, 0),
    ("krkn-lost-in-1", 118, 0),
    ("krkn-won-in-2", 612, 0),
    ("krkn-result", 100, 176_268),
    ("krkb-result", 98, 27_526),
];
