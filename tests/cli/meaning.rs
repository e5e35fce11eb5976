//! One model has one meaning: what `learn` reports, what its file says and what `check` finds are the same.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::Desk;

const TRIALS: u64 = 120;
const ENDINGS: [&str; 5] = [
    "KRvK --board 4x4",
    "KPvK --board 4x5 --promotions R",
    "KPvKP --board 3x5",
    "KXvK --board 4x4 --man X=WF",
    "KBBvK --board 4x3",
];
const SCORINGS: [&str; 5] = ["", "", "--metric dtm", "--metric dtz", "--rule50"];
const TURNS: [&str; 3] = ["", "--turn white", "--turn black"];
const CONDITIONS: [&str; 5] =
    ["", "", "--where 'not draw'", "--where 'edge(k) == 0'", "--where 'near or won_within(2)'"];
const CLASSIFIERS: [&str; 11] = [
    "--budget 0.02",
    "--exact --learner tree",
    "--max-size 9 --budget 0.05",
    "--max-depth 3 --lookahead 2",
    "--leaves 5 --holdout 0.3",
    "--learner list --steps 2 --max-size 9",
    "--learner list --steps 2 --max-size 15 --seed 7",
    "--leaves 4 --as learned",
    "--exact --budget 0.1",
    "--holdout 0.3 --budget 0.1",
    "--max-size 12 --weight --budget 0.05",
];
const REGRESSORS: [&str; 4] =
    ["--learner regression --leaves 6", "--learner regression --exact", "--learner sum", "--learner sum --max-size 5"];
const NESTING: [&str; 2] = ["--nested --steps 2 --leaves 8", "--one-sided false --leaves 6"];
const OWN_CONCEPTS: &str = "define gap(a, b) = 2 * distance(a, b) + 300\nfeature near = gap(K, k) <= 304";

/// One way to learn a file of rules.
#[derive(Debug)]
struct Trial {
    /// The command that makes the dataset to learn from, if there is one.
    export: Option<String>,
    learn: String,
}

impl Trial {
    fn new(seed: u64) -> Trial {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let is_exported = random.random_bool(0.4);
        let has_moves = is_exported && random.random_bool(0.5);
        let mut pick = |choices: &[&'static str]| *choices.choose(&mut random).unwrap();
        let rows = [pick(&ENDINGS), pick(&SCORINGS), pick(&TURNS), pick(&CONDITIONS), "--concepts own.lore"].join(" ");
        let target = match (is_exported, has_moves) {
            (_, true) => pick(&["optimal", "result", "depth", "move_result", "move_depth", "depth_lost"]),
            (true, _) => pick(&["result", "depth", "mobility_bk", "near"]),
            _ => pick(&["result", "depth", "depth", "depth_band", "optimal", "lost_within(2)", "mobility(k) - 3"]),
        };
        let learner = match target {
            "depth" | "mobility_bk" | "mobility(k) - 3" => pick(&[&REGRESSORS[..], &CLASSIFIERS[..3]].concat()),
            "move_depth" | "depth_lost" => pick(&[&REGRESSORS[2..], &CLASSIFIERS[2..4]].concat()),
            "optimal" | "lost_within(2)" => pick(&[&NESTING[..], &CLASSIFIERS[2..6]].concat()),
            _ => pick(&CLASSIFIERS),
        };
        let options = format!("--target '{target}' {learner}");
        if !is_exported {
            return Trial {
                export: None,
                learn: format!("learn {rows} {options} {}", pick(&["", "", "", "--invent"])),
            };
        }
        let dataset = pick(&["rows.parquet", "rows.arrow", "rows.csv"]);
        let export = format!("export {rows} {} -o {dataset}", if has_moves { "--moves" } else { "" });
        Trial { export: Some(export), learn: format!("learn {dataset} {options}") }
    }

    fn max_size(&self) -> Option<u64> {
        self.learn.split_once("--max-size ")?.1.split(' ').next()?.parse().ok()
    }

    /// Says whether there were any rows to learn from.
    fn run(&self, desk: &Desk) -> bool {
        if let Some(export) = &self.export {
            desk.ok(export);
        }
        let run = desk.run(&format!("{} -o rules.lore --json", self.learn));
        if run.code == Some(2) {
            assert!(run.err.contains("no row") || run.err.contains("leaves none"), "{self:?}: {}", run.err);
            return false;
        }
        let learned = &run.lines()[0];
        let text = desk.read("rules.lore");
        let check = desk.run("check rules.lore --json");
        assert_ne!(check.code, Some(2), "{self:?}: {}", check.err);
        let checked = &check.lines()[0];
        for key in ["rows", "errors", "size", "start"] {
            assert_eq!(learned[key], checked[key], "{key} of {self:?}");
        }
        assert_eq!([&checked["oracle_free"], &checked["redefined"]], [&json!(true), &json!([])], "{self:?}");
        assert!(self.max_size().is_none_or(|most| learned["size"].as_u64() <= Some(most)), "{self:?}: {learned}");

        let claim = format!("size {}; {} wrong of {} row", learned["size"], learned["errors"], learned["rows"]);
        assert!(text.lines().nth(1).unwrap().replace(',', "").contains(&claim), "{self:?}: {claim}");
        let command = text.lines().next().unwrap().strip_prefix("# endlore ").unwrap();
        desk.run(&format!("{command} -o again.lore"));
        let statements = |text: &str| String::from_iter(text.lines().filter(|line| !line.starts_with('#')));
        assert_eq!(statements(&desk.read("again.lore")), statements(&text), "{self:?}");
        true
    }
}

#[test]
fn learn_its_file_and_check_agree_for_any_learner_target_and_options() {
    let desk = Desk::new();
    desk.write("own.lore", OWN_CONCEPTS);
    let learned = (0..TRIALS).filter(|&seed| Trial::new(seed).run(&desk)).count();
    assert!(learned as u64 > TRIALS * 8 / 10, "{learned}");
}

#[test]
fn rules_from_part_of_an_ending_say_so() {
    let desk = Desk::new();
    let omitted = |source: &str| desk.json(&format!("learn {source}"))["omitted"].clone();
    desk.ok("export KRvK --board 4x4 --sample 50 -o sample.parquet");
    assert_eq!(omitted("sample.parquet"), json!(["unsampled"]));
    assert!(desk.ok("learn sample.parquet").contains("The rows are a sample"));

    std::fs::create_dir(desk.path("shards")).unwrap();
    desk.ok("export KRvK --board 4x4 --shard 1/2 -o shards/1.arrow");
    assert_eq!(omitted("shards"), json!(["other_shards"]));
    desk.ok("export KRvK --board 4x4 --shard 2/2 -o shards/2.arrow");
    assert_eq!(omitted("shards"), json!([]));

    assert_eq!(omitted("KRvK --board 4x4 --target depth_band"), json!(["draws"]));
    assert_eq!(omitted("KRvK --board 4x4 --target optimal"), json!(["conversions"]));
}
