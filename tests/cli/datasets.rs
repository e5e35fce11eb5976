//! `export`, `find`, `test` and `query`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::Desk;

/// Exports to CSV, and gives each row by its columns' names.
fn rows(desk: &Desk, options: &str) -> Vec<BTreeMap<String, String>> {
    desk.ok(&format!("export {options} -o rows.csv"));
    let text = desk.read("rows.csv");
    let mut lines = text.lines().map(|line| line.split(',').map(str::to_owned));
    let names = lines.next().unwrap();
    lines.map(|cells| names.clone().zip(cells).collect()).collect()
}

#[test]
fn rows_of_moves_and_optimal_moves_agree_with_probing() {
    let desk = Desk::new();
    for (ending, rules) in [("KRvKN", ""), ("KPvKP", "--board 4x6 --metric dtz"), ("KQvKR", "--board 5x5 --metric dtm")]
    {
        let options = format!("{ending} {rules} --sample 150 --fen --features in_check");
        let (positions, moves) =
            (rows(&desk, &format!("{options} --optimal")), rows(&desk, &format!("{options} --moves")));
        let fens = String::from_iter(positions.iter().map(|row| format!("{}\n", row["fen"])));
        for (row, probe) in positions.iter().zip(desk.typing(&format!("probe --file - --json {rules}"), &fens).lines())
        {
            let text = |value: &Value| if value.is_null() { String::new() } else { value.to_string().replace('"', "") };
            let legal = probe["moves"].as_array().unwrap();
            let expected = legal.iter().map(|own| ["uci", "result", "depth", "optimal"].map(|key| text(&own[key])));
            let found = moves.iter().filter(|own| own["fen"] == row["fen"]);
            let found = found.map(|own| ["move", "move_result", "move_depth", "optimal"].map(|key| own[key].clone()));
            assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(expected), "{}", row["fen"]);
            let optimal = legal.iter().filter(|own| own["optimal"] == true).map(|own| own["uci"].as_str().unwrap());
            assert_eq!(BTreeSet::from_iter(row["optimal_moves"].split_whitespace()), BTreeSet::from_iter(optimal));
        }
    }
}

#[test]
fn a_stratified_sample_is_even_and_a_split_follows_the_class() {
    let desk = Desk::new();
    let mut depths = BTreeMap::new();
    for row in rows(&desk, "KRvK --turn white --sample 320 --stratify depth") {
        *depths.entry(row["depth"].clone()).or_insert(0) += 1;
    }
    assert_eq!(Vec::from_iter(depths.into_values()), [20; 16]);
    let split = |options: &str| {
        let rows = rows(&desk, &format!("KRvK --fen --split 0.25 --features in_check {options}"));
        BTreeMap::from_iter(rows.into_iter().map(|row| (row["fen"].clone(), row["split"].clone())))
    };
    let whole = split("");
    assert!((12_000..13_000).contains(&whole.values().filter(|part| *part == "test").count()));
    for options in ["--shard 2/3", "--where draw", "--moves --sample 99"] {
        assert!(split(options).iter().all(|(fen, part)| whole[fen] == *part), "{options}");
    }
    assert_ne!(split("--seed 1"), whole);
}

#[test]
fn each_format_gives_the_same_rules() {
    let desk = Desk::new();
    let learned = ["parquet", "arrow", "csv"].map(|format| {
        desk.ok(&format!("export KRvK -o krk.{format}"));
        desk.json(&format!("learn krk.{format} --target result --turn black --exact"))
    });
    assert!(learned[0]["errors"] == 0 && learned.iter().all(|own| *own == learned[0]));
}

#[test]
fn a_hypothesis_is_counted_on_every_position() {
    let desk = Desk::new();
    let count =
        |condition: &str| desk.json(&format!("find KPvK --turn white --where '{condition}'"))["positions"].clone();
    let test = desk.json("test KPvK on_key_square --turn white");
    assert_eq!(test["population"]["claimed"], 124_960);
    assert_eq!(
        [&test["holding"]["positions"], &test["holding"]["claimed"]],
        [&count("on_key_square"), &count("on_key_square and win")]
    );
    assert_eq!(desk.json(&format!("probe '{}'", test["counterexamples"][0].as_str().unwrap()))["result"], "draw");
    for (concept, expected) in [("'2 * depth'", 1.0), ("'20 - depth'", -1.0)] {
        let spearman =
            desk.json(&format!("test KPvK {concept} --turn white --where win"))["spearman"].as_f64().unwrap();
        assert!((spearman - expected).abs() < 1e-9, "{spearman}");
    }
}

#[test]
fn found_positions_are_listed_as_epd_and_in_families() {
    let desk = Desk::new();
    let deepest = "find KRvKB --where 'win and depth == 18'";
    let (found, epd) = (desk.json(&format!("{deepest} --families")), desk.ok(&format!("{deepest} --epd")));
    let sizes = Vec::from_iter(found["families"].as_array().unwrap().iter().map(|own| own.as_array().unwrap().len()));
    assert!(
        found["positions"] == 232 && sizes.iter().sum::<usize>() == 29 && (2..29).contains(&sizes.len()),
        "{sizes:?}"
    );
    let probes = desk.typing("probe --file - --json", &epd).lines();
    assert_eq!(probes.iter().filter(|probe| probe["depth"] == json!(18)).count(), 29);
}

#[test]
fn sql_runs_over_each_format_or_says_how_to_get_it() {
    let desk = Desk::new();
    for format in ["parquet", "arrow", "csv"] {
        desk.ok(&format!("export KRvK --board 4x4 -o krk.{format}"));
        let run = desk.run(&format!("query 'select sum(weight) as won from krk where depth > 0' krk.{format} --json"));
        if cfg!(feature = "polars") {
            assert_eq!(run.lines(), [json!({"won": desk.json("find KRvK --board 4x4 --where depth>0")["positions"]})]);
            assert_eq!(desk.ok(&format!("query 'select depth from krk where depth > 99' krk.{format} --json")), "\n");
            assert_eq!(desk.run(&format!("query 'select nothing from krk' krk.{format}")).code, Some(2));
        } else {
            assert!(run.code == Some(2) && run.err.contains("--features polars"), "{}", run.err);
        }
    }
}
