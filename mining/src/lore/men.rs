//! What an ending's men are called in formulas, in the names of columns and in sentences.

use endlore_solver::{Colour, Ending};

/// The slots that a name stands for: `R` or `r`, `white_bishop_1`, `white`, `black` or `men`.
pub(crate) fn men_named(ending: &Ending, name: &str) -> Option<Vec<usize>> {
    let is_named = |&slot: &usize| {
        let piece = ending.men()[slot];
        name == "men"
            || name == piece.colour.name()
            || name.parse() == Ok(piece.symbol())
            || name == ending.slot_name(slot)
    };
    let slots: Vec<usize> = (0..ending.men().len()).filter(is_named).collect();
    if slots.is_empty() { None } else { Some(slots) }
}

/// One side's men of one kind.
pub(crate) struct Kind {
    /// As in a formula: `B`.
    pub symbol: char,
    /// As in a column's name: `wb`.
    pub tag: String,
    /// As in a sentence: `White's bishop`, or `White's nearest bishop`.
    pub nearest: String,
    /// `White's bishop`, or `one of White's bishops`.
    pub any: String,
    /// `White's bishop`, or `White's bishops`.
    pub all: String,
    pub colour: Colour,
    pub count: usize,
    pub pawn: bool,
    /// Whether it keeps to squares of one colour.
    pub colour_bound: bool,
    /// Whether it slides along files and ranks.
    pub rides_straight: bool,
}

/// The kinds of men in an ending, starting with White's king and Black's.
pub(crate) fn kinds(ending: &Ending) -> Vec<Kind> {
    let men = ending.men();
    let is_first_of_its_kind = |&slot: &usize| slot == 0 || men[slot - 1] != men[slot];
    (0..men.len()).filter(is_first_of_its_kind).map(|slot| Kind::in_slot(ending, slot)).collect()
}

impl Kind {
    fn in_slot(ending: &Ending, slot: usize) -> Kind {
        let piece = ending.men()[slot];
        let man = ending.man(slot);
        let side = piece.colour;
        let count = ending.men().iter().filter(|&&other| other == piece).count();
        // A fairy man with no name goes by its letter.
        let name = if man.name().len() == 1 { man.name().to_uppercase() } else { man.name().to_owned() };
        let phrase = |several: String| if count == 1 { format!("{side}'s {name}") } else { several };
        let keeps_colour = man.leaps().iter().chain(&man.rides()).all(|(files, ranks)| (files + ranks) % 2 == 0);
        Kind {
            symbol: piece.symbol(),
            tag: format!("{}{}", &side.name()[..1], piece.letter.to_ascii_lowercase()),
            nearest: phrase(format!("{side}'s nearest {name}")),
            any: phrase(format!("one of {side}'s {name}s")),
            all: phrase(format!("{side}'s {name}s")),
            colour: side,
            count,
            pawn: piece.is_pawn(),
            colour_bound: !piece.is_pawn() && keeps_colour,
            rides_straight: man.rides().contains(&(1, 0)),
        }
    }
}
