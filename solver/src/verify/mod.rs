//! Checks a table against the rules of the game, with none of the solver's move generation.
//!
//! Every entry must be illegal, mate, stalemate, or the best of its moves by the entries that they lead
//! to. That is enough. Mates are then right, so wins in one ply are, and so on by induction on the plies;
//! and a position that is won or lost in truth cannot pass as a draw once its successors are right. The
//! tables of other endings are taken on trust, as is the `dtz` table that says what the 50-move rule
//! draws in the other metrics. Each has its own verification.

mod cell;
mod rules;
mod successors;
mod worth;

use rayon::prelude::*;

use crate::{
    Colour, Ending, Error, Metric, Placement, Position, RULE50_PLIES, Result, Scoring, Table, TableId, Tablebase,
    Value, memory_limit, require_memory, vector::vectorised,
};
use cell::Cell;
use rules::Rules;
use successors::{Footprint, Successors};
use worth::Appraiser;

/// The entries are checked in so many waves, between which the successors' rows may be let go.
const WAVES: usize = 200;
/// One wave reads about this share of those rows, at most.
const WAVE_SHARE: f64 = 0.05;

/// An entry that does not follow from its successors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The position, in the colours that the table is stored in. Of men who share a square it shows one.
    pub fen: String,
    /// What the table holds.
    pub stored: Value,
    /// What the rules and the successors' entries give.
    pub expected: Value,
}

/// What [`verify`] found. One altered entry may also put those that lead to it at fault.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The stored entries that are legal positions. The illegal ones are checked too, but not counted.
    pub checked: u64,
    /// The entries at fault, legal or not.
    pub wrong: u64,
    /// The first [`Verdict::LISTED`] of them: White to move first, in the table's order.
    pub faults: Vec<Fault>,
}

impl Verdict {
    /// The most faults that are listed.
    pub const LISTED: usize = 10;

    fn followed_by(mut self, later: Verdict) -> Verdict {
        self.checked += later.checked;
        self.wrong += later.wrong;
        self.faults.extend(later.faults);
        self.faults.truncate(Verdict::LISTED);
        self
    }
}

/// Checks every entry of an ending's table against its successors. Missing tables are built if allowed.
///
/// ```
/// use endlore_solver::{Ending, Metric, Tablebase, verify};
///
/// let folder = tempfile::tempdir()?;
/// let ending = Ending::parse(&Default::default(), "KPvK")?;
/// assert_eq!(verify(&Tablebase::new(folder.path()), &ending, Metric::Dtm.into())?.wrong, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(tables: &Tablebase, ending: &Ending, scoring: Scoring) -> Result<Verdict> {
    let ending = &if ending.is_stored() { ending.clone() } else { ending.swapped() };
    let id = TableId::new(ending, scoring);
    let mut kept_bytes = 0.0;
    for turn in Colour::BOTH {
        let Footprint { paged, fixed } = Successors::footprint(ending, turn)?;
        let kept = paged.min(0.5 * (memory_limit() - fixed)).max(0.0);
        require_memory(|| format!("verifying {id}"), fixed + paged.min(kept + WAVE_SHARE * paged))?;
        kept_bytes = kept.max(kept_bytes);
    }

    let table = tables.table(ending, scoring)?;
    let dtz = Scoring { metric: Metric::Dtz, ..scoring };
    let rule50 = match scoring.rule50 {
        false => Rule50::Off,
        true if TableId::new(ending, dtz) == id => Rule50::ByPlies,
        true => Rule50::ByTable(&*tables.table(ending, dtz)?),
    };
    let (rules, mut verdict) = (&Rules::new(ending), Verdict::default());
    for turn in Colour::BOTH {
        let report = |percent| tables.progress()(&format!("verifying {id}: {turn} to move, {percent}%"));
        report(0);
        let mut successors = Successors::open(tables, ending, scoring, turn)?;
        let blocks = table.space().diagram_rows().div_ceil(table.block_rows());
        let wave = blocks.div_ceil(WAVES).max(4 * rayon::current_num_threads());
        for first in (0..blocks).step_by(wave) {
            let appraiser = Appraiser { rules, successors: &successors, scoring };
            let side = Side { table: &table, turn, rule50, appraiser };
            let end = blocks.min(first + wave);
            let found = (first..end).into_par_iter().map(|block| side.check(block));
            verdict = verdict.followed_by(found.try_reduce(Verdict::default, |one, later| Ok(one.followed_by(later)))?);
            successors.trim(kept_bytes);
            if 10 * end / blocks > 10 * first / blocks {
                report(10 * (10 * end / blocks));
            }
        }
    }
    Ok(verdict)
}

/// What tells that the 50-move rule draws a position.
#[derive(Clone, Copy)]
enum Rule50<'a> {
    Off,
    /// Its own plies, which count to the next capture or pawn move.
    ByPlies,
    /// A draw in this table.
    ByTable(&'a Table),
}

/// The check of the entries with one side to move.
struct Side<'a> {
    table: &'a Table,
    turn: Colour,
    rule50: Rule50<'a>,
    appraiser: Appraiser<'a>,
}

impl Side<'_> {
    fn check(&self, block: usize) -> Result<Verdict> {
        let space = self.table.space();
        let (first, squares) = (block * self.table.block_rows(), space.board().squares());
        let entries = self.table.block_rows().min(space.diagram_rows() - first) * space.cells() * squares;
        let read = |table: &Table| {
            let mut values = vec![0; entries];
            table.read(self.turn, first, &mut values).map(|()| values)
        };

        let mut cell = Cell::new(self.appraiser, self.turn);
        let mut expected = Vec::with_capacity(entries);
        vectorised(
            #[inline(always)]
            || {
                for place in 0..entries / squares {
                    expected.extend_from_slice(cell.values(space.diagram(first * space.cells() + place, 0))?);
                }
                Ok::<(), Error>(())
            },
        )?;
        match self.rule50 {
            Rule50::Off => {}
            Rule50::ByPlies => {
                let spoiled = expected.iter_mut().filter(|value| Value(**value).plies() > Some(RULE50_PLIES));
                spoiled.for_each(|value| *value = Value::DRAW.0);
            }
            Rule50::ByTable(dtz) => {
                let legal = expected.iter_mut().zip(read(dtz)?).filter(|(value, _)| Value(**value) != Value::ILLEGAL);
                legal.filter(|&(_, dtz)| Value(dtz) == Value::DRAW).for_each(|(value, _)| *value = Value::DRAW.0);
            }
        }

        let stored = read(self.table)?;
        let checked = expected.iter().filter(|&&value| Value(value) != Value::ILLEGAL).count() as u64;
        if stored == expected {
            return Ok(Verdict { checked, ..Verdict::default() });
        }
        let wrong = (0..entries).filter(|&entry| stored[entry] != expected[entry]);
        let fault = |entry: usize| Fault {
            fen: self.fen(space.diagram(first * space.cells() + entry / squares, entry % squares)),
            stored: Value(stored[entry]),
            expected: Value(expected[entry]),
        };
        let faults = wrong.clone().take(Verdict::LISTED).map(fault).collect();
        Ok(Verdict { checked, wrong: wrong.count() as u64, faults })
    }

    fn fen(&self, diagram: Placement) -> String {
        let (ending, mut fen) = (self.table.ending(), String::new());
        let men = ending.men().iter().copied().zip(diagram).enumerate();
        let shown = men.filter(|&(slot, (_, square))| !diagram[..slot].contains(&square)).map(|(_, man)| man);
        Position::write_diagram(&mut fen, ending.board(), shown);
        fen + if self.turn == Colour::White { " w - - 0 1" } else { " b - - 0 1" }
    }
}
