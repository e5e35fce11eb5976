//! The command line, run as a user runs it.

mod analysis;
mod bad_input;
mod choices;
mod claims;
mod commands;
mod comparison;
mod data_cases;
mod datasets;
mod defence_lessons;
mod defences;
mod durability;
#[cfg(unix)]
mod files;
mod game_cases;
mod guard;
mod landmarks;
mod learning;
mod lessons;
mod meaning;
mod mistakes;
mod notation;
mod outlines;
mod pipeline;
mod plain;
mod playing;
mod reasons;
mod released;
mod report;
mod serve;
mod slices;
mod strategies;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod system;
#[cfg(unix)]
mod users_text;
mod workbench;
mod worksheets;

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to work in, with its own tables.
struct Desk(TempDir);

/// What a command did.
struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Run {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code(), out, err }
    }
}

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, hidden ones too, in order.
    fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// A command from a line in which quotes hold an argument together.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(assert_cmd::cargo::cargo_bin!("endlore"));
        for (place, part) in line.split('\'').enumerate() {
            if place % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(self.0.path()).env("ENDLORE_TABLES", self.path("tables"));
        command
    }

    fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Runs a command with some text as its standard input.
    fn typing(&self, line: &str, text: &str) -> Run {
        self.write("typed", text);
        self.command(line).stdin(fs::File::open(self.path("typed")).unwrap()).output().unwrap().into()
    }

    /// The standard output of a command that must succeed.
    fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.code, Some(0), "{line}: {}{}", run.out, run.err);
        run.out
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }
}

impl Run {
    fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// One key of each of a list's objects.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
