//! `induce` for a defence, from a start, and with an outline to keep.

use serde_json::Value;

use crate::Desk;

const OUTLINE: &str = "lore 2
ending KPvK
board 5x6
side black
start diagram { anchor P; k: right 0, up 1.. }
horizon 2
goal \"Stand in front\" safe(3, black) and diagram { anchor P; k: right 0, up 1..2 }
";

fn assert_proved(proof: &Value, what: &str) {
    assert!(proof["won"].as_u64() > proof["proved_by_search"].as_u64(), "{what}: {proof}");
    assert_eq!(proof["proved"], proof["won"], "{what}");
    assert_eq!([&proof["plain"], &proof["oracle_free"]], [true, true], "{what}");
}

#[test]
fn a_defence_is_found_and_its_file_is_proved_again() {
    let desk = Desk::new();
    for ending in ["KPvK --board 4x6 --horizon 2", "KRvKB --board 5x4", "KPvKP --board 3x6 --horizon 4"] {
        let found = desk.json(&format!("induce {ending} --side black --steps 400 -o defence.lore"));
        assert_proved(&found, ending);
        assert!(desk.read("defence.lore").contains("\nside black\n"));
        assert_proved(&desk.json("prove defence.lore"), ending);
    }
}

#[test]
fn a_defence_is_repeated_by_its_files_first_line_with_any_threads() {
    let desk = Desk::new();
    desk.ok("induce KPvK --board 4x6 --side black --start 'rank(P) >= 3' --horizon 2 --steps 80 -o first.lore");
    let first = desk.read("first.lore");
    let options = first.lines().next().unwrap().split_once(" with ").unwrap().1;
    desk.ok(&format!("induce KPvK --board 4x6 {options} --threads 1 -o again.lore"));
    assert_eq!(desk.read("again.lore"), first);
}

#[test]
fn a_method_from_a_start_wins_there_and_claims_no_more() {
    let desk = Desk::new();
    let found = desk.json("induce KPvK --board 5x7 --start 'rank(P) >= 4' --horizon 2 --steps 200 -o late.lore");
    assert_proved(&found, "late.lore");
    assert_eq!(desk.json("prove late.lore")["won"], found["won"]);
    assert_eq!(desk.run("prove late.lore --from true").code, Some(1));
}

#[test]
fn an_outline_keeps_its_role_names_and_bounds() {
    let desk = Desk::new();
    desk.write("outline.lore", OUTLINE);
    assert_eq!(desk.run("prove outline.lore").code, Some(1));
    let found = desk.json("induce KPvK --board 5x6 --from outline.lore --keep --steps 200 -o full.lore");
    assert_proved(&found, "full.lore");
    assert_eq!(found["horizon"], 2);
    assert_eq!(found["from_start"], true);
    let file = desk.read("full.lore");
    let first_goal = file.split("\ngoal ").nth(1).unwrap().split('}').next().unwrap();
    assert!(first_goal.starts_with("\"Stand in front\"") && first_goal.contains("right 0"), "{first_goal}");
}

#[test]
fn a_search_that_ends_too_soon_says_so_and_never_replaces_what_was_proved() {
    let desk = Desk::new();
    let search = "induce KPvK --board 4x6 --side black -o defence.lore";
    let run = desk.run(&format!("{search} --horizon 3 --steps 0"));
    assert_eq!(run.code, Some(1));
    assert!(run.err.contains("too few goals"), "{}", run.err);
    assert!(desk.read("defence.lore").contains("# Not proved"));

    desk.ok(&format!("{search} --horizon 3 --steps 300 --resume"));
    let run = desk.run(&format!("{search} --horizon 1 --steps 0 --resume"));
    assert!(run.err.contains("horizon 1 was not reached"), "{}", run.err);
    assert_proved(&desk.json("prove defence.lore"), "resumed");
}

#[test]
fn what_cannot_be_searched_is_refused_with_its_cause() {
    let desk = Desk::new();
    desk.write("drawn.lore", "horizon 1\ngoal diagram { anchor P; P: rank 2; k: right 0, up 1; K: rank 1 }");
    for (options, cause) in [
        ("--start false", "holds no position"),
        ("--side black --max-size 9", "--max-goals"),
        ("--from drawn.lore --keep", "goal 1 cannot be kept"),
    ] {
        let run = desk.run(&format!("induce KPvK --board 4x6 {options}"));
        assert!(run.code == Some(2) && run.err.contains(cause), "{options}: {}", run.err);
    }
}
