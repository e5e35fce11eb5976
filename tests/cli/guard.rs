//! Every option that names a file is known to the guard. The options come from `--help`, so a new one is tested too.

use std::fs::File;

use crate::{Desk, Run};

/// What `--help` calls the values that may be files.
const FILE_VALUES: [&str; 7] = ["F", "FILE", "F.pgn", "F.pgn-OR-POSITION", "DATASET-OR-ENDING", "RULES", "STRATEGY"];

/// The values of a usage line or an option, without their brackets.
fn bare(word: &str) -> &str {
    word.trim_end_matches("...").trim_matches(['<', '>'])
}

/// The lines of a section of some help, each as its words up to the description.
fn section<'a>(help: &'a str, heading: &str) -> impl Iterator<Item = Vec<&'a str>> {
    let lines = help.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.is_empty());
    lines.map(|line| line.trim_start().split("  ").next().unwrap().split(' ').collect())
}

/// The ways to call a command with `kept` as one of its files, and `x` for whatever else it needs.
fn calls(command: &str, help: &str) -> Vec<String> {
    let usage = help.lines().find(|line| line.starts_with("Usage: ")).unwrap();
    let is_required = |word: &&str| !word.starts_with('[') || word.starts_with("[POSITION]");
    let required: Vec<&str> = usage.split(' ').skip(3).filter(is_required).collect();
    let filled = |file: Option<usize>| {
        let value = |(place, word): (usize, &&str)| match word.starts_with(['<', '[']) {
            true if file == Some(place) => "kept".to_owned(),
            true => "x".to_owned(),
            false => (*word).to_owned(),
        };
        format!("{command} {}", Vec::from_iter(required.iter().enumerate().map(value)).join(" "))
    };
    let places = (0..required.len()).filter(|&place| FILE_VALUES.contains(&bare(required[place])));
    let mut calls: Vec<String> = places.map(|place| filled(Some(place))).collect();
    for words in section(help, "Options:") {
        if let [.., flag, value] = words[..]
            && (FILE_VALUES.contains(&bare(value)) || flag == "--strategy")
            && !required.contains(&flag)
        {
            // `--file` stands in for the position.
            let line = filled(None);
            let line = if flag == "--file" { line.strip_suffix(" x").unwrap_or(&line) } else { &line };
            calls.push(format!("{line} {flag} kept"));
        }
    }
    calls
}

#[test]
fn no_option_that_names_a_file_escapes_the_guard() {
    let desk = Desk::new();
    desk.write("kept", "horizon 1\n");
    let overview = desk.ok("--help");
    let mut tried = 0;
    let mut escaped = Vec::new();
    // An engine and a server write no file, and wait for their callers.
    for command in section(&overview, "Commands:").map(|words| words[0]) {
        if ["uci", "serve", "help"].contains(&command) {
            continue;
        }
        for line in calls(command, &desk.ok(&format!("{command} -h"))) {
            // Standard output is one of every command's outputs.
            let appended = File::options().append(true).open(desk.path("kept")).unwrap();
            let run = Run::from(desk.command(&line).stdout(appended).output().unwrap());
            tried += 1;
            if !run.err.contains("is the input") && !run.err.contains("two outputs") {
                escaped.push(format!("{line}: {}", run.err));
            }
        }
    }
    assert!(escaped.is_empty(), "{}", escaped.join("\n"));
    assert!(tried > 50, "{tried}");
    assert_eq!(desk.read("kept"), "horizon 1\n");
}
