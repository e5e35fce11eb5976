//! What a program reads besides the diagram.

use std::sync::Arc;

use endlore_solver::{Field, Set, Table};

use crate::concept::diagram::Picture;

/// Where one node's values come from.
#[derive(Clone, Default)]
pub(crate) enum Source {
    #[default]
    Nothing,
    Set(Arc<Set>),
    Field(Arc<Field<u16>>),
    /// The oracle, a row or an entry of a list at a time.
    Table,
    /// A diagram, laid over each entry of a list.
    Picture(Box<Picture>),
}

pub(crate) struct Inputs {
    /// By node.
    pub sources: Vec<Source>,
    /// The oracle, if it is read a row at a time.
    pub table: Option<Arc<Table>>,
}
