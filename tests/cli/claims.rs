//! What `prove`, `induce` and `mine` say of their own results is true.

use crate::Desk;

#[test]
fn rules_play_whatever_horizon_their_file_gives() {
    let desk = Desk::new();
    for horizon in ["", "horizon 1", "horizon 2"] {
        let rules = "ending KRvK\nboard 5x5\nrules result for black\nwhen loss then loss\notherwise draw";
        desk.write("rules.lore", format!("{rules}\n{horizon}"));
        let proof = &desk.run("prove rules.lore --json").lines()[0];
        assert!(proof["search_only"] == false && proof["size"] == 1, "{horizon}: {proof}");
    }
}

#[test]
fn a_budget_that_ends_before_a_trial_is_said() {
    let desk = Desk::new();
    let cause = "budget ended before a subgoal was tried";
    let printed = desk.ok("mine KRvK --board 4x4 --budget 0 -o out");
    assert!(printed.contains(cause) && !printed.contains("no subgoal helped"), "{printed}");
    assert!(desk.read("out/report.html").contains(cause));
    assert!(desk.run("induce KRvK --board 4x4 --budget 0").err.contains(cause));
    assert!(desk.ok("mine KRvK --board 4x4 --horizon 20 -o out").contains("no subgoal was needed"));
}

#[test]
fn a_goal_that_is_changed_loses_its_label() {
    let desk = Desk::new();
    let goal = "goal \"the kings are far apart\" safe(3) and distance(K, k) >= 0 and edge(k) == 0";
    desk.write("s.lore", format!("ending KRvK\nboard 4x4\nhorizon 7\n{goal}"));
    for (line, labelled) in [
        ("KRvK --board 4x4 --from s.lore --horizon 3", goal.to_owned()),
        ("KPvK --from kpk-promotion --horizon 3", include_str!("../../data/strategies/kpk-promotion.lore").to_owned()),
    ] {
        desk.run(&format!("induce {line} --steps 40 -o found.lore"));
        let goals = |text: &str| endlore::mining::Document::parse("a strategy", text).unwrap().goals;
        let given = goals(&labelled);
        for found in goals(&desk.read("found.lore")) {
            assert!(found.label.is_none() || given.contains(&found), "{}", found.statement());
        }
    }
}

#[test]
fn no_proof_claims_the_fifty_move_rule() {
    let desk = Desk::new();
    for line in ["induce KRvK", "prove krk-bratko", "compare KRvK krk-bratko", "lesson krk-bratko"] {
        let run = desk.run(&format!("{line} --rule50"));
        assert!(run.code == Some(2) && run.err.contains("leave out --rule50"), "{line}: {}", run.err);
    }
    let mined = desk.run("mine KRvK --board 4x4 --steps 5 --rule50 -o out");
    assert!(mined.err.contains("the strategy is proved without it"), "{}", mined.err);
}
