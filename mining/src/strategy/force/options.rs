//! The moves that a tree goes on with from each position. Trees overlap a great deal, so these are kept.

use std::sync::Arc;

use endlore_solver::{Node, Ply};
use rustc_hash::FxHashMap;

/// The most plies that are kept, by all threads together.
const KEPT_PLIES: usize = 1 << 21;

/// What a position's moves are wanted for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    /// The other side's, which must all be met.
    Replies,
    /// The player's quickest ways to the aim.
    Aim,
    /// The player's that are `safe(n)`.
    Guard(usize),
}

/// The moves that serve one purpose in one position.
pub(super) struct Options {
    /// Of the player's, the one that leaves fewest replies comes first.
    pub plies: Vec<Ply>,
    /// For the ways to the aim, the moves that each needs.
    pub moves_to_aim: u32,
}

/// What one thread has worked out for the trees of one aim.
#[derive(Default)]
pub(crate) struct KnownOptions {
    known: FxHashMap<(Node, Purpose), Arc<Options>>,
    plies: usize,
}

impl KnownOptions {
    pub(super) fn get(&self, node: Node, purpose: Purpose) -> Option<Arc<Options>> {
        self.known.get(&(node, purpose)).cloned()
    }

    pub(super) fn keep(&mut self, node: Node, purpose: Purpose, options: Options) -> Arc<Options> {
        self.plies += options.plies.len() + 1;
        if self.plies > KEPT_PLIES / rayon::current_num_threads() {
            *self = KnownOptions::default();
        }
        let options = Arc::new(options);
        self.known.insert((node, purpose), options.clone());
        options
    }
}
