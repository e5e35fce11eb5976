//! Seeded games through each notation and through PGN, and seeded damage to both.

use std::sync::Arc;

use endlore::{
    games::{Letters, State, scores, write},
    solver::{Position, Variant},
};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

fn chess() -> Arc<Variant> {
    Arc::new(Variant::new("8x8".parse().unwrap()))
}

/// The games in some bytes, each written again, or its error.
fn rewritten(bytes: &[u8]) -> Vec<Result<String, String>> {
    let games = scores(bytes).flat_map(|score| score.unwrap().games(&chess(), &Letters::default()));
    games.map(|game| game.map(|game| write(&game)).map_err(|error| error.to_string())).collect()
}

/// A random game's moves in SAN, after checking that other notations name the same ones.
fn game(random: &mut ChaCha8Rng, fen: Option<&str>) -> String {
    let (mut state, mut text) = (State::start(&chess(), fen, false).unwrap(), String::new());
    text.extend(fen.map(|fen| format!("[FEN \"{fen}\"]\n")));
    for _ in 0..120 {
        let Some(&played) = state.moves().choose(random) else { break };
        let san = state.san(played);
        let spelled = |letters: &str| {
            String::from_iter(
                san.chars().map(|own| "KQRBN".find(own).map_or(own, |at| letters.chars().nth(at).unwrap())),
            )
        };
        for (word, language) in [
            (san.clone(), "en"),
            (state.uci(played), "en"),
            (san.replace(['x', '+', '#', '='], ""), "en"),
            (spelled("♔♕♖♗♘"), "en"),
            (spelled("KQRBS"), "en"),
            (spelled("KDTLS"), "de"),
            (spelled("RDTFC"), "fr"),
        ] {
            let read = state.read(&word, &language.parse().unwrap());
            assert_eq!(read.map(|own| state.uci(own)), Ok(state.uci(played)), "{word} in {}", state.fen());
        }
        text += &format!("{san} ");
        text.extend(random.random_bool(0.05).then_some("{ a comment; (with) [signs] } $1 "));
        state = state.play(played);
    }
    text + "*\n"
}

#[test]
fn every_notation_names_the_same_move_and_written_games_read_the_same() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for fen in [None, Some("4k3/1p4p1/8/2P5/8/8/5P2/4K3 b - - 0 7")].repeat(20) {
        let once = rewritten(game(&mut random, fen).as_bytes());
        assert_eq!(rewritten(once[0].as_ref().unwrap().as_bytes()), once);
    }
}

#[test]
fn any_text_in_tags_and_comments_is_written_so_that_it_reads_again() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    let pieces = ["\"", "\\", "]", "[", "\"]", "{", "}", ";", "%", "\n", " ", "(", "1-0", "[Event \"x\"]", "é", "word"];
    let mut text = || String::from_iter((0..30).map(|_| *pieces.choose(&mut random).unwrap()));
    for _ in 0..300 {
        let mut game =
            scores(&b"1. e4 e5 *"[..]).next().unwrap().unwrap().games(&chess(), &Letters::default()).remove(0).unwrap();
        game.tags.push(("Annotator".into(), text()));
        game.line.add_comment(&text());
        let written = write(&game);
        assert_eq!(rewritten(written.repeat(2).as_bytes()), [Ok(written.clone()), Ok(written)]);
    }
}

#[test]
fn damaged_games_give_games_or_errors_with_a_place() {
    let (mut random, mut refused) = (ChaCha8Rng::seed_from_u64(6), 0);
    let whole = game(&mut random, Some("r3k2r/1p4p1/8/2P5/8/8/5P2/R3K2R w KQkq - 0 1")).into_bytes();
    for _ in 0..1500 {
        let mut bytes = whole.clone();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len());
            bytes[at] = *b"(){}[]\"\n;%$.-=0189abKNPx \xff\xe2\0".choose(&mut random).unwrap();
        }
        for game in rewritten(&bytes) {
            match game {
                Ok(text) => assert_eq!(rewritten(text.as_bytes()), [Ok(text)], "{}", bytes.escape_ascii()),
                Err(error) => refused += usize::from(error.contains("line ")),
            }
        }
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_position_reads_the_same_as_a_list_of_men_and_survives_damage() {
    let (mut random, expected) = (ChaCha8Rng::seed_from_u64(7), "4k3/R7/4K3/8/4b3/8/8/8 w - - 0 1");
    for text in ["White: Ke6 Ra7; Black: Ke8 Be4", "WKe6 WRa7 BKe8 BBe4", "WKe6, WRa7, BKe8, BBe4.", expected] {
        assert_eq!(Position::from_fen(&chess(), text).unwrap().to_string(), expected);
        for _ in 0..500 {
            let mut letters = Vec::from_iter(text.chars());
            letters[random.random_range(0..text.len())] =
                *[' ', ';', ':', 'K', 'k', 'B', 'a', '9', '0', 'é'].choose(&mut random).unwrap();
            if let Ok(position) = Position::from_fen(&chess(), &String::from_iter(letters)) {
                assert_eq!(Position::from_fen(&chess(), &position.to_string()).unwrap().men(), position.men());
            }
        }
    }
}
