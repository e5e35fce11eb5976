//! The studies that come with the program.

use std::path::Path;

/// Each collection's name and PGN.
pub const SHIPPED: &[(&str, &str)] = &[
    ("krkb-studies", include_str!("../../data/studies/krkb.pgn")),
    ("prinz", include_str!("../../data/studies/prinz.pgn")),
];

/// The shipped studies that a path names, unless a file has that name.
pub fn shipped(path: &Path) -> Option<&'static str> {
    let (_, pgn) = SHIPPED.iter().find(|(name, _)| path.as_os_str() == *name)?;
    (!path.exists()).then_some(pgn)
}
