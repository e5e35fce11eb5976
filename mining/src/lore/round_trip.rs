//! Seeded property tests: whatever is printed or built reads back as the same value.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    Band, Bounds, Diagram, Document, Expr, Form, Formula, Gauge, Operator, Post, Quantifier, Term, Test, Zone, label,
    print, quoted,
};

/// Among the names are quantifiers, and the words that only some statements treat as keywords.
const NAMES: [&str; 12] =
    ["K", "k", "room", "é_1", "min", "count", "over", "within", "side", "play", "diagram", "seek"];
const LABELS: [&str; 8] = ["win", "7", "007", "3 to 5", "goal", "a \"b\" \\ # c", "two\nlines", ""];

struct Generator(ChaCha8Rng);

impl Generator {
    fn new() -> Generator {
        Generator(ChaCha8Rng::seed_from_u64(14))
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *items.choose(&mut self.0).unwrap()
    }

    fn several<T>(&mut self, least: usize, make: impl Fn(&mut Generator) -> T) -> Vec<T> {
        (0..self.0.random_range(least..=least + 2)).map(|_| make(self)).collect()
    }

    fn expr(&mut self, depth: u32) -> Expr {
        let inner = |generator: &mut Generator| generator.expr(depth - 1);
        let form = match self.0.random_range(0..if depth == 0 { 4 } else { 16 }) {
            0 => Form::Number(self.pick(&[0, 1, 300, i64::MAX])),
            1 => Form::Rectangle("a1".into(), "c3".into()),
            2 | 3 => Form::Use(self.pick(&NAMES).into(), vec![]),
            4 | 5 => Form::Use(self.pick(&NAMES).into(), self.several(1, inner)),
            6 => Form::Set(self.several(0, inner)),
            7 => Form::Not(inner(self).into()),
            8 => Form::Negative(inner(self).into()),
            9 => Form::If([inner(self), inner(self), inner(self)].into()),
            10 => Form::Over(self.pick(&Quantifier::ALL), "x".into(), [inner(self), inner(self)].into()),
            11 => Form::Diagram(self.diagram().into()),
            _ => {
                let level = self.pick(&Operator::ALL).precedence();
                let peers = Vec::from_iter(Operator::ALL.into_iter().filter(|peer| peer.precedence() == level));
                Form::joining(inner(self), self.several(1, |generator| (generator.pick(&peers), inner(generator))))
            }
        };
        Expr::new(form, 0..0)
    }

    fn zone(&mut self, gauges: &[Gauge]) -> Zone {
        let mut zone = Zone::default();
        for &gauge in gauges {
            let low = self.0.random_range(if gauge == Gauge::File { 1 } else { -7 }..30);
            let (least, greatest) = match (gauge, self.0.random_range(0..8)) {
                (Gauge::Colour, 0) => (Some(1), None),
                (Gauge::Colour, 1) => (None, Some(0)),
                (Gauge::Colour, _) | (_, 3..) => continue,
                (_, 0) => (Some(low), None),
                (_, 1) => (None, Some(low)),
                _ => (Some(low), Some(low + self.0.random_range(0..2))),
            };
            zone.bands.push(Band { gauge, least, greatest });
        }
        zone
    }

    fn diagram(&mut self) -> Diagram {
        let gauges = [&Gauge::ABSOLUTE[..], &Gauge::RELATIVE].concat();
        let post =
            |generator: &mut Generator| Post { man: generator.pick(&['K', 'b', 'P']), zone: generator.zone(&gauges) };
        Diagram {
            anchor: self.pick(&['k', 'P']),
            posts: self.several(0, post),
            pen: self.zone(&Gauge::ABSOLUTE[1..]),
            check: self.pick(&[None, Some(true), Some(false)]),
        }
    }

    fn formula(&mut self) -> Formula {
        parse(&print::expression(&self.expr(2)))
    }

    /// Fills a pattern: `F` is a formula, `Q` a quotation and `L` a label, and a part in `[]` may be left out.
    fn fill(&mut self, pattern: &str) -> String {
        let mut text = String::new();
        let mut is_left_out = false;
        for character in pattern.chars() {
            match character {
                '[' => is_left_out = self.0.random(),
                ']' => is_left_out = false,
                _ if is_left_out => {}
                'F' => text += self.formula().bracketed().text(),
                'Q' => text += &quoted(self.pick(&LABELS)),
                'L' => text += &label(self.pick(&LABELS)),
                _ => text.push(character),
            }
        }
        text + "\n"
    }

    fn document(&mut self) -> String {
        let mut text = self.fill("[ending KRvK\nboard 6x5\n][symmetry none ][start F ][horizon 9]");
        for _ in 0..self.0.random_range(0..12) {
            let pattern = self.pick(&[
                "define name[(a, b)] [Q] = F",
                "feature name [Q] = F",
                "side black",
                "goal [Q] F [holding F] [minimise F]",
                "goal [Q] F seek least F[, greatest F] [holding F]",
                "stage [Q] F [minimize F] [holding F]",
                "prefer capture [within 3] [prefer KRvK] [prefer mate] [prefer promotion]",
                "advice [Q] [when F] play F [minimise F]",
                "advice [Q] [when F] force F within 2 [holding F]",
                "avoid [Q] F",
                "search 4 [evaluate F]",
                "oracle dtm [skill 80] [seed 5]",
                "rules L [for black] [as name] [when F then L] [define inner = F] [when F then L] [otherwise L]",
                "estimate L [for white] = F [over 10]",
            ]);
            text += &self.fill(pattern);
        }
        text
    }
}

fn parse(text: &str) -> Formula {
    Formula::parse("test", text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Some text without one pair of round brackets, for each pair that it has.
fn without_each_pair(text: &str) -> Vec<String> {
    let mut opened = Vec::new();
    let mut shorter = Vec::new();
    for (at, character) in text.char_indices() {
        if character == '(' {
            opened.push(at);
        } else if character == ')' {
            let open = opened.pop().unwrap();
            shorter.push(format!("{} {} {}", &text[..open], &text[open + 1..at], &text[at + 1..]));
        }
    }
    shorter
}

#[test]
fn printed_expressions_read_back_the_same_and_need_every_bracket() {
    let mut generator = Generator::new();
    for _ in 0..3000 {
        let expr = generator.expr(3);
        let text = print::expression(&expr);
        assert_eq!(parse(&text).expr, expr, "{text}");
        for shorter in without_each_pair(&text) {
            assert!(!Formula::parse("test", &shorter).is_ok_and(|formula| formula.expr == expr), "{text}");
        }
    }
}

#[test]
fn printed_documents_read_back_the_same() {
    let mut generator = Generator::new();
    for _ in 0..500 {
        let document = Document::parse("generated", &generator.document()).unwrap();
        let printed = document.print();
        assert!(Document::parse("printed", &printed).unwrap() == document, "{}\n{printed}", document.text());
    }
}

/// Checks that a formula is what its text says, and so is each of its parts.
fn assert_agrees_with_its_text(formula: &Formula) {
    assert_eq!(&parse(formula.text()), formula, "{formula}");
    for part in formula.expr.form.parts() {
        assert_agrees_with_its_text(&formula.part(part));
    }
}

#[test]
fn built_formulas_are_what_their_text_says() {
    let mut generator = Generator::new();
    for _ in 0..2000 {
        let [a, b, c] = std::array::from_fn(|_| generator.formula());
        let built = match generator.0.random_range(0..8) {
            0 => Formula::all([a, !b, c]),
            1 => Formula::any([a, Formula::all([b, c])]),
            2 => a + b * -c,
            3 => a * b - c,
            4 => a.between(b, c),
            5 => Formula::choice(a, b, c).at_least(Formula::number(-2)),
            6 => Formula::call("min", [a, b.equals(c)]),
            _ => Formula::weighted_sum([Term::new(-1, a), Term::new(4, b), Term::new(-2, c)]),
        };
        assert_agrees_with_its_text(&built);
    }
}

#[test]
fn tests_terms_and_conjuncts_come_apart_as_they_were_joined() {
    let mut generator = Generator::new();
    for _ in 0..500 {
        let ranges = [Bounds::at_least(-1), Bounds::at_most(4), Bounds::exactly(0), Bounds::between(-3, 2)];
        let tests = generator.several(1, |generator| Test::new(generator.formula(), generator.pick(&ranges)));
        let joined = parse(Formula::all(tests.iter().map(Test::formula)).text());
        assert_eq!(Vec::from_iter(joined.conjuncts().iter().filter_map(Formula::as_test)), tests, "{joined}");

        let weights = [-7, -1, 1, 2];
        let terms =
            generator.several(1, |generator| Term::new(generator.pick(&weights), generator.formula().bracketed()));
        assert_eq!(parse(Formula::weighted_sum(terms.clone()).text()).terms(), terms);
    }
}
