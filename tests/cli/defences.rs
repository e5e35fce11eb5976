//! Defences and methods with a start, in the commands that take a strategy; and the attacker who sets traps.

use endlore::{
    analysis::{judge::Judge, traps::practical_move},
    solver::{Position, Scoring, Tablebase, Value},
};
use serde_json::json;

use crate::{Desk, each};

/// It stays by the pawn, and so holds some draws and not others.
const CLOSE: &str =
    "ending KPvK\nside black\nhorizon 2\ngoal \"stay close\" safe(2, black)\n    seek least distance(k, P)\n";
/// Against a rook's pawn, the king waits in the corner.
const CORNER: &str = "ending KPvK\nside black\nhorizon 1\n\
    define cornered = diagram { P: file a; k: file a..b, rank 7.. }\nstart cornered\n\
    goal \"wait\" safe(1, black) and diagram { P: file a; k: file a..b, rank 7.. }\n\
    goal \"step out\" safe(3, black)\n    seek least corner(k)\n";
const BLOCKADE: &str = "8/4k3/8/4P3/4K3/8/8/8";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("close.lore", CLOSE);
    desk.write("corner.lore", CORNER);
    desk
}

#[test]
fn defences_are_compared_with_the_table_and_with_look_ahead_alone() {
    let desk = desk();
    let games = format!(
        "[FEN \"{BLOCKADE} b - - 0 1\"]\n\n1... Ke6 2. Kd4 Kf5 *\n\n[FEN \"8/8/8/4k3/4p3/8/4K3/8 w - - 0 1\"]\n\n1. Kf1 *\n"
    );
    desk.write("games.pgn", games);
    let command = format!(
        "compare KPvK kpk-defence close.lore fallible-90 --effort 1 --played games.pgn --position '{BLOCKADE} b'"
    );
    let comparison = desk.json(&format!("{command} -o page.svg"));
    let players = &comparison["strategies"];
    assert_eq!(
        each(players, "name"),
        json!(["the table", "kpk-defence", "close.lore", "fallible-90", "look-ahead 12"])
    );
    assert_eq!(each(players, "won"), json!([70_420, 70_420, 70_420, 70_420, 70_420]));
    assert_eq!([&players[1]["proved"], &players[1]["effort"]], [&json!(70_420), &json!(null)]);
    assert!(desk.run("prove close.lore --json").out.contains(&format!("\"proved\":{},", players[2]["proved"])));
    assert!(players[2]["proved"].as_u64() < Some(70_420) && players[2]["effort"]["mean"].as_f64() > Some(1.0));
    assert!(players[1]["line"].as_str().unwrap().starts_with("1... K"));
    assert_eq!([&comparison["played"]["moves"], &comparison["played"]["thrown"]], [3, 1]);
    assert!(desk.read("page.svg").contains("give the draw away"));
    assert!(desk.ok(&command).contains("the defending side made 3 moves"));
}

#[test]
fn a_start_is_counted_and_is_shared_by_all_that_are_compared() {
    let desk = desk();
    let proof = desk.json("prove corner.lore");
    assert!(proof["won"].as_u64() <= proof["start_positions"].as_u64() && proof["won"].as_u64() > Some(1000));
    let won = &proof["won"];
    let players = &desk.json("compare KPvK close.lore corner.lore --effort 0")["strategies"];
    assert_eq!(each(players, "won"), json!([won, won, won, won]));

    let players = &desk.json("compare KPvK kpk-plain-3 shortest --from 'rank(P) == 5' --effort 1")["strategies"];
    assert_eq!(players[0]["games"], players[2]["games"]);
    assert_eq!(players[0]["won"], desk.json("prove kpk-plain-3 --from 'rank(P) == 5'")["won"]);
}

#[test]
fn a_defence_advises_sets_exercises_and_has_its_goals_classified() {
    let desk = desk();
    assert_eq!(desk.json("advise '8/8/4k3/8/4K3/4P3/8/8 w'")["fen"], "8/8/4k3/8/4K3/4P3/8/8 w - - 0 1");
    assert_eq!(desk.json("advise '8/4k3/8/8/4K3/4P3/8/8 b'")["san"], "Ke6");
    assert!(desk.ok("advise close.lore '8/4P1k1/3K4/8/8/8/8/8 b'").contains("either this is lost"));
    let goals = &desk.json("subgoals corner.lore")["subgoals"];
    assert_eq!([&goals[0]["side"], &goals[0]["not_won"]], [&json!("black"), &json!(0)]);
    let sheet = desk.json("worksheet --strategy corner.lore --count 2");
    assert!(sheet["exercises"][0]["task"].as_str().unwrap().starts_with("Black reaches"));
    assert!(desk.ok("subgoals close.lore").contains("of them are lost"));
}

#[test]
fn a_defence_can_be_practised_or_attacked() {
    let desk = desk();
    let out = desk.typing("play corner.lore", "hint\nquit\n").out;
    assert!(out.contains("You play Black") && out.contains(" goal ") && !out.contains("ratio"), "{out}");
    let out = desk.typing("play KPvK --against close.lore", "quit\n").out;
    assert!(out.contains("You play White") && out.contains("Black plays"), "{out}");
    assert!(desk.typing("play KvKP --defend", "quit\n").out.contains("You play White"));
    let out = desk.typing(&format!("play '{BLOCKADE} b' --moves 1"), "Ke6\n").out;
    assert!(out.contains("A draw") && out.contains("in 1 of 1 game"), "{out}");
    assert!(desk.run("play kpk-plain-3 --defend").err.contains("plays to win"));
}

#[test]
fn the_attacker_comes_forward_and_keeps_the_draw_and_the_men() {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path());
    let judge = Judge::new(&tables, Scoring::default(), None);
    let mut game = vec![Position::from_fen(&Default::default(), "8/8/8/8/4k3/8/4P3/4K3 w").unwrap()];
    let mut traps = 0;
    for _ in 0..40 {
        let position = game.last().unwrap();
        let played = practical_move(judge, position, &game).unwrap().unwrap();
        let next = position.play(played);
        let (probe, _) = judge.probe(&next).unwrap();
        assert!(probe.value == Value::DRAW && !played.converts(), "{next}");
        traps += usize::from(probe.moves.iter().any(|reply| reply.value.is_loss()));
        let pawn = next.squares()[2];
        game.push(next);
        if pawn / 8 == 5 {
            return assert!(traps >= 4, "{traps}");
        }
    }
    panic!("the pawn is still at home in {}", game.last().unwrap());
}
