//! A seeded mutation fuzzer for the parsers that are ours: `.lore`, FEN, PGN, Betza and table files.
//!
//! Each parser gets a few thousand inputs, the same ones every time. With `ENDLORE_FUZZ_SECONDS` it gets that long
//! instead, and an input that is slow is a finding too; `ENDLORE_FUZZ_SEED` gives other inputs.
//!
//! ```text
//! ENDLORE_FUZZ_SECONDS=600 cargo test --release --test fuzz pgn -- --nocapture
//! ```
//!
//! An input must be refused, or else be written and read again as the same thing. One that hangs, overflows the stack
//! or asks for too much memory stops the run, and is then the file `fuzz-PARSER` in `target/tmp`.

mod betza;
mod fen;
mod fuzzer;
mod lore;
mod mutation;
mod pgn;
mod table;

use std::alloc::System;

use cap::Cap;

#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, 1 << 30);
