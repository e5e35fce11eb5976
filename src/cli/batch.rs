//! Answers a position, or a file of them, carrying on after a bad one.

use std::{
    fs::File,
    io::{ErrorKind, Read},
    path::PathBuf,
};

use crate::{
    Error, Result,
    games::Letters,
    mining::text,
    solver::{self, Position, Variant},
    syzygy::Syzygy,
};
use clap::Args;
use serde_json::{Value, json};

use super::Setup;

#[derive(Args)]
pub struct Positions {
    /// The position, as FEN, EPD, a lichess link or a list of men
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    position: Vec<String>,
    /// A file with a position on each line, or - for standard input
    #[arg(long, value_name = "F")]
    pub file: Option<PathBuf>,
}

/// An answer as JSON, or as text.
pub enum Answer {
    Json(Value),
    Text(String),
}

impl Positions {
    /// The position on the command line, if it has one.
    pub fn single(&self, variant: &std::sync::Arc<Variant>) -> Option<Result<Position>> {
        self.file.is_none().then(|| Ok(Position::from_fen(variant, &self.position.join(" "))?))
    }

    /// Prints each position's answer. In a file, a failure is printed in its place and sets the exit code.
    pub fn answer(
        &self,
        setup: &Setup,
        variant: &std::sync::Arc<Variant>,
        answer: impl Fn(&Position) -> Result<Answer>,
    ) -> Result<u8> {
        let print = |answer| match answer {
            Answer::Json(json) => setup.out.line(json),
            Answer::Text(text) => {
                setup.out.line(text.trim_end().to_owned() + if self.file.is_some() { "\n" } else { "" })
            }
        };
        let Some(path) = &self.file else {
            if let [name] = &self.position[..]
                && std::path::Path::new(name).is_file()
            {
                return Err(Error::Input(format!("`{name}` is a file; --file reads the positions in one")));
            }
            return print(answer(&Position::from_fen(variant, &self.position.join(" "))?)?).map(|()| 0);
        };
        let interactive = path.as_os_str() == "-";
        let stream = open(path)?;
        let (mut code, mut any) = (0, false);
        for (number, line) in (1..).zip(text::lines(stream)) {
            let answered = match line {
                Ok(line) if line.contains('\0') && !any => {
                    return Err(Error::Input(format!(
                        "{} is not text in UTF-8, Latin-1, or UTF-16 with a byte-order mark",
                        path.display()
                    )));
                }
                Ok(line) if line.trim().is_empty() || line.trim_start().starts_with('#') => continue,
                Ok(line) => {
                    Position::from_fen(variant, &line).map_err(Error::from).and_then(|position| answer(&position))
                }
                Err(error) if error.kind() == ErrorKind::InvalidData => Err(Error::Input(error.to_string())),
                Err(error) => return Err(solver::Error::at(path)(error).into()),
            };
            print(answered.unwrap_or_else(|error| {
                // A damaged table matters more than a bad line.
                code = if code == 1 { 1 } else { error.exit_code() };
                if setup.out.json {
                    Answer::Json(json!({"error": error.to_string(), "line": number}))
                } else {
                    Answer::Text(format!("line {number}: error: {error}"))
                }
            }))?;
            any = true;
            if interactive {
                setup.out.flush()?;
            }
        }
        if !any {
            setup.out.notice(&format!("note: {} has no positions", path.display()));
        }
        Ok(code)
    }
}

/// A file, or standard input for `-`.
pub fn open(path: &std::path::Path) -> Result<Box<dyn Read>> {
    if path.is_dir() {
        return Err(Error::Input(format!("{} is a folder; give a file", path.display())));
    }
    Ok(if path.as_os_str() == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).map_err(solver::Error::at(path))?)
    })
}

#[derive(Args)]
pub struct SyzygyFolder {
    /// Take values from the Syzygy files in this folder, where they have them. Depths are then dtz
    #[arg(long, value_name = "DIR")]
    syzygy: Option<PathBuf>,
}

impl SyzygyFolder {
    pub fn open(&self, setup: &Setup) -> Result<Option<Syzygy>> {
        if self.syzygy.is_some() && setup.scoring.metric == solver::Metric::Dtm {
            return Err(Error::Input("Syzygy files hold dtz, not dtm".into()));
        }
        self.syzygy.as_ref().map(|folder| Syzygy::open(folder, setup.scoring.rule50)).transpose()
    }
}

#[derive(Args)]
pub struct Notation {
    /// The language of the men's letters: de, fr, es, it, pt, nl, sv, da, no, pl, cs, hu, ru; or the five, as in KDTLS
    #[arg(long, value_name = "LANGUAGE", default_value = "en")]
    letters: String,
}

impl Notation {
    pub fn letters(&self) -> Result<Letters> {
        self.letters.parse()
    }
}
