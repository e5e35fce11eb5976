//! What the last release promised still holds: its JSON, its exit codes, its files and its Rust names.
//!
//! `recorded.jsonl` has what that build printed, and `stored/` has files that it wrote. Neither is ever recorded again.
//! `scripts/compare-builds` makes a wider and stricter comparison of two builds.

use std::{fs, path::Path};

use serde::Deserialize;
use serde_json::Value;

use crate::Desk;

/// Compiling this is the test.
#[allow(clippy::needless_lifetimes, clippy::extra_unused_lifetimes, clippy::borrowed_box, reason = "generated")]
mod api {
    include!("api.rs");
}

/// A command line, and what the release did with it.
#[derive(Deserialize)]
struct Recording {
    line: String,
    typed: String,
    code: i32,
    printed: Vec<Value>,
}

/// A desk with the files that the release wrote for KRvK on 4x4, its tables among them.
fn desk_with_stored_files() -> Desk {
    let desk = Desk::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released/stored")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), desk.0.path().join(entry.file_name())).unwrap();
    }
    desk
}

/// Every released key is still there with its value, at any depth. There may be new keys, and timings and sizes may differ.
fn assert_kept(released: &Value, present: &Value, place: &str) {
    match (released, present) {
        (Value::Object(released), Value::Object(present)) => {
            for (key, value) in released {
                let place = format!("{place}: {key}");
                let kept = present.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                match key.as_str() {
                    "seconds" | "bytes" => assert!(kept.is_number(), "{place}"),
                    "builtins" => assert_among(value, kept, &place),
                    _ => assert_kept(value, kept, &place),
                }
            }
        }
        (Value::Array(released), Value::Array(present)) => {
            assert_eq!(released.len(), present.len(), "{place}");
            for (value, kept) in released.iter().zip(present) {
                assert_kept(value, kept, place);
            }
        }
        _ => assert_eq!(released, present, "{place}"),
    }
}

/// The language may gain built-ins, anywhere in their list, but may lose none.
fn assert_among(released: &Value, present: &Value, place: &str) {
    for builtin in released.as_array().unwrap() {
        let is_same = |other: &&Value| other["signature"] == builtin["signature"];
        assert_kept(builtin, present.as_array().unwrap().iter().find(is_same).unwrap_or(&Value::Null), place);
    }
}

#[test]
fn commands_keep_their_json_and_exit_codes() {
    let desk = desk_with_stored_files();
    for text in include_str!("recorded.jsonl").lines() {
        let Recording { line, typed, code, printed } = serde_json::from_str(text).unwrap();
        let run = desk.typing(&line, &typed);
        assert_eq!(run.code, Some(code), "{line}: {}", run.err);
        assert_kept(&printed.into(), &run.lines().into(), &line);
    }
}

#[test]
fn a_stored_table_is_read_without_solving() {
    desk_with_stored_files().ok("verify KRvK --board 4x4 --tables . --no-solve");
}

#[test]
fn a_stored_survey_is_not_solved_again() {
    let desk = desk_with_stored_files();
    let stored: Value = serde_json::from_str(&desk.read("survey.json")).unwrap();
    desk.ok("survey KRvK --boards 4,5 -o . --no-solve");
    assert_kept(&stored, &serde_json::from_str(&desk.read("survey.json")).unwrap(), "survey.json");
}

#[test]
fn a_summary_has_all_that_a_stored_one_has() {
    let desk = desk_with_stored_files();
    desk.ok("mine KRvK --board 4x4 --steps 0 --features 'edge(k),distance(K, k),in_check' -o mined");
    let [stored, present] =
        ["summary.json", "mined/summary.json"].map(|name| serde_json::from_str::<Value>(&desk.read(name)).unwrap());
    assert_kept(&stored, &present, "summary.json");
}
