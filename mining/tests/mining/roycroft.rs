//! The shipped KBBvKN concepts, on the examples that Roycroft's text fixes.

use std::collections::BTreeSet;

use endlore_solver::{Board, Colour, Position};

use crate::{context, formula, value};

#[test]
fn worked_examples_hold() {
    let context = context("KBBvKN", "8x8");
    // White's king, Black's king, the bishops and the knight.
    for (figure, men, text, expected) in [
        ("R1", "d5 b6 a4 f8 b7", "kling_horwitz", 1),
        ("R1, the king astray", "d4 a6 a4 f8 b7", "kling_horwitz", 0),
        ("R4", "h1 a8 h2 h3 d6", "knight_distance", 1),
        ("R7", "a1 h8 a2 a3 f4", "knight_distance", 1),
        ("R7", "a1 h8 a2 a3 f4", "sum(q in {b2, g2, b7, g7}: knight_moves(n, q))", 2 + 1 + 3 + 2),
        ("R8", "a1 f4 a2 a3 h8", "king_distance", 1),
        ("R10", "c4 d2 a8 h8 e2", "summed_distance", 4),
        ("R10", "c4 d2 a8 h8 e2", "pseudo_fortress", 1),
        ("R13", "c4 d6 b2 g2 e6", "summed_distance", 3),
        ("R13", "c4 d6 b2 g2 e6", "pseudo_fortress and box", 1),
        ("R14", "c3 d7 b3 g3 e7", "box", 1),
        ("R14, the king on c4", "c4 d7 b3 g3 e7", "box", 0),
        ("R11's box, e6 to f7", "a1 f7 b3 h4 e6", "pin_crucifix and not checking_crucifix", 1),
        ("R12's box, b4 to c5", "h1 c5 f1 f8 c4", "checking_crucifix and not pin_crucifix", 1),
        ("R13", "c4 d6 b2 g2 e6", "box_distance", 1),
        ("R13, the box advanced", "c3 d6 b3 g3 e6", "box_on_king", 1),
        ("R15", "d4 d7 b3 g3 e7", "squinting", 1),
        ("R15, with h2", "d4 d7 b3 h2 e7", "squinting", 1),
        ("R13", "c4 d6 b2 g2 e6", "squinting", 0),
        ("R16", "d5 e3 a8 b8 f3", "two_paths", 1),
        ("R16, after Bg3", "d5 e3 a8 g3 f3", "two_paths", 0),
        ("R18", "a1 f2 c6 d8 f3", "box_valve", 1),
        ("R20, after Kd5", "d5 d7 a1 b1 h8", "following", 1),
        ("R20, far behind", "f3 d7 a1 b1 h8", "following", 0),
        ("R22, after Kc5", "e4 c5 a1 h3 b7", "blocks_check", 1),
        ("R1", "d5 b6 a4 f8 b7", "phase", 3),
        ("Black's men do not block", "c3 d5 b3 g3 e5", "box", 1),
    ] {
        let squares: Vec<_> = men.split(' ').map(|name| Board::STANDARD.square(name).unwrap()).collect();
        let position =
            Colour::BOTH.iter().find_map(|&turn| Position::of(context.ending(), &squares, turn).ok()).unwrap();
        assert_eq!(value(&context, &position, text), expected, "{figure}: {text}");
    }
}

#[test]
fn there_are_8_fortresses_and_40_pseudo_fortresses() {
    let context = context("KBBvKN", "8x8");
    for (concept, expected) in [("kling_horwitz", 8), ("pseudo_fortress", 40)] {
        let space = context.space();
        let set = context.select(Colour::Black, &formula(concept)).unwrap();
        let images = |(cell, lane)| {
            space
                .group()
                .iter()
                .map(move |&symmetry| [space.diagram(cell, lane)[4], lane].map(|square| space.images(symmetry)[square]))
        };
        assert_eq!(BTreeSet::from_iter(set.members().step_by(97).flat_map(images)).len(), expected);
    }
}

#[test]
fn the_box_is_advanced_by_the_move_that_completes_it() {
    let context = context("KBBvKN", "8x8");
    let position = Position::from_fen(context.ending().variant(), "White: Kc3 Bb3 Be1; Black: Kd7 Ne7").unwrap();
    let web = context.web();
    let concept = formula("advancing_box");
    let mut plies = Vec::new();
    let node = web.node(&position).unwrap();
    web.plies(node, &mut plies);
    let values =
        context.for_moves(Colour::White, [(&concept, None)]).unwrap().moves(plies.iter().map(|&ply| (node, ply)));
    let back = position.orientation(context.ending().group()).inverse();
    let advancing = plies.iter().zip(&values[0]).filter(|(_, value)| **value == 1);
    let squares = BTreeSet::from_iter(advancing.map(|(ply, _)| ply.played.image(Board::STANDARD, back).to));
    let has = |name| squares.contains(&Board::STANDARD.square(name).unwrap());
    assert!(has("g3") && !has("d2") && !has("d4"));
}
