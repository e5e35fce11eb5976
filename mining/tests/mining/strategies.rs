//! Lexical strategies against their definition, and the search for them.

use std::collections::HashMap;

use endlore_mining::{
    Context, Document,
    induce::{Search, induce},
    strategy::Strategy,
};
use endlore_solver::{Colour, Metric, Move, Position};

use crate::{TABLES, context, positions, value};

/// Sound and broken strategies, on boards small enough to search.
pub const CASES: [(&str, &str, &str); 8] = [
    ("KRvK", "5x5", "horizon 4"),
    ("KRvK", "5x5", "horizon 3 goal safe(1) minimise 3 * quadrant(R, k) + taxi(K, k)"),
    ("KRvK", "4x5", "horizon 2 goal edge(k) == 0 and opposition goal true minimise room(k)"),
    (
        "KRvK",
        "4x4",
        "horizon 3 goal corner(k) == 0 holding divides(R) goal safe(1) minimise room(k) holding not check goal safe(0)",
    ),
    ("KRvK", "5x5", "horizon 1 goal safe(2) minimise file(k) - rank(R) + 2 * distance(K, k)"),
    ("KBBvK", "4x4", "horizon 2 goal safe(2) minimise room(k) + distance(K, k)"),
    ("KQvKR", "4x4", "horizon 2 goal safe(1) minimise corner(k) - distance(k, r)"),
    ("KPvKP", "3x6", "horizon 2 goal safe(2) minimise 2 * steps(P) + distance(K, p)"),
];

fn strategy(text: &str) -> Strategy {
    Strategy::from_document(&Document::parse("test", text).unwrap()).unwrap()
}

pub fn white_wins(position: &Position) -> bool {
    let value = TABLES.value(position, Metric::Dtc.into()).unwrap();
    if position.turn() == Colour::White { value.is_win() } else { value.is_loss() }
}

/// Whether Black, to move, is mated or can only convert and lose.
fn finished(position: &Position) -> bool {
    let replies = position.moves();
    if replies.is_empty() {
        position.in_check()
    } else {
        replies.iter().all(|&reply| reply.converts() && white_wins(&position.play(reply)))
    }
}

/// A goal's place, from 1, and its measure. The end of the game is (0, 0).
type Key = (usize, i16);

/// The definition of a lexical strategy, as a search.
struct Searcher<'a> {
    context: &'a Context<'a>,
    strategy: &'a Strategy,
    known: HashMap<(String, String), i16>,
    forced: HashMap<(String, Key, u32), bool>,
}

impl Searcher<'_> {
    fn value(&mut self, position: &Position, text: &str) -> i16 {
        *self.known.entry((position.to_string(), text.into())).or_insert_with(|| value(self.context, position, text))
    }

    /// The keys of all the goals that a position reaches, best first.
    fn keys(&mut self, position: &Position) -> Vec<Key> {
        let mut keys = Vec::from_iter(finished(position).then_some((0, 0)));
        for (place, goal) in self.strategy.goals.iter().enumerate() {
            if self.value(position, goal.condition.text()) == 1 {
                keys.push((place + 1, goal.measure.as_ref().map_or(0, |measure| self.value(position, measure.text()))));
            }
        }
        keys
    }

    /// Whether a move forces a key, or a better one, within so many moves.
    fn forces(&mut self, position: &Position, played: Move, wanted: Key, moves: u32) -> bool {
        let after = position.play(played).with_counters(0, 1);
        if played.converts() {
            return white_wins(&after);
        } else if let Some(&known) = self.forced.get(&(after.to_string(), wanted, moves)) {
            return known;
        }
        let holding = wanted.0.checked_sub(1).and_then(|goal| self.strategy.goals[goal].holding.as_ref());
        let mut forced = self.keys(&after).first().is_some_and(|&key| key <= wanted);
        if !forced
            && moves > 1
            && !after.moves().is_empty()
            && holding.is_none_or(|holding| self.value(&after, holding.text()) == 1)
        {
            forced = after.moves().into_iter().all(|reply| {
                let next = after.play(reply);
                if reply.converts() {
                    white_wins(&next)
                } else {
                    next.moves().into_iter().any(|played| self.forces(&next, played, wanted, moves - 1))
                }
            });
        }
        self.forced.insert((after.to_string(), wanted, moves), forced);
        forced
    }
}

#[test]
fn the_player_heads_for_the_least_goal_measure_and_moves() {
    for (name, board, text) in CASES {
        let context = context(name, board);
        let strategy = strategy(text);
        let player = strategy.player(&context).unwrap();
        let mut searcher =
            Searcher { context: &context, strategy: &strategy, known: HashMap::new(), forced: HashMap::new() };
        let mut keys: Vec<Key> =
            positions(&context, Colour::Black).iter().flat_map(|position| searcher.keys(position)).collect();
        keys.push((0, 0));
        keys.sort_unstable();
        keys.dedup();
        let all = positions(&context, Colour::White);
        for position in all.iter().step_by(all.len() / 150) {
            let canonical = position.image(position.orientation(context.ending().group()));
            let aims = keys.iter().flat_map(|&key| (1..=strategy.horizon).map(move |moves| (key, moves)));
            let mut options = aims.flat_map(|aim| canonical.moves().into_iter().map(move |played| (aim, played)));
            let expected = options.find(|&((key, moves), played)| searcher.forces(&canonical, played, key, moves));
            let found = player.choose(&canonical).unwrap().map(|choice| (choice.played, choice.moves));
            assert_eq!(found, expected.map(|((_, moves), played)| (played, moves)), "{text} in {canonical}");
        }
    }
}

#[test]
fn reading_the_table_or_searching_far_is_not_oracle_free() {
    let context = context("KRvK", "5x5");
    for (goal, oracle_free) in
        [("safe(3)", true), ("safe(4)", false), ("loss minimise depth", false), ("true holding not draw", false)]
    {
        let proof = strategy(&format!("horizon 1 goal {goal}")).player(&context).unwrap().prove().unwrap();
        assert_eq!(proof.oracle_free, oracle_free, "{goal}");
        assert_eq!(proof.path_efficiency == 1.0, goal.contains("depth"), "{goal}");
    }
}

#[test]
fn all_that_a_search_offers_is_proved_and_follows_from_its_seed() {
    for (name, board) in [("KRvK", "6x6"), ("KBNvK", "5x5"), ("KPvK", "5x6"), ("KPvKP", "4x6"), ("KNvK", "4x4")] {
        let context = context(name, board);
        let search = Search { time: None, steps: Some(150), ..Search::new(context.ending()) };
        let [one, again] = [(); 2].map(|()| induce(&context, &context.scope().features().unwrap(), &search).unwrap());
        assert_eq!(one.best().strategy.statements(), again.best().strategy.statements());
        assert_eq!(one.best().strategy.goals.is_empty(), name == "KNvK", "{name}");
        for found in one.frontier {
            let text = found.strategy.write(context.scope(), &[]);
            let proof = strategy(&text).player(&context).unwrap().prove().unwrap();
            assert!(proof.is_complete() && proof.oracle_free && proof.size == found.size, "{text}");
        }
    }
}
