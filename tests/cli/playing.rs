//! `play`, `uci`, and other people's engines.

use serde_json::json;

use crate::{Desk, each};

#[test]
fn an_exam_names_each_bad_move_and_is_saved_and_scored() {
    let desk = Desk::new();
    let run = desk.typing("play '6k1/8/8/8/8/8/R7/1R4K1 w' -o exam.pgn", "Rb2\nRc3\nzz\nhint\nRa7\nRb8\n");
    for said in
        ["is ambiguous: ", "`Rc3` is illegal", "`zz` is unreadable", "wins in 2", "in 1 of 1 game", "ratio 1.000"]
    {
        assert!(run.out.contains(said), "{said}: {}", run.out);
    }
    assert_eq!(each(&desk.json("annotate exam.pgn")["moves"], "optimal"), json!([true, true, true]));

    assert_eq!(desk.run("play KRvK --depth 99").code, Some(2));
    let starts = |seed| desk.typing(&format!("play KRvK --depth 12 --games 2 --seed {seed}"), "resign\nresign\n").out;
    assert!(starts(1) == starts(1) && starts(1) != starts(2));
    assert_eq!(starts(1).matches("wins in 12 moves").count(), 2);
}

#[test]
fn uci_plays_the_table_or_a_strategy_and_outlives_nonsense() {
    let desk = Desk::new();
    let talk =
        "uci\nisready\nposition fen 7k/8/8/8/8/8/8/R6K w - - 0 1\ngo\nposition fen x\ngo\nposition startpos\ngo\n";
    for (options, played) in [("", "a1g1"), ("--strategy krk-capablanca", "a1a7")] {
        let out = desk.typing(&format!("uci {options}"), talk).out;
        let moves = Vec::from_iter(out.lines().filter_map(|line| line.strip_prefix("bestmove ")));
        assert!(out.contains("uciok\nreadyok") && moves.len() == 3 && moves[..2] == [played, "0000"], "{out}");
    }
}

#[test]
fn uci_answers_in_time_while_it_waits_for_a_table() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let desk = Desk::new();
    // Holding a table's lock makes it seem that another process is solving it.
    let table = std::path::PathBuf::from(desk.json("solve KRvK --metric dtm")["path"].as_str().unwrap());
    std::fs::remove_file(&table).unwrap();
    let lock = std::fs::File::create(table.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let mut engine = desk.command("uci").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut orders = engine.stdin.take().unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut ask = |order: &str, answer: &str| {
        writeln!(orders, "{order}").unwrap();
        lines.find(|line| line.starts_with(answer)).unwrap()
    };
    assert_eq!(ask("position fen 7k/8/8/8/8/8/8/R6K w\ngo infinite\nisready", ""), "readyok");
    ask("stop", "bestmove ");
    ask("go movetime 1", "bestmove ");
    drop(lock);
    assert_eq!(ask("go", "bestmove "), "bestmove a1g1");
    drop(orders);
    assert!(engine.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn an_engine_is_told_of_each_new_game_and_to_quit() {
    let desk = Desk::new();
    let cases = "uci) echo uciok;; isready) echo readyok;; go) echo bestmove a1a1;;";
    desk.write(
        "engine.sh",
        format!("while read -r word rest; do echo $word >> heard; case $word in {cases} esac; done"),
    );
    desk.ok("compare KRvK 'uci:sh engine.sh' --games 2 --movetime 1");
    let game = "ucinewgame isready position go ";
    assert_eq!(desk.read("heard").replace('\n', " "), format!("uci isready {game}{game}quit "));
}

#[cfg(unix)]
#[test]
fn an_engine_that_hangs_dies_or_cheats_is_survived() {
    let desk = Desk::new();
    assert!(desk.run("compare KRvK uci:./absent").err.contains("cannot start the engine `./absent`"));
    for (answer, failure) in [(":", "hung"), ("exit", "died"), ("echo bestmove a1a1", "illegal_move")] {
        let cases = format!("uci) echo uciok;; isready) echo readyok;; go) {answer};;");
        desk.write("engine.sh", format!("while read -r word rest; do case $word in {cases} esac; done"));
        let engine = &desk.json("compare KRvK 'uci:sh engine.sh' --games 2 --movetime 1")["strategies"][1];
        assert_eq!([&engine["sampled"]["failures"], &engine["proved"]], [&json!({failure: 2}), &json!(null)]);
    }
}
