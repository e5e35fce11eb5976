//! One compressor and one decompressor for each thread, since making them takes longer than using them.

use std::{cell::RefCell, io};

use zstd::{
    bulk::{Compressor, Decompressor},
    zstd_safe::CParameter,
};

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// How hard a compressor looks for repeats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Usual,
    /// For long and near ones only. That is a fifth quicker, and takes a twentieth more room.
    Light,
}

pub(super) fn compress(bytes: &[u8], effort: Effort) -> io::Result<Vec<u8>> {
    // Zero leaves a parameter to the level.
    let (hash_bits, shortest) = if effort == Effort::Light { (8, 7) } else { (0, 0) };
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(1)?;
        compressor.set_parameter(CParameter::HashLog(hash_bits))?;
        compressor.set_parameter(CParameter::MinMatch(shortest))?;
        compressor.compress(bytes)
    })
}

/// What a frame holds, unless it is damaged or holds more than so many bytes.
pub(super) fn decompress(frame: &[u8], most: usize) -> Option<Vec<u8>> {
    DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, most)).ok()
}
