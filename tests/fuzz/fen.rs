//! Positions, as FEN, EPD, links and lists of men.

use std::sync::Arc;

use endlore::{
    games::State,
    solver::{Ending, Position, Variant},
};

use crate::fuzzer::{Target, inputs};

const SEEDS: [&str; 11] = [
    "7k/8/8/8/8/8/8/R6K w - - 0 1",
    "7k/8/8/1pP5/8/8/8/K7 w - b6 0 30",
    "8/8/8/3k4/8/8/8/KR6 w KQkq - bm Rb5+; hmvc 37; fmvn 60; c0 \"a; b\";",
    "position fen 8/1P6/8/3k4/8/8/8/K7 w - - 99 1 moves b7b8q d5c5",
    "https://lichess.org/analysis/standard/8/8/8/3k4/8/8/8/KR6_w_-_-_0_1?color=white",
    "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1",
    "r1bq1rk1/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R w KQ - 0 1",
    "8/8/8/3k4/8/8/8/KR6 w - - 0 1|Mate in 15|1. Rb4",
    "White: Ke6 Ra7; Black: Ke8 Be4; Black to move",
    "♔c7 ♙c5 ♚c4 b",
    "12/12/12/12/M11/2K9/11r/1k10 w - - 0 1",
];

fn read_on(variant: &Arc<Variant>, text: &str) -> Result<(), String> {
    // A command's argument may be an ending or a position.
    if let Ok(ending) = Ending::parse(variant, text) {
        assert!(Ending::parse(variant, &ending.to_string()).is_ok(), "an ending's name is not read");
    }
    let start = State::start(variant, Some(text), false).map_err(|error| error.to_string())?;
    let next = start.moves().into_iter().take(3).map(|played| start.play(played));
    for state in next.chain(start.pass()).chain([start.clone()]) {
        let again = State::start(variant, Some(&state.fen()), false).expect("a written FEN is read");
        assert_eq!(again.fen(), state.fen(), "a written FEN is another position");
    }
    if let Ok(position) = Position::from_fen(variant, text) {
        let again = Position::from_fen(variant, &position.to_string()).expect("a written position is read");
        assert_eq!(again.to_string(), position.to_string(), "a written position is another");
        let _ = position.ending();
    }
    Ok(())
}

#[test]
fn positions_are_refused_or_read_again() {
    let standard = Arc::new(Variant::default());
    let wide = Arc::new(Variant::new("12x8".parse().unwrap()));
    let read = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        read_on(&wide, &text).or(read_on(&standard, &text))
    };
    Target {
        name: "fen",
        seeds: inputs(&SEEDS),
        findings: vec![format!("WKe6 BKe8 {}", "v".repeat(1 << 20)).into_bytes()],
        words: "K k Q q R r B N n P p A M / 8 7 3 10 w b - KQkq Hh e3 e6 j10 a0 moves e1g1 hmvc fmvn ; \" | _ %20 %2F + \
            fen= /chess960/ White: Black: WKa1 BPh7 to move BTM ♜ KRvK v 0100.00 ~ [Q]",
        executions: 5000,
        read: &read,
    }
    .fuzz();
}
