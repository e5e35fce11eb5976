//! The features that every ending has, written out as `.lore` for its men.

use endlore_solver::{Colour, Ending};

/// One side's men of one kind.
pub(super) struct Kind {
    /// As in a formula: `B`.
    pub symbol: char,
    /// As in a column's name: `wb`.
    pub tag: String,
    /// As in a sentence: `White's bishop`, or `White's nearer bishop`.
    pub nearest: String,
    /// `White's bishop`, or `a bishop of White's`.
    pub any: String,
    /// `White's bishop`, or `White's bishops`.
    pub all: String,
    pub colour: Colour,
    pub count: usize,
    pub pawn: bool,
    pub colour_bound: bool,
    pub rides_straight: bool,
}

pub(super) fn kinds(ending: &Ending) -> Vec<Kind> {
    let men = ending.men();
    let kind = |slot: usize| {
        let (piece, man) = (men[slot], ending.man(slot));
        let (side, name, count) = (piece.colour, man.name(), men.iter().filter(|&&other| other == piece).count());
        let name = if name.len() == 1 { name.to_uppercase() } else { name.to_owned() };
        let phrase = |several: String| if count == 1 { format!("{side}'s {name}") } else { several };
        Kind {
            symbol: piece.symbol(),
            tag: format!("{}{}", &side.name()[..1], piece.letter.to_ascii_lowercase()),
            nearest: phrase(format!("{side}'s nearest {name}")),
            any: phrase(format!("one of {side}'s {name}s")),
            all: phrase(format!("{side}'s {name}s")),
            colour: side,
            count,
            pawn: piece.is_pawn(),
            colour_bound: !piece.is_pawn() && man.leaps().iter().chain(&man.rides()).all(|(x, y)| (x + y) % 2 == 0),
            rides_straight: man.rides().contains(&(1, 0)),
        }
    };
    (0..men.len()).filter(|&slot| slot == 0 || men[slot - 1] != men[slot]).map(kind).collect()
}

/// Definitions of the general features. Each is one use of a built-in, the same across a symmetry class.
pub(crate) fn general_features(ending: &Ending) -> String {
    let kinds = kinds(ending);
    let (kings, others) = kinds.split_at(2);
    let mut text = String::new();
    let mut add = |builtin: &str, men: &[&Kind], meaning: String| {
        let name: String = men.iter().map(|kind| format!("_{}", kind.tag)).collect();
        let symbols: Vec<String> = men.iter().map(|kind| kind.symbol.to_string()).collect();
        text += &format!("feature {builtin}{name} \"{meaning}\" = {builtin}({})\n", symbols.join(", "));
    };
    for (place, one) in kinds.iter().enumerate() {
        for other in &kinds[place + 1..] {
            add("distance", &[one, other], format!("king's moves from {} to {}", one.nearest, other.nearest));
        }
    }
    add("taxi", &[&kings[0], &kings[1]], "files plus ranks between the kings".into());
    add("offset", &[&kings[0], &kings[1]], "files or ranks between the kings, whichever is less".into());
    for kind in &kinds {
        add("edge", &[kind], format!("steps from {} to an edge", kind.nearest));
    }
    for king in kings {
        add("corner", &[king], format!("files plus ranks from {} to a corner", king.all));
        add("mobility", &[king], format!("legal moves of {}", king.all));
        if others.iter().any(|kind| kind.colour != king.colour) {
            add("room", &[king], format!("squares that {} could walk to", king.all));
        }
    }
    for kind in others {
        let enemy = &kings[(!kind.colour).index()];
        add("safe_mobility", &[kind], format!("moves of {} to unattacked squares", kind.all));
        add("attacked", &[kind], format!("{} is attacked", kind.any));
        add("defended", &[kind], format!("{} is defended", kind.any));
        add(
            "offset",
            &[kind, enemy],
            format!("files or ranks from {} to {}, whichever is less", kind.nearest, enemy.all),
        );
        if kind.pawn {
            add("steps", &[kind], format!("ranks from {} to promotion", kind.nearest));
            let own = &kings[kind.colour.index()];
            add("taxi", &[kind, own], format!("files plus ranks from {} to {}", kind.nearest, own.all));
        }
        if kind.rides_straight {
            add(
                "quadrant",
                &[kind, enemy],
                format!("squares in the box that the lines of {} leave {}", kind.all, enemy.all),
            );
            add("divides", &[kind], format!("{} divides the kings", kind.any));
        }
        if kind.colour_bound && kind.count == 1 {
            add(
                "own_corner",
                &[enemy, kind],
                format!("files plus ranks from {} to a corner of the colour of {}", enemy.all, kind.all),
            );
        } else if kind.colour_bound {
            add("same_colour", &[kind], format!("{} stand on squares of one colour", kind.all));
        }
    }
    text + "feature kings_opposed \"the kings are in opposition\" = opposition\n\
            feature in_check \"the side to move is in check\" = check\n\
            define lost_within(n) = loss and depth <= n\n\
            define won_within(n) = win and depth <= n\n"
}
