//! One ending, ready for mining: its diagrams, its names, and what has been worked out about it so far.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock},
};

use endlore_solver::{
    Colour, Ending, Field, Scoring, Set, Space, Step, Table, Tablebase, Web, require_memory, vector::pack,
};
use rayon::prelude::*;

use super::{Evaluator, Kind, Program, inputs::Inputs};
use crate::{Formula, Result, Scope};

/// The largest n for which `safe(n)` is oracle-free.
pub const MAX_GUARD: u32 = 3;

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
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// An ending with its concepts and tables. The ending's own table is opened only when something needs it.
pub struct Context<'a> {
    tables: &'a Tablebase,
    scope: Scope,
    scoring: Scoring,
    space: Arc<Space>,
    finishes: [OnceLock<Finishes>; 2],
    web: OnceLock<Web>,
    values: Mutex<Values>,
    /// For each n, `safe(n)` with White to move and with Black to move.
    safe: Mutex<Vec<[Arc<Set>; 2]>>,
}

/// A program with what it reads.
pub struct Prepared<'a> {
    space: &'a Space,
    /// The program.
    pub program: Program,
    inputs: Inputs,
}

impl Prepared<'_> {
    /// An evaluator for one thread.
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.space, &self.program, &self.inputs)
    }
}

impl<'a> Context<'a> {
    /// Lays out the scope's ending. `scoring` says which table the oracle is.
    pub fn new(tables: &'a Tablebase, scope: Scope, scoring: Scoring) -> Result<Self> {
        let ending = scope.ending();
        require_memory(|| format!("working on {ending}"), 6.0 * scope.set_bytes())?;
        let space = Arc::new(Space::with_group(ending, scope.group()));
        let (finishes, web, values, safe) = Default::default();
        Ok(Context { tables, scope, scoring, space, finishes, web, values, safe })
    }

    /// The ending.
    pub fn ending(&self) -> &Ending {
        self.scope.ending()
    }

    /// Its names.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Its diagrams.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// All the tables.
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

    /// The oracle.
    pub fn table(&self) -> Result<Arc<Table>> {
        self.table_by(self.scoring)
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
        let table = match ending {
            0 => self.table_by(scoring)?,
            _ => self.tables.table(self.web().spaces()[ending].ending(), scoring)?,
        };
        let values = Arc::new(table.load(turn)?);
        lock(&self.values).insert((ending, scoring, turn), values.clone());
        Ok(values)
    }

    pub(crate) fn finishes(&self, side: Colour) -> Result<&Finishes> {
        let (space, known) = (self.space(), &self.finishes[side.index()]);
        if known.get().is_none() {
            let (converting, losable, stalemated) = if side == Colour::White {
                let defence = self.tables.seeds(space, Colour::Black)?;
                let converting = self.tables.seeds(space, Colour::White)?.converting_wins(space);
                (converting, defence.losable().clone(), defence.stalemated(space))
            } else {
                let white = self.finishes(Colour::White)?;
                let saved = space.legal(Colour::Black).without(&white.losable);
                (saved, space.legal(Colour::White).without(&white.converting), white.stalemated.clone())
            };
            let finished = losable.without(&Step::new(space, !side).back(space.legal(side)));
            let _ = known.set(Finishes { converting, losable, finished, stalemated });
        }
        Ok(known.get().expect("just set"))
    }

    /// `safe(moves)`, with a side to move. White is safe if he can convert or move to safety.
    pub(super) fn safe(&self, moves: u32, turn: Colour) -> Result<Arc<Set>> {
        let (space, Finishes { converting, losable, stalemated, .. }) = (self.space(), self.finishes(Colour::White)?);
        let known = || lock(&self.safe);
        let mut levels = known().clone();
        while levels.len() <= moves as usize {
            let black = match levels.last() {
                None => space.legal(Colour::Black).without(stalemated),
                Some([white, _]) => {
                    losable.without(&Step::new(space, Colour::Black).back(&space.legal(Colour::White).without(white)))
                }
            };
            let mut white = Step::new(space, Colour::White).back(&black);
            white.keep(space.legal(Colour::White));
            white.add(converting);
            levels.push([Arc::new(white), Arc::new(black)]);
        }
        let set = levels[moves as usize][turn.index()].clone();
        *known() = levels;
        Ok(set)
    }

    /// Compiles formulas as [`Program::compile`] does, and fetches what they read.
    pub fn prepare<'f>(
        &self,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<Prepared<'_>> {
        self.fetch(Program::compile(&self.scope, turn, formulas)?)
    }

    pub(super) fn fetch(&self, program: Program) -> Result<Prepared<'_>> {
        let inputs = self.inputs(&program, &program.needed, program.turn, false)?;
        Ok(Prepared { space: self.space(), program, inputs })
    }

    /// The legal positions in which a condition holds.
    pub fn select(&self, turn: Colour, condition: &Formula) -> Result<Set> {
        self.holding(&self.prepare(turn, [(condition, Some(Kind::Condition))])?)
    }

    pub(super) fn holding(&self, prepared: &Prepared) -> Result<Set> {
        let (space, turn) = (self.space(), prepared.program.turn);
        let squares = space.board().squares();
        let mut set = self.fill(
            prepared,
            #[inline(always)]
            |values, bits: &mut [u64]| pack(squares, values, bits, |holds| holds != 0),
        )?;
        set.keep(space.legal(turn));
        Ok(set)
    }

    /// A number for every diagram, less the least that it can be, which is returned too.
    pub fn measure(&self, turn: Colour, number: &Formula) -> Result<(Field<u16>, i16)> {
        let prepared = self.prepare(turn, [(number, Some(Kind::Number))])?;
        let low = prepared.program.outputs[0].low;
        let field = self.fill(
            &prepared,
            #[inline(always)]
            |values, lanes: &mut [u16]| {
                lanes.iter_mut().zip(values).for_each(|(lane, value)| *lane = value.wrapping_sub(low) as u16);
            },
        )?;
        Ok((field, low))
    }

    /// Fills a field from a program's one output, the same for all the diagrams of a symmetry class.
    fn fill<T: endlore_solver::Lane>(
        &self,
        prepared: &Prepared,
        write: impl Fn(&[i16], &mut [T]) + Sync,
    ) -> Result<Field<T>> {
        let space = self.space();
        let (mut field, row_len) = (Field::new(space), space.row_len::<T>());
        field.batches().try_for_each_init(
            || prepared.evaluator(),
            |evaluator, (first, lanes)| {
                for (row, lanes) in (first..).zip(lanes.chunks_exact_mut(row_len)) {
                    let values = &evaluator.row(row)?[0];
                    endlore_solver::vector::vectorised(
                        #[inline(always)]
                        || write(values, lanes),
                    );
                }
                Ok::<(), crate::Error>(())
            },
        )?;
        Ok(if prepared.program.oriented { space.symmetrised(&field) } else { field })
    }
}
