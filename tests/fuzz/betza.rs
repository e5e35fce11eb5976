//! Declarations of men, in Betza notation.

use std::sync::Arc;

use endlore::solver::{Colour, Piece, Position, Reach, Variant};

use crate::fuzzer::{Target, inputs};

fn read(bytes: &[u8]) -> Result<(), String> {
    let mut variant = Variant::new("5x4".parse().unwrap());
    variant.declare(&String::from_utf8_lossy(bytes)).map_err(|error| error.to_string())?;
    let Some((letter, man)) = variant.declared().next() else { return Ok(()) };

    let mut again = Variant::new(variant.board());
    again.declare(&format!("{letter}={}", man.betza())).expect("its normal form is read");
    assert_eq!(again, variant, "its normal form is another man");

    Reach::new(&variant, Piece { colour: Colour::White, letter });
    let fen = format!("4k/5/1{letter}3/K4 b");
    let position = Position::from_fen(&Arc::new(variant), &fen).expect("a legal position");
    for played in position.moves() {
        position.play(played).moves();
    }
    Ok(())
}

#[test]
fn declarations_are_refused_or_read_again() {
    Target {
        name: "betza",
        seeds: inputs(&["X=WF", "x=NN", "Y=1,2+0,3", "Z=(1,4)(2,3)0", "U=RLJ", "W = F0 DD; K", "E=BN"]),
        findings: vec![format!("X={}", "QN".repeat(1 << 18)).into_bytes()],
        words: "W F D N A H C Z G L J K R B Q m c f ( ) , + ; = 0 (1,2) (0,0) (255,255) 3,1 X V P",
        executions: 3000,
        read: &read,
    }
    .fuzz();
}
