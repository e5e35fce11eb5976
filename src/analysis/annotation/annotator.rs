//! Annotates batches of games: it builds the tables that a batch needs, and then marks its games in parallel.

use std::collections::{HashMap, HashSet};

use endlore_mining::{Document, strategy::Agent};
use endlore_solver::{Building, Colour, Ending, MAX_MEN, Metric, Position, Tablebase};
use rayon::prelude::*;

use super::{
    Annotation, Marks, Source,
    acquittal::{self, each_dubious},
    concepts::{Lore, Material},
    fifty_moves,
    marking::Marking,
};
use crate::{
    Error, Result,
    analysis::judge::{Judge, SMALL_TABLE, meaning},
    games::{Game, Line},
};

/// The most missing tables that are named one by one.
const NAMED_TABLES: usize = 5;

/// The clock from which the 50-move rule is a question. With pawns, it needs a table of its own.
const LATE_CLOCK: u32 = 20;

/// The same tables, from which nothing is built.
pub fn read_only(tables: &Tablebase) -> Tablebase {
    tables.clone().with_building(Building::Never)
}

/// Annotates games, and remembers what it has learned of each ending.
///
/// ```
/// use endlore::{
///     analysis::{annotation::{Annotator, read_only}, judge::Judge},
///     games::{Letters, scores},
///     solver::{Scoring, Tablebase},
/// };
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let reader = read_only(&tables);
/// let mut annotator = Annotator::new(Judge::new(&tables, Scoring::default(), None), &reader, &[], None);
///
/// let pgn = r#"[FEN "7k/8/8/8/8/8/8/R6K w"] 1. Ra7 Kg8 2. Rg7+ *"#;
/// let game = scores(pgn.as_bytes()).next().unwrap()?.games(&Default::default(), &Letters::default()).remove(0)?;
/// let annotation = annotator.annotate(&[&game])?.remove(0)?;
/// assert_eq!(annotation.white.results_lost, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Annotator<'a> {
    builder: Judge<'a>,
    /// The same folder, from which nothing is built.
    reader: Judge<'a>,
    concepts: &'a [Document],
    strategy: Option<&'a Agent<'a>>,
    /// For each ending met, its concepts if it has any.
    endings: HashMap<Material, Option<Lore<'a>>>,
    /// Those of them that no table has, which are not worth asking for again.
    absent: HashSet<Material>,
    /// The tables that games have reached and that were not built, each with its cost.
    pub missing: Vec<String>,
}

impl<'a> Annotator<'a> {
    /// `reader` is [`read_only`] of the judge's tables.
    pub fn new(
        judge: Judge<'a>,
        reader: &'a Tablebase,
        concepts: &'a [Document],
        strategy: Option<&'a Agent<'a>>,
    ) -> Self {
        Annotator {
            builder: judge,
            reader: Judge { tables: reader, ..judge },
            concepts,
            strategy,
            endings: HashMap::new(),
            absent: HashSet::new(),
            missing: Vec::new(),
        }
    }

    /// The first few missing tables, and a count of the rest.
    pub fn missing_in_brief(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.missing.iter().take(NAMED_TABLES).cloned().collect();
        if self.missing.len() > NAMED_TABLES {
            lines.push(format!("other tables are missing too: {} more", self.missing.len() - NAMED_TABLES));
        }
        lines
    }

    /// Each game's annotation, or why it has none.
    pub fn annotate(&mut self, games: &[&Game]) -> Result<Vec<Result<Annotation>>> {
        for game in games {
            self.prepare_line(&game.line)?;
        }
        let mut markers = HashMap::new();
        for (material, lore) in &self.endings {
            if let Some(lore) = lore {
                markers.insert(material, lore.marker()?);
            }
        }
        let marking = Marking { judge: self.reader, strategy: self.strategy, absent: &self.absent, markers };
        let mut marks: Vec<Result<Marks>> = games.par_iter().map(|game| marking.line(&game.line)).collect();
        for (game, marks) in games.iter().zip(&mut marks) {
            if let Ok(marks) = marks {
                self.prepare_review(game, marks)?;
            }
        }
        Ok(games.par_iter().zip(marks).map(|(game, marks)| self.sum_up(game, self.reviewed(game, marks?)?)).collect())
    }

    /// Builds the small tables to mate that a game's dubious moves call for.
    fn prepare_review(&self, game: &Game, marks: &mut Marks) -> Result<()> {
        each_dubious(&game.line, marks, &mut |_, position, _| {
            if position.men().len() <= SMALL_TABLE && acquittal::is_worth_asking(self.builder.scoring.metric, position)
            {
                let to_mate = self.builder.to_mate();
                if !to_mate.tables.path(&position.ending()?, to_mate.scoring).exists() {
                    to_mate.try_value(position)?;
                }
            }
            Ok(())
        })
    }

    fn reviewed(&self, game: &Game, mut marks: Marks) -> Result<Marks> {
        each_dubious(&game.line, &mut marks, &mut |mark, position, played| {
            if acquittal::is_worth_asking(self.reader.scoring.metric, position) {
                acquittal::review(self.reader.to_mate(), mark, position, played)?;
            }
            Ok(())
        })?;
        Ok(marks)
    }

    /// Builds what a line and its variations need.
    fn prepare_line(&mut self, line: &Line) -> Result<()> {
        let mut previous = None;
        for step in &line.steps {
            if let Some((position, _)) = &step.from
                && position.men().len() <= MAX_MEN
            {
                let is_new = !previous.is_some_and(|previous| Material::is_shared(previous, position));
                if is_new || position.clock() == LATE_CLOCK {
                    self.prepare(position)?;
                }
                previous = Some(position);
            }
            for variation in &step.variations {
                self.prepare_line(variation)?;
            }
        }
        Ok(())
    }

    fn prepare(&mut self, position: &Position) -> Result<()> {
        let Judge { tables, scoring, syzygy } = self.builder;
        let material = Material::of(position);
        if !self.endings.contains_key(&material) {
            let ending = position.ending()?;
            if !self.builder.is_in_syzygy(position)? {
                self.build(&ending)?;
            }
            if syzygy.is_none() && !tables.path(&ending, scoring).exists() {
                self.absent.insert(material.clone());
            }
            self.endings.insert(material.clone(), Lore::find(self.reader.tables, &ending, self.concepts)?);
        }
        if position.clock() >= LATE_CLOCK && syzygy.is_none() && !self.absent.contains(&material) {
            Judge::new(tables, Metric::Dtz.into(), None).try_value(position)?;
        }
        Ok(())
    }

    /// Builds an ending's table and those that it converts to, or notes the first that may not be built.
    fn build(&mut self, ending: &Ending) -> Result<()> {
        let conversions = Colour::BOTH.into_iter().flat_map(|side| ending.conversions(side));
        for needed in [ending.clone()].into_iter().chain(conversions) {
            let Err(error) = self.builder.tables.table(&needed, self.builder.scoring) else { continue };
            let error = Error::from(error);
            if !error.is_missing_table() {
                return Err(error);
            }
            if !self.missing.contains(&error.to_string()) {
                self.missing.push(error.to_string());
            }
            break;
        }
        Ok(())
    }

    fn sum_up(&self, game: &Game, marks: Marks) -> Result<Annotation> {
        let is_all_ours = marks.has_any_from(Source::Endlore) && !marks.has_any_from(Source::Syzygy);
        let mut annotation = Annotation {
            title: game.title(),
            metric: self.reader.scoring.metric,
            unit: "moves",
            depths: if is_all_ours { meaning(self.reader.scoring) } else { self.reader.label() },
            faults: game.faults.clone(),
            fifty_move_rule: fifty_moves::turnings(self.reader, &game.line, &marks.moves)?,
            ..Annotation::default()
        };
        for mark in marks.moves.iter().filter(|mark| !mark.is_null()) {
            match mark.side {
                Colour::White => annotation.white.add(mark),
                Colour::Black => annotation.black.add(mark),
            }
            for concept in &mark.concepts {
                annotation.concepts.entry(concept.clone()).or_default().push(game.line.steps[mark.place].name());
            }
        }
        Ok(Annotation { marks, ..annotation })
    }
}
