//! Diagrams: conditions that one picture shows.

use endlore_solver::{Board, Square};

/// Something that can be read off a square, perhaps with the help of the diagram's anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Gauge {
    /// 1 on a light square, and 0 on a dark one.
    Colour,
    /// The file, from 1.
    File,
    /// The rank, from 1.
    Rank,
    /// The file less the rank: 0 from a1 to h8, and 1 from b1 to h7.
    Diagonal,
    /// The file plus the rank: 2 on a1, and 9 from a8 to h1.
    Antidiagonal,
    /// King's moves to the nearest edge.
    Edge,
    /// Files to the right of the anchor, or to its left if negative.
    Right,
    /// Ranks above the anchor, or below it if negative.
    Up,
    /// King's moves from the anchor.
    Steps,
}

impl Gauge {
    /// Those that need no anchor.
    pub const ABSOLUTE: [Gauge; 6] =
        [Gauge::Colour, Gauge::File, Gauge::Rank, Gauge::Diagonal, Gauge::Antidiagonal, Gauge::Edge];
    /// Those that are read from the anchor.
    pub const RELATIVE: [Gauge; 3] = [Gauge::Right, Gauge::Up, Gauge::Steps];

    /// Its word in a `.lore` file.
    pub fn name(self) -> &'static str {
        match self {
            Gauge::Colour => "colour",
            Gauge::File => "file",
            Gauge::Rank => "rank",
            Gauge::Diagonal => "diagonal",
            Gauge::Antidiagonal => "antidiagonal",
            Gauge::Edge => "edge",
            Gauge::Right => "right",
            Gauge::Up => "up",
            Gauge::Steps => "steps",
        }
    }

    /// Whether it is read from the anchor, so that a zone slides with it.
    pub fn is_relative(self) -> bool {
        Gauge::RELATIVE.contains(&self)
    }

    /// Its value on a square, with the anchor on another.
    pub fn read(self, board: Board, square: Square, anchor: Square) -> i32 {
        let file = board.file(square) as i32;
        let rank = board.rank(square) as i32;
        let right = || file - board.file(anchor) as i32;
        let up = || rank - board.rank(anchor) as i32;
        match self {
            Gauge::Colour => (file + rank) % 2,
            Gauge::File => file + 1,
            Gauge::Rank => rank + 1,
            Gauge::Diagonal => file - rank,
            Gauge::Antidiagonal => file + rank + 2,
            Gauge::Edge => file.min(rank).min(board.files() as i32 - 1 - file).min(board.ranks() as i32 - 1 - rank),
            Gauge::Right => right(),
            Gauge::Up => up(),
            Gauge::Steps => right().abs().max(up().abs()),
        }
    }
}

/// The values of a gauge that a zone allows. Each end that is given is one *bound*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Band {
    /// What is bounded.
    pub gauge: Gauge,
    /// Its least value, if it has one.
    pub least: Option<i32>,
    /// Its greatest value, if it has one.
    pub greatest: Option<i32>,
}

impl Band {
    /// Whether it allows a value.
    pub fn allows(&self, value: i32) -> bool {
        self.least.is_none_or(|least| least <= value) && self.greatest.is_none_or(|greatest| value <= greatest)
    }
}

/// The squares that lie in each of some bands. With none it is the whole board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Zone {
    /// The bands.
    pub bands: Vec<Band>,
}

impl Zone {
    /// The number of its bounds.
    pub fn bounds(&self) -> usize {
        self.bands.iter().map(|band| usize::from(band.least.is_some()) + usize::from(band.greatest.is_some())).sum()
    }

    /// Whether it holds a square, with the anchor on another.
    pub fn holds(&self, board: Board, square: Square, anchor: Square) -> bool {
        self.bands.iter().all(|band| band.allows(band.gauge.read(board, square, anchor)))
    }

    /// Whether it slides with the anchor.
    pub fn slides(&self) -> bool {
        self.bands.iter().any(|band| band.gauge.is_relative())
    }
}

/// One man's zone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Post {
    /// The man's letter, as in a FEN.
    pub man: char,
    /// Where he may stand.
    pub zone: Zone,
}

/// A condition that gives some men a zone. It holds in any orientation that keeps the rules, and like men may take
/// their zones in any order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagram {
    /// The letter of the man that zones slide with: Black's king, or a pawn.
    pub anchor: char,
    /// The men's zones.
    pub posts: Vec<Post>,
    /// The zone that holds the *pen*: Black's king's square, and all that he could walk to if no other man moved.
    pub pen: Zone,
    /// Whether the side to move must be in check, or must not be.
    pub check: Option<bool>,
}

impl Default for Diagram {
    fn default() -> Diagram {
        Diagram { anchor: 'k', posts: Vec::new(), pen: Zone::default(), check: None }
    }
}

impl Diagram {
    /// The number of its bounds. Asking for check, or for its absence, is one.
    pub fn bounds(&self) -> usize {
        let men: usize = self.posts.iter().map(|post| post.zone.bounds()).sum();
        men + self.pen.bounds() + usize::from(self.check.is_some())
    }
}

/// The letter of a file, counted from 1.
pub(super) fn file_name(file: i32) -> String {
    Board::STANDARD.file_name((file - 1) as usize)
}

/// The file with a letter, counted from 1.
pub(super) fn file_number(name: &str) -> Option<i32> {
    (1..=Board::MAX_SIDE as i32).find(|&file| file_name(file) == name)
}
