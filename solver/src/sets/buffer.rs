//! Zeroed memory, aligned for vectors.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const ALIGNMENT: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

#[derive(Debug)]
enum Storage<T> {
    Heap { items: Vec<T>, start: usize },
    Mapped(MmapMut),
}

/// A zeroed slice that starts on a cache line. A large one takes memory only where it is written.
#[derive(Debug)]
pub struct Buffer<T> {
    storage: Storage<T>,
    len: usize,
}

impl<T: Pod> Buffer<T> {
    /// `len` zeros.
    pub fn zeroed(len: usize) -> Self {
        let bytes = len * size_of::<T>();
        if bytes >= HUGE_PAGE
            && let Ok(map) = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))
        {
            // Huge pages are only a hint: the memory works without them.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            return Buffer { storage: Storage::Mapped(map), len };
        }
        let items = vec![T::zeroed(); len + ALIGNMENT / size_of::<T>()];
        let start = items.as_ptr().addr().wrapping_neg() % ALIGNMENT / size_of::<T>();
        Buffer { storage: Storage::Heap { items, start }, len }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        match &self.storage {
            Storage::Heap { items, start } => &items[*start..][..self.len],
            Storage::Mapped(map) => &bytemuck::cast_slice(map)[..self.len],
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.storage {
            Storage::Heap { items, start } => &mut items[*start..][..self.len],
            Storage::Mapped(map) => &mut bytemuck::cast_slice_mut(map)[..self.len],
        }
    }
}
