//! A picture's zones in a player's words: a phrase for each man, with his bounds merged.

use super::phrases::{amount, list, man, spelt};
use crate::{
    mining::{
        concept::Picture,
        lore::{Band, Gauge, Zone},
    },
    solver::{BLACK_KING, Board, Colour, Ending, Square},
};

/// A zone of so few squares is clearer as a list of them.
const MOST_LISTED: usize = 4;
/// So is one of up to so many, if it would take several phrases.
const MOST_LISTED_IF_ODD: usize = 10;

const ANYWHERE_BUT: &str = "anywhere but ";

/// The slots that have a zone, in the order in which a player looks: Black's king first.
pub(super) fn posted_slots(picture: &Picture) -> Vec<usize> {
    let mut slots: Vec<usize> = (0..picture.zones.len()).filter(|&slot| picture.zones[slot].bounds() > 0).collect();
    slots.sort_by_key(|&slot| slot != BLACK_KING);
    slots
}

/// A phrase for each man who has a zone, for the pen, and for check. `turn` is the side to move in the picture.
pub(super) fn picture(ending: &Ending, picture: &Picture, turn: Colour) -> Vec<String> {
    let board = ending.board();
    let anchor = man(ending, picture.anchor);
    if let Some(phrase) = mere_distance(ending, picture) {
        return vec![crate::render::words::capitalised(&phrase)];
    }
    let mut phrases = Vec::new();
    for slot in posted_slots(picture) {
        let posted = if ending.men()[slot].is_pawn() {
            for_pawn(ending, &picture.zones[slot])
        } else {
            picture.zones[slot].clone()
        };
        phrases.push(format!("{} {}", man(ending, slot), zone(board, &posted, &anchor)));
    }
    if picture.pen.bounds() > 0 {
        let limit = zone(board, &picture.pen, &anchor);
        phrases.push(match limit.strip_prefix(ANYWHERE_BUT).filter(|_| !picture.pen.slides()) {
            Some(squares) => format!("Black's pen does not include {squares}"),
            None => format!("Black's whole pen is {limit}"),
        });
    }
    phrases.extend(picture.check.map(|check| format!("{turn} is {}in check", if check { "" } else { "not " })));
    phrases.iter().map(|phrase| crate::render::words::capitalised(phrase)).collect()
}

/// A zone less the squares on which no pawn can stand, if it is then given as a list of squares.
fn for_pawn(ending: &Ending, zone: &Zone) -> Zone {
    let board = ending.board();
    let mut narrowed = zone.clone();
    narrowed.bands.push(Band { gauge: Gauge::Rank, least: Some(2), greatest: Some(board.ranks() as i32 - 1) });
    let squares = squares_in(board, &Gauge::ABSOLUTE.map(|gauge| merged(&narrowed, gauge)));
    let is_listed = fixed_part(board, &narrowed) == [format!("on {}", listed(board, &squares))];
    if is_listed { narrowed } else { zone.clone() }
}

/// Where the board can be turned every way, a lone bound of so many files or ranks from the anchor is a distance.
fn mere_distance(ending: &Ending, picture: &Picture) -> Option<String> {
    let turns_freely = !ending.has_pawns() && ending.board().files() == ending.board().ranks();
    let [slot] = posted_slots(picture)[..] else { return None };
    let steps = match picture.zones[slot].bands[..] {
        [Band { gauge: Gauge::Right | Gauge::Up, least: Some(least @ 2..), greatest: None }] => least,
        [Band { gauge: Gauge::Right | Gauge::Up, least: None, greatest: Some(greatest @ ..-1) }] => -greatest,
        _ => return None,
    };
    (turns_freely && picture.pen.bounds() == 0 && picture.check.is_none()).then(|| {
        format!("{} at least {} from {}", man(ending, slot), amount(steps, "step"), man(ending, picture.anchor))
    })
}

fn zone(board: Board, zone: &Zone, anchor: &str) -> String {
    let mut parts = fixed_part(board, zone);
    let mut reference = anchor;
    for gauge in [Gauge::Up, Gauge::Right, Gauge::Steps] {
        if let Some(relation) = relation(merged(zone, gauge)) {
            parts.push(format!("{relation} {reference}"));
            reference = if anchor.ends_with("king") { "him" } else { "it" };
        }
    }
    if parts.is_empty() { "anywhere".into() } else { parts.join(", ") }
}

/// All of a zone's bands of one gauge, as one.
fn merged(zone: &Zone, gauge: Gauge) -> Band {
    let bands = || zone.bands.iter().filter(|band| band.gauge == gauge);
    Band {
        gauge,
        least: bands().filter_map(|band| band.least).max(),
        greatest: bands().filter_map(|band| band.greatest).min(),
    }
}

fn squares_in(board: Board, bands: &[Band]) -> Vec<Square> {
    let zone = Zone { bands: bands.to_vec() };
    (0..board.squares()).filter(|&square| zone.holds(board, square, square)).collect()
}

/// The bounds that do not slide, less any that the others imply.
fn fixed_part(board: Board, zone: &Zone) -> Vec<String> {
    let mut bands = Gauge::ABSOLUTE.map(|gauge| merged(zone, gauge));
    let squares = squares_in(board, &bands);
    if squares.is_empty() {
        return vec!["nowhere".into()];
    } else if squares.len() <= MOST_LISTED {
        return vec![format!("on {}", listed(board, &squares))];
    }
    let others: Vec<Square> = (0..board.squares()).filter(|square| !squares.contains(square)).collect();
    if (1..=MOST_LISTED).contains(&others.len()) {
        return vec![format!("{ANYWHERE_BUT}{}", listed(board, &others))];
    }
    // Files and ranks are the easiest to see, so they are drawn tight, and the other bounds are the first to go.
    for band in bands.iter_mut().filter(|band| matches!(band.gauge, Gauge::File | Gauge::Rank)) {
        let values = || squares.iter().map(|&square| band.gauge.read(board, square, square));
        *band = Band { gauge: band.gauge, least: values().min(), greatest: values().max() };
    }
    let [_, files, ranks, ..] = bands;
    for place in (0..bands.len()).rev() {
        let band = bands[place];
        for wider in [Band { least: None, ..band }, Band { greatest: None, ..band }] {
            let mut trial = bands;
            trial[place].least = trial[place].least.and(wider.least);
            trial[place].greatest = trial[place].greatest.and(wider.greatest);
            if squares_in(board, &trial) == squares {
                bands = trial;
            }
        }
    }
    let written = Gauge::ABSOLUTE.map(|gauge| merged(zone, gauge));
    let is_bounded = |band: &Band| band.least.is_some() || band.greatest.is_some();
    let kinds = |bands: &[Band]| bands.iter().filter(|band| is_bounded(band)).count();
    if kinds(&written) < kinds(&bands) {
        bands = written;
    }
    let [colour, file, rank, diagonal, antidiagonal, edge] = bands;
    let parts = [
        rectangle(board, is_bounded(&file).then_some(files), is_bounded(&rank).then_some(ranks)),
        diagonals(board, diagonal),
        diagonals(board, antidiagonal),
        from_edge(edge),
        is_bounded(&colour).then(|| format!("on a {} square", if colour.allows(1) { "light" } else { "dark" })),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.len() > 1 && squares.len() <= MOST_LISTED_IF_ODD {
        return vec![format!("on {}", listed(board, &squares))];
    }
    parts
}

/// "a8, b7 or c8".
fn listed(board: Board, squares: &[Square]) -> String {
    let mut squares = squares.to_vec();
    squares.sort_by_key(|&square| (board.file(square), board.rank(square)));
    list(squares.into_iter().map(|square| board.name(square)), "or")
}

/// Each band that is given has both its ends.
fn rectangle(board: Board, files: Option<Band>, ranks: Option<Band>) -> Option<String> {
    let ends = |band: Band| Some([band.least? as usize, band.greatest? as usize]);
    let file = |number: usize| board.file_name(number - 1);
    match (files.and_then(ends), ranks.and_then(ends)) {
        (Some([left, right]), Some([low, high])) if left == right || low == high => {
            Some(format!("on {}{low} to {}{high}", file(left), file(right)))
        }
        (Some([left, right]), Some([low, high])) => {
            Some(format!("in the box {}{low}–{}{high}", file(left), file(right)))
        }
        (Some([left, right]), None) if left == right => Some(format!("on the {}-file", file(left))),
        (Some([left, right]), None) if left + 1 == right => Some(format!("on file {} or {}", file(left), file(right))),
        (Some([left, right]), None) => Some(format!("on files {} to {}", file(left), file(right))),
        (None, Some([low, high])) if low == high => Some(format!("on rank {low}")),
        (None, Some([low, high])) if low + 1 == high => Some(format!("on rank {low} or {high}")),
        (None, Some([low, high])) => Some(format!("on ranks {low} to {high}")),
        (None, None) => None,
    }
}

fn diagonals(board: Board, band: Band) -> Option<String> {
    // A diagonal goes by its ends. One that is off the board bounds nothing.
    let named = |value: Option<i32>| {
        let mut squares = squares_in(board, &[Band { least: Some(value?), greatest: value, ..band }]);
        squares.sort_by_key(|&square| board.file(square));
        match squares[..] {
            [] => None,
            [corner] => Some(board.name(corner)),
            [first, .., last] => Some(format!("{}–{}", board.name(first), board.name(last))),
        }
    };
    let [past_least, short_of_greatest] =
        if band.gauge == Gauge::Diagonal { ["below", "above"] } else { ["above", "below"] };
    match (named(band.least), named(band.greatest)) {
        (Some(one), Some(other)) if one == other => Some(format!("on the diagonal {one}")),
        (Some(one), Some(other)) => Some(format!("on or between the diagonals {one} and {other}")),
        (Some(least), None) => Some(format!("on or {past_least} the diagonal {least}")),
        (None, Some(greatest)) => Some(format!("on or {short_of_greatest} the diagonal {greatest}")),
        (None, None) => None,
    }
}

fn from_edge(band: Band) -> Option<String> {
    Some(match (band.least.filter(|&least| least > 0), band.greatest) {
        (None, None) => return None,
        (None, Some(0)) => "on the edge".into(),
        (None, Some(1)) => "on the edge or next to it".into(),
        (Some(1), None) => "off the edge".into(),
        (least, greatest) => format!("{} in from the edge", span(least, greatest, "square")?),
    })
}

/// "two steps", "at least two steps", "at most two steps" or "two to four steps".
fn span(least: Option<i32>, greatest: Option<i32>, unit: &str) -> Option<String> {
    match (least, greatest) {
        (None, None) => None,
        (Some(least), None) => Some(format!("at least {}", amount(least, unit))),
        (None, Some(greatest)) => Some(format!("at most {}", amount(greatest, unit))),
        (Some(least), Some(greatest)) if least == greatest => Some(amount(least, unit)),
        (Some(least), Some(greatest)) => {
            let link = if greatest == least + 1 { "or" } else { "to" };
            Some(format!("{} {link} {}", spelt(least), amount(greatest, unit)))
        }
    }
}

/// A sliding band, as words that the anchor's name can follow.
fn relation(band: Band) -> Option<String> {
    let Band { least, greatest, .. } = band;
    let [unit, less, more] = match band.gauge {
        Gauge::Up => ["rank", "below", "above"],
        Gauge::Right => ["file", "left of", "right of"],
        _ => return Some(format!("{} from", span(least.filter(|&least| least > 1), greatest, "step")?)),
    };
    let negative = |bound: Option<i32>| bound.map(i32::saturating_neg);
    Some(match (least, greatest) {
        (None, None) => return None,
        (Some(0), Some(0)) => format!("on the same {unit} as"),
        (Some(1), None) => more.into(),
        (None, Some(-1)) => less.into(),
        (Some(0), None) => format!("not {less}"),
        (None, Some(0)) => format!("not {more}"),
        (Some(1..), _) => format!("{} {more}", span(least, greatest, unit)?),
        (_, Some(..0)) => format!("{} {less}", span(negative(greatest), negative(least), unit)?),
        (Some(_), None) => format!("not more than {} {less}", amount(negative(least)?, unit)),
        (None, Some(most)) => format!("not more than {} {more}", amount(most, unit)),
        (Some(0), Some(most)) => format!("on the same {unit} as or up to {} {more}", amount(most, unit)),
        (Some(_), Some(0)) => format!("on the same {unit} as or up to {} {less}", amount(negative(least)?, unit)),
        (Some(_), Some(most)) if negative(least) == greatest => format!("within {} of", amount(most, unit)),
        (Some(_), Some(most)) => {
            format!("from {} {less} to {} {more}", amount(negative(least)?, unit), amount(most, unit))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mining::Formula;

    #[test]
    fn zones_are_merged_into_a_players_words() {
        let cases = [
            ("file c..f, rank 3..6, up 2", "in the box c3–f6, two ranks above Black's king"),
            ("edge 2..", "at least two squares in from the edge"),
            ("edge ..0, file ..b", "on a1, a2, a3, a4, a5, a6, a7, a8, b1 or b8"),
            ("edge ..0, file ..c", "on files a to c, on the edge"),
            ("edge ..2", "anywhere but d4, d5, e4 or e5"),
            ("rank 8.., file ..d, light", "on a8 or c8"),
            ("diagonal -1..-1, light", "on the diagonal a2–g8"),
            ("diagonal ..-1", "on or above the diagonal a2–g8"),
            ("antidiagonal ..5", "on or below the diagonal a4–d1"),
            ("up -2..-1, right -1..1", "one or two ranks below Black's king, within one file of him"),
            (
                "right -3..1, steps ..4",
                "from three files left of to one file right of Black's king, at most four steps from him",
            ),
            ("up ..2, right 0..", "not more than two ranks above Black's king, not left of him"),
        ];
        for (bounds, words) in cases {
            let formula = Formula::parse("test", &format!("diagram {{ K: {bounds} }}")).unwrap();
            let post = &formula.as_diagram().unwrap().posts[0];
            assert_eq!(zone(Board::STANDARD, &post.zone, "Black's king"), words, "{bounds}");
        }
    }
}
