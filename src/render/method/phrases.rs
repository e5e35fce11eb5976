//! Men, named conditions and plain measures in a player's words.

use crate::{
    analysis::method::Stage,
    mining::{
        Formula, Scope,
        lore::{Extreme, Priority},
    },
    solver::{Colour, Ending, Piece, Position},
};

/// A small number as a word.
pub(crate) fn spelt(number: impl Into<i64>) -> String {
    const WORDS: [&str; 11] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let number = number.into();
    let word = usize::try_from(number).ok().and_then(|place| WORDS.get(place));
    word.map_or_else(|| number.to_string(), |word| word.to_string())
}

/// "one file", "two files".
pub(crate) fn amount(number: impl Into<i64>, unit: &str) -> String {
    let number = number.into();
    format!("{} {unit}{}", spelt(number), if number == 1 { "" } else { "s" })
}

/// "a, b and c", with any conjunction.
pub(crate) fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// "bishop". A fairy man with no name goes by its letter.
pub(crate) fn kind(ending: &Ending, piece: Piece) -> String {
    let name = ending.variant().man(piece.letter).map_or("man", |man| man.name());
    if name.len() == 1 { name.to_uppercase() } else { name.into() }
}

/// "White's bishop"; of like men, "one white bishop" and "another white bishop".
pub(super) fn man(ending: &Ending, slot: usize) -> String {
    let men = ending.men();
    let piece = men[slot];
    let kind = kind(ending, piece);
    if men[..slot].contains(&piece) {
        format!("another {} {kind}", piece.colour.name())
    } else if men[slot + 1..].contains(&piece) {
        format!("one {} {kind}", piece.colour.name())
    } else {
        format!("{}'s {kind}", piece.colour)
    }
}

/// The men that an argument names. A built-in takes the least of several, or holds if it holds for any.
fn argument(ending: &Ending, formula: &Formula) -> String {
    let name = formula.text();
    let named: Vec<usize> = (0..ending.men().len())
        .filter(|&slot| name.parse() == Ok(ending.men()[slot].symbol()) || name == ending.slot_name(slot))
        .collect();
    match named[..] {
        [] if name == "men" => "any man".into(),
        [] => format!("any {name} man"),
        [slot] => man(ending, slot),
        [slot, ..] => format!("a {} {}", ending.men()[slot].colour.name(), kind(ending, ending.men()[slot])),
    }
}

/// A built-in's name and its men in words.
fn use_of(scope: &Scope, formula: &Formula) -> (String, Vec<String>) {
    let (name, men) = formula.as_use().unwrap_or_default();
    (name.into(), men.iter().map(|men| argument(scope.ending(), men)).collect())
}

pub(super) fn meaning(scope: &Scope, formula: &Formula) -> String {
    scope.feature("a goal", formula.text()).map_or_else(|_| formula.to_string(), |feature| feature.meaning)
}

/// That a named condition holds, or fails, as a clause. `turn` is the side to move.
pub(super) fn condition(scope: &Scope, formula: &Formula, holds: bool, turn: Colour) -> String {
    let (name, men) = use_of(scope, formula);
    let not = if holds { "" } else { " not" };
    // "A bishop is not attacked" would be true with the other one attacked.
    let is = |man: &str| match man.strip_prefix("a ").or(man.strip_prefix("any ")) {
        Some(kind) if !holds => format!("no {kind} is"),
        _ => format!("{man} is{not}"),
    };
    match (name.as_str(), &men[..]) {
        ("check", []) => format!("{turn} is{not} in check"),
        ("opposition", []) => format!("the kings are{not} in opposition"),
        ("defended" | "attacked" | "pinned" | "skewered", [man]) => format!("{} {name}", is(man)),
        ("forks", [man]) => format!("{} attacking two men at once", is(man)),
        ("in_square", [pawn]) => format!("the enemy king is{not} in the square of {pawn}"),
        ("same_colour", [_]) => format!("those men are{not} on squares of one colour: {}", men[0]),
        ("same_colour", _) => format!("{} are{not} on squares of one colour", list(men, "and")),
        ("divides", [man]) => format!("{} on a file or rank between the kings", is(man)),
        ("in_line", [one, other]) => format!("{} on one rank, file or diagonal with {other}", is(one)),
        _ if holds => meaning(scope, formula),
        _ => format!("it is not so that {}", meaning(scope, formula)),
    }
}

/// The values of a goal's measure. A condition is "yes" if it is as the goal prefers, and "no" if not.
pub(crate) fn values(stage: &Stage, values: &[i32]) -> Vec<String> {
    let mut words = Vec::new();
    for ((priority, &yes_or_no), &value) in stage.goal.measure.iter().zip(&stage.yes_or_no).zip(values) {
        let is_met = (value != 0) == (priority.extreme == Extreme::Greatest);
        words.push(if yes_or_no { String::from(if is_met { "yes" } else { "no" }) } else { value.to_string() });
    }
    words
}

/// The same in a row: "1 / 12 / 4".
pub(crate) fn figures(stage: &Stage, numbers: &[i32]) -> String {
    values(stage, numbers).join(" / ")
}

/// Where the men stand: "Kc6 Bb3 Nb7 v Ka6".
pub(crate) fn placement(position: &Position) -> String {
    let army = |side: Colour| {
        let men = position.men().iter().filter(|(man, _)| man.colour == side);
        Vec::from_iter(men.map(|&(man, square)| format!("{}{}", man.letter, position.board().name(square)))).join(" ")
    };
    Colour::BOTH.map(army).join(" v ")
}

/// One feature of a measure, as what to prefer.
pub(super) fn priority(scope: &Scope, priority: &Priority, is_condition: bool, turn: Colour) -> String {
    let formula = &priority.feature;
    let is_least = priority.extreme == Extreme::Least;
    if is_condition {
        return format!("if possible, {}", condition(scope, formula, !is_least, turn));
    }
    let (name, men) = use_of(scope, formula);
    let near = if is_least { "as near as possible to" } else { "as far as possible from" };
    let few = if is_least { "as few" } else { "as many" };
    let by_sum = "counting files plus ranks";
    match (name.as_str(), &men[..]) {
        ("file", [man]) => format!("{man} as far to the {} as possible", if is_least { "left" } else { "right" }),
        ("rank", [man]) => format!("{man} as far {} the board as possible", if is_least { "down" } else { "up" }),
        ("edge", [man]) => format!("{man} {near} the nearest edge, in steps"),
        ("corner", [man]) => format!("{man} {near} the nearest corner, {by_sum}"),
        ("own_corner", [man, other]) => format!("{man} {near} a corner of the colour of {other}, {by_sum}"),
        ("distance", [man, other]) => format!("{man} {near} {other}, in steps"),
        ("taxi", [man, other]) => format!("{man} {near} {other}, {by_sum}"),
        ("knight_moves", [man, other]) => format!("{man} {near} {other}, in knight's moves"),
        ("offset", [man, other]) => format!("{man} {near} the file or the rank of {other}, whichever is nearer"),
        ("files_apart", [man, other]) => format!("{man} {near} the file of {other}"),
        ("ranks_apart", [man, other]) => format!("{man} {near} the rank of {other}"),
        ("quadrant", [man, other]) => {
            format!("{few} squares as possible in the quadrant that {man} cuts off round {other}")
        }
        ("mobility", [man]) => format!("{few} legal moves as possible for {man}"),
        ("safe_mobility", [man]) => format!("{few} moves to unattacked squares as possible for {man}"),
        ("room", [man]) if man == "Black's king" => format!("{few} squares as possible in Black's pen"),
        ("room", [man]) => format!("{few} squares as possible that {man} could walk to"),
        ("steps", [man]) => format!("{man} {near} its last rank"),
        _ => format!("as {} as possible: {}", if is_least { "low" } else { "high" }, meaning(scope, formula)),
    }
}
