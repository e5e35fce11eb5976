//! Plain methods: finding them, and using the shipped ones.

use endlore::mining::strategy::PLAIN;
use serde_json::{Value, json};

use crate::Desk;

fn assert_plain_and_proved(proof: &Value, name: &str) {
    assert_eq!(proof["proved"], proof["won"], "{name}");
    for (key, expected) in [("plain", true), ("oracle_free", true), ("search_only", false), ("from_start", false)] {
        assert_eq!(proof[key], expected, "{key} of {name}");
    }
}

/// Those for five men are proved by `.ci/run`.
#[test]
fn shipped_plain_methods_are_proved_at_the_horizons_in_their_names() {
    let desk = Desk::new();
    for (name, text) in PLAIN.iter().filter(|(name, _)| !name.starts_with("kbbkn") && !name.starts_with("krpkr")) {
        let proof = desk.json(&format!("prove {name}"));
        assert_plain_and_proved(&proof, name);
        match name.split_once("-plain-") {
            Some((_, horizon)) => assert_eq!(horizon, proof["horizon"].to_string(), "{name}"),
            None => assert!(proof["horizon"].as_u64() <= Some(6), "{name}"),
        }
        assert!(text.starts_with("# Induced by Endlore"), "{name}");
    }
}

#[test]
fn a_search_is_repeated_by_its_files_first_line_with_any_threads() {
    let desk = Desk::new();
    let found = desk.json("induce KRvK --board 6x6 --plain --horizon 2 --steps 150 --seed 3 -o first.lore");
    assert_plain_and_proved(&found, "first.lore");
    assert_eq!(found["horizon"], 2);
    let proof = desk.json("prove first.lore");
    assert_eq!([&proof["goals"], &proof["bounds"]], [&found["goals"], &found["bounds"]]);

    let first = desk.read("first.lore");
    let options = first.lines().next().unwrap().split_once(" with ").unwrap().1;
    desk.ok(&format!("induce KRvK --board 6x6 {options} --threads 1 -o again.lore"));
    assert_eq!(desk.read("again.lore"), first);

    let resumed = desk.json("induce KRvK --board 6x6 --plain --horizon 2 --steps 30 --resume -o first.lore");
    assert_plain_and_proved(&resumed, "resumed");
    assert!(resumed["goals"].as_u64() <= found["goals"].as_u64());
}

#[test]
fn pawns_defenders_and_fairy_men_get_plain_methods() {
    let desk = Desk::new();
    for ending in
        ["KPvK --board 4x6 --horizon 3", "KQvKR --board 4x4 --horizon 8", "KXvK --board 6x5 --man X=WFN --horizon 2"]
    {
        let found = desk.json(&format!("induce {ending} --plain --steps 300"));
        assert_plain_and_proved(&found, ending);
    }
}

#[test]
fn reworking_shortens_a_long_method() {
    let desk = Desk::new();
    desk.write("long.lore", include_str!("methods/long.lore"));
    let long = desk.json("prove long.lore");
    let short = desk.json("induce KRvK --board 7x7 --plain --horizon 1 --general --steps 150 --from long.lore");
    assert_plain_and_proved(&short, "reworked");
    assert_eq!([&long["horizon"], &short["horizon"]], [1, 1]);
    assert!(short["goals"].as_u64() < long["goals"].as_u64(), "{long} {short}");
}

#[test]
fn relations_between_men_are_offered_on_request() {
    let desk = Desk::new();
    let found = desk.json("induce KRvK --board 5x5 --plain --horizon 3 --general --relations --steps 100 -o m.lore");
    assert_plain_and_proved(&found, "with relations");
    assert!(desk.read("m.lore").lines().next().unwrap().ends_with("--relations"));
    assert!(desk.run("induce KBNvK --relations").err.contains("--plain"));
}

#[test]
fn a_horizon_out_of_reach_is_said_and_the_best_is_still_proved() {
    let desk = Desk::new();
    let run = desk.run("induce KBNvK --board 5x5 --plain --horizon 1 --max-goals 2 --steps 100 -o best.lore");
    assert_eq!(run.code, Some(1));
    assert!(run.err.contains("horizon 1 was not reached"), "{}", run.err);
    let proof = desk.json("prove best.lore");
    assert!(proof["proved"] == proof["won"] && proof["goals"].as_u64() <= Some(2), "{proof}");
    assert!(desk.run("induce KRvK --max-goals 2").err.contains("--max-size"));
}

#[test]
fn mine_and_advise_use_the_plain_method_first() {
    let desk = Desk::new();
    let run = desk.run("mine KRvK -o shipped --json");
    assert_plain_and_proved(&run.lines()[0]["strategy"], "shipped");
    assert!(run.err.contains("the shipped krk-plain-"), "{}", run.err);
    assert_plain_and_proved(&desk.json("mine KRvK --board 5x5 --steps 200 -o found")["strategy"], "found");

    let position = "8/8/8/3k4/8/8/8/KR6";
    let named = desk.json(&format!("advise shipped/strategy.lore '{position} w'"));
    for request in [format!("'{position} w'"), format!("{position} w"), format!("KRvK {position} w")] {
        assert_eq!(desk.json(&format!("advise {request}")), named, "{request}");
    }
    assert!(desk.run("advise '8/8/8/3k4/8/8/8/KRR5 w'").err.contains("induce KRRvK --plain"));
    assert_eq!(desk.json("prove krk-induced")["plain"], json!(false));
}
