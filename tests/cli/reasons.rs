//! `why`, and the reasons that other commands give. `tests/python/test_reasons.py` checks that reasons are true.

use serde_json::Value;

use crate::{Desk, each};

const STEINITZ: &str = "'5K2/7r/4k3/8/6N1/8/8/8 b'";
const BLUNDER: &str = "[White \"Ann\"]\n[FEN \"7k/8/8/8/8/8/8/K5R1 w\"]\n\n1. Rg7 Kxg7 *\n\n";

#[test]
fn the_classic_positions_get_the_books_reasons() {
    let desk = Desk::new();
    let sentence = "Rh3 leaves White in zugzwang. Nf2 allows a fork, Kg7 or Kg8 a pin, and Ke8 mate. \
                    Any other move loses the knight at once.";
    assert!(desk.ok(&format!("why {STEINITZ}")).contains(sentence));

    let philidor = desk.json("why '1k6/1r6/2K5/Q7/8/8/8/8 w' Qe5+");
    assert_eq!(philidor["moves"][0]["reasons"][0]["kind"], "loses_a_move");
    assert_eq!(philidor["moves"][0]["reasons"][0]["line"].as_array().unwrap().len(), 4);
    assert!(desk.ok("why '1k6/1r6/2K5/Q7/8/8/8/8 b'").contains("Black is in zugzwang"));
    assert!(desk.ok("why '7K/8/k1P5/7p/8/8/8/8 w'").contains("Kg7 heads for both pawns at once"));
}

#[test]
fn bad_requests_name_their_cause() {
    let desk = Desk::new();
    desk.write("typo.lore", "ending KRvKN\ndefine mine \"mine\" = distanse(K, k) == 2");
    for (request, cause) in [
        (format!("{STEINITZ} --no-solve"), "KRvKN"),
        (format!("{STEINITZ} Ra1"), "Ra1"),
        ("'8/8/8/8/8/8/8/K7 w'".into(), "king"),
        ("'5k2/7R/4K3/8/6n1/8/8/8 w' --concepts typo.lore".into(), "distanse"),
    ] {
        let run = desk.run(&format!("why {request}"));
        assert!(run.code == Some(2) && run.err.contains(cause), "{request}: {}", run.err);
    }
}

#[test]
fn annotating_again_changes_nothing_and_keeps_what_a_user_added() {
    let desk = Desk::new();
    desk.write("games.pgn", format!("{BLUNDER}[FEN \"8/8/4k3/8/8/4K3/4P3/8 w\"]\n\n1. Kd3 ( 1. Ke4 Kd6 ) Kd5 *\n"));
    for options in ["", "--reasons all"] {
        let once = desk.ok(&format!("annotate games.pgn {options}"));
        let flat = once.replace('\n', " ");
        assert!(flat.contains("Why: Rg7 loses the rook at once (Kxg7). [%csl Rg7][%cal Rh8g7]"), "{once}");
        desk.write("once.pgn", &once);
        assert_eq!(desk.ok(&format!("annotate once.pgn {options}")), once);

        desk.write("added.pgn", once.replacen("(Kxg7).", "(Kxg7). Look first.", 1));
        let again = desk.ok(&format!("annotate added.pgn {options}")).replace('\n', " ");
        assert!(again.contains("Look first.") && again.matches("Why: Rg7").count() == 1, "{again}");
    }
    assert!(!desk.ok("annotate games.pgn --reasons none").contains("Why:"));
}

#[test]
fn a_file_is_summed_up_by_player() {
    let desk = Desk::new();
    desk.write("games.pgn", BLUNDER.repeat(2));
    let records = desk.run("annotate games.pgn --by-player --json").lines();
    assert_eq!(each(&Value::from(records.clone()), "player"), Value::from(["Ann", "Black"]));
    assert_eq!(records[0]["habits"][0]["count"], 2);
    assert!(desk.ok("annotate games.pgn --by-player").contains("leaves a man to be taken, 2 times"));
}

#[test]
fn study_advise_and_play_give_reasons() {
    let desk = Desk::new();
    let capablanca = "'7k/8/8/8/8/8/8/R6K w'";
    let cut = "Rg1 cuts Black's king off along the g-file.";
    assert!(desk.ok("study '8/2P5/8/8/3r4/8/2K5/k7 w' --stipulation win").contains("1. c8=R promotes to a rook"));
    assert_eq!(desk.json("advise krk-capablanca '6k1/8/6K1/8/8/8/8/R7 w'")["reasons"][0]["kind"], "mate");
    let exam = desk.typing(&format!("play {capablanca}"), "hint\nRg1\nRg7\n").out;
    assert!(exam.contains(cut) && exam.contains("Rg7+ loses the rook at once"), "{exam}");
}
