//! Diagrams against the general formulas that say the same, and what makes a strategy plain.

use endlore_mining::{Context, Document, Scope, strategy::Plan};
use endlore_solver::Colour;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::{context, formula};

const PEN: &str = "region(k, (board - men - attacks(white, k)) | k)";

/// One bound, as a diagram writes it, and as a formula about the square `X` under the symmetry `s`.
struct Bound {
    written: String,
    meant: String,
}

fn random_bound(anchor: Option<&str>, random: &mut ChaCha8Rng) -> Bound {
    let mut gauges = vec![
        ("rank", "rank(s(X))".to_owned(), 2..=4),
        ("diagonal", "file(s(X)) - rank(s(X))".to_owned(), -2..=2),
        ("antidiagonal", "file(s(X)) + rank(s(X))".to_owned(), 4..=8),
        ("edge", "edge(X)".to_owned(), 1..=1),
        ("file", "file(s(X))".to_owned(), 2..=4),
    ];
    if let Some(anchor) = anchor {
        gauges.push(("right", format!("file(s(X)) - file(s({anchor}))"), -2..=2));
        gauges.push(("up", format!("rank(s(X)) - rank(s({anchor}))"), -2..=2));
        gauges.push(("steps", format!("distance(X, {anchor})"), 1..=3));
    }
    let (name, gauge, values) = gauges.choose(random).unwrap().clone();
    let value: i32 = random.random_range(values);
    let shown = if name == "file" { char::from(b'a' + value as u8 - 1).to_string() } else { value.to_string() };
    match random.random() {
        true => Bound { written: format!("{name} {shown}.."), meant: format!("{gauge} >= {value}") },
        false => Bound { written: format!("{name} ..{shown}"), meant: format!("{gauge} <= {value}") },
    }
}

/// `men` are letters, and `orders` the ways in which the ending's men can take those letters' zones.
fn check_random_diagrams(context: &Context, anchor: &str, men: &[&str], orders: &[&[&str]]) {
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    let mut telling = 0;
    for _ in 0..8 {
        let bounds = Vec::from_iter(men.iter().map(|&man| random_bound((man != anchor).then_some(anchor), random)));
        let mut parts = Vec::from_iter(men.iter().zip(&bounds).map(|(man, bound)| format!("{man}: {}", bound.written)));
        let in_order = |order: &&[&str]| {
            Vec::from_iter(order.iter().zip(&bounds).map(|(man, bound)| bound.meant.replace('X', man))).join(" and ")
        };
        let mut meant = format!("({})", Vec::from_iter(orders.iter().map(in_order)).join(" or "));
        if random.random() {
            let pen = random_bound(None, random);
            parts.push(format!("pen: {}", pen.written));
            meant += &format!(" and all(place in {PEN}: {})", pen.meant.replace('X', "place"));
        }
        if random.random_ratio(1, 3) {
            parts.push("not check".into());
            meant += " and not check";
        }
        let diagram = format!("diagram {{ {}; anchor {anchor} }}", parts.join("; "));
        for turn in Colour::BOTH {
            let expected = context.select(turn, &formula(&format!("any(s in symmetries: {meant})"))).unwrap();
            // A diagram alone is matched a set at a time, and one within a sum a position at a time.
            for text in [diagram.clone(), format!("{diagram} + 1 == 2")] {
                assert!(context.select(turn, &formula(&text)).unwrap() == expected, "{text}, {turn} to move");
            }
            telling += usize::from(!expected.is_empty() && expected != *context.space().legal(turn));
        }
    }
    assert!(telling > 8, "most diagrams should hold in some positions only");
}

#[test]
fn a_diagram_holds_where_its_bounds_do_in_some_orientation() {
    check_random_diagrams(&context("KRvKN", "5x5"), "k", &["K", "k", "R", "n"], &[&["K", "k", "R", "n"]]);
    check_random_diagrams(&context("KQvK", "9x8"), "k", &["K", "Q"], &[&["K", "Q"]]);
    check_random_diagrams(&context("KPvK", "5x6"), "P", &["K", "k", "P"], &[&["K", "k", "P"]]);
    let bishops: [&[&str]; 2] =
        [&["K", "white_bishop_1", "white_bishop_2"], &["K", "white_bishop_2", "white_bishop_1"]];
    check_random_diagrams(&context("KBBvK", "5x5"), "k", &["K", "B", "B"], &bishops);
}

fn why_not_plain(statements: &str) -> Option<String> {
    let document = Document::parse("test", &format!("ending KRvK\nhorizon 2\n{statements}")).unwrap();
    let scope = Scope::new(document.ending.as_ref().unwrap()).unwrap().with(&document).unwrap();
    Plan::from_document(&document).unwrap().plain_goals(&scope).err()
}

#[test]
fn plainness_is_decided_from_the_syntax() {
    let four = "file b..g, rank 2..7";
    let sixteen = format!("K: {four}; k: {four}; R: {four}; pen: {four}");
    for plain in [
        format!("goal safe(3) and opposition and not attacked(R) and diagram {{ {sixteen} }}"),
        "goal safe(1) seek least room(k), greatest edge(K), least distance(K, R)".into(),
        "goal safe(1) minimise room(k)".into(),
    ] {
        assert_eq!(why_not_plain(&plain), None, "{plain}");
    }
    let seventeen = format!("goal diagram {{ {sixteen}; check }}");
    for (statements, cause) in [
        (seventeen.as_str(), "17 bounds"),
        ("goal opposition and defended(R) and divides(R)", "3 named conditions"),
        ("goal safe(1) minimise 2 * room(k) + edge(k)", "not one feature"),
        ("goal safe(4)", "`safe(4)`"),
        ("goal loss", "`loss`"),
        ("goal diagram { K: rank 3 } or diagram { K: rank 4 }", "no diagram"),
        ("goal diagram { K: rank 3 } and diagram { R: rank 4 }", "more than one diagram"),
        ("define boxed = room(k) < 4\ngoal boxed", "`boxed`"),
        ("define opposition = room(k) < 4\ngoal opposition", "`opposition`"),
        ("goal opposition holding defended(R)", "on the way"),
        ("", "goals"),
    ] {
        let reason = why_not_plain(statements).unwrap_or_default();
        assert!(reason.contains(cause), "{statements}: {reason}");
    }
}

#[test]
fn a_bad_diagram_names_its_fault() {
    let context = context("KRvK", "5x5");
    for (text, cause) in [
        ("diagram { Q: rank 2 }", "no man `Q`"),
        ("diagram { R: rank 2; R: rank 3 }", "more zones"),
        ("diagram { k: up 1 }", "is the anchor"),
        ("diagram { K: up 1; anchor R }", "king or a pawn"),
        ("diagram { pen: up 1 }", "the pen is bounded by"),
        ("diagram { K: rnak 2 }", "rank"),
    ] {
        let selected =
            endlore_mining::Formula::parse("test", text).and_then(|read| context.select(Colour::Black, &read));
        let error = selected.err().map(|error| error.to_string()).unwrap_or_default();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_few_positions_get_the_same_values_without_whole_sets() {
    let context = context("KPvK", "4x5");
    let texts = ["diagram { anchor P; K: up 1..; k: steps 2..; not check }", "if win then depth else -2"];
    let formulas = texts.map(formula);
    for turn in Colour::BOTH {
        let typed = || formulas.iter().map(|formula| (formula, None));
        let positions = crate::positions(&context, turn);
        let expected = context.for_positions(turn, typed()).unwrap().positions(&positions).unwrap();
        assert!(expected[0].contains(&0) && expected[0].contains(&1));
        assert!(context.for_few_positions(turn, typed()).unwrap().positions(&positions).unwrap() == expected);
    }
}
