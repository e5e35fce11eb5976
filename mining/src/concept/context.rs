//! One ending, ready for mining: its diagrams, its names, and what has been worked out about it so far.

use std::sync::{Arc, Mutex, OnceLock};

use endlore_solver::{
    Colour, Ending, Field, Metric, Scoring, Set, Space, Step, Table, Tablebase, Value, require_memory, vector::pack,
};
use rayon::prelude::*;

use super::{Evaluator, Kind, Program, graph::Input, machine::Inputs};
use crate::{Formula, Result, Scope};

/// The largest n for which `safe(n)` is oracle-free.
pub const MAX_GUARD: u32 = 3;

/// How White's games can end, as far as other endings' tables tell.
pub(crate) struct Finishes {
    /// White to move has a capture or promotion that wins.
    pub converting: Set,
    /// Black to move is not stalemated, and has no conversion that saves him.
    pub losable: Set,
    /// Black to move is mated, or has only conversions that lose.
    pub finished: Set,
    pub stalemated: Set,
}

/// An ending with its concepts and tables. The ending's own table is opened only when something needs it.
pub struct Context<'a> {
    tables: &'a Tablebase,
    scope: Scope,
    scoring: Scoring,
    space: Arc<Space>,
    finishes: OnceLock<Finishes>,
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
        require_memory(|| format!("working on {ending}"), 6.0 * Space::set_bytes(ending))?;
        let space = Arc::new(Space::new(ending));
        Ok(Context { tables, scope, scoring, space, finishes: OnceLock::new(), safe: Mutex::default() })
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
        Ok(require_memory(
            || format!("{job} for {}", self.ending()),
            8.0 * per_diagram * Space::set_bytes(self.ending()),
        )?)
    }

    /// The oracle.
    pub fn table(&self) -> Result<Arc<Table>> {
        Ok(self.tables.table(self.ending(), self.scoring)?)
    }

    fn cursed(&self, turn: Colour) -> Result<Set> {
        self.require_bytes("holding the table", 3.0)?;
        let drawn = |scoring| -> Result<Set> {
            Ok(self
                .tables
                .table(self.ending(), scoring)?
                .load(turn)?
                .select(self.space(), |value| value == Value::DRAW.0))
        };
        Ok(drawn(self.scoring)?.without(&drawn(Metric::Dtc.into())?))
    }

    pub(crate) fn finishes(&self) -> Result<&Finishes> {
        if self.finishes.get().is_none() {
            let space = self.space();
            let converting = self.tables.seeds(space, Colour::White)?.converting_wins(space);
            let defence = self.tables.seeds(space, Colour::Black)?;
            let (losable, stalemated) = (defence.losable().clone(), defence.stalemated(space));
            let finished = losable.without(&Step::new(space, Colour::Black).back(space.legal(Colour::White)));
            let _ = self.finishes.set(Finishes { converting, losable, finished, stalemated });
        }
        Ok(self.finishes.get().expect("just set"))
    }

    /// `safe(0)` to `safe(moves)`, with a side to move. White is safe if he can convert or move to safety.
    fn safe(&self, moves: u32, turn: Colour) -> Result<Vec<Arc<Set>>> {
        let (space, Finishes { converting, losable, stalemated, .. }) = (self.space(), self.finishes()?);
        let known = || self.safe.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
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
        let sets = levels.iter().map(|level| level[turn.index()].clone()).collect();
        *known() = levels;
        Ok(sets)
    }

    /// Compiles formulas as [`Program::compile`] does, and fetches what they read.
    pub fn prepare<'f>(
        &self,
        turn: Colour,
        formulas: impl IntoIterator<Item = (&'f Formula, Option<Kind>)>,
    ) -> Result<Prepared<'_>> {
        let program = Program::compile(&self.scope, turn, formulas)?;
        let safe = program.guard.map_or(Ok(vec![]), |moves| self.safe(moves, turn))?;
        let reads_values = program.reads(Input::Result) || program.reads(Input::Depth);
        let table = reads_values.then(|| self.table()).transpose()?;
        let cursed = (self.scoring.rule50 && program.reads(Input::Cursed)).then(|| self.cursed(turn)).transpose()?;
        Ok(Prepared { space: self.space(), program, inputs: Inputs { safe, table, cursed } })
    }

    /// The legal positions in which a condition holds.
    pub fn select(&self, turn: Colour, condition: &Formula) -> Result<Set> {
        let (space, prepared) = (self.space(), self.prepare(turn, [(condition, Some(Kind::Condition))])?);
        let squares = space.board().squares();
        let mut set = self.fill(
            &prepared,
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
