//! Games, in each notation.

use std::sync::Arc;

use endlore::{
    games::{Game, Letters, scores, write},
    solver::Variant,
};

use crate::fuzzer::{Target, inputs};

const SEEDS: [&str; 7] = [
    "[Event \"A \\\"cup\\\"\"]\n[White \"Réti\"]\n[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 {a comment} Nc6 $1 3. Bc4 Bc5 4. O-O 1-0\n",
    "[FEN \"6k1/8/5K2/8/8/8/8/R7 w - - 0 1\"] 1. Rh1!+- (1. Ra7 Kh8 (1... Kf8 2. Ra8#) 2. Kg6) 1... Kf8 ; note\n2. Rh8# 1-0",
    "1. P-K4 P-K4 2. Kt-KB3 Kt-QB3 3. B-Kt5 P-QR3 4. B x Kt QP x B 5. Castles ½-½\n\n1. d4 -- 2. ♘f3 d7d5 *",
    "[FEN \"8/1P6/8/8/5p2/8/4P2k/K7 w - - 0 60\"]\r\n\r\n60. e4 fxe3 e.p. 61. b8=Q ch Kg2 {[%clk 0:01:00]} *\r\n",
    "[Result \"0-0\"]\n\n0-0\n\n% escaped\n[Event \"B\"]\n{first {nested} words} 1. f3 e5 2. g4?? Qh4# 0-1 {resigns}",
    "[Board \"4x4\"]\n[FEN \"k3/4/4/1R1K w\"]\n1. Kc2 (1. Rb3 Kb4 {illegal}) Ka3 *",
    "[Variant \"Chess960\"]\n[FEN \"1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 0 1\"]\n1. O-O-O Rg2 *",
];

fn games(variant: &Arc<Variant>, bytes: &[u8]) -> Vec<Result<Game, String>> {
    let each = scores(bytes).flat_map(|score| score.unwrap().games(variant, &Letters::default()));
    each.map(|game| game.map_err(|error| error.to_string())).collect()
}

fn read(variant: &Arc<Variant>, bytes: &[u8]) -> Result<(), String> {
    let found = games(variant, bytes);
    for game in found.iter().flatten() {
        let text = write(game);
        match &games(variant, text.as_bytes())[..] {
            [Ok(again)] => assert!(write(again) == text, "a written game changes"),
            [Err(error)] => panic!("a written game is refused: {error}"),
            _ => panic!("a written game is split or lost"),
        }
    }
    found.into_iter().try_for_each(|game| game.map(drop))
}

#[test]
fn games_are_refused_or_read_again() {
    let variant = Arc::new(Variant::default());
    Target {
        name: "pgn",
        seeds: inputs(&SEEDS),
        findings: vec![format!("1. e4 {{{}}} *", "word\u{feff} \u{feff}word ".repeat(40)).into_bytes()],
        words: "( ) { } [ ] \" \\ ; % $ $1 . ... 1. 2... ! ?! +- ± = + # x - -- Z0 O-O 0-0 1-0 0-1 1/2-1/2 ½ * e4 Nf3 Kb2 \
            a8=N P-Q4 R(1)-Q1 QxP ♕ ch e.p. N Event FEN Result Board Variant SetUp [Event\t\"x\"] [Board\t\"9x9\"] \n\n",
        executions: 3000,
        read: &|bytes| read(&variant, bytes),
    }
    .fuzz();
}
