//! One ending, ready for mining: its diagrams, its names, and what has been worked out about it so far.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use endlore_solver::{Colour, Ending, Field, Scoring, Set, Space, Step, Table, Tablebase, Web, require_memory};

use super::results::Results;
use crate::{Error, Result, Scope};

/// How a side's games can end well, as far as other endings' tables tell. White must win, and Black must not lose.
pub(crate) struct Finishes {
    /// The side, to move, has a capture or promotion that succeeds; or it is Black, and stalemated.
    pub converting: Set,
    /// The other side, to move, has no such way out.
    pub losable: Set,
    /// Nor has it any move that stays in the ending.
    pub finished: Set,
    /// Black to move is stalemated.
    pub stalemated: Set,
}

/// A table's values, by its place in the web, its scoring and the side to move.
type Values = HashMap<(usize, Scoring, Colour), Arc<Field<u16>>>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An ending with its concepts and tables. The ending's own table is opened only when something needs it.
///
/// ```
/// use endlore_mining::{Context, Document, Formula, Scope};
/// use endlore_solver::{Colour, Scoring, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = Document::parse("example", "ending KRvK")?.ending.unwrap();
/// let context = Context::new(&tables, Scope::new(&ending)?, Scoring::default())?;
/// let mates = context.select(Colour::Black, &Formula::parse("example", "check and mobility(k) == 0")?)?;
/// assert_eq!(context.space().count(&mates), 216);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Context<'a> {
    tables: &'a Tablebase,
    scope: Scope,
    scoring: Scoring,
    space: Arc<Space>,
    finishes: [OnceLock<Finishes>; 2],
    web: OnceLock<Web>,
    greatest_depth: OnceLock<u32>,
    values: Mutex<Values>,
    /// The results of the endings that it converts to, by their place in the web and the side to move.
    results: Mutex<HashMap<(usize, Colour), Arc<Results>>>,
    /// For each side and each n, where it is `safe(n)` with White to move and with Black to move.
    safe: [Mutex<Vec<[Arc<Set>; 2]>>; 2],
}

impl<'a> Context<'a> {
    /// Lays out the scope's ending. `scoring` says which table the oracle is.
    pub fn new(tables: &'a Tablebase, scope: Scope, scoring: Scoring) -> Result<Self> {
        let ending = scope.ending();
        require_memory(|| format!("working on {ending}"), 6.0 * scope.set_bytes())?;
        let space = Arc::new(Space::with_group(ending, scope.group()));
        Ok(Context {
            tables,
            scope,
            scoring,
            space,
            finishes: Default::default(),
            web: OnceLock::new(),
            greatest_depth: OnceLock::new(),
            values: Mutex::default(),
            results: Mutex::default(),
            safe: Default::default(),
        })
    }

    /// The men, with their board and rules.
    pub fn ending(&self) -> &Ending {
        self.scope.ending()
    }

    /// The names that formulas may use.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// How its diagrams are laid out in sets and fields.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The tables of this ending and of all others.
    pub fn tables(&self) -> &'a Tablebase {
        self.tables
    }

    /// How the oracle counts.
    pub fn scoring(&self) -> Scoring {
        self.scoring
    }

    /// Says what is being done.
    pub fn report(&self, step: &str) {
        (self.tables.progress())(step);
    }

    /// Refuses a job that would hold so many bytes for each diagram, if they do not fit.
    pub fn require_bytes(&self, job: &str, per_diagram: f64) -> Result<()> {
        Ok(require_memory(|| format!("{job} for {}", self.ending()), 8.0 * per_diagram * self.scope.set_bytes())?)
    }

    /// Its positions one at a time, with their moves.
    pub fn web(&self) -> &Web {
        self.web.get_or_init(|| Web::new(self.space.clone()))
    }

    /// The ending's own table, which is solved if need be.
    pub fn table(&self) -> Result<Arc<Table>> {
        self.table_by(self.scoring)
    }

    /// Fails if the table has a greater depth than a formula's numbers have room for.
    pub(super) fn require_depths_within(&self, room: u32) -> Result<()> {
        let greatest = match self.greatest_depth.get() {
            Some(&known) => known,
            None => {
                let stats = self.tables.table(self.ending(), self.scoring)?.stats()?;
                let longest = Colour::BOTH.iter().filter_map(|&side| stats.side(side).longest_win).max();
                // A loss is at most one move deeper than the wins that it leads to.
                *self.greatest_depth.get_or_init(|| longest.unwrap_or(0) + 1)
            }
        };
        if greatest > room {
            let limit = i16::MAX;
            let ending = self.ending();
            return Err(Error::Input(format!(
                "with the depths of {ending}, a formula that uses `depth` can exceed ±{limit}, the limit for numbers"
            )));
        }
        Ok(())
    }

    /// One of the ending's tables, in the layout of its space.
    pub(crate) fn table_by(&self, scoring: Scoring) -> Result<Arc<Table>> {
        let table = self.tables.table(self.ending(), scoring)?;
        Ok(if self.space.group() == self.ending().group() { table } else { table.laid_out(self.space.clone()).into() })
    }

    /// The whole table of one of the web's endings, which then stays in memory.
    pub(crate) fn values(&self, ending: usize, scoring: Scoring, turn: Colour) -> Result<Arc<Field<u16>>> {
        if let Some(known) = lock(&self.values).get(&(ending, scoring, turn)) {
            return Ok(known.clone());
        }
        self.require_bytes("holding the table", 5.0)?;
        let values = Arc::new(self.table_in_web(ending, scoring)?.load(turn)?);
        lock(&self.values).insert((ending, scoring, turn), values.clone());
        Ok(values)
    }

    pub(super) fn table_in_web(&self, ending: usize, scoring: Scoring) -> Result<Arc<Table>> {
        match ending {
            0 => self.table_by(scoring),
            _ => Ok(self.tables.table(self.web().spaces()[ending].ending(), scoring)?),
        }
    }

    /// The results of an ending that it converts to, which then stay in memory.
    pub(super) fn results(&self, ending: usize, turn: Colour) -> Result<Arc<Results>> {
        if let Some(known) = lock(&self.results).get(&(ending, turn)) {
            return Ok(known.clone());
        }
        let results = Arc::new(Results::read(self, ending, turn)?);
        lock(&self.results).insert((ending, turn), results.clone());
        Ok(results)
    }

    /// How a side's games can end well.
    pub(crate) fn finishes(&self, side: Colour) -> Result<&Finishes> {
        let known = &self.finishes[side.index()];
        if let Some(finishes) = known.get() {
            return Ok(finishes);
        }
        let finishes = match side {
            Colour::White => self.white_finishes()?,
            Colour::Black => self.black_finishes()?,
        };
        Ok(known.get_or_init(|| finishes))
    }

    fn white_finishes(&self) -> Result<Finishes> {
        let space = self.space();
        let defence = self.tables.seeds(space, Colour::Black)?;
        let converting = self.tables.seeds(space, Colour::White)?.converting_wins(space);
        let losable = defence.losable().clone();
        let finished = losable.without(&self.with_quiet_move(Colour::Black));
        Ok(Finishes { converting, losable, finished, stalemated: defence.stalemated(space) })
    }

    /// Black succeeds exactly where White does not.
    fn black_finishes(&self) -> Result<Finishes> {
        let white = self.finishes(Colour::White)?;
        let converting = self.space.legal(Colour::Black).without(&white.losable);
        let losable = self.space.legal(Colour::White).without(&white.converting);
        let finished = losable.without(&self.with_quiet_move(Colour::White));
        Ok(Finishes { converting, losable, finished, stalemated: white.stalemated.clone() })
    }

    /// The positions in which a side has a move that stays in the ending.
    fn with_quiet_move(&self, side: Colour) -> Set {
        Step::new(self.space(), side).back(self.space.legal(!side))
    }

    /// `safe(moves, side)`, with either side to move. With the move, a side is safe if it can convert or move to safety.
    pub(crate) fn safe_for(&self, side: Colour, moves: u32, turn: Colour) -> Result<Arc<Set>> {
        let space = self.space();
        let Finishes { converting, losable, stalemated, .. } = self.finishes(side)?;
        let mut levels = lock(&self.safe[side.index()]).clone();
        while levels.len() <= moves as usize {
            let waiting = match levels.last() {
                None if side == Colour::White => space.legal(Colour::Black).without(stalemated),
                None => space.legal(Colour::White).clone(),
                Some(level) => {
                    let endangered = space.legal(side).without(&level[side.index()]);
                    losable.without(&Step::new(space, !side).back(&endangered))
                }
            };
            let mut moving = Step::new(space, side).back(&waiting);
            moving.keep(space.legal(side));
            moving.add(converting);
            let mut level = [Arc::new(moving), Arc::new(waiting)];
            level.rotate_left(side.index());
            levels.push(level);
        }
        let set = levels[moves as usize][turn.index()].clone();
        *lock(&self.safe[side.index()]) = levels;
        Ok(set)
    }
}
