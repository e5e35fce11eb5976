//! Solved endings: their files, the folder that caches them, and what can be asked of them.

mod block;
mod build;
mod cache;
mod cost;
mod entries;
mod file;
mod fragment;
mod frames;
mod id;
mod joint;
mod listing;
mod memory;
mod pages;
mod part;
mod plain;
mod plan;
mod probe;
mod runs;
mod stats;
mod swap;
mod tablebase;
mod worth;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;

pub use build::ANNOUNCEMENT;
pub(crate) use entries::{Canvas, Entries, Layer};
pub use id::TableId;
pub use listing::Cached;
pub use memory::{Reclaimable, memory_limit, require_memory, share_memory_with};
pub(crate) use pages::{Line, Pages};
pub(crate) use part::Detail;
pub use plan::{Plan, Task, duration};
pub use probe::{Probe, ProbedMove};
pub(crate) use runs::Runs;
pub use stats::{SideStats, Stats, Zugzwang};
pub use tablebase::{Building, Progress, Tablebase};
pub(crate) use worth::Worth;

use crate::{BLACK_KING, Colour, Ending, Error, Field, Result, Space, Square, Value};
use block::{Block, Contents};
use cache::{Shelf, Strand};
use file::{Format, TableFile};
use swap::Swap;

/// The value of every position of one ending. It reads its file on demand.
#[derive(Debug)]
pub struct Table {
    id: TableId,
    space: OnceLock<Arc<Space>>,
    source: Source,
}

#[derive(Debug)]
enum Source {
    File {
        file: TableFile,
        shelf: Shelf,
    },
    /// Another table's values in this one's layout.
    View {
        stored: Arc<Table>,
        /// Whether that has the colours the other way round.
        swapped: bool,
        loaded: [OnceLock<Field<u16>>; 2],
    },
}

impl Table {
    /// Opens the file of an ending whose colours are [as stored](Ending::is_stored).
    pub fn open(path: &Path, id: &TableId) -> Result<Table> {
        Table::open_as(path, id, &id.identity(), Arc::new(Space::new(id.ending())))
    }

    /// Opens a file that may hold only a part of the table.
    fn open_as(path: &Path, id: &TableId, identity: &str, space: Arc<Space>) -> Result<Table> {
        let file = TableFile::open(path, identity, &space)?;
        Ok(Table { id: id.clone(), space: space.into(), source: Source::File { file, shelf: Shelf::new() } })
    }

    /// Writes a table file. `values` fills in the raw [`Value`]s of one row of the ending's [`Space`].
    ///
    /// The file has format 1, which holds any value for any entry, legal or not.
    pub fn write(
        path: &Path,
        id: &TableId,
        space: &Space,
        values: impl Fn(Colour, usize, &mut [u16]) + Sync,
    ) -> Result<()> {
        let rows = space.diagram_rows();
        let row_len = space.row_len::<u16>();
        let block_rows = Format::Codes.block_rows(space);
        let header = file::header(Format::Codes, &id.identity(), space);
        file::write(path, &header, rows.div_ceil(block_rows), |turn, block| {
            let first = block * block_rows;
            let mut lanes = vec![0; block_rows.min(rows - first) * row_len];
            (first..).zip(lanes.chunks_exact_mut(row_len)).for_each(|(row, lanes)| values(turn, row, lanes));
            Ok(vec![plain::encode(&lanes).map_err(Error::at(path))?])
        })
    }

    /// One block of a whole table, or of several slices of one ending taken together.
    fn joined_block(tables: &[Arc<Table>], turn: Colour, number: usize, detail: Detail) -> Result<Block> {
        let mut fragments = Vec::new();
        for table in tables {
            let Source::File { file, .. } = &table.source else { unreachable!("pages are read from files") };
            match file.block(table.space(), turn, number, detail)? {
                Block(Contents::Fragments(own)) => fragments.extend(own),
                whole => return Ok(whole),
            }
        }
        Ok(Block(Contents::Fragments(fragments)))
    }

    fn swapped(stored: Arc<Table>) -> Table {
        let id = TableId::new(&stored.ending().swapped(), stored.id.scoring());
        Table { id, space: OnceLock::new(), source: Source::View { stored, swapped: true, loaded: Default::default() } }
    }

    /// The same values in another layout of the ending, such as one that folds no symmetry away.
    pub fn laid_out(self: Arc<Table>, space: Arc<Space>) -> Table {
        let id = self.id.clone();
        Table {
            id,
            space: space.into(),
            source: Source::View { stored: self, swapped: false, loaded: Default::default() },
        }
    }

    /// What the table holds.
    pub fn id(&self) -> &TableId {
        &self.id
    }

    /// The ending, with the colours that it was asked for in.
    pub fn ending(&self) -> &Ending {
        self.id.ending()
    }

    /// The layout of the rows that [`Table::read`] and [`Table::load`] give.
    pub fn space(&self) -> &Arc<Space> {
        self.space.get_or_init(|| Arc::new(Space::new(self.ending())))
    }

    /// The file that the values come from.
    pub fn path(&self) -> &Path {
        match &self.source {
            Source::File { file, .. } => file.path(),
            Source::View { stored, .. } => stored.path(),
        }
    }

    /// The rows in a block. [`Table::read`] is fastest on runs that start at a multiple of it.
    pub fn block_rows(&self) -> usize {
        match &self.source {
            Source::File { file, .. } => file.block_rows(),
            Source::View { stored, .. } => stored.block_rows(),
        }
    }

    /// The value of a diagram, given a square for each slot, with no en passant right.
    pub fn get(&self, squares: &[Square], turn: Colour) -> Result<Value> {
        Ok(self.get_each(squares, turn)?.first().copied().unwrap_or(Value::ILLEGAL))
    }

    /// The same for several positions, whose squares follow one another.
    pub(crate) fn get_each(&self, squares: &[Square], turn: Colour) -> Result<Vec<Value>> {
        let each = squares.chunks(self.ending().men().len());
        let (file, shelf) = match &self.source {
            Source::File { file, shelf } => (file, shelf),
            Source::View { stored, swapped: false, .. } => return stored.get_each(squares, turn),
            Source::View { stored, .. } => {
                let swap = Swap::new(self.ending());
                let men = self.ending().men().len();
                let swapped = each.flat_map(|own| swap.apply(own).into_iter().take(men));
                return stored.get_each(&Vec::from_iter(swapped), !turn);
            }
        };
        let space = self.space();
        let block_cells = file.block_rows() * space.cells();
        let mut values = Vec::with_capacity(each.len());
        // Neighbouring positions mostly lie in one block, which then needs no second visit to the cache.
        let mut latest: Option<(Strand, Arc<Block>)> = None;
        for diagram in each {
            let Some((cell, lane)) = space.find(diagram) else {
                values.push(Value::ILLEGAL);
                continue;
            };
            let strand = Strand::of(space, file.block_rows(), cell / space.cells());
            let is_wanted = |row| Strand::of(space, file.block_rows(), row) == strand;
            let read = || file.part_of_block(space, turn, strand.block, Detail::Depths, &is_wanted);
            let block = match latest {
                Some((held, block)) if held == strand => block,
                _ => shelf.block(turn, strand, read)?,
            };
            values.push(block.get(space, cell % block_cells, lane));
            latest = Some((strand, block));
        }
        Ok(values)
    }

    /// Fills `out` with the raw [`Value`]s of whole rows, from row `first` on. Rows for en passant read as illegal.
    pub fn read(&self, turn: Colour, first: usize, out: &mut [u16]) -> Result<()> {
        let space = self.space();
        let row_len = space.row_len::<u16>();
        let (out, beyond) = out.split_at_mut(out.len().min(space.diagram_rows().saturating_sub(first) * row_len));
        beyond.fill(0);
        match &self.source {
            Source::File { file, .. } => read_file(file, space, turn, first, out),
            Source::View { stored, swapped, loaded } => {
                let loaded = &loaded[turn.index()];
                if loaded.get().is_none() {
                    let _ = loaded.set(stored.load(if *swapped { !turn } else { turn })?);
                }
                self.read_view(stored.space(), loaded.get().expect("just set"), first, out);
                Ok(())
            }
        }
    }

    /// A reader of one row at a time, which is quick on rows in ascending order.
    pub fn rows(&self, turn: Colour) -> Rows<'_> {
        Rows { table: self, turn, first: None, block: vec![0; self.block_rows() * self.space().row_len::<u16>()] }
    }

    /// The raw [`Value`] of every diagram with one side to move.
    pub fn load(&self, turn: Colour) -> Result<Field<u16>> {
        let space = self.space();
        let mut field = Field::new(space);
        let (rows, row_len) = (self.block_rows(), space.row_len::<u16>());
        let blocks = field[..space.diagram_rows() * row_len].par_chunks_mut(rows * row_len).enumerate();
        match &self.source {
            Source::File { .. } => blocks.try_for_each(|(block, out)| self.read(turn, block * rows, out))?,
            Source::View { stored, swapped, .. } => {
                let values = stored.load(if *swapped { !turn } else { turn })?;
                blocks.for_each(|(block, out)| self.read_view(stored.space(), &values, block * rows, out));
            }
        }
        Ok(field)
    }

    fn read_view(&self, stored: &Space, values: &[u16], first: usize, out: &mut [u16]) {
        let space = self.space();
        let swap = Swap::new(self.ending());
        let is_swapped = matches!(self.source, Source::View { swapped: true, .. });
        let (squares, cells) = (space.board().squares(), space.cells());
        for (row, out) in (first..).zip(out.chunks_exact_mut(cells * squares)) {
            let mut diagram = space.placement(row);
            // Lane by lane, since one lane's diagrams lie close together in the stored table.
            for lane in 0..squares {
                for cell in 0..cells {
                    diagram[space.inner().unwrap_or(BLACK_KING)] = cell;
                    diagram[BLACK_KING] = lane;
                    let swapped = if is_swapped { swap.apply(&diagram) } else { diagram };
                    let value =
                        |(cell, symmetry)| values[cell * squares + stored.images(symmetry)[swapped[BLACK_KING]]];
                    out[cell * squares + lane] = stored.locate(&swapped).map_or(0, value);
                }
            }
        }
    }
}

/// Fills `out` with the values from row `first` on. The last row may be cut short.
fn read_file(file: &TableFile, space: &Space, turn: Colour, first: usize, out: &mut [u16]) -> Result<()> {
    let row_len = space.row_len::<u16>();
    let mut block = None;
    for (row, lanes) in (first..).zip(out.chunks_mut(row_len)) {
        let place = row % file.block_rows();
        let block = match &mut block {
            Some(block) if place > 0 => block,
            other => other.insert(file.block(space, turn, row / file.block_rows(), Detail::Depths)?),
        };
        if lanes.len() < row_len {
            let mut whole = vec![0; row_len];
            block.values(space, place, &mut whole);
            lanes.copy_from_slice(&whole[..lanes.len()]);
        } else if !block.values(space, place, lanes) {
            lanes.fill(Value::ILLEGAL.0);
        }
    }
    Ok(())
}

/// Reads a table's rows, keeping the last block that it needed.
pub struct Rows<'a> {
    table: &'a Table,
    turn: Colour,
    first: Option<usize>,
    block: Vec<u16>,
}

impl Rows<'_> {
    /// The raw [`Value`]s of a row's diagrams, with no en passant right.
    pub fn get(&mut self, row: usize) -> Result<&[u16]> {
        let space = self.table.space();
        let (row, row_len) = (space.plain_row(row), space.row_len::<u16>());
        let first = row - row % self.table.block_rows();
        if self.first.take() != Some(first) {
            self.table.read(self.turn, first, &mut self.block)?;
        }
        self.first = Some(first);
        Ok(&self.block[(row - first) * row_len..][..row_len])
    }
}
