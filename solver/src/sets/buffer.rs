//! Zeroed memory, aligned for vectors.

use std::{
    ops::{Deref, DerefMut},
    sync::{Mutex, MutexGuard, PoisonError},
};

use bytemuck::Pod;
use memmap2::MmapMut;
use rayon::prelude::*;

const ALIGNMENT: usize = 64;
const HUGE_PAGE: usize = 2 << 20;
/// The largest buffer that is recycled, and the most that wait to be.
const LARGEST_SPARE: usize = 32 << 20;
const MOST_SPARES: usize = 12;

/// Memory that buffers have let go of.
struct Spares {
    maps: Vec<MmapMut>,
    /// How many [`Recycling`] there are.
    users: usize,
}

fn spares() -> MutexGuard<'static, Spares> {
    static SPARES: Mutex<Spares> = Mutex::new(Spares { maps: Vec::new(), users: 0 });
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While it lives, buffers take over one another's memory. Clearing that is several times quicker than getting more.
pub(crate) struct Recycling(());

impl Recycling {
    pub fn start() -> Recycling {
        spares().users += 1;
        Recycling(())
    }
}

impl Drop for Recycling {
    fn drop(&mut self) {
        let mut spares = spares();
        spares.users -= 1;
        if spares.users == 0 {
            spares.maps.clear();
        }
    }
}

/// The least spare memory that holds so many bytes. If none does, all is given back, to make room.
fn take_spare(bytes: usize) -> Option<MmapMut> {
    let mut spares = spares();
    let fitting = (0..spares.maps.len()).filter(|&place| spares.maps[place].len() >= bytes);
    let Some(place) = fitting.min_by_key(|&place| spares.maps[place].len()) else {
        spares.maps.clear();
        return None;
    };
    Some(spares.maps.swap_remove(place))
}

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
        let Some(mut buffer) = Self::recycled(len) else { return Self::fresh(len) };
        bytemuck::cast_slice_mut::<T, u8>(&mut buffer).par_chunks_mut(HUGE_PAGE).for_each(|page| page.fill(0));
        buffer
    }

    /// `len` items that may hold anything, for those who write each before they read it.
    pub(super) fn unwritten(len: usize) -> Self {
        Self::recycled(len).unwrap_or_else(|| Self::fresh(len))
    }

    fn recycled(len: usize) -> Option<Self> {
        let bytes = len * size_of::<T>();
        let map = if bytes >= HUGE_PAGE { take_spare(bytes) } else { None };
        map.map(|map| Buffer { storage: Storage::Mapped(map), len })
    }

    fn fresh(len: usize) -> Self {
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

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        let storage = std::mem::replace(&mut self.storage, Storage::Heap { items: Vec::new(), start: 0 });
        if let Storage::Mapped(map) = storage
            && map.len() <= LARGEST_SPARE
        {
            let mut spares = spares();
            if spares.users > 0 && spares.maps.len() < MOST_SPARES {
                spares.maps.push(map);
            }
        }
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
