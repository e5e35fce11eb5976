//! Small inputs of kinds that have broken other programs.
//!
//! The file gives each answer in words. Its figures are read from there, and the rest is restated here by
//! kind. Rows about PGN are not the solver's.

use std::{fs, path::Path, sync::Arc};

use endlore_solver::{
    Building, Ending, Error, Metric, Outcome, Position, ProbedMove, Scoring, Symmetry, Tablebase, Value,
};

use crate::{Check, DTM, DTZ, DTZ50, Length, Result, Row, agree};

const DTM50: Scoring = Scoring { metric: Metric::Dtm, rule50: true };

pub fn checks(path: &Path) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for row in Row::read_all(path, '\t')? {
        let kind = row.text("kind")?.to_owned();
        if !kind.starts_with("pgn-") {
            checks.push(Check::new(format!("edge {kind}"), Length::Short, move |tables| {
                let case = Case { tables, input: row.text("input")?, expected: row.text("expected")? };
                case.compare(&kind).map(|()| "as stated".into())
            }));
        }
    }
    Ok(checks)
}

fn read(fen: &str) -> endlore_solver::Result<Position> {
    Position::from_fen(&Arc::default(), fen)
}

/// The text that follows some words.
fn after<'a>(text: &'a str, words: &str) -> Result<&'a str> {
    Ok(text.split_once(words).ok_or_else(|| format!("`{text}` does not say `{words}`"))?.1)
}

/// Fails unless something was refused in words that hold each of some others.
fn refused<T>(result: endlore_solver::Result<T>, words: &[&str]) -> Result<Error> {
    let error = result.err().ok_or("it is not refused")?;
    match words.iter().find(|words| !error.to_string().contains(**words)) {
        Some(missing) => Err(format!("`{error}` does not say `{missing}`").into()),
        None => Ok(error),
    }
}

fn uci(position: &Position, probed: &ProbedMove) -> String {
    let (board, played) = (position.board(), probed.played);
    let promotion = played.promotion.map(|letter| letter.to_ascii_lowercase());
    format!("{}{}{}", board.name(played.from), board.name(played.to), String::from_iter(promotion))
}

struct Case<'a> {
    tables: &'a Tablebase,
    input: &'a str,
    expected: &'a str,
}

impl Case<'_> {
    /// The number that follows some words of the answer.
    fn figure(&self, words: &str) -> Result<u32> {
        Ok(after(self.expected, words)?.split(|c: char| !c.is_ascii_digit()).next().unwrap_or("").parse()?)
    }

    fn has_value(&self, position: &Position, scoring: Scoring, value: Value) -> Result<()> {
        agree(&format!("{position} in {scoring:?}"), self.tables.probe(position, scoring)?.value, value)
    }

    fn has_outcome(&self, position: &Position, scoring: Scoring, outcome: Outcome) -> Result<()> {
        agree(&format!("{position} in {scoring:?}"), self.tables.value(position, scoring)?.outcome(), Some(outcome))
    }

    /// Fails unless a move of the input is legal and has a result.
    fn plays(&self, name: &str, scoring: Scoring, outcome: Outcome) -> Result<(ProbedMove, Position)> {
        let position = read(self.input)?;
        let moves = self.tables.probe(&position, scoring)?.moves;
        let probed = moves.into_iter().find(|probed| uci(&position, probed) == name).ok_or(format!("no {name}"))?;
        agree(name, probed.value.outcome(), Some(outcome))?;
        Ok((probed, position.play(probed.played)))
    }

    fn stalemates(&self, name: &str) -> Result<()> {
        let (_, position) = self.plays(name, DTM, Outcome::Draw)?;
        agree("replies and check", (position.moves().len(), position.in_check()), (0, false))
    }

    /// The input with some of its text replaced.
    fn altered(&self, old: &str, new: &str) -> Result<Position> {
        after(self.input, old)?;
        Ok(read(&self.input.replace(old, new))?)
    }

    fn compare(&self, kind: &str) -> Result<()> {
        let input = || read(self.input);
        match kind {
            "double-push-allows-ep" => {
                self.has_value(&input()?, DTZ, Value::win(self.figure("DTZ ")?))?;
                let (_, stepped) = self.plays("b2b4", DTZ, Outcome::Draw)?;
                self.has_outcome(
                    &Position::of(&stepped.ending()?, &stepped.squares(), stepped.turn())?,
                    DTZ,
                    Outcome::Loss,
                )
            }
            "two-ep-captures" => {
                let (position, moves) = (input()?, input()?.moves());
                agree("moves", moves.len() as u32, self.figure("")?)?;
                let captures = moves.iter().filter(|played| Some(played.to) == position.en_passant());
                agree("en passant captures", captures.filter(|played| played.capture.is_some()).count(), 2)
            }
            "ep-is-only-move" => {
                let position = input()?;
                let probe = self.tables.probe(&position, DTZ)?;
                agree(
                    "moves",
                    probe.moves.iter().map(|probed| uci(&position, probed)).collect(),
                    vec!["d4c3".to_owned()],
                )?;
                agree("the value", probe.value, probe.moves[0].value)?;
                let stalemate = self.altered(" c3 ", " - ")?;
                agree("moves without the right", stalemate.moves(), vec![])?;
                self.has_value(&stalemate, DTZ, Value::DRAW)
            }
            "dtz-rounding" => self.has_value(&input()?, DTZ, Value::loss(self.figure("exact DTZ ")?)),
            "cursed-by-clock" => {
                let (position, clock) = (input()?, self.figure("at clock ")?);
                self.has_value(&position, DTM, Value::win(self.figure("= ")?))?;
                [DTM50, DTZ50].into_iter().try_for_each(|scoring| {
                    let probe = self.tables.probe(&position, scoring)?;
                    agree("the value, and whether cursed", (probe.value, probe.cursed), (Value::DRAW, true))?;
                    self.has_outcome(&position.clone().with_counters(clock, 90), scoring, Outcome::Win)?;
                    self.has_outcome(&position.clone().with_counters(clock + 1, 90), scoring, Outcome::Draw)
                })
            }
            "mate-on-ply-100" => [DTM50, DTZ50].into_iter().try_for_each(|scoring| {
                self.has_value(&input()?, scoring, Value::win(1))?;
                self.has_value(&self.plays("a1a8", scoring, Outcome::Win)?.1, scoring, Value::loss(0))
            }),
            "dtz-mistaken-for-dtm" => {
                self.has_value(&input()?, DTZ, Value::win(self.figure("DTZ ")?))?;
                self.has_value(&input()?, DTM, Value::win(self.figure("DTM ")?))?;
                agree("the depth", self.tables.value(&input()?, DTM)?.depth(), Some(self.figure("mate in ")?))
            }
            "mated-is-not-draw" => {
                let mated = Value::loss(self.figure("distance ")?);
                [DTM, DTZ, DTZ50].into_iter().try_for_each(|scoring| self.has_value(&input()?, scoring, mated))
            }
            "colour-flip" => {
                let (one, other) = self.input.split_once('|').ok_or("two positions are wanted")?;
                let (one, other) = (read(one)?, read(other)?);
                agree("files", self.tables.path(&one.ending()?, DTZ), self.tables.path(&other.ending()?, DTZ))?;
                self.has_value(&one, DTZ, Value::DRAW)?;
                self.has_value(&other, DTZ, Value::DRAW)?;
                let flip = |square| Symmetry::FLIP_RANKS.apply(one.board(), square);
                let flipped: Vec<_> = one.squares().into_iter().map(flip).collect();
                self.has_outcome(&Position::of(&one.ending()?, &flipped, one.turn())?, DTZ, Outcome::Win)
            }
            "castling-rights" => {
                refused(input(), &["castl"])?;
                self.has_value(&self.altered(" Q ", " - ")?, DTM, Value::win(self.figure("no rights = ")?))
            }
            "stalemate-at-conversion" => self.plays("f6f7", DTZ, Outcome::Win).and(self.stalemates("e7f7")),
            "under-promotion-not-unique" => {
                let (rook, _) = self.plays("f7f8r", DTM, Outcome::Win)?;
                agree("f8=R", (rook.value.depth(), rook.optimal), (Some(self.figure("mates in ")?), true))?;
                for slower in ["f6e7", "f6e6"] {
                    agree("optimal", self.plays(slower, DTM, Outcome::Win)?.0.optimal, false)?;
                }
                self.stalemates("f7f8q")
            }
            "same-colour-bishops" => {
                self.has_value(&input()?, DTZ, Value::DRAW)?;
                self.has_outcome(&self.altered("KB1B4", "KBB5")?, DTZ, Outcome::Win)
            }
            "illegal-side-not-to-move-in-check" => refused(input(), &["Black", "check", "White"]).map(drop),
            "unreachable-but-playable" => self.has_value(&input()?, DTZ, Value::DRAW),
            "missing-subtable" => self.missing_subtable(),
            "truncated-table" => self.damaged_table(),
            "fen-trailing-slash-move-0" | "fen-trailing-semicolon" => {
                agree("the FEN", input()?.to_string().as_str(), after(self.expected, "same as ")?)
            }
            "fen-ep-names-the-pawn" => refused(input(), &[after(self.expected, "suggesting ")?]).map(drop),
            "fen-inside-epd-file" => agree(
                "counters",
                (input()?.clock(), input()?.number()),
                (self.figure("clock ")?, self.figure("and move ")?),
            ),
            "epd-semicolon-in-string" => agree("the clock", input()?.clock(), self.figure("clock ")?),
            _ => Err("no check is written for this kind".into()),
        }
    }

    /// A folder with a copy of one table, and no other.
    fn alone(&self, ending: &Ending) -> Result<tempfile::TempDir> {
        let folder = tempfile::tempdir()?;
        fs::copy(self.tables.table(ending, DTZ)?.path(), Tablebase::new(folder.path()).path(ending, DTZ))?;
        Ok(folder)
    }

    fn missing_subtable(&self) -> Result<()> {
        let input = after(self.input, "probe ")?;
        let folder = self.alone(&read(input)?.ending()?)?;
        let tables = Tablebase::new(folder.path()).with_building(Building::Never);
        match refused(tables.probe(&read(input)?, DTZ), &[])? {
            Error::Missing { table, .. } if self.expected.contains(&format!("build {table} ")) => {}
            other => return Err(other.into()),
        }
        Case { tables: &Tablebase::new(folder.path()), input, ..*self }.plays("a1a2", DTZ, Outcome::Win).map(drop)
    }

    fn damaged_table(&self) -> Result<()> {
        let position = read(after(self.input, "probe ")?)?;
        let (ending, folder) = (position.ending()?, self.alone(&position.ending()?)?);
        let path = Tablebase::new(folder.path()).path(&ending, DTZ);
        let (sound, name) = (fs::read(&path)?, path.display().to_string());
        fs::write(&path, &sound[..sound.len() - 1])?;
        refused(Tablebase::new(folder.path()).probe(&position, DTZ), &[&name])?;
        for place in (0..sound.len()).step_by(sound.len() / 50 + 1) {
            let mut flipped = sound.clone();
            flipped[place] ^= 1;
            fs::write(&path, flipped)?;
            refused(Tablebase::new(folder.path()).table(&ending, DTZ).and_then(|table| table.stats()), &[&name])?;
        }
        Ok(())
    }
}
