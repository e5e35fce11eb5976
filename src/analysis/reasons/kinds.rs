//! The kinds of fact: their names, their order, and when two facts say the same.

use super::{Fact, Line, Means, Source};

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
    "race",
    "pawn_square",
    "combination",
    "opposition",
    "key_square",
    "zugzwang",
    "goal",
    "pattern",
    "landmark",
    "perpetual_check",
    "fortress",
    "cross_check",
    "cut_off",
    "blockade",
    "shouldering",
    "threat",
    "parry",
    "drives_away",
    "short_side",
    "checking_distance",
    "behind_pawn",
    "pawn_guard",
    "escape",
    "plan",
    "shelter",
    "pawn_advance",
    "entry",
    "resource",
    "checks",
    "nearness",
    "escort",
    "centralisation",
    "confinement",
    "approach",
];

/// This kind and those after it are often true by the way, so they are given only where nothing better is.
const FIRST_MINOR: &str = "shelter";

fn place(kind: &str) -> usize {
    KINDS.iter().position(|&known| known == kind).unwrap_or(KINDS.len())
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
            Fact::Exchange { .. } | Fact::Transition { .. } => "exchange",
            Fact::Nearness(..) => "nearness",
            Fact::Plan(_) => "plan",
            Fact::Unanswered => "resource",
            Fact::LeavesEdge => "escape",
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
            Fact::Blockade | Fact::PieceBlockade(_) => "blockade",
            Fact::GuardsPath(_) => "pawn_guard",
            Fact::Entry(..) => "entry",
            Fact::Centralised(_) => "centralisation",
            Fact::CrossCheck => "cross_check",
            Fact::Combination { .. } => "combination",
            Fact::Escort(_) => "escort",
            Fact::ShortSide => "short_side",
            Fact::Approach(_) | Fact::DoubleApproach => "approach",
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
            Fact::DoubleApproach => "shouldering",
            Fact::Combination { means: Means::March, end } if matches!(**end, Fact::Exchange { .. }) => "shouldering",
            _ => self.kind(),
        };
        place(kind)
    }

    /// Whether it is about where the men stand, and is no forced gain.
    pub(super) fn is_positional(&self) -> bool {
        self.subtlety() > place("combination")
    }

    /// Whether it is of a kind that is often true by the way.
    pub(super) fn is_minor(&self) -> bool {
        self.subtlety() >= place(FIRST_MINOR)
    }

    /// Whether it is a pattern that the user asked about, by giving a file or a strategy.
    pub(super) fn is_users_own(&self) -> bool {
        matches!(self, Fact::Pattern(pattern) if pattern.phrase.is_none())
    }

    /// Whether another fact is about the same thing, so that one move need not be given both.
    pub(super) fn overlaps(&self, other: &Fact) -> bool {
        if matches!(self, Fact::Pattern(_)) { self == other } else { self.kind() == other.kind() }
    }

    /// Whether another fact says the same, or more.
    pub(super) fn is_matched_by(&self, other: &Fact) -> bool {
        match (self, other) {
            (Fact::CutOff { line, gap }, Fact::CutOff { line: other_line, gap: other_gap }) => {
                matches!(line, Line::File(_)) == matches!(other_line, Line::File(_)) && other_gap >= gap
            }
            (Fact::Nearness(what, steps), Fact::Nearness(other, other_steps)) => what == other && other_steps <= steps,
            (Fact::Confinement(room), Fact::Confinement(other)) => other <= room,
            (Fact::Escort(rank), Fact::Escort(other)) => other >= rank,
            (Fact::PawnAdvance(rank), Fact::PawnAdvance(other)) => other >= rank,
            (Fact::Race { lead }, Fact::Race { lead: other }) => other >= lead,
            (Fact::Mate(moves), Fact::Mate(other)) => other <= moves,
            (Fact::Promotion(moves), Fact::Promotion(other)) => other <= moves,
            (Fact::Threat { aim, .. }, Fact::Threat { aim: other, .. }) => aim == other,
            (Fact::Opposition(_), Fact::Opposition(_)) => true,
            (Fact::Combination { .. }, Fact::Combination { .. }) => true,
            (Fact::Zugzwang { decisive, .. }, Fact::Zugzwang { decisive: other, .. }) => other >= decisive,
            (Fact::PerpetualCheck { .. }, Fact::PerpetualCheck { .. }) => true,
            (Fact::Checks(None), Fact::Checks(_)) => true,
            _ => self == other,
        }
    }
}
