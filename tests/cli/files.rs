//! No command loses a file, whatever it is called and however the command ends.

use std::{
    fs::{self, Permissions},
    io::{BufRead, BufReader},
    os::unix::fs::{PermissionsExt, symlink},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::{Desk, Run};

const STRATEGY: &str = "ending KRvK\nboard 4x4\nhorizon 1\n";
const GAME: &str = "[FEN \"7k/8/8/8/8/8/8/R6K w - - 0 1\"]\n\n1. Ra7 *\n";

impl Desk {
    fn script(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &script.replace("endlore", "\"$0\"")]).arg(self.command("").get_program());
        shell.current_dir(self.path(".")).env("ENDLORE_TABLES", self.path("tables"));
        shell
    }

    fn shell(&self, script: &str) -> Run {
        self.script(script).output().unwrap().into()
    }

    fn drafts(&self, folder: &str) -> Vec<String> {
        self.list(folder).into_iter().filter(|name| name.starts_with('.')).collect()
    }
}

/// Starts a command, and waits until it reports some work. It must not be told to be quiet.
fn at_work(mut command: Command) -> Child {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let desk = Desk::new();
    desk.write("s.lore", STRATEGY);
    desk.write("g.pgn", GAME);
    symlink("s.lore", desk.path("soft")).unwrap();
    fs::create_dir(desk.path("out")).unwrap();
    for name in ["hard", "out/rules.lore", "o.csv.json"] {
        fs::hard_link(desk.path("s.lore"), desk.path(name)).unwrap();
    }
    for line in [
        "compare KRvK s.lore --board 4x4 -o s.lore",
        "compare KRvK soft -o hard --concepts s.lore",
        "lesson s.lore -o soft",
        "chart 'k3/4/4/1R1K w' --board 4x4 --strategy s.lore -o out/../s.lore",
        "induce KRvK --from s.lore --plot s.lore",
        "learn KRvK --concepts s.lore -o hard",
        "learn g.pgn -o ./g.pgn",
        "export KRvK --concepts s.lore -o o.csv",
        "mine KRvK --concepts s.lore -o out",
        "play KRvK --hints s.lore -o s.lore",
        "landmarks KRvK --concepts s.lore -o soft",
        "worksheet --games g.pgn -o g.pgn",
        "export KRvK --from hard -o soft",
        "play KRvK -o g.pgn < g.pgn",
        "annotate - -o g.pgn < g.pgn",
        "annotate /dev/stdin -o g.pgn < g.pgn",
        "annotate g.pgn >> g.pgn",
        "annotate g.pgn -o /dev/stdout >> g.pgn",
    ] {
        let run = desk.shell(&format!("endlore {line}"));
        assert!(run.code == Some(2) && run.err.contains("is the input"), "{line}: {}", run.err);
    }
    assert_eq!([desk.read("s.lore"), desk.read("g.pgn")], [STRATEGY, GAME]);
}

#[test]
fn outputs_that_clash_or_belie_their_names_are_refused() {
    let desk = Desk::new();
    symlink("new", desk.path("link")).unwrap();
    for (line, cause) in [
        ("induce KRvK -o new --plot ./new", "two outputs"),
        ("induce KRvK -o new --plot link", "two outputs"),
        ("induce KRvK -o - --plot /dev/stdout", "two outputs"),
        ("export KRvK -o x.npy", ".parquet"),
        ("export KRvK -o x.csv.ZST", ".parquet"),
        ("chart '7k/8/8/8/8/8/8/R6K w' -o x.png", ".svg"),
        ("lesson krk-bratko -o x.pdf", ".html"),
        ("annotate krkb-studies -o x.pgn.gz", ".pgn"),
        ("learn KRvK -o x.json", ".lore"),
        ("worksheet KRvK -o x.pdf", ".html"),
        ("landmarks KRvK -o x.png", ".svg"),
        ("mine KRvK -o -", "folder"),
        ("survey KRvK -o -", "folder"),
    ] {
        let run = desk.run(line);
        assert!(run.code == Some(2) && run.err.contains(cause), "{line}: {}", run.err);
    }
    assert_eq!(desk.list("."), ["link"]);
}

#[test]
fn standard_output_gets_the_file_and_nothing_else() {
    let desk = Desk::new();
    desk.write("g.pgn", GAME);
    for line in [
        "export KRvK --board 4x4",
        "learn KRvK --board 4x4",
        "induce KRvK --board 4x4 --steps 20",
        "chart 'k3/4/4/1R1K w' --board 4x4",
        "compare KRvK shortest --board 4x4",
        "lesson shortest --ending KRvK --board 4x4",
        "landmarks KRvK --board 4x4",
        "worksheet KRvK --board 5x5 --count 1",
        "annotate g.pgn",
        "play KRvK --board 4x4",
    ] {
        let name = if line.starts_with("export") { "file.csv" } else { "file" };
        desk.ok(&format!("{line} -o {name}"));
        assert_eq!(desk.ok(&format!("{line} -o -")), desk.read(name), "{line}");
    }
    assert_eq!(desk.list("."), ["file", "file.csv", "file.csv.json", "g.pgn", "tables"]);
}

#[test]
fn streams_are_added_to_and_never_replaced() {
    let desk = Desk::new();
    desk.write("g.pgn", GAME);
    desk.write("log", "first\n");
    let marked = desk.ok("annotate g.pgn");
    desk.shell("endlore annotate g.pgn -o /dev/stdout >> log; endlore annotate g.pgn -o /dev/fd/3 3>> log");
    assert_eq!(desk.read("log"), format!("first\n{marked}{marked}"));
    let piped = desk.shell("mkfifo p.parquet; endlore export KRvK --board 4x4 -o p.parquet >&2 & cat p.parquet > kept");
    assert!(fs::read(desk.path("kept")).unwrap().ends_with(b"PAR1"), "{}", piped.err);
    desk.ok("induce KRvK --board 4x4 --steps 5 -o /dev/null --plot /dev/null");
}

#[test]
fn a_run_with_no_game_to_show_leaves_the_old_file() {
    let desk = Desk::new();
    desk.write("bad.pgn", "1. e5 *");
    desk.write("old.pgn", GAME);
    assert_eq!(desk.run("annotate bad.pgn -o old.pgn").code, Some(2));
    assert_eq!(desk.read("old.pgn"), GAME);
}

#[test]
fn modes_and_links_are_kept() {
    let desk = Desk::new();
    fs::create_dir(desk.path("far")).unwrap();
    symlink("far/real.csv", desk.path("link.csv")).unwrap();
    desk.ok("export KRvK --board 4x4 -o link.csv");
    fs::set_permissions(desk.path("far/real.csv"), Permissions::from_mode(0o600)).unwrap();
    desk.ok("export KRvK --board 4x4 -o link.csv");
    assert!(desk.path("link.csv").is_symlink());
    assert_eq!(desk.path("far/real.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    for name in ["link.csv", "far/real.csv"] {
        assert!(desk.ok(&format!("learn {name} -o -")).contains("ending KRvK"), "{name}");
    }
    desk.ok(&format!("export KRvK --board 4x4 -o {}.csv", "é".repeat(122)));
}

#[test]
fn two_writers_at_once_lose_nothing() {
    let desk = Desk::new();
    let run = desk.shell("for men in KRvK KQvK KRvK KQvK; do endlore export $men --board 4x4 -o o.csv & done; wait");
    let description: Value = serde_json::from_str(&desk.read("o.csv.json")).unwrap();
    assert_eq!(description["ending"] == "KRvK", desk.read("o.csv").contains("white_rook"), "{}", run.err);

    desk.shell("for men in KRvK KQvK KNvK; do endlore survey $men --boards 3..7 -o out --discard & done; wait");
    let record: Value = serde_json::from_str(&desk.read("out/survey.json")).unwrap();
    assert_eq!(record["findings"].as_array().unwrap().len(), 15);
    assert!(desk.drafts(".").is_empty() && desk.drafts("out").is_empty());
}

#[test]
fn a_survey_that_discards_leaves_only_the_tables_that_were_there() {
    let desk = Desk::new();
    desk.ok("solve KRvK --board 3x3");
    let before = desk.list("tables");
    desk.ok("survey KQvKR --boards 3..4 -o out --discard");
    assert_eq!(desk.list("tables"), before);
}

#[test]
fn drafts_go_with_a_signal_or_else_with_the_next_run() {
    let desk = Desk::new();
    for name in ["TERM", "KILL"] {
        let mut child = at_work(desk.command("mine KRvK --board 5x5 --budget 100 -o out"));
        signal(&child, name);
        child.wait().unwrap();
        assert_eq!(desk.drafts("out").is_empty(), name == "TERM");
    }
    desk.run("mine KRvK --board 4x4 --steps 5 -o out");
    assert!(desk.drafts("out").is_empty());
}

#[test]
fn a_hangup_that_is_ignored_stays_ignored() {
    let desk = Desk::new();
    let child = at_work(desk.script("trap '' HUP; exec endlore induce KRvK --board 4x4 --budget 0.3 -o x.lore"));
    signal(&child, "HUP");
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(0));
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let desk = Desk::new();
    desk.write("s.lore", STRATEGY);
    let sound = "[FEN \"k7/8/1K6/8/8/8/8/7R w - - 0 1\"]\n[Result \"1-0\"]\n\n1. Rh8# 1-0\n\n";
    let unsound = "[FEN \"k7/8/1K6/8/8/8/8/7N w - - 0 1\"]\n[Result \"1-0\"]\n\n1. Ng3 1-0\n";
    desk.write("studies.pgn", sound.repeat(300) + unsound);
    for (line, code) in [("prove s.lore", 1), ("study studies.pgn", 1), ("stats KRvK", 0), ("export KRvK -o -", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(desk.command(line).stdout(writer).output().unwrap().status.code(), Some(code), "{line}");
    }
}

#[test]
fn a_memory_limit_that_cannot_be_read_is_named() {
    let run = Desk::new().shell("ENDLORE_MEMORY_GIB=4GB endlore solve KRvK");
    assert!(run.code == Some(2) && run.err.contains("ENDLORE_MEMORY_GIB"), "{}", run.err);
}
