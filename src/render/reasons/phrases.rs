//! Each fact in a player's words.

use crate::{
    analysis::reasons::{Direction, Fact, Line, Opposition, Pattern, Source},
    render::words::counted,
    solver::{Colour, Outcome, Piece, Variant},
};

/// Speaks of what one side does.
#[derive(Clone, Copy)]
pub(super) struct Phrases<'a> {
    pub variant: &'a Variant,
    pub side: Colour,
}

/// `take the rook` becomes `takes the rook`.
pub(super) fn third_person(deed: &str) -> String {
    let (verb, rest) = deed.split_at(deed.find(' ').unwrap_or(deed.len()));
    let ending = if verb.ends_with("ch") || verb.ends_with("sh") { "es" } else { "s" };
    format!("{verb}{ending}{rest}")
}

impl Phrases<'_> {
    pub fn man(&self, piece: Piece) -> String {
        match self.variant.man(piece.letter).map(|man| man.name()) {
            Some(name) if name.len() > 1 => name.into(),
            _ => piece.letter.into(),
        }
    }

    /// Bringing a fact about, as a verb and what follows it.
    pub fn deed(&self, fact: &Fact) -> String {
        let other = !self.side;
        match fact {
            Fact::Mate(1) => "give mate".into(),
            Fact::Mate(moves) => format!("force mate in {moves}"),
            Fact::Stalemate => format!("stalemate {other}"),
            Fact::StalemateTrick(man) => format!("offer the {} for stalemate", self.man(*man)),
            Fact::Hanging(man) => format!("take the {}", self.man(*man)),
            Fact::ManLost(man) => format!("win the {} by force", self.man(*man)),
            Fact::Fork(man) => format!("win the {} by a fork", self.man(*man)),
            Fact::Skewer(man) => format!("win the {} by a skewer", self.man(*man)),
            Fact::WinningPin(man) => format!("win the {} by a pin", self.man(*man)),
            Fact::Pin(man) => format!("pin the {}", self.man(*man)),
            Fact::Promotion(1) => "promote the pawn".into(),
            Fact::Promotion(_) => "force the pawn through".into(),
            Fact::UnderPromotion(man) => {
                format!("promote to {}, since {} would fail", self.a_man(*man), self.usual_promotion())
            }
            Fact::Exchange { ending, result } => format!("exchange into a {} {ending}", participle(*result)),
            Fact::FiftyMoves => "run into the 50-move rule".into(),
            Fact::Threat { san, aim, .. } => match **aim {
                Fact::Mate(_) => format!("threaten mate by {}", san.trim_end_matches('#')),
                Fact::Hanging(man) => format!("threaten to take the {}", self.man(man)),
                _ => "threaten to promote".into(),
            },
            Fact::Parry { san } => format!("meet the threat of {san}"),
            Fact::Zugzwang { .. } => format!("leave {other} in zugzwang"),
            Fact::LosesAMove(moves) => {
                format!("lose a move: in {} the position comes back with {other} to play", counted(moves, "move"))
            }
            Fact::PerpetualCheck { escapable: false } => "give perpetual check".into(),
            Fact::PerpetualCheck { .. } => {
                format!("keep checking until {other} gives up a man or allows a drawn exchange")
            }
            Fact::Fortress => "set up a fortress".into(),
            Fact::Opposition(Opposition::Direct) => "take the opposition".into(),
            Fact::Opposition(Opposition::Distant) => "take the distant opposition".into(),
            Fact::Opposition(Opposition::Diagonal) => "take the diagonal opposition".into(),
            Fact::KeySquare => "bring the king to a key square".into(),
            Fact::Shouldering => format!("shoulder {other}'s king away from the pawn"),
            Fact::Blockade => "get the king in front of the pawn".into(),
            Fact::Escort(_) => "bring the king up ahead of its pawn".into(),
            Fact::ShortSide => "take the king to the short side of the pawn".into(),
            Fact::Approach(square) => {
                format!("bring the king nearer to the queening square, {}", self.variant.board().name(*square))
            }
            Fact::CatchesPawn => "hold the king inside the pawn's square".into(),
            Fact::PawnRuns => format!("leave {other}'s king outside the pawn's square"),
            Fact::Race { lead } => format!(
                "lead the pawn race by {}",
                if *lead == 1 { "one tempo".into() } else { format!("{lead} tempi") }
            ),
            Fact::PawnAdvance(_) => "push the pawn safely".into(),
            Fact::CutOff { line, .. } => format!("cut {other}'s king off along {}", self.line(*line)),
            Fact::BehindPawn(man) => format!("put the {} behind the pawn", self.man(*man)),
            Fact::CheckingDistance(man, from) => {
                format!("give the {} room to check from {}", self.man(*man), direction(*from))
            }
            Fact::Checks(Some(from)) => format!("check from {}", direction(*from)),
            Fact::Checks(None) => "start checking".into(),
            Fact::DrivesAway => format!("drive {other}'s king away from the queening square"),
            Fact::Shelter => format!("leave {other} no safe check"),
            Fact::Confinement(room) => format!("confine {other}'s king to {}", counted(room, "square")),
            Fact::Pattern(pattern) => format!("reach {}", named(pattern)),
        }
    }

    /// A lasting fact, as what follows "keeps" or "leaves".
    pub fn state(&self, fact: &Fact) -> String {
        let side = self.side;
        let other = !side;
        match fact {
            Fact::Pin(man) => format!("the {} pinned", self.man(*man)),
            Fact::KeySquare => format!("{side}'s king on a key square"),
            Fact::Blockade => format!("{side}'s king in front of the pawn"),
            Fact::Escort(_) => format!("{side}'s king ahead of its pawn"),
            Fact::ShortSide => format!("{side}'s king on the short side of the pawn"),
            Fact::CutOff { line, .. } => format!("{other}'s king cut off along {}", self.line(*line)),
            Fact::BehindPawn(man) => format!("{side}'s {} behind the pawn", self.man(*man)),
            Fact::CheckingDistance(man, from) => {
                format!("{side}'s {} far enough away to check from {}", self.man(*man), direction(*from))
            }
            Fact::Confinement(room) => format!("{other}'s king confined to {}", counted(room, "square")),
            Fact::Pattern(pattern) => named(pattern),
            _ => self.deed(fact),
        }
    }

    /// Losing a lasting fact, as a predicate.
    pub fn loss(&self, fact: &Fact) -> String {
        let other = !self.side;
        match fact {
            Fact::Pin(man) => format!("unpins the {}", self.man(*man)),
            Fact::KeySquare => "leaves the king off the key squares".into(),
            Fact::Blockade => "takes the king out of the pawn's path".into(),
            Fact::Escort(_) => "gives up the king's post ahead of its pawn".into(),
            Fact::ShortSide => "takes the king from its post on the short side".into(),
            Fact::CutOff { line, .. } => format!("stops cutting {other}'s king off along {}", self.line(*line)),
            Fact::BehindPawn(man) => format!("gives up the {}'s post behind the pawn", self.man(*man)),
            Fact::CheckingDistance(man, from) => {
                format!("gives up the {}'s room to check from {}", self.man(*man), direction(*from))
            }
            Fact::Confinement(_) => format!("gives {other}'s king more room"),
            _ => format!("gives up {}", self.state(fact)),
        }
    }

    fn a_man(&self, piece: Piece) -> String {
        let name = self.man(piece);
        format!("{} {name}", if name.starts_with('a') { "an" } else { "a" })
    }

    fn usual_promotion(&self) -> String {
        self.a_man(Piece { colour: self.side, letter: self.variant.promotions().first().copied().unwrap_or('Q') })
    }

    fn line(&self, line: Line) -> String {
        match line {
            Line::File(file) => format!("the {}-file", self.variant.board().file_name(file)),
            Line::Rank(rank) => format!("the {} rank", ordinal(rank + 1)),
        }
    }
}

fn ordinal(number: usize) -> String {
    let ending = match number % 10 {
        _ if (11..=13).contains(&number) => "th",
        1 => "st",
        2 => "nd",
        3 => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

fn participle(result: Outcome) -> &'static str {
    match result {
        Outcome::Win => "won",
        Outcome::Draw => "drawn",
        Outcome::Loss => "lost",
    }
}

fn direction(direction: Direction) -> &'static str {
    match direction {
        Direction::Front => "the front",
        Direction::Side => "the side",
        Direction::Behind => "behind",
    }
}

/// A pattern's name, with its meaning for the colours on the board.
fn named(pattern: &Pattern) -> String {
    let name = match pattern.source {
        Source::Goal => format!("the strategy's {}", pattern.name),
        _ => format!("the pattern \"{}\"", pattern.name.replace('_', " ")),
    };
    if pattern.meaning.is_empty() || pattern.meaning == pattern.name {
        return name;
    }
    if !pattern.swapped {
        return format!("{name} ({})", pattern.meaning);
    }
    let pieces: Vec<String> = pattern.meaning.split("White").map(|piece| piece.replace("Black", "White")).collect();
    format!("{name} ({})", pieces.join("Black"))
}
