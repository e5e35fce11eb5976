//! The shipped methods, and the commands that measure and teach a strategy.

use serde_json::json;

use crate::{Desk, each};

#[test]
fn the_classic_methods_are_proved() {
    let desk = Desk::new();
    for (name, positions, longest) in [
        ("krk-bratko", 175_168, 33),
        ("krk-torres", 42, 66),
        ("krk-capablanca", 175_168, 24),
        ("krk-huberman", 175_168, 32),
    ] {
        let proof = desk.json(&format!("prove {name}"));
        assert_eq!(
            [&proof["won"], &proof["proved"], &proof["longest_game"]],
            [positions, positions, longest],
            "{name}"
        );
        assert_eq!(proof["oracle_free"], true, "{name}");
    }
    assert_eq!(desk.json("prove kpk-defence")["proved"], 70_420);
    let everywhere = desk.run("prove krk-torres --from true --json");
    assert!(everywhere.code == Some(1) && everywhere.out.contains("[FEN "), "{}", everywhere.out);
}

#[test]
fn seidels_examples_come_out() {
    let desk = Desk::new();
    for (method, shortest, fen, moves) in [
        ("krk-capablanca", "shortest --ending KRvK", "7k/8/8/8/8/8/8/R6K w", ["Ra7", "Rg1"]),
        ("kpk-promotion", "shortest-dtm --ending KPvK", "8/2K5/8/2P5/2k5/8/8/8 w", ["c6", "Kd6"]),
        ("krkn-induced", "shortest --ending KRvKN", "5K2/7r/4k3/8/6N1/8/8/8 b", ["Rh3", "Rh3"]),
    ] {
        assert_eq!([method, shortest].map(|name| desk.json(&format!("advise {name} '{fen}'"))["san"].clone()), moves);
    }
    let replies = &desk.json("probe '1K6/8/6k1/1R2Q3/5q2/8/8/8 b' --metric dtm")["moves"];
    let first = [0, 1].map(|place| [&replies[place]["san"], &replies[place]["depth"]]);
    assert_eq!(json!(first), json!([["Qxe5+", 12], ["Qf8+", 11]]));
}

#[test]
fn a_method_advises_with_no_table_of_its_ending() {
    let desk = Desk::new();
    desk.ok("solve KvK");
    for name in ["krk-bratko", "krk-huberman", "krk-capablanca", "search-2 --ending KRvK"] {
        let advice = desk.json(&format!("advise {name} '8/8/8/3k4/8/8/8/KR6 w' --no-solve"));
        assert!(advice["san"].is_string() && advice["why"].is_string(), "{advice}");
    }
    assert!(desk.ok("advise krk-huberman '8/8/8/3k4/8/8/8/KR6 w' --tree --no-solve").lines().count() > 3);
    assert_eq!(desk.run("advise shortest --ending KRvK '8/8/8/3k4/8/8/8/KR6 w' --no-solve").code, Some(2));
    assert_eq!(desk.list("tables"), ["KvK-dtc.table"]);
}

#[test]
fn preferences_change_the_move() {
    let desk = Desk::new();
    for (preference, played) in [("mate within 3", "Rh8#"), ("capture", "Kxa5"), ("KRvK", "Kxa5")] {
        desk.write("own.lore", format!("ending KRvKN\nhorizon 1\nprefer {preference}"));
        assert_eq!(desk.json("advise own.lore 'White: Kb6 Rh1; Black: Kb8 Na5'")["san"], played);
    }
}

#[test]
fn a_comparison_has_each_strategys_figures_and_lines() {
    let desk = Desk::new();
    let all =
        desk.json("compare KRvK krk-capablanca fallible-90 search-2 --position '7k/8/8/8/8/8/8/R6K w' -o plot.svg");
    let [shortest, method, fallible, search] = [0, 1, 2, 3].map(|place| &all["strategies"][place]);
    assert_eq!(each(&all["strategies"], "oracle_free"), json!([false, true, false, true]));
    assert_eq!(method["path_efficiency"], desk.json("prove krk-capablanca")["path_efficiency"]);
    assert!(
        shortest["line"].as_str().unwrap().starts_with("1. Rg1")
            && method["line"].as_str().unwrap().starts_with("1. Ra7")
    );
    assert!((0.88..0.95).contains(&fallible["optimal_move_rate"].as_f64().unwrap()), "{fallible}");
    assert!(search["proved"].as_u64() < Some(175_168) && method["differences"][0]["depth_lost"] == 4);
    assert!(desk.read("plot.svg").contains("krk-capablanca"));
}

#[test]
fn subgoals_are_classified_and_their_distance_is_a_column() {
    let desk = Desk::new();
    let goals = ["edge(k) == 0 and safe(1)", "K == a1 and safe(1) and k == h8", "true", "corner(k) == 6"];
    desk.write("own.lore", format!("ending KRvK\nhorizon 1\ngoal {}", goals.join("\ngoal ")));
    assert_eq!(
        each(&desk.json("subgoals own.lore")["subgoals"], "class"),
        json!(["both", "sufficient", "necessary", "neither"])
    );
    desk.ok("export KRvK -o far.csv --turn white --features 'moves_to(check and mobility(k) == 0)' --sample 50");
    for row in desk.read("far.csv").lines().skip(1).map(|line| Vec::from_iter(line.split(','))) {
        assert_eq!(row[5], row[7], "with mate as the subgoal, the distance is the depth");
    }
}

#[test]
fn a_lesson_has_a_game_for_each_stage_and_keeps_labels_as_text() {
    let desk = Desk::new();
    desk.write("own.lore", "ending KQvK\nhorizon 3\ngoal \"<b>shrink</b>\" safe(1) minimise room(k) + taxi(K, k)");
    let printed = desk.ok("lesson own.lore -o lesson.html");
    assert!(printed.contains("<b>shrink</b>") && printed.contains("1. "), "{printed}");
    let page = desk.read("lesson.html");
    assert!(page.contains("&lt;b&gt;shrink") && !page.contains("<b>shrink") && page.contains("<svg"));
}

#[test]
fn a_search_repairs_a_strategy_and_resumes() {
    let desk = Desk::new();
    desk.write("own.lore", "ending KQvK\nhorizon 3\ngoal \"mine\" safe(1) and edge(k) == 0");
    assert_eq!(desk.run("prove own.lore").code, Some(1));
    let first = desk.json("induce KQvK --from own.lore --steps 40 -o found.lore --plot frontier.svg");
    assert_eq!([&first["proved"], &first["search_only"]], [&json!(144_508), &json!(false)]);
    let again = desk.json("induce KQvK --resume --steps 1 -o found.lore");
    assert!(again["horizon"].as_u64() <= first["horizon"].as_u64() && desk.read("frontier.svg").contains("<svg"));
}
