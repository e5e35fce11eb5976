//! `learn` and `check`.

use serde_json::json;

use crate::Desk;

#[test]
fn what_each_learner_writes_makes_the_errors_that_it_claims() {
    let desk = Desk::new();
    for options in [
        "--exact --turn black",
        "--exact --turn black --target depth --holdout 0.2 --budget 1",
        "--max-size 15 --invent --target 'won_within(4)' --budget 0.5 --weight",
        "--learner list --exact --steps 10 --turn black",
        "--learner list --max-size 12 --steps 6 --invent",
        "--max-size 20 --target depth_band --turn white --budget 0.3",
        "--max-depth 4 --target 'lost_within(3)' --turn black --lookahead 3",
        "--learner regression --leaves 12 --target depth --turn white",
        "--learner points --max-size 30 --steps 12",
        "--learner points --target 'won_within(5)' --turn white --steps 12 --weight --holdout 0.2",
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
fn points_find_a_count_that_no_short_list_could_give() {
    let desk = Desk::new();
    desk.write("ranks.lore", "feature rook_rank = rank(R)");
    let task = "learn KRvK --board 6x6 --turn white --target 'edge(K) + 2 * edge(k) + rank(R) >= 6' \
                --concepts ranks.lore --max-size 14 --steps 30";
    let points = desk.json(&format!("{task} --learner points -o points.lore"));
    assert_eq!(points["errors"], 0, "{}", desk.read("points.lore"));
    assert!(points["size"].as_u64().unwrap() <= 14 && !desk.read("points.lore").contains("rook_rank ="));
    assert!(desk.json(&format!("{task} --learner list"))["errors"].as_u64() > Some(0));
    for (options, cause) in [("--exact", "limited by its size"), ("--one-sided", "not one-sided")] {
        let refused = desk.run(&format!("learn KRvK --board 6x6 --learner points {options}"));
        assert!(refused.code == Some(2) && refused.err.contains(cause), "{}", refused.err);
    }
}

#[test]
fn rules_from_a_sample_say_so_and_are_checked_on_every_class() {
    let desk = Desk::new();
    // So small a sample is described a position at a time, and the whole by rows.
    let learned = desk.json("learn KRvK --turn black --exact --sample 200 --seed 3 -o one.lore");
    assert_eq!([&learned["rows"], &learned["errors"]], [200, 0]);
    let text = desk.read("one.lore");
    assert!(text.contains("The rows are a sample"), "{text}");
    let checked = &desk.run("check one.lore --json").lines()[0];
    assert!(checked["rows"] == 28_056 && checked["errors"].as_u64().unwrap() < 1000, "{checked}");
    let command = text.lines().next().unwrap().strip_prefix("# endlore ").unwrap();
    desk.ok(&format!("{command} -o other.lore"));
    assert_eq!(desk.read("other.lore"), text);

    desk.ok("export KRvK --turn black --fen --sample 200 -o some.csv");
    desk.ok("export KRvK --turn black --fen -o all.csv");
    let all = desk.read("all.csv");
    let all: std::collections::HashSet<&str> = all.lines().collect();
    assert!(desk.read("some.csv").lines().all(|line| all.contains(line)));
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
fn left_to_itself_it_finds_far_fewer_rules_than_a_plain_tree_and_says_how() {
    let desk = Desk::new();
    let task = "learn KPvK --board 5x6 --turn white --exact";
    let plain = desk.json(&format!("{task} --learner tree"));
    let chosen = desk.json(&format!("{task} --budget 2 -o rules.lore"));
    assert!(3 * chosen["rules"].as_u64().unwrap() < plain["rules"].as_u64().unwrap(), "{chosen}");
    assert_eq!([&chosen["picked"]["learner"], &plain["picked"]], [&json!("list"), &json!(null)]);
    assert!(chosen["picked"]["spent"].as_f64() < Some(2.5) && desk.read("rules.lore").contains("Picked a list"));
    let checked = desk.json("check rules.lore");
    assert_eq!([&checked["errors"], &checked["size"]], [&json!(0), &chosen["size"]]);

    let named =
        desk.json(&format!("{task} --budget 1 --features 'edge(k),edge(K)'").replace("--exact", "--max-size 4"));
    assert_eq!([&named["picked"]["features"], &named["picked"]["invented"]], [2, 0]);
}

#[test]
fn a_list_of_ascending_depths_does_better_on_new_rows_than_a_tree() {
    let desk = Desk::new();
    let task = "learn KRvK --board 6x6 --turn black --target depth --exact --holdout 0.2";
    let tree = desk.json(&format!("{task} --learner tree"));
    let chosen = desk.json(&format!("{task} --budget 2 --steps 0 -o rules.lore"));
    let wrong = |figures: &serde_json::Value| figures["held_out"]["errors"].as_u64().unwrap();
    assert!(5 * wrong(&chosen) < 4 * wrong(&tree), "{} and {}", wrong(&chosen), wrong(&tree));
    assert_eq!(desk.json("check rules.lore")["errors"], 0);
}

#[test]
fn what_it_picks_does_not_depend_on_the_threads() {
    let desk = Desk::new();
    let task = "learn KRvK --board 5x5 --target depth --exact --budget 0.5";
    assert_eq!(desk.ok(&format!("{task} --threads 1")), desk.ok(&format!("{task} --threads 3")));
}

#[test]
fn rows_held_out_choose_the_size_of_a_tree_on_noisy_data() {
    let desk = Desk::new();
    // One answer in five is turned round, by no pattern that the columns show.
    let is_turned =
        |row: u64| row.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(row | 1).is_multiple_of(5);
    let row = |row: u64| format!("{},{},{}\n", row % 10, row * 7919 % 613, (row % 10 > 4) != is_turned(row));
    desk.write("noisy.csv", format!("signal,noise,outcome\n{}", String::from_iter((0..2000).map(row))));
    let errors = |options: &str| {
        desk.json(&format!("learn noisy.csv --holdout 0.3 {options}"))["held_out"]["errors"].as_u64().unwrap()
    };
    assert!(5 * errors("") < 4 * errors("--learner tree --exact"));
}

#[test]
fn no_test_of_a_rule_follows_from_its_others() {
    let desk = Desk::new();
    desk.ok("learn KRvK --board 5x5 --turn black --target depth --leaves 10 -o rules.lore");
    let text = desk.read("rules.lore");
    for rule in text.lines().filter_map(|line| line.strip_prefix("    when ")) {
        let tests: Vec<&str> = rule.split(" then ").next().unwrap().split(" and ").collect();
        for failed in &tests {
            let others = tests.iter().filter(|test| *test != failed).map(|test| format!(" and {test}"));
            let condition = format!("not ({failed}){}", String::from_iter(others));
            let found = desk.json(&format!("find KRvK --board 5x5 --turn black --limit 0 --where '{condition}'"));
            assert!(found["positions"].as_u64() > Some(0), "{rule}");
        }
    }
}

#[test]
fn weights_count_in_learning_and_in_scoring() {
    let desk = Desk::new();
    desk.write("own.csv", "gap,outcome,times\n1,win,0.5\n1,win,0.5\n1,draw,3\n5,win,2\n9,loss,0\n");
    for learner in ["tree", "list"] {
        let figures = desk.json(&format!("learn own.csv --weight times --learner {learner}"));
        assert_eq!([&figures["rows"], &figures["errors"]], [4, 2], "{learner}");
        assert_eq!([&figures["fit"]["weighted"]["weight"], &figures["fit"]["weighted"]["errors"]], [6.0, 1.0]);
    }
    desk.write("bad.csv", "gap,outcome,times\n1,win,-1\n5,draw,2\n");
    assert!(desk.run("learn bad.csv --weight times").err.contains("row 1 has the weight -1"));

    let learned = desk.json("learn KRvK --board 5x5 --target depth_band --leaves 6 --weight -o rules.lore");
    let checked = desk.run("check rules.lore --weight --json").lines().remove(0);
    desk.ok("export KRvK --board 5x5 -o rows.parquet");
    let positions = desk.json("find KRvK --board 5x5 --where 'not draw' --limit 0")["positions"].as_f64();
    for key in ["weight", "errors"] {
        assert_eq!(learned["fit"]["weighted"][key].as_f64(), checked["weighted"][key].as_f64());
    }
    assert_eq!(checked["weighted"]["weight"].as_f64(), positions);
    let all = desk.json("learn rows.parquet --weight")["fit"]["weighted"]["weight"].as_f64();
    assert_eq!(all, desk.json("find KRvK --board 5x5 --where true --limit 0")["positions"].as_f64());
}

#[test]
fn check_agrees_with_rules_learned_from_rows_of_moves() {
    let desk = Desk::new();
    desk.write("own.lore", "feature hemmed = room(k) < 6");
    desk.ok("export KRvK --board 5x5 --moves --concepts own.lore -o moves.parquet");
    for options in [
        "--target room_bk_after --leaves 6",
        "--target hemmed_after --leaves 2 --features edge_bk,edge_wk",
        "--target room_bk_after --learner sum",
        "--target move_depth --learner regression --leaves 5",
        "--target depth_lost --learner regression --leaves 5",
        "--target move_depth --leaves 2",
        "--target depth_lost --learner sum",
    ] {
        let learned = desk.json(&format!("learn moves.parquet {options} -o rules.lore"));
        let checked = desk.run("check rules.lore --json").lines().remove(0);
        assert_eq!([&checked["rows"], &checked["errors"]], [&learned["rows"], &learned["errors"]], "{options}");
    }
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
    // The table for `krpkr-result` takes too long to build here.
    assert_eq!(RULES.len() + 1, endlore::mining::rules::SHIPPED.len());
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
