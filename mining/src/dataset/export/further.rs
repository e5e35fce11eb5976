//! Columns that other parts of the program add to a dataset.

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use endlore_solver::{Move, Node, Space};

use crate::Result;

/// A source of columns that a dataset knows nothing about, such as a strategy's choices.
pub trait FurtherColumns: Sync {
    /// Its columns, for rows of positions or of moves.
    fn headings(&self, rows_are_moves: bool) -> Vec<Heading>;

    /// Does once, before the first batch, what the batches would otherwise each do.
    fn prepare(&self) -> Result<()>;

    /// An array for each heading, with an item for each row.
    fn arrays(&self, rows: &BatchRows) -> Result<Vec<ArrayRef>>;
}

/// What a dataset says of a further column. Any of its cells may be null.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Heading {
    /// The column's name.
    pub name: String,
    /// Text, a truth, or a whole number of up to 32 bits.
    pub data_type: DataType,
    /// What it says, in words.
    pub meaning: String,
}

impl Heading {
    /// A column's heading.
    pub fn new(name: impl Into<String>, data_type: DataType, meaning: impl Into<String>) -> Heading {
        Heading { name: name.into(), data_type, meaning: meaning.into() }
    }
}

/// Some rows of a dataset, with one side to move.
#[non_exhaustive]
pub struct BatchRows<'a> {
    /// What the nodes are stored in.
    pub space: &'a Space,
    /// The positions, each in its canonical orientation.
    pub nodes: &'a [Node],
    /// For each row, its position's place among the nodes.
    pub owners: Vec<u32>,
    /// Each row's move, if rows are moves.
    pub moves: Option<Vec<Move>>,
}

impl BatchRows<'_> {
    /// For each row, the item that belongs to its position.
    pub fn spread<'t, T>(&self, by_position: &'t [T]) -> impl Iterator<Item = &'t T> {
        self.owners.iter().map(move |&owner| &by_position[owner as usize])
    }
}
