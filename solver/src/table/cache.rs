//! The decompressed blocks that single look-ups keep. All of a process's tables share one cache, under one limit.

use std::sync::{
    Arc, LazyLock, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicU64, Ordering},
};

use lru::LruCache;

use super::{block::Block, memory};
use crate::{Colour, Result, Space};

/// The cache takes at most this many bytes, and at most this share of the memory limit.
const MOST_BYTES: f64 = (256 << 20) as f64;
const MEMORY_SHARE: f64 = 0.125;

static SHARED: LazyLock<Mutex<Cache>> =
    LazyLock::new(|| Mutex::new(Cache::new(MOST_BYTES.min(MEMORY_SHARE * memory::memory_limit()) as usize)));

/// One open file's part of the cache. Its blocks stay until newer ones push them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shelf(u64);

/// What a look-up reads of a block: the fragments that have rows whose pawns are as far from the edge as its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Strand {
    pub block: usize,
    /// The outer pawns' distances from the nearer side of the board, a byte to each.
    files: u32,
}

impl Strand {
    pub fn of(space: &Space, block_rows: usize, row: usize) -> Strand {
        let board = space.board();
        let placement = space.placement(row);
        let mut files = 0;
        for &slot in space.outer().iter().filter(|&&slot| space.ending().men()[slot].is_pawn()) {
            let file = board.file(placement[slot]);
            files = files << 8 | file.min(board.files() - 1 - file) as u32;
        }
        Strand { block: row / block_rows, files }
    }
}

type Key = (Shelf, Colour, Strand);

impl Shelf {
    pub fn new() -> Shelf {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        Shelf(OPENED.fetch_add(1, Ordering::Relaxed))
    }

    /// A block, from the cache or else from `read`. Other threads go on while it is being read.
    pub fn block(self, turn: Colour, strand: Strand, read: impl FnOnce() -> Result<Block>) -> Result<Arc<Block>> {
        let key = (self, turn, strand);
        if let Some(block) = shared().blocks.get(&key) {
            return Ok(block.clone());
        }
        let block = Arc::new(read()?);
        shared().keep(key, block.clone());
        Ok(block)
    }
}

/// Drops the blocks that have gone unused longest, until no more than so many bytes are held.
pub(super) fn shrink_to(bytes: usize) {
    shared().shrink_to(bytes);
}

fn shared() -> MutexGuard<'static, Cache> {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Cache {
    blocks: LruCache<Key, Arc<Block>>,
    bytes: usize,
    limit: usize,
}

impl Cache {
    fn new(limit: usize) -> Cache {
        Cache { blocks: LruCache::unbounded(), bytes: 0, limit }
    }

    fn keep(&mut self, key: Key, block: Arc<Block>) {
        self.bytes += block.size();
        if let Some(replaced) = self.blocks.put(key, block) {
            self.bytes -= replaced.size();
        }
        self.shrink_to(self.limit);
    }

    fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some((_, oldest)) = self.blocks.pop_lru()
        {
            self.bytes -= oldest.size();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::{
            block::Contents,
            plain::{Codes, encode},
        },
        *,
    };

    #[test]
    fn the_blocks_of_many_tables_stay_under_one_limit() {
        let block = Arc::new(Block(Contents::Codes(Codes::inflate(&encode(&[0; 100]).unwrap(), 100).unwrap())));
        let keys = [(); 50].map(|()| (Shelf::new(), Colour::White, Strand::default()));
        let mut cache = Cache::new(350);
        for key in keys {
            cache.keep(key, block.clone());
            cache.keep(key, block.clone());
            cache.blocks.promote(&keys[0]);
        }
        assert_eq!([cache.bytes, cache.blocks.len()], [300, 3]);
        assert!(cache.blocks.contains(&keys[0]) && cache.blocks.contains(&keys[49]));
    }
}
