//! The shipped concepts of the practical endings, on positions of the kind that books print.

use std::collections::HashMap;

use endlore_solver::{Board, Position, Variant};

use crate::{context, formula};

struct Case {
    position: Position,
    condition: &'static str,
}

fn cases() -> Vec<Case> {
    let variant = Variant::new(Board::STANDARD).into();
    let case = |line: &'static str| {
        let [fen, _result, condition] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        Case { position: Position::from_fen(&variant, fen).unwrap(), condition }
    };
    include_str!("textbook.tsv").lines().filter(|line| !line.starts_with('#')).map(case).collect()
}

#[test]
fn concepts_hold_where_the_books_say_on_either_wing() {
    let mut contexts = HashMap::new();
    let mut wrong = Vec::new();
    for Case { position, condition } in cases() {
        let ending = position.ending().unwrap();
        let context = contexts.entry(ending.to_string()).or_insert_with(|| context(&ending.to_string(), "8x8"));
        let images: Vec<Position> = ending.group().iter().map(|&symmetry| position.image(symmetry)).collect();
        let compiled = context.for_few_positions(position.turn(), [(&formula(condition), None)]).unwrap();
        if compiled.positions(&images).unwrap()[0].contains(&0) {
            wrong.push(format!("{position}: {condition}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
