//! Runs the cases in `game_cases.txt`, which says how one is written.

use crate::Desk;

/// The positions that cases share.
const NAMES: [(&str, &str); 2] =
    [("MATE2", "6k1/8/5K2/8/8/8/8/R7 w - - 0 1"), ("MATE9", "7k/8/8/8/8/8/8/R6K w - - 0 1")];

/// Some text's bytes, where `\xHH` stands for one.
fn bytes(text: &str) -> Vec<u8> {
    let mut parts = text.split("\\x");
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    bytes
}

/// What is wrong with one case's answer.
pub fn faults(desk: &Desk, case: &str) -> Vec<String> {
    let lines = |sign: char| case.lines().filter_map(move |line| line.strip_prefix(sign)).map(str::trim_start);
    let input: Vec<u8> = lines('<').flat_map(|line| bytes(&format!("{line}\n"))).collect();
    desk.write("in", input);
    let command = lines('$').next().unwrap();
    let stdin = std::fs::File::open(desk.path("in")).unwrap();
    let run = crate::Run::from(desk.command(&format!("{command} -q")).stdin(stdin).output().unwrap());
    let said = format!("{} {} exit {}", run.out, run.err, run.code.unwrap());
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut faults: Vec<String> =
        lines('+').filter(|text| !said.contains(text)).map(|text| format!("lacks {text}")).collect();
    faults.extend(lines('-').filter(|text| said.contains(text)).map(|text| format!("has {text}")));
    if command == "annotate in" && run.code == Some(0) {
        desk.write("again", &run.out);
        if desk.ok("annotate again") != run.out {
            faults.push("changes when it is annotated again".into());
        }
    }
    faults.into_iter().map(|fault| format!("{}: {fault}, in: {said}", case.lines().next().unwrap())).collect()
}

#[test]
fn each_case_gets_its_answer() {
    let desk = Desk::new();
    let mut cases = include_str!("game_cases.txt").to_owned();
    for (name, fen) in NAMES {
        cases = cases.replace(name, fen);
    }
    let faults: Vec<String> = cases.split("\n\n").skip(1).flat_map(|case| faults(&desk, case)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
