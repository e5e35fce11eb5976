//! The things that can be said of a move.

use std::sync::Arc;

use endlore_solver::{Move, Outcome, Piece, Square};

/// The name of every kind of fact, simplest first.
pub const KINDS: &[&str] = &[
    "mate",
    "stalemate",
    "hanging",
    "under_promotion",
    "fork",
    "skewer",
    "pin",
    "promotion",
    "exchange",
    "man_lost",
    "fifty_moves",
    "loses_a_move",
    "pawn_square",
    "opposition",
    "key_square",
    "zugzwang",
    "fortress",
    "perpetual_check",
    "race",
    "goal",
    "cut_off",
    "blockade",
    "shouldering",
    "landmark",
    "pattern",
    "threat",
    "parry",
    "drives_away",
    "short_side",
    "checking_distance",
    "behind_pawn",
    "escort",
    "shelter",
    "checks",
    "pawn_advance",
    "confinement",
    "approach",
];

/// Something that one side brings about with a move. "He" is that side.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fact {
    /// He mates within so many moves.
    Mate(u32),
    /// The other side is stalemated.
    Stalemate,
    /// To take this man of his would stalemate him.
    StalemateTrick(Piece),
    /// He takes this man for nothing.
    Hanging(Piece),
    /// He wins this man by force, or gets something better.
    ManLost(Piece),
    /// He attacks two men at once, and wins this one.
    Fork(Piece),
    /// He checks, and wins this man behind the king.
    Skewer(Piece),
    /// He pins this man to its king, and wins it.
    WinningPin(Piece),
    /// He pins this man to its king.
    Pin(Piece),
    /// He promotes within so many moves, or gets something better.
    Promotion(u32),
    /// He promotes to this man, where the usual choice would get a worse result.
    UnderPromotion(Piece),
    /// Men come off, and another ending is left.
    Exchange {
        /// Its name.
        ending: String,
        /// His result in it.
        result: Outcome,
    },
    /// The 50-move rule decides the result.
    FiftyMoves,
    /// If he could move again, he would do this.
    Threat {
        /// The move that he would make.
        by: Move,
        /// That move in algebraic notation.
        san: String,
        /// Mate, a hanging man or a promotion.
        aim: Box<Fact>,
    },
    /// He stops what the other side was threatening.
    Parry {
        /// The move that was threatened, in algebraic notation.
        san: String,
    },
    /// The other side would rather pass.
    Zugzwang {
        /// Whether passing would change the result, and not only put off the loss.
        decisive: bool,
        /// What each reply runs into. It is empty unless all of them run into something.
        replies: Vec<Refuted>,
    },
    /// In so many moves of best play the position comes back, with the other side to move.
    LosesAMove(u32),
    /// He can check for ever, unless the other side gives up a man or stalemates him.
    PerpetualCheck {
        /// Whether the checks can be stopped at that price.
        escapable: bool,
    },
    /// He has less material, and draws wherever the other king stands.
    Fortress,
    /// The kings face each other, and the other side has to move.
    Opposition(Opposition),
    /// His king is on a key square of his pawn.
    KeySquare,
    /// His king takes away every step that would bring the other king nearer to a pawn.
    Shouldering,
    /// His king stands in the path of the other side's pawn.
    Blockade,
    /// His king stands ahead of his pawn, on its file or the next, on this rank of his own counted from 0.
    Escort(usize),
    /// His king waits beside the pawn's path, on the side with fewer files.
    ShortSide,
    /// His king steps nearer to the square on which a pawn would promote.
    Approach(Square),
    /// His king is in the square of the other side's pawn.
    CatchesPawn,
    /// The other king is outside the square of his pawn.
    PawnRuns,
    /// Both sides have a pawn that no king can catch.
    Race {
        /// How many moves the other pawn still needs when his promotes. With 1, it promotes straight after.
        lead: u32,
    },
    /// His pawn steps safely to this rank of his own, counted from 0.
    PawnAdvance(usize),
    /// One of his men holds a line that the other king cannot cross.
    CutOff {
        /// The line.
        line: Line,
        /// How good the cut is: its distance from the pawn, or with no pawns from the far edge.
        gap: usize,
    },
    /// This man of his stands behind a passed pawn.
    BehindPawn(Piece),
    /// This man of his has at least three clear lines between itself and the other side's pawn.
    CheckingDistance(Piece, Direction),
    /// He gives a safe check, from this direction if the other side has a pawn.
    Checks(Option<Direction>),
    /// He checks, and the king has to step further from where a pawn would promote.
    DrivesAway,
    /// The other side had a safe check, and now has none.
    Shelter,
    /// The other king can walk to only so many squares.
    Confinement(usize),
    /// A named condition holds.
    Pattern(Arc<Pattern>),
}

/// How the kings face each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opposition {
    /// Across one square of a rank or file.
    Direct,
    /// Across three, five or more.
    Distant,
    /// Across one square of a diagonal.
    Diagonal,
}

/// A file or a rank, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// A file.
    File(usize),
    /// A rank.
    Rank(usize),
}

/// Where a man is, as a pawn sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards promotion.
    Front,
    /// To the left or right.
    Side,
    /// The way that it came.
    Behind,
}

/// A condition with a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// Its name, as it was written.
    pub name: String,
    /// What it says, as it was written.
    pub meaning: String,
    /// Whether it was written for the colours the other way round.
    pub swapped: bool,
    /// Where it comes from.
    pub source: Source,
}

/// Where a [`Pattern`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The shipped concepts, or the user's.
    Concept,
    /// A strategy's goals.
    Goal,
    /// An ending's landmarks.
    Landmark,
}

/// A reply, and the tactic that it runs into.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refuted {
    /// The reply, in algebraic notation.
    pub san: String,
    /// The tactic.
    pub fact: Fact,
}

impl Fact {
    /// One of [`KINDS`].
    pub fn kind(&self) -> &'static str {
        match self {
            Fact::Mate(_) => "mate",
            Fact::Stalemate | Fact::StalemateTrick(_) => "stalemate",
            Fact::Hanging(_) => "hanging",
            Fact::ManLost(_) => "man_lost",
            Fact::Fork(_) => "fork",
            Fact::Skewer(_) => "skewer",
            Fact::WinningPin(_) | Fact::Pin(_) => "pin",
            Fact::Promotion(_) => "promotion",
            Fact::UnderPromotion(_) => "under_promotion",
            Fact::Exchange { .. } => "exchange",
            Fact::FiftyMoves => "fifty_moves",
            Fact::Threat { .. } => "threat",
            Fact::Parry { .. } => "parry",
            Fact::Zugzwang { .. } => "zugzwang",
            Fact::LosesAMove(_) => "loses_a_move",
            Fact::PerpetualCheck { .. } => "perpetual_check",
            Fact::Fortress => "fortress",
            Fact::Opposition(_) => "opposition",
            Fact::KeySquare => "key_square",
            Fact::Shouldering => "shouldering",
            Fact::Blockade => "blockade",
            Fact::Escort(_) => "escort",
            Fact::ShortSide => "short_side",
            Fact::Approach(_) => "approach",
            Fact::CatchesPawn | Fact::PawnRuns => "pawn_square",
            Fact::Race { .. } => "race",
            Fact::PawnAdvance(_) => "pawn_advance",
            Fact::CutOff { .. } => "cut_off",
            Fact::BehindPawn(_) => "behind_pawn",
            Fact::CheckingDistance(..) => "checking_distance",
            Fact::Checks(_) => "checks",
            Fact::DrivesAway => "drives_away",
            Fact::Shelter => "shelter",
            Fact::Confinement(_) => "confinement",
            Fact::Pattern(pattern) => match pattern.source {
                Source::Concept => "pattern",
                Source::Goal => "goal",
                Source::Landmark => "landmark",
            },
        }
    }

    /// Its place in the order from simple to subtle.
    pub(super) fn subtlety(&self) -> usize {
        // A pin that wins nothing, or a zugzwang that only saves time, says less than the others of its kind.
        let kind = match self {
            Fact::Pin(_) => "parry",
            Fact::Zugzwang { decisive: false, replies } if replies.is_empty() => "parry",
            Fact::Zugzwang { decisive: false, .. } => "promotion",
            _ => self.kind(),
        };
        KINDS.iter().position(|&known| known == kind).unwrap_or(KINDS.len())
    }

    /// Whether another fact says the same, or more.
    pub(super) fn is_matched_by(&self, other: &Fact) -> bool {
        match (self, other) {
            (Fact::CutOff { line, gap }, Fact::CutOff { line: other_line, gap: other_gap }) => {
                matches!(line, Line::File(_)) == matches!(other_line, Line::File(_)) && other_gap >= gap
            }
            (Fact::Confinement(room), Fact::Confinement(other)) => other <= room,
            (Fact::Escort(rank), Fact::Escort(other)) => other >= rank,
            (Fact::PawnAdvance(rank), Fact::PawnAdvance(other)) => other >= rank,
            (Fact::Race { lead }, Fact::Race { lead: other }) => other >= lead,
            (Fact::Mate(moves), Fact::Mate(other)) => other <= moves,
            (Fact::Promotion(moves), Fact::Promotion(other)) => other <= moves,
            (Fact::Threat { aim, .. }, Fact::Threat { aim: other, .. }) => aim == other,
            (Fact::Opposition(_), Fact::Opposition(_)) => true,
            (Fact::Zugzwang { decisive, .. }, Fact::Zugzwang { decisive: other, .. }) => other >= decisive,
            _ => self == other,
        }
    }
}

/// A fact about one move, with what shows it.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub fact: Fact,
    pub squares: Vec<Square>,
    /// From after the move.
    pub line: Vec<Move>,
}

impl Finding {
    pub fn new(fact: Fact, squares: impl IntoIterator<Item = Square>) -> Finding {
        Finding { fact, squares: squares.into_iter().collect(), line: Vec::new() }
    }

    /// The same, with some moves in front of its line.
    pub fn after(mut self, moves: &[Move]) -> Finding {
        self.line.splice(0..0, moves.iter().copied());
        self
    }

    /// Whether one of some findings says the same, or more.
    pub fn is_among(&self, others: &[Finding]) -> bool {
        others.iter().any(|other| self.fact.is_matched_by(&other.fact))
    }
}
