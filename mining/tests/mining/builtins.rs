//! The compiled evaluator against definitions that look at one position at a time.

use std::collections::BTreeSet;

use endlore_mining::concept::BUILTINS;
use endlore_solver::{Colour, Metric, Move, Node, Position, Square};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{TABLES, context, formula, positions, value};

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
        let board = self.0.board();
        let piece = self.0.piece_at(from).unwrap();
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
        let position = self.0;
        let board = self.0.board();
        let turn = self.0.turn();
        let white = position.men()[0].1;
        let black = position.men()[1].1;
        let colour = position.piece_at(x).unwrap().colour;
        let (file, rank) = self.xy(x);
        let (files, ranks) = self.apart(x, black);
        let width = board.files() as i32;
        let height = board.ranks() as i32;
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
        let after = |played| TABLES.value(&position.play(played), Metric::Dtc.into()).unwrap();
        let keeps = |played: &Move| if value.is_win() { after(*played).is_loss() } else { !after(*played).is_win() };
        let passed = Position::of(&position.ending().unwrap(), &position.squares(), !turn).ok();
        let passed = passed.map(|passed| TABLES.value(&passed, Metric::Dtc.into()).unwrap());
        let zugzwang = passed.is_some_and(|own| own.is_loss() && !value.is_win() || !own.is_win() && value.is_loss());
        let skewers = |&from: &Square| {
            let attacked = self.attacks(from, &[]);
            attacked.contains(&own_king) && !attacked.contains(&x) && self.attacks(from, &[own_king]).contains(&x)
        };
        let piece = position.piece_at(x).unwrap();
        let enemy_king = self.of(!colour)[0];
        let forward = colour.forward() as i32;
        let steps = if forward > 0 { height - 1 - rank } else { rank };
        let chase = (self.xy(enemy_king).0 - file).abs().max((self.xy(enemy_king).1 - rank - forward * steps).abs());
        let run = steps - i32::from(steps == height - 2 && height >= 6);
        let worth = [('P', 1), ('N', 3), ('B', 3), ('R', 5), ('Q', 9)].into_iter().find(|own| own.0 == piece.letter);
        let ending = position.ending().unwrap();
        let seen = ending.group().iter().map(|s| [black, white, x].map(|square| s.apply(board, square)));
        let nearest = seen.map(|squares| squares[0]).min().unwrap();
        let is_ahead = |square: Square| (self.xy(square).1 - rank) * colour.forward() as i32 > 0;
        let bars_way = |square: Square| {
            position.piece_at(square).unwrap().is_pawn() && is_ahead(square) && self.apart(x, square).0 <= 1
        };
        let mut cases = vec![
            ("files_apart(x, k) * 30 + ranks_apart(x, k)", files * 30 + ranks),
            ("count(attacks_from(x, x))", attacks.len() as i32),
            ("forks(x)", (self.of(!colour).iter().filter(|man| attacks.contains(man)).count() > 1).into()),
            ("skewered(x)", self.of(!colour).iter().any(skewers).into()),
            ("file(view(k, k)) + rank(view(k, k))", self.xy(nearest).0 + self.xy(nearest).1 + 2),
            ("only_move", (!value.is_loss() && position.moves().into_iter().filter(keeps).count() == 1).into()),
            ("zugzwang", zugzwang.into()),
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
            ("count(ahead(x))", if colour == Colour::White { height - 1 - rank } else { rank }),
            ("count(behind(x))", if colour == Colour::White { rank } else { height - 1 - rank }),
            ("k in ahead(x)", (files == 0 && is_ahead(black)).into()),
            ("k in behind(x)", (files == 0 && !is_ahead(black)).into()),
            ("taxi(x, queening_square(x))", if colour == Colour::White { height - 1 - rank } else { rank }),
            ("rank(queening_square(x))", if colour == Colour::White { height } else { 1 }),
            ("passed(x)", (!self.of(!colour).into_iter().any(bars_way)).into()),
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
        ];
        cases.extend(worth.map(|worth| ("material(x)", worth.1)));
        cases.extend(piece.is_pawn().then_some(("in_square(x)", (chase <= run + i32::from(turn != colour)).into())));
        cases
    }
}

#[test]
fn every_builtin_agrees_with_its_slow_definition() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    // These search, or speak of a move, and have tests of their own below.
    let mut used = String::from("safe( moves_to( fortress( before( after( moved(");
    for (name, board) in
        [("KQvKR", "8x8"), ("KRBvKQ", "5x5"), ("KBBvKR", "4x5"), ("KRPvKP", "4x6"), ("KAvKB", "9x8"), ("KCvK", "17x16")]
    {
        let context = context(name, board);
        let space = context.space();
        let ending = context.ending();
        for (turn, slot) in
            Colour::BOTH.into_iter().flat_map(|turn| (2..ending.men().len()).map(move |slot| (turn, slot)))
        {
            let mut chosen = Vec::new();
            while chosen.len() < 150 {
                // Few rows and many positions in each, so that values kept from row to row are tested too.
                let row = random.random_range(0..12) * space.diagram_rows() / 12 + random.random_range(0..2);
                let cell = row * space.cells() + random.random_range(0..space.cells());
                let lane = random.random_range(0..space.board().squares());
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
            let listed = context.for_positions(turn, formulas.iter().map(|formula| (formula, None))).unwrap();
            let node = |case: &(usize, usize, _, _)| Node { ending: 0, cell: case.0, lane: case.1, turn };
            for (place, values) in listed.nodes(&Vec::from_iter(chosen.iter().map(node))).iter().enumerate() {
                for (found, (_, _, cases, position)) in values.iter().zip(&chosen) {
                    assert_eq!(i32::from(*found), cases[place].1, "{} listed, in {position}", cases[place].0);
                }
            }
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

/// White to move cannot force mate or a winning conversion within so many of his moves.
fn safe_for_black(position: &Position, moves: u32) -> bool {
    let value = |position: Position| TABLES.value(&position, Metric::Dtc.into()).unwrap();
    let answered = |after: Position| {
        let replies = after.moves();
        let holds = |&reply: &Move| match reply.converts() {
            true => !value(after.play(reply)).is_win(),
            false => safe_for_black(&after.play(reply), moves - 1),
        };
        if replies.is_empty() { !after.in_check() } else { replies.iter().any(holds) }
    };
    let is_met = |played: Move| match played.converts() {
        true => !value(position.play(played)).is_loss(),
        false => answered(position.play(played)),
    };
    moves == 0 || position.moves().into_iter().all(is_met)
}

#[test]
fn a_defenders_guard_agrees_with_a_search() {
    for (name, board) in [("KRvKB", "4x3"), ("KPvK", "3x5")] {
        let context = context(name, board);
        for moves in 0..=2 {
            let set = context.select(Colour::White, &formula(&format!("safe({moves}, black)"))).unwrap();
            for position in positions(&context, Colour::White) {
                let (cell, lane) = context.space().place(&position).unwrap();
                assert_eq!(set.has(cell, lane), safe_for_black(&position, moves), "{moves} moves in {position}");
            }
        }
        assert!(context.select(Colour::White, &formula("safe(1, men)")).is_err());
    }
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

#[test]
fn the_moves_between_stored_positions_are_the_legal_ones_and_know_their_before_and_after() {
    for (name, board) in [("KRvKN", "4x4"), ("KPvKP", "3x6"), ("KBBvK", "4x4")] {
        let context = context(name, board);
        let text = "mobility(k) + 9 * distance(K, k)";
        let formulas = [format!("before({text})"), format!("after({text})"), "moved(K) or moved(k)".into()];
        let formulas = formulas.map(|text| formula(&text));
        for turn in Colour::BOTH {
            let listed = context.for_moves(turn, formulas.iter().map(|formula| (formula, None))).unwrap();
            for position in positions(&context, turn).into_iter().step_by(61) {
                let web = context.web();
                let mut plies = Vec::new();
                let node = web.node(&position).unwrap();
                let position = web.position(node).unwrap();
                web.plies(node, &mut plies);
                assert_eq!(Vec::from_iter(plies.iter().map(|ply| ply.played)), position.moves(), "{position}");
                let values = listed.moves(plies.iter().map(|&ply| (node, ply)));
                for (place, ply) in plies.iter().enumerate().filter(|(_, ply)| !ply.played.converts()) {
                    let by_king = position.squares()[..2].contains(&ply.played.from);
                    let [before, after] = [&position, &position.play(ply.played)].map(|own| value(&context, own, text));
                    assert_eq!([0, 1, 2].map(|own| values[own][place]), [before, after, by_king.into()], "{position}");
                }
            }
        }
    }
}

#[test]
fn the_distance_to_a_subgoal_is_one_more_than_after_the_best_move() {
    let context = context("KRvK", "4x4");
    let goal = "safe(1) and corner(k) == 0";
    let formulas = [formula(&format!("moves_to({goal})")), formula(goal)];
    let listed = Colour::BOTH.map(|turn| context.for_positions(turn, formulas.iter().map(|own| (own, None))).unwrap());
    let read = |own: &Position, which: usize| {
        listed[own.turn().index()].positions(std::slice::from_ref(own)).unwrap()[which][0]
    };
    for position in positions(&context, Colour::White) {
        let worst = |after: Position| {
            let distance = |reply: Move| if reply.converts() { -1 } else { read(&after.play(reply), 0) };
            let distances = Vec::from_iter(after.moves().into_iter().map(distance));
            let longest = distances.iter().copied().max().filter(|_| !distances.contains(&-1));
            if read(&after, 1) == 1 { Some(0) } else { longest }
        };
        let best = position.moves().into_iter().filter_map(|played| worst(position.play(played))).min();
        assert_eq!(read(&position, 0), best.map_or(-1, |best| best + 1), "{position}");
    }
}

#[test]
fn a_fortress_is_the_greatest_set_that_black_can_keep_to() {
    let context = context("KRvKB", "4x4");
    let pattern = "distance(k, b) == 1";
    let [inside, held] = [(Colour::White, pattern.into()), (Colour::White, format!("fortress({pattern})"))]
        .map(|(turn, text): (_, String)| context.select(turn, &formula(&text)).unwrap());
    let place =
        |position: &Position| context.space().place(&position.image(position.orientation(context.ending().group())));
    let drawn = |position: &Position| {
        let value = TABLES.value(position, Metric::Dtc.into()).unwrap();
        if position.turn() == Colour::White { !value.is_win() } else { !value.is_loss() }
    };
    let mut kept = positions(&context, Colour::White);
    kept.retain(|own| place(own).is_some_and(|(cell, lane)| inside.has(cell, lane)));
    let all = kept.clone();
    let mut earlier = usize::MAX;
    while std::mem::replace(&mut earlier, kept.len()) > kept.len() {
        let set = BTreeSet::from_iter(kept.iter().map(place));
        let answered = |after: Position| {
            let holds = |reply: Move| {
                if reply.converts() { drawn(&after.play(reply)) } else { set.contains(&place(&after.play(reply))) }
            };
            if after.moves().is_empty() { !after.in_check() } else { after.moves().into_iter().any(holds) }
        };
        kept.retain(|own| {
            own.moves()
                .into_iter()
                .all(|played| if played.converts() { drawn(&own.play(played)) } else { answered(own.play(played)) })
        });
    }
    assert!(!kept.is_empty() && kept.len() < all.len() && kept.iter().all(drawn));
    for position in all {
        let (cell, lane) = place(&position).unwrap();
        assert_eq!(held.has(cell, lane), kept.contains(&position), "{position}");
    }
}
