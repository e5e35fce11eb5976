//! The limits of memory and size, and systems that have no locks or say little of their memory.

use std::{fs, process::Command};

use crate::{Desk, Run};

impl Desk {
    /// Runs a command with `system.c` in front of the C library.
    fn on_odd_system(&self, line: &str) -> Run {
        self.write("system.c", include_str!("system.c"));
        let arguments = ["-shared", "-fPIC", "-o", "system.so", "system.c", "-ldl"];
        assert!(Command::new("cc").args(arguments).current_dir(self.path(".")).status().unwrap().success());
        let mut command = self.command(line);
        command.env("LD_PRELOAD", self.path("system.so")).env_remove("ENDLORE_MEMORY_GIB");
        command.output().unwrap().into()
    }

    fn within_memory(&self, gibibytes: &str, line: &str) -> Run {
        self.command(line).env("ENDLORE_MEMORY_GIB", gibibytes).output().unwrap().into()
    }
}

#[test]
fn with_no_locks_and_no_word_of_memory_it_solves_with_a_notice() {
    let desk = Desk::new();
    let run = desk.on_odd_system("export KRvK --board 4x4 -o rows.csv -q");
    assert!(run.code == Some(0) && run.err.matches("has no locks").count() == 1, "{}", run.err);
    assert_eq!(desk.list("tables"), ["KRvK-4x4-dtc.table", "KvK-4x4-dtc.table"]);
}

#[test]
fn the_limit_of_an_enclosing_control_group_is_honoured() {
    let desk = Desk::new();
    desk.write("meminfo", "MemTotal: 67108864 kB\nSwapTotal: 0 kB\nSwapFree: 0 kB\n");
    desk.write("cgroup", "0::/job/step\n");
    desk.write("mountinfo", format!("36 27 0:32 / {} rw - cgroup2 cgroup2 rw\n", desk.path("groups").display()));
    fs::create_dir_all(desk.path("groups/job/step")).unwrap();
    desk.write("groups/cgroup.controllers", "memory\n");
    for (group, limit) in [("job", "33554432"), ("job/step", "max")] {
        desk.write(&format!("groups/{group}/memory.max"), format!("{limit}\n"));
        desk.write(&format!("groups/{group}/memory.current"), "0\n");
        desk.write(&format!("groups/{group}/memory.stat"), "anon 0\n");
    }
    let run = desk.on_odd_system("solve KQRvKRB --board 20x20");
    assert!(run.code == Some(2) && run.err.contains("has 32"), "{}", run.err);
}

#[test]
fn a_game_needs_memory_for_its_moves_and_little_for_its_comments() {
    let desk = Desk::new();
    let start = "[FEN \"7k/8/8/8/8/8/8/R6K w - - 0 1\"]\n";
    desk.write("long.pgn", format!("{start}{}*\n", "Ra2 Kg8 Ra1 Kh8\n".repeat(60_000)));
    desk.write("wordy.pgn", format!("{start}Ra2 {{{}}} *\n", "many words in a line\n".repeat(50_000)));
    for command in ["annotate", "study"] {
        let run = desk.within_memory("0.05", &format!("{command} long.pgn --json"));
        assert!(run.code == Some(2) && run.out.contains("the game at line 1 needs about"), "{}", run.out);
        assert_eq!(desk.within_memory("0.05", &format!("{command} wordy.pgn")).code, Some(0));
    }
}

#[test]
fn each_reader_refuses_what_is_past_its_limits() {
    let desk = Desk::new();
    desk.write("nested.pgn", format!("1. e4 {}", "(1. d4 ".repeat(100_000)));
    desk.write("word.pgn", "e".repeat(100_000));
    desk.write("nested.lore", format!("ending KRvK\nhorizon 1\ngoal {}", "(".repeat(100_000)));
    for (line, limit) in [
        ("annotate nested.pgn", "more than 100 deep"),
        ("annotate word.pgn", "limit of 255 bytes"),
        ("prove nested.lore", "64"),
        ("annotate /dev/zero", "limit of 16 MiB"),
        ("probe --file /dev/zero", "limit of 1 MiB"),
        ("prove /dev/zero", "larger than the limit"),
    ] {
        let run = desk.run(line);
        assert!(run.code == Some(2) && run.err.contains(limit), "{line}: {}", run.err);
    }
}

#[test]
fn compressed_games_read_like_plain_ones() {
    let desk = Desk::new();
    desk.write("plain.pgn", "[FEN \"7k/8/8/8/8/8/8/R6K w\"] 1. Ra7 *");
    let packed = Command::new("gzip").args(["-c", "plain.pgn"]).current_dir(desk.path(".")).output().unwrap();
    desk.write("packed.pgn.gz", packed.stdout);
    assert_eq!(desk.ok("annotate packed.pgn.gz"), desk.ok("annotate plain.pgn"));
}
