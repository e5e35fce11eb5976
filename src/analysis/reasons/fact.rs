//! The things that can be said of a move.

use std::sync::Arc;

use endlore_solver::{Colour, Move, Outcome, Piece, Square};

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
    /// He takes a pawn or promotes, as he could after a better move too, but this time into the ending that he wants.
    Transition {
        /// Its name.
        ending: String,
        /// His result in it.
        result: Outcome,
    },
    /// He cannot be kept from bringing this about within a few moves.
    Plan(Box<Fact>),
    /// He has a move that cannot be met in the way that it could after a better one. The [`Obstacle`](super::Obstacle) says how.
    Unanswered,
    /// With no pawns and less material, his king steps off the edge.
    LeavesEdge,
    /// Against the longest defence, he keeps forcing the play until a tactic ends it.
    Combination {
        /// How he forces it.
        means: Means,
        /// The tactic.
        end: Box<Fact>,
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
    /// He has less material and no match for the strongest piece, and draws wherever the other king stands.
    Fortress,
    /// The kings face each other, and the other side has to move.
    Opposition(Opposition),
    /// His king is on a key square of his pawn.
    KeySquare,
    /// His king takes away every step that would bring the other king nearer to a pawn.
    Shouldering,
    /// His king stands in the path of the other side's pawn.
    Blockade,
    /// This man of his stands in the path of the other side's pawn.
    PieceBlockade(Piece),
    /// This minor piece of his attacks a square that the other side's pawn has to cross.
    GuardsPath(Piece),
    /// This man of his gets to a square that a better move would have denied it.
    Entry(Piece, Square),
    /// His queen stands on a central square, in an ending of queens.
    Centralised(Piece),
    /// He answers a check with a check.
    CrossCheck,
    /// His king steps nearer to the queening squares of both sides' pawns.
    DoubleApproach,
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
    /// He checks, and the king has to step further from where a pawn would promote, or with no pawns from his king.
    DrivesAway,
    /// The other side had a safe check, and now has none.
    Shelter,
    /// The other king can walk to only so many squares.
    Confinement(usize),
    /// A named distance, which he wants to be small, is so much.
    Nearness(Arc<Pattern>, i64),
    /// A named condition holds.
    Pattern(Arc<Pattern>),
}

/// How the play of a [`Fact::Combination`] is forced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Means {
    /// Every move before the tactic checks.
    Checks,
    /// Each checks, or threatens mate, a man or a promotion, or leaves a zugzwang.
    Threats,
    /// Only his king and pawns move.
    March,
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

/// A condition with a name, or a distance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// Its name, as it was written.
    pub name: String,
    /// What it says, as it was written.
    pub meaning: String,
    /// Whether it was written for the colours the other way round.
    pub swapped: bool,
    /// What a player calls it, if it is shipped; or for a distance, the place that it is measured to.
    pub phrase: Option<String>,
    /// For a distance, the man that it is measured from.
    pub mover: Option<String>,
    /// The side on the board that plays for it, if that is known.
    pub owner: Option<Colour>,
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
