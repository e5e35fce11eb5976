//! Goes through an ending's positions one at a time.

use endlore_solver::{Bits, Colour, Node, Ply, Set};
use rayon::prelude::*;

use super::ending::Context;
use crate::Result;

impl Context<'_> {
    /// The members of a set in one row, as nodes.
    pub(crate) fn nodes(&self, set: &Set, row: usize, turn: Colour) -> impl Iterator<Item = Node> {
        let words = self.space().board().words();
        let first = row * self.space().cells();
        set.row(row).iter().enumerate().flat_map(move |(word, &bits)| {
            let node = move |bit| Node { ending: 0, cell: first + word / words, lane: word % words * 64 + bit, turn };
            Bits([bits]).squares().map(node)
        })
    }

    /// The legal positions whose moves pass a test.
    pub(crate) fn select_by_moves(
        &self,
        turn: Colour,
        test: impl Fn(Node, &[Ply]) -> Result<bool> + Sync,
    ) -> Result<Set> {
        let space = self.space();
        let web = self.web();
        let mut set = Set::new(space);
        let legal = space.legal(turn);
        let words = space.board().words();
        set.par_chunks_mut(space.row_len::<u64>()).enumerate().try_for_each_init(Vec::new, |plies, (row, bits)| {
            for node in self.nodes(legal, row, turn) {
                plies.clear();
                web.plies(node, plies);
                bits[node.cell % space.cells() * words + node.lane / 64] |=
                    u64::from(test(node, plies)?) << (node.lane % 64);
            }
            Ok::<(), crate::Error>(())
        })?;
        Ok(set)
    }
}
