//! Each fact in a player's words.

use super::themes::{mover, named};
use crate::{
    analysis::reasons::{Direction, Fact, Line, Means, Opposition},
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
    match verb.strip_suffix("ify") {
        Some(stem) => format!("{stem}ifies{rest}"),
        None if verb.ends_with("ch") => format!("{verb}es{rest}"),
        None => format!("{verb}s{rest}"),
    }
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
            Fact::Exchange { ending, result } => self.exchange(ending, *result),
            Fact::Transition { ending, result } => format!("come out with {}", self.ending(ending, *result)),
            Fact::Plan(aim) => format!("prepare to {}", self.deed(aim).trim_end_matches(" by force")),
            Fact::Unanswered => "play a move that can no longer be met".into(),
            Fact::LeavesEdge => "get the king off the edge".into(),
            Fact::Combination { means, end } => self.combination(*means, end),
            Fact::FiftyMoves => "run into the 50-move rule".into(),
            Fact::Threat { san, aim, .. } => match **aim {
                Fact::Mate(_) => format!("threaten mate by {}", san.trim_end_matches('#')),
                Fact::Hanging(man) if man.is_pawn() => "threaten to win the pawn".into(),
                Fact::Hanging(man) => format!("gain time by attacking the {}", self.man(man)),
                _ => "threaten to promote".into(),
            },
            Fact::Parry { san } => format!("meet the threat of {san}"),
            Fact::Zugzwang { .. } => format!("leave {other} in zugzwang"),
            Fact::LosesAMove(moves) => {
                format!("lose a move: in {} the position comes back with {other} to play", counted(moves, "move"))
            }
            Fact::PerpetualCheck { escapable: false } => "give perpetual check".into(),
            Fact::PerpetualCheck { .. } => {
                format!("give checks that {other} can escape only into a drawn ending")
            }
            Fact::Fortress => "set up a fortress".into(),
            Fact::Opposition(Opposition::Direct) => "take the opposition".into(),
            Fact::Opposition(Opposition::Distant) => "take the distant opposition".into(),
            Fact::Opposition(Opposition::Diagonal) => "take the diagonal opposition".into(),
            Fact::KeySquare => "bring the king to a key square".into(),
            Fact::Shouldering => format!("shoulder {other}'s king away from the pawn"),
            Fact::Blockade => "get the king in front of the pawn".into(),
            Fact::PieceBlockade(man) => format!("block the pawn with the {}", self.man(*man)),
            Fact::GuardsPath(man) => format!("cover the pawn's path with the {}", self.man(*man)),
            Fact::Entry(man, square) => format!("get the {} to {}", self.man(*man), self.variant.board().name(*square)),
            Fact::Centralised(man) => format!("centralise the {}", self.man(*man)),
            Fact::CrossCheck => "answer the check with a check".into(),
            Fact::DoubleApproach => "head for both pawns at once with the king".into(),
            Fact::Escort(rank) => format!("bring the king to {}, ahead of its pawn", self.own_rank(*rank)),
            Fact::ShortSide => "take the king to the short side of the pawn".into(),
            Fact::Approach(square) => {
                format!("head for the queening square {} with the king", self.variant.board().name(*square))
            }
            Fact::CatchesPawn => "keep the king inside the pawn's square".into(),
            Fact::PawnRuns => format!("leave {other}'s king outside the pawn's square"),
            Fact::Race { lead } => format!(
                "lead the pawn race by {}",
                if *lead == 1 { "one tempo".into() } else { format!("{lead} tempi") }
            ),
            Fact::PawnAdvance(rank) => format!("get the pawn safely to {}", self.own_rank(*rank)),
            Fact::CutOff { line, .. } => format!("cut {other}'s king off along {}", self.line(*line)),
            Fact::BehindPawn(man) => format!("put the {} behind the pawn", self.man(*man)),
            Fact::CheckingDistance(man, from) => {
                format!("give the {} room to check from {}", self.man(*man), direction(*from))
            }
            Fact::Checks(Some(from)) => format!("check from {}", direction(*from)),
            Fact::Checks(None) => "give check".into(),
            Fact::DrivesAway => format!("drive {other}'s king back"),
            Fact::Shelter => "shelter the king from checks".into(),
            Fact::Confinement(room) => format!("confine {other}'s king to {}", counted(room, "square")),
            Fact::Nearness(pattern, _) => format!("bring {} nearer to {}", mover(pattern), named(pattern)),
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
            Fact::PieceBlockade(man) => format!("{side}'s {} in front of the pawn", self.man(*man)),
            Fact::GuardsPath(man) => format!("{side}'s {} covering the pawn's path", self.man(*man)),
            Fact::Centralised(man) => format!("{side}'s {} in the centre", self.man(*man)),
            Fact::Escort(rank) => format!("{side}'s king on {}, ahead of its pawn", self.own_rank(*rank)),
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
            Fact::PieceBlockade(man) => format!("lifts the {}'s blockade of the pawn", self.man(*man)),
            Fact::GuardsPath(man) => format!("gives up the {}'s control of the pawn's path", self.man(*man)),
            Fact::Centralised(man) => format!("gives up the {}'s post in the centre", self.man(*man)),
            Fact::Escort(rank) => format!("gives up the king's post on {}, ahead of its pawn", self.own_rank(*rank)),
            Fact::ShortSide => "takes the king from its post on the short side".into(),
            Fact::CutOff { line, .. } => format!("frees {other}'s king, which was cut off along {}", self.line(*line)),
            Fact::BehindPawn(man) => format!("gives up the {}'s post behind the pawn", self.man(*man)),
            Fact::CheckingDistance(man, from) => {
                format!("gives up the {}'s room to check from {}", self.man(*man), direction(*from))
            }
            Fact::Nearness(pattern, _) => format!("takes {} further from {}", mover(pattern), named(pattern)),
            Fact::Confinement(_) => format!("gives {other}'s king more room"),
            _ => format!("gives up {}", self.state(fact)),
        }
    }

    fn combination(&self, means: Means, end: &Fact) -> String {
        let gain = match end {
            Fact::Mate(_) => "force mate".into(),
            Fact::Promotion(_) => "force the pawn through".into(),
            Fact::Hanging(man) | Fact::ManLost(man) => format!("win the {}", self.man(*man)),
            _ => self.deed(end),
        };
        match (means, end) {
            (Means::Checks, _) => format!("{gain} after a series of checks"),
            (Means::Threats, _) => format!("{gain} after a series of threats"),
            (Means::March, Fact::Hanging(_) | Fact::ManLost(_)) => format!("walk up with the king to {gain}"),
            (Means::March, _) => gain,
        }
    }

    fn exchange(&self, ending: &str, result: Outcome) -> String {
        if ending == "KvK" {
            "trade down to bare kings".into()
        } else {
            format!("simplify to {}", self.ending(ending, result))
        }
    }

    /// `a won ending of king and pawn against king`.
    fn ending(&self, ending: &str, result: Outcome) -> String {
        let mut sides: Vec<&str> = ending.split('v').map(|side| side.strip_prefix('K').unwrap_or(side)).collect();
        sides.sort_by_key(|side| std::cmp::Reverse(side.len()));
        let names_kings = sides.iter().any(|side| side.is_empty());
        let forces: Vec<String> = sides.iter().map(|side| self.force(side, names_kings)).collect();
        format!("a {} ending of {}", participle(result), forces.join(" against "))
    }

    /// `rook and two pawns`, from their letters.
    fn force(&self, letters: &str, names_king: bool) -> String {
        let letters: Vec<char> = letters.chars().collect();
        let mut men = Vec::from_iter(names_king.then(|| "king".to_owned()));
        for like in letters.chunk_by(|one, next| one == next) {
            let name = self.man(Piece { colour: self.side, letter: like[0] });
            men.push(match like.len() {
                1 => name,
                2 => format!("two {name}s"),
                number => format!("{number} {name}s"),
            });
        }
        match &men[..] {
            [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
            _ => men.concat(),
        }
    }

    fn a_man(&self, piece: Piece) -> String {
        let name = self.man(piece);
        format!("{} {name}", if name.starts_with('a') { "an" } else { "a" })
    }

    fn usual_promotion(&self) -> String {
        self.a_man(Piece { colour: self.side, letter: self.variant.promotions().first().copied().unwrap_or('Q') })
    }

    /// A rank that is counted from the side's own end.
    fn own_rank(&self, rank: usize) -> String {
        self.line(Line::Rank(if self.side == Colour::White { rank } else { self.variant.board().ranks() - 1 - rank }))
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
