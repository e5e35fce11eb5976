//! Errors, limits and sizes.

use endlore_mining::{Document, Result, Scope, concept::Program, strategy::Strategy};
use endlore_solver::Colour;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// Compiles a KRvK file's goals, and returns their size.
fn size(text: &str) -> Result<usize> {
    let document = Document::parse("x.lore", &format!("ending KRvK\nhorizon 1\n{text}"))?;
    let scope = Scope::new(document.ending.as_ref().unwrap())?.with(&document)?;
    Program::compile(&scope, Colour::Black, document.goals.iter().map(|goal| (&goal.condition, None)))?;
    Ok(Strategy::from_document(&document)?.size(&scope))
}

#[test]
fn errors_point_at_the_text_and_suggest_the_fix() {
    for (text, expected) in [
        ("goal distnace(K, k) < 3", "x.lore:3:6: `distnace` is not defined; did you mean `distance`?"),
        ("goal edge(Q) == 0", "3:11: KRvK has no man `Q`; its men are K k R"),
        ("goal k in {a1, j9}", "3:16: the 8x8 board has no square `j9`"),
        ("goal edge(k) and check", "3:6: expected a condition, but this is a number"),
        ("goal edge(k, R) > 0", "is written `edge(square)`"),
        ("goal check & check", "conditions take `or` and `and`"),
        ("goal (check\n\n", "3:12: expected `)`, but the text ends"),
        ("goal K in a1-c3", "a rectangle is written a1..c3"),
        ("goal check maximise room(k)", "minimise the measure's negative"),
        ("goal turn == white", "`white_to_move`"),
        ("gaol check", "did you mean `goal`?"),
        ("goal check ? 1", "3:12: `?` has no meaning here"),
        ("goal \"open", "not closed"),
        ("goal room(k) * 1000 > 0", "can exceed ±32767"),
        ("goal 99999999999 > 0", "can exceed ±32767"),
        ("define a = b\ndefine b = a\ngoal a", "4:12: `a` is defined in terms of itself"),
        ("define a = 1\ndefine a = 2", "4:1: `a` is defined twice"),
        ("when check then win", "belongs between `rules` and its `otherwise`"),
        ("define win = true", "3:1: `win` belongs to the oracle"),
        ("define lost_within(n) = true", "`lost_within` belongs to the oracle"),
        ("rules result as depth otherwise 1", "`depth` belongs to the oracle"),
        ("goal edge(k) < 1.5", "3:16: formulas about positions take whole numbers"),
        ("horizon 2", "one horizon"),
        ("board 2x2", "3:1: a board has 3 to 40 files"),
    ] {
        let message = size(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
    assert!(Document::parse("x", "lore 3").unwrap_err().to_string().contains("this is lore 3"));
}

#[test]
fn text_past_a_limit_is_refused() {
    let doubling: String = (1..60).map(|n| format!("define d{n}x(m) = d{}x(m) and d{}x(m)\n", n - 1, n - 1)).collect();
    let chain: String = (1..5000).map(|n| format!("define d{n}x = d{}x\n", n - 1)).collect();
    for (text, expected) in [
        (format!("goal {}", "(".repeat(100_000)), "nested more than 64"),
        (format!("goal {}check", "not ".repeat(100_000)), "nested more than 64"),
        (format!("define d0x(m) = attacked(m)\n{doubling}goal d59x(R)"), "past the limit"),
        (format!("define d0x = check\n{chain}goal d4999x"), "nested more than 200"),
        ("goal any(a in board: any(b in board: any(c in board: any(d in board: a == d))))".into(), "past the limit"),
    ] {
        assert!(size(&text).unwrap_err().to_string().contains(expected), "{expected}");
    }
}

#[test]
fn features_that_fit_alone_fit_together_however_often_used() {
    let heavy = |n| format!("define d{n}x = any(a in board: any(b in board: a == b))\n");
    let uses = Vec::from_iter((0..400).map(|n| format!("d{}x", n % 20))).join(" and ");
    assert_eq!(size(&format!("{}goal {uses}", String::from_iter((0..20).map(heavy)))).unwrap(), 480);
}

#[test]
fn size_counts_uses_squares_and_long_constants() {
    for (text, expected) in [
        ("", 0),
        ("goal !check && opposition || false", 2),
        ("goal safe(3) minimise 4 * room(k) + distance(K, k)", 4),
        ("goal 2 <= edge(k) <= 3 holding not check", 2),
        ("goal k in {a1, b2..c3}", 3),
        ("goal room(k) * 300 > 255", 3),
        ("define near(x) = distance(x, k) < 3\ngoal near(K) and near(R)", 4),
        ("goal check minimise 1 * room(k) - (2 + 1) * edge(k) * edge(K)", 5),
        ("define t(a, b) = if a < 2 then (if b < 3 then 7 else 1) else b\ngoal t(file(k), rank(k)) > 2", 6),
        ("define t(K) = if abs(K) < 2 then 1 else 0\ngoal t(edge(k)) > 0", 3),
        ("goal any(x in k: any(y in R: x == y or edge(x) == 0))", 5),
        ("goal abs(abs(abs(room(k) - 30) - 12) - 5) < 2", 3),
        ("define unused = check\ngoal min(m in white: edge(m)) == 0", 2),
    ] {
        assert_eq!(size(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn random_text_never_panics() {
    let words: Vec<&str> =
        "( ) ( ) { } , , : .. in if then else and not + - * | & == < K k R a1 h8 3 0 men s symmetries min count \
         any attacks distance shift safe region between board define = goal \" é"
            .split_whitespace()
            .collect();
    let (mut random, mut accepted) = (ChaCha8Rng::seed_from_u64(3), 0);
    for _ in 0..3000 {
        let text: Vec<&str> = (0..random.random_range(1..7)).map(|_| *words.choose(&mut random).unwrap()).collect();
        accepted += usize::from(size(&format!("goal {}", text.join(" "))).is_ok());
    }
    assert!((20..1000).contains(&accepted), "{accepted}");
}
