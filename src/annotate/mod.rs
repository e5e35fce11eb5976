//! Marks each move of a game with what the tables say, and sums up each player.

mod concepts;
mod render;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use endlore_mining::{Document, moves::Oracle, strategy::Agent};
use endlore_solver::{
    Building, Colour, MAX_MEN, Metric, Outcome, Position, ProbedMove, RULE50_PLIES, Tablebase, Value,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Result,
    games::{Game, Line, Step},
    judge::Judge,
    notation::san,
};
use concepts::{Lore, Marker};
pub use render::{pgn, summary, table};

/// The most missing tables that are named one by one.
const NAMED_TABLES: usize = 5;

/// The question marks for giving a result away, one more than for going back through all five phases.
const BLUNDER: u32 = 6;

/// What the tables say of one move. A null move has no verdict.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "docs/games.md defines each key")]
pub struct Mark {
    pub number: u32,
    pub side: Colour,
    pub san: String,
    pub result: Option<Outcome>,
    pub depth: Option<u32>,
    pub optimal: Option<bool>,
    pub fen: String,
    pub result_before: Option<Outcome>,
    pub depth_before: Option<u32>,
    pub best_depth: Option<u32>,
    pub depth_lost: Option<u32>,
    pub optimal_moves: Vec<String>,
    pub only_move: bool,
    pub question_marks: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy_move: Option<String>,
    pub concepts: Vec<String>,
    /// Its place in its line.
    #[serde(skip)]
    pub place: usize,
}

/// The marks of a line's moves, and those of its variations, each with the place of the move that it replaces.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the type's own line says it")]
pub struct Marks {
    pub moves: Vec<Mark>,
    #[serde(serialize_with = "render::variations")]
    pub variations: Vec<(usize, Marks)>,
}

/// One player's main-line moves, added up.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "docs/games.md defines each key")]
pub struct Tally {
    pub moves: usize,
    pub optimal: usize,
    pub depth_lost: u32,
    pub results_lost: usize,
    pub question_marks: u32,
    pub strategy_moves: usize,
    pub followed: usize,
}

/// A move after which a win within the 50-move rule became possible, or stopped being so.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the type's own line says it")]
pub struct Turning {
    pub after: String,
    pub winner: Colour,
    pub within: bool,
}

/// All that is said of a game.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "docs/games.md defines each key")]
pub struct Annotation {
    #[serde(flatten)]
    pub marks: Marks,
    pub title: String,
    pub metric: Metric,
    pub unit: &'static str,
    pub depths: String,
    pub white: Tally,
    pub black: Tally,
    pub fifty_move_rule: Vec<Turning>,
    pub concepts: BTreeMap<String, Vec<String>>,
}

/// Annotates games, building tables between batches and reading them in parallel.
pub struct Annotator<'a> {
    builder: Judge<'a>,
    /// The same folder, from which nothing is built.
    reader: Judge<'a>,
    concepts: &'a [Document],
    strategy: Option<&'a Agent<'a>>,
    /// For each ending met, by its name and board, its concepts if it has any.
    endings: HashMap<String, Option<Lore<'a>>>,
    /// Those of them that no table has, which are not worth asking for again.
    absent: BTreeSet<String>,
    /// The tables that games have reached and that were not built, each with its cost.
    pub missing: Vec<String>,
}

/// The concepts of each ending that has any, by its name and board.
type Markers<'a> = HashMap<&'a str, Marker<'a>>;

/// The same folder as some tables, from which nothing is built.
pub fn read_only(tables: &Tablebase) -> Tablebase {
    Tablebase::new(tables.folder()).with_building(Building::Never)
}

fn key(position: &Position) -> String {
    position.men().iter().map(|man| man.0.symbol()).collect::<String>() + &position.board().to_string()
}

fn positions<'a>(line: &'a Line, visit: &mut impl FnMut(&'a Position)) {
    for step in &line.steps {
        step.from.iter().filter(|from| from.0.men().len() <= MAX_MEN).for_each(|from| visit(&from.0));
        step.variations.iter().for_each(|variation| positions(variation, visit));
    }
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
            absent: BTreeSet::new(),
            missing: vec![],
        }
    }

    /// The first few missing tables, and a count of the rest.
    pub fn missing_in_brief(&self) -> Vec<String> {
        let (named, rest) = self.missing.split_at(self.missing.len().min(NAMED_TABLES));
        let rest = (!rest.is_empty()).then(|| format!("other tables are missing too: {} more", rest.len()));
        named.iter().cloned().chain(rest).collect()
    }

    /// Each game's annotation.
    pub fn annotate(&mut self, games: &[&Game]) -> Result<Vec<Result<Annotation>>> {
        let mut all = Vec::new();
        games.iter().for_each(|game| positions(&game.line, &mut |position| all.push(position)));
        all.dedup_by(|one, other| {
            one.men().iter().map(|man| man.0).eq(other.men().iter().map(|man| man.0)) && one.clock() != 20
        });
        for position in all {
            self.make_ready(position)?;
        }
        let written = self.endings.iter().filter_map(|(key, lore)| Some((key.as_str(), lore.as_ref()?)));
        let markers = written.map(|(key, lore)| Ok((key, lore.marker()?))).collect::<Result<Markers>>()?;
        Ok(games.par_iter().map(|game| self.game(game, &markers)).collect())
    }

    fn make_ready(&mut self, position: &Position) -> Result<()> {
        let (Judge { tables, scoring, syzygy }, ending) = (self.builder, position.ending()?);
        if !self.endings.contains_key(&key(position)) {
            let has_syzygy = syzygy.map(|files| files.probe(position)).transpose()?.flatten().is_some();
            let needed =
                [ending.clone()].into_iter().chain(Colour::BOTH.into_iter().flat_map(|side| ending.conversions(side)));
            match needed
                .filter(|_| !has_syzygy)
                .try_for_each(|own| tables.table(&own, scoring).map(drop))
                .map_err(crate::Error::from)
            {
                Err(error) if error.is_missing_table() => {
                    self.missing.extend(Some(error.to_string()).filter(|line| !self.missing.contains(line)))
                }
                built => built?,
            }
            self.absent.extend((syzygy.is_none() && !tables.path(&ending, scoring).exists()).then(|| key(position)));
            self.endings.insert(key(position), Lore::new(self.reader, &ending, self.concepts)?);
        }
        // The 50-move rule is a question only late in a stage, and with pawns it needs a table of its own.
        if position.clock() >= 20 && syzygy.is_none() && !self.absent.contains(&key(position)) {
            tables
                .table(&ending, Metric::Dtz.into())
                .map(drop)
                .map_err(crate::Error::from)
                .or_else(|error| if error.is_missing_table() { Ok(()) } else { Err(error) })?;
        }
        Ok(())
    }

    fn game(&self, game: &Game, markers: &Markers) -> Result<Annotation> {
        let (marks, scoring) = (self.line(&game.line, markers)?, self.reader.scoring);
        let mut own = Annotation {
            title: game.title(),
            metric: scoring.metric,
            unit: "moves",
            depths: self.reader.label(),
            ..Annotation::default()
        };
        let mut within = None;
        for mark in marks.moves.iter().filter(|mark| mark.optimal.is_some()) {
            let (tally, step) = (
                if mark.side == Colour::White { &mut own.white } else { &mut own.black },
                &game.line.steps[mark.place],
            );
            tally.moves += 1;
            tally.optimal += usize::from(mark.optimal == Some(true));
            tally.depth_lost += mark.depth_lost.unwrap_or(0);
            tally.results_lost += usize::from(mark.depth_lost.is_none());
            tally.question_marks += mark.question_marks;
            tally.strategy_moves += usize::from(mark.follows.is_some());
            tally.followed += usize::from(mark.follows == Some(true));
            mark.concepts.iter().for_each(|concept| own.concepts.entry(concept.clone()).or_default().push(step.name()));
            let Some((before, Some(played))) = &step.from else { continue };
            let was = if within.is_none() {
                self.within_rule(before, mark.result_before, mark.depth_before)?
            } else {
                within
            };
            let result = mark.result.map(|result| [Outcome::Win, Outcome::Draw, Outcome::Loss][result as usize]);
            within = self.within_rule(&before.play(*played), result, mark.depth)?;
            if let Some((winner, within)) = within.filter(|now| was.map_or(!now.1, |was| was.1 != now.1)) {
                own.fifty_move_rule.push(Turning { after: step.name(), winner, within });
            }
        }
        Ok(Annotation { marks, ..own })
    }

    /// A position's winner, and whether he can reach mate, a capture or a pawn move in time, if that is known.
    fn within_rule(
        &self,
        position: &Position,
        result: Option<Outcome>,
        depth: Option<u32>,
    ) -> Result<Option<(Colour, bool)>> {
        let Some(depth) = depth else { return Ok(None) };
        let winner = if result == Some(Outcome::Win) { position.turn() } else { !position.turn() };
        if 2 * depth + 1 + position.clock() <= RULE50_PLIES {
            return Ok(Some((winner, true)));
        }
        let plies = Judge { scoring: Metric::Dtz.into(), ..self.reader }.try_value(position)?.and_then(Value::plies);
        Ok(plies.map(|plies| (winner, plies == 0 || plies + position.clock() <= RULE50_PLIES)))
    }

    fn line(&self, line: &Line, markers: &Markers) -> Result<Marks> {
        let (mut marks, mut afters) = (Marks::default(), Vec::new());
        for (place, step) in line.steps.iter().enumerate() {
            if let Some((mark, after)) = self.mark(place, step)? {
                marks.moves.push(mark);
                afters.push(after);
            }
            for variation in &step.variations {
                marks.variations.push((place, self.line(variation, markers)?));
            }
        }
        let mut pairs =
            Vec::from_iter(marks.moves.iter_mut().zip(afters).filter_map(|(mark, after)| Some((mark, after?))));
        for run in pairs.chunk_by_mut(|one, other| {
            one.1[0].men().iter().map(|man| man.0).eq(other.1[0].men().iter().map(|man| man.0))
        }) {
            if let Some(marker) = markers.get(key(&run[0].1[0]).as_str()) {
                marker.mark(run)?;
            }
        }
        Ok(marks)
    }

    /// A move's mark, with the positions after it and after a best move.
    fn mark(&self, place: usize, step: &Step) -> Result<Option<(Mark, Option<[Position; 2]>)>> {
        let Some((position, played)) = step.from.as_ref().filter(|from| !self.absent.contains(&key(&from.0))) else {
            return Ok(None);
        };
        let Some(probe) = self.reader.try_probe(position)? else { return Ok(None) };
        let (own, best) = (probe.moves.iter().find(|probed| Some(probed.played) == *played), probe.moves.first());
        let depth_lost = own.zip(best).and_then(|(own, best)| Oracle::depth_lost(own.value, best.value));
        let keeps = |probed: &&ProbedMove| probed.value.outcome() == probe.value.outcome();
        let advice = self
            .strategy
            .filter(|agent| own.is_some() && agent.plays(position))
            .map(|agent| agent.decide(position))
            .transpose()?;
        let mark = Mark {
            number: step.number,
            side: step.side,
            san: step.san.clone(),
            result: own.and_then(|own| own.value.outcome()),
            depth: own.and_then(|own| own.depth),
            optimal: own.map(|own| own.optimal),
            fen: position.to_string(),
            result_before: probe.value.outcome(),
            depth_before: probe.value.depth(),
            best_depth: best.and_then(|best| best.depth),
            depth_lost,
            optimal_moves: probe
                .moves
                .iter()
                .filter(|probed| probed.optimal)
                .map(|probed| san(position, probed.played))
                .collect(),
            only_move: probe.value >= Value::DRAW
                && own.filter(keeps).is_some()
                && probe.moves.iter().filter(keeps).count() == 1,
            question_marks: own
                .filter(|own| !own.optimal)
                .map_or(0, |_| if depth_lost.is_some() { 1 } else { BLUNDER }),
            follows: advice.as_ref().map(|advice| advice.as_ref().map(|own| own.played) == *played),
            strategy_move: advice.flatten().map(|advice| san(position, advice.played)),
            concepts: vec![],
            place,
        };
        Ok(Some((mark, own.zip(best).map(|(own, best)| [own, best].map(|probed| position.play(probed.played))))))
    }
}
