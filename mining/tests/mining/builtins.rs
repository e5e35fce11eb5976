//! The compiled evaluator against definitions that look at one position at a time.

use std::collections::BTreeSet;

use endlore_mining::concept::BUILTINS;
use endlore_solver::{Colour, Metric, Position, Square};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{TABLES, context, formula, positions};

/// A position's men, with the things that the slow definitions need.
struct Slow<'a>(&'a Position);

impl Slow<'_> {
    fn xy(&self, square: Square) -> (i32, i32) {
        (self.0.board().file(square) as i32, self.0.board().rank(square) as i32)
    }

    fn apart(&self, a: Square, b: Square) -> (i32, i32) {
        ((self.xy(a).0 - self.xy(b).0).abs(), (self.xy(a).1 - self.xy(b).1).abs())
    }

    fn of(&self, colour: Colour) -> Vec<Square> {
        self.0.men().iter().filter(|man| man.0.colour == colour).map(|man| man.1).collect()
    }

    fn attacks(&self, from: Square, absent: &[Square]) -> BTreeSet<Square> {
        let (board, piece) = (self.0.board(), self.0.piece_at(from).unwrap());
        let man = self.0.variant().man(piece.letter).unwrap();
        let leaps =
            if piece.is_pawn() { vec![(-1, piece.colour.forward()), (1, piece.colour.forward())] } else { man.leaps() };
        let mut all: BTreeSet<Square> = leaps.into_iter().filter_map(|leap| board.step(from, leap)).collect();
        for ride in man.rides() {
            for square in board.ray(from, ride) {
                all.insert(square);
                if self.0.piece_at(square).is_some() && !absent.contains(&square) {
                    break;
                }
            }
        }
        all
    }

    fn attacked(&self, square: Square, by: Colour, absent: &[Square]) -> bool {
        self.of(by).into_iter().any(|from| self.attacks(from, absent).contains(&square))
    }

    fn moves(&self) -> BTreeSet<(Square, Square)> {
        self.0.moves().into_iter().map(|played| (played.from, played.to)).collect()
    }

    fn room(&self, colour: Colour) -> usize {
        let king = self.of(colour)[0];
        let open = |&square: &Square| {
            (square == king || self.0.piece_at(square).is_none()) && !self.attacked(square, !colour, &[king])
        };
        let mut reached: Vec<Square> = Vec::new();
        let mut waiting = vec![king];
        while let Some(from) = waiting.pop() {
            let near = |&square: &Square| {
                self.apart(from, square).0 <= 1 && self.apart(from, square).1 <= 1 && !reached.contains(&square)
            };
            let fresh: Vec<Square> = (0..self.0.board().squares()).filter(near).filter(open).collect();
            reached.extend(&fresh);
            waiting.extend(fresh);
        }
        reached.len()
    }

    /// Formulas about the kings and the man `x`, with their values. `own` is the side to move.
    fn cases(&self, x: Square) -> Vec<(&'static str, i32)> {
        let (position, board, turn) = (self.0, self.0.board(), self.0.turn());
        let (white, black, colour) = (position.men()[0].1, position.men()[1].1, position.piece_at(x).unwrap().colour);
        let ((file, rank), (files, ranks)) = (self.xy(x), self.apart(x, black));
        let (width, height) = (board.files() as i32, board.ranks() as i32);
        let margins = (file.min(width - 1 - file), rank.min(height - 1 - rank));
        let light = |square| (self.xy(square).0 + self.xy(square).1) % 2 == 1;
        let taxi = |a, b| self.apart(a, b).0 + self.apart(a, b).1;
        let corners = [0, board.files() - 1, board.squares() - board.files(), board.squares() - 1];
        let own_corner =
            corners.iter().filter(|&&corner| light(corner) == light(x)).map(|&corner| taxi(black, corner)).min();
        let side = |cut: i32, inside: i32, length: i32| {
            if inside == cut {
                length
            } else if inside < cut {
                cut
            } else {
                length - 1 - cut
            }
        };
        let strictly = |middle: i32, a: i32, b: i32| (a - middle) * (b - middle) < 0;
        let in_line = files == 0 || ranks == 0 || files == ranks;
        let own_king = self.of(colour)[0];
        let pins = |&from: &Square| {
            self.attacks(from, &[x]).contains(&own_king) && !self.attacks(from, &[]).contains(&own_king)
        };
        let is_safe = |&&(from, to): &&(Square, Square)| !self.attacked(to, !turn, &[from]);
        let attacks = self.attacks(x, &[]);
        let knight_move = |a, b| self.apart(a, b).0 * self.apart(a, b).1 == 2;
        let two_moves = (0..board.squares()).any(|middle| knight_move(x, middle) && knight_move(middle, black));
        let value = TABLES.value(position, Metric::Dtc.into()).unwrap();
        vec![
            ("100 * file(x) + rank(x)", 100 * (file + 1) + rank + 1),
            ("edge(x) - 20 * corner(x)", margins.0.min(margins.1) - 20 * (margins.0 + margins.1)),
            (
                "(x in edges) + 2 * (x in corners) + 4 * (x in light)",
                i32::from(margins.0.min(margins.1) == 0)
                    + 2 * i32::from(corners.contains(&x))
                    + 4 * i32::from(light(x)),
            ),
            (
                "own_corner(k, x)",
                own_corner.unwrap_or(corners.iter().map(|&corner| taxi(black, corner)).min().unwrap()),
            ),
            ("distance(x, k) * 30 + offset(x, k)", files.max(ranks) * 30 + files.min(ranks)),
            ("taxi(k, attacks(x))", attacks.iter().map(|&square| taxi(black, square)).min().unwrap_or(99)),
            ("min(knight_moves(x, k), 3)", if knight_move(x, black) { 1 } else { 3 - i32::from(two_moves) }),
            ("if in_line(x, k) then count(between(x, k)) else -1", if in_line { files.max(ranks) - 1 } else { -1 }),
            ("same_colour(x, k) or false", (light(x) == light(black)).into()),
            ("quadrant(x, k)", side(file, self.xy(black).0, width) * side(rank, self.xy(black).1, height)),
            (
                "divides(x) and true",
                (strictly(file, self.xy(white).0, self.xy(black).0)
                    || strictly(rank, self.xy(white).1, self.xy(black).1))
                .into(),
            ),
            ("opposition", [(0, 2), (2, 0)].contains(&self.apart(white, black)).into()),
            ("count(attacks(x))", attacks.len() as i32),
            (
                "count(attacks(x, men) - edges)",
                self.attacks(x, &position.squares())
                    .iter()
                    .filter(|&&to| [(1, 1), (-1, -1)].iter().all(|&step| board.step(to, step).is_some()))
                    .count() as i32,
            ),
            (
                "count(shift(attacks(x), 2, -1) & board)",
                attacks.iter().filter(|&&to| board.step(to, (2, -1)).is_some()).count() as i32,
            ),
            ("count(region(x, {x, k}))", 1 + i32::from(files.max(ranks) == 1)),
            (
                "attacked(x) + 2 * defended(x)",
                i32::from(self.attacked(x, !colour, &[])) + 2 * i32::from(self.attacked(x, colour, &[])),
            ),
            ("pinned(x)", self.of(!colour).iter().any(pins).into()),
            ("check + 2 * white_to_move", i32::from(position.in_check()) + 2 * i32::from(turn == Colour::White)),
            ("mobility(own)", self.moves().len() as i32),
            ("count(moves(own))", BTreeSet::from_iter(self.moves().iter().map(|played| played.1)).len() as i32),
            ("safe_mobility(own)", self.moves().iter().filter(is_safe).count() as i32),
            ("room(k)", self.room(Colour::Black) as i32),
            ("room(K)", self.room(Colour::White) as i32),
            ("steps(x)", if colour == Colour::White { height - 1 - rank } else { rank }),
            (
                "sum(m in men: abs(file(m) - 2))",
                position.squares().iter().map(|&square| (self.xy(square).0 - 1).abs()).sum(),
            ),
            (
                "max(s in symmetries: file(s(x)))",
                position.ending().unwrap().group().iter().map(|s| self.xy(s.apply(board, x)).0 + 1).max().unwrap(),
            ),
            (
                "all(q in attacks(x): q != k) and not any(m in black: m in a1..b2)",
                (!attacks.contains(&black)
                    && self.of(Colour::Black).iter().all(|&at| self.xy(at).0 > 1 || self.xy(at).1 > 1))
                .into(),
            ),
            ("win + 2 * draw + 3 * loss + cursed", 3 - value.outcome().unwrap() as i32),
            ("depth", value.depth().map_or(-1, |depth| depth as i32)),
        ]
    }
}

#[test]
fn every_builtin_agrees_with_its_slow_definition() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut used = String::from("safe(");
    for (name, board) in
        [("KQvKR", "8x8"), ("KRBvKQ", "5x5"), ("KBBvKR", "4x5"), ("KRPvKP", "4x6"), ("KAvKB", "9x8"), ("KCvK", "17x16")]
    {
        let context = context(name, board);
        let (space, ending) = (context.space(), context.ending());
        for (turn, slot) in
            Colour::BOTH.into_iter().flat_map(|turn| (2..ending.men().len()).map(move |slot| (turn, slot)))
        {
            let mut chosen = Vec::new();
            while chosen.len() < 150 {
                // Few rows and many positions in each, so that values kept from row to row are tested too.
                let row = random.random_range(0..12) * space.diagram_rows() / 12 + random.random_range(0..2);
                let (cell, lane) = (
                    row * space.cells() + random.random_range(0..space.cells()),
                    random.random_range(0..space.board().squares()),
                );
                if space.legal(turn).has(cell, lane) {
                    let position = space.position(cell, lane, turn).unwrap();
                    chosen.push((cell, lane, Slow(&position).cases(space.diagram(cell, lane)[slot]), position));
                }
            }
            chosen.sort_by_key(|case| case.0);
            let word = |word: &str| match word {
                "x" => ending.slot_name(slot),
                "own" => turn.name().into(),
                other => other.into(),
            };
            let spell = |text: &str| {
                let parts = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
                String::from_iter(
                    parts
                        .map(|part| part.split_at(part.trim_end_matches(|c: char| !c.is_alphanumeric()).len()))
                        .map(|(name, rest)| word(name) + rest),
                )
            };
            let formulas: Vec<_> = chosen[0].2.iter().map(|case| formula(&spell(case.0))).collect();
            used.extend(formulas.iter().map(|formula| formula.text()));
            let prepared = context.prepare(turn, formulas.iter().map(|formula| (formula, None))).unwrap();
            let mut evaluator = prepared.evaluator();
            for run in chosen.chunk_by(|one, other| one.0 / space.cells() == other.0 / space.cells()) {
                let outputs = evaluator.row(run[0].0 / space.cells()).unwrap();
                for (cell, lane, cases, position) in run {
                    for ((text, expected), lanes) in cases.iter().zip(outputs) {
                        let found = lanes[cell % space.cells() * space.board().squares() + lane];
                        assert_eq!(i32::from(found), *expected, "{text} for slot {slot} in {position}");
                    }
                }
            }
        }
    }
    let untested: Vec<_> = BUILTINS.iter().map(|builtin| builtin.name()).filter(|name| !used.contains(name)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

/// Black to move cannot force a draw or a win within so many of his moves.
fn safe(position: &Position, moves: u32) -> bool {
    let won = |position: &Position| TABLES.value(position, Metric::Dtc.into()).unwrap();
    let replies = position.moves();
    let answered = |after: &Position| {
        after.moves().into_iter().any(|played| {
            if played.converts() { won(&after.play(played)).is_loss() } else { safe(&after.play(played), moves - 1) }
        })
    };
    let met = |&reply: &endlore_solver::Move| {
        if reply.converts() { won(&position.play(reply)).is_win() } else { answered(&position.play(reply)) }
    };
    if replies.is_empty() { position.in_check() } else { moves == 0 || replies.iter().all(met) }
}

#[test]
fn safe_agrees_with_a_search() {
    for (name, board) in [("KRvK", "4x4"), ("KQvKR", "4x3"), ("KPvK", "3x5")] {
        let context = context(name, board);
        for moves in 0..=2 {
            let set = context.select(Colour::Black, &formula(&format!("safe({moves})"))).unwrap();
            for position in positions(&context, Colour::Black) {
                let (cell, lane) = context.space().place(&position).unwrap();
                assert_eq!(set.has(cell, lane), safe(&position, moves), "safe({moves}) in {position}");
            }
        }
    }
}

#[test]
fn a_formula_that_names_a_side_of_the_board_is_taken_in_the_canonical_orientation() {
    let context = context("KNNvK", "5x5");
    let set = context.select(Colour::White, &formula("file(white_knight_1) + 2 * rank(k) > 7")).unwrap();
    for (cell, lane) in context.space().legal(Colour::White).members() {
        let position = context.space().position(cell, lane, Colour::White).unwrap();
        let squares = position.image(position.orientation(context.ending().group())).squares();
        assert_eq!(set.has(cell, lane), squares[2] % 5 + 1 + 2 * (squares[1] / 5 + 1) > 7, "{position}");
    }
}
