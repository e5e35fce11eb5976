//! Landmarks, against traffic that is worked out one position at a time from the table's own probes.

use std::{collections::HashMap, sync::Arc};

use endlore_mining::{
    Context, Document, Scope,
    landmarks::{Map, Options, Pattern, find},
};
use endlore_solver::{Colour, Ending, Metric, Position, Variant};

use crate::{TABLES, context, formula, positions};

fn general(context: &Context) -> Map {
    find(context, &Options { general: true, ..Options::default() }).unwrap()
}

/// The share of the best lines from a position that show each pattern with Black to move.
struct SlowTraffic<'a> {
    context: &'a Context<'a>,
    patterns: Vec<&'a Pattern>,
    known: HashMap<String, Vec<f64>>,
}

impl SlowTraffic<'_> {
    fn from(&mut self, position: &Position) -> Vec<f64> {
        let key = position.clone().with_counters(0, 1).to_string();
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let scoring = self.context.scoring();
        let mut moves = TABLES.probe(position, scoring).unwrap().moves;
        moves.retain(|probed| probed.optimal);
        let mut shares = vec![0.0; self.patterns.len()];
        for probed in &moves {
            if probed.played.converts() || (scoring.metric == Metric::Dtz && position.resets_clock(probed.played)) {
                continue;
            }
            for (share, later) in shares.iter_mut().zip(self.from(&position.play(probed.played))) {
                *share += later / moves.len() as f64;
            }
        }
        for (share, pattern) in shares.iter_mut().zip(&self.patterns) {
            if position.turn() == Colour::Black && pattern.holds(position) {
                *share = 1.0;
            }
        }
        self.known.insert(key, shares.clone());
        shares
    }
}

/// Every position on the full board with a side to move.
fn unfolded(context: &Context, turn: Colour) -> Vec<Position> {
    let mut all = HashMap::new();
    for position in positions(context, turn) {
        for &symmetry in context.ending().group() {
            let image = position.image(symmetry);
            all.insert(image.squares(), image);
        }
    }
    all.into_values().collect()
}

#[test]
fn exact_traffic_is_the_share_of_all_best_lines() {
    for (name, board, metric) in [
        ("KRvK", "5x5", Metric::Dtc),
        ("KBBvK", "4x4", Metric::Dtc),
        ("KRvKN", "4x4", Metric::Dtm),
        ("KPvK", "5x6", Metric::Dtz),
        ("KPvKP", "3x6", Metric::Dtc),
    ] {
        let ending = Ending::parse(&Arc::new(Variant::new(board.parse().unwrap())), name).unwrap();
        let context = Context::new(&TABLES, Scope::new(&ending).unwrap(), metric.into()).unwrap();
        let map = general(&context);
        assert!(map.is_exact && !map.landmarks.is_empty(), "{name}");

        let mut starts = unfolded(&context, Colour::White);
        starts.retain(|start| {
            let value = TABLES.value(start, metric.into()).unwrap();
            value.is_win() && value.depth() >= map.least_depth
        });
        assert_eq!(starts.len() as u64, map.starts, "{name}");
        let patterns = map.landmarks.iter().map(|landmark| &landmark.pattern).collect();
        let mut slow = SlowTraffic { context: &context, patterns, known: HashMap::new() };
        let shares: Vec<Vec<f64>> = starts.iter().map(|start| slow.from(start)).collect();
        for (place, landmark) in map.landmarks.iter().enumerate() {
            let traffic = shares.iter().map(|shares| shares[place]).sum::<f64>() / starts.len() as f64;
            assert!((landmark.traffic - traffic).abs() < 1e-9, "{name} {}: {traffic}", landmark.pattern);
        }
    }
}

#[test]
fn a_printed_pattern_selects_the_positions_that_show_it() {
    let mut slides = false;
    let mut leaves_out = false;
    for (name, board) in [("KBBvK", "4x4"), ("KRvKN", "5x4"), ("KPvK", "6x6"), ("KPPvK", "4x5"), ("KRvKP", "4x5")] {
        let context = context(name, board);
        let all = unfolded(&context, Colour::Black);
        for landmark in general(&context).landmarks {
            let pattern = &landmark.pattern;
            let text = pattern.formula().on_one_line().to_string();
            let selected = context.select(Colour::Black, &formula(&text)).unwrap();
            let shown = all.iter().filter(|position| pattern.holds(position)).count();
            assert_eq!(context.space().count(&selected), shown as u64, "{name}: {text}");
            assert!(pattern.men().iter().all(|man| landmark.position.men().contains(man)), "{name}: {text}");
            slides |= pattern.slides();
            leaves_out |= pattern.men().len() < context.ending().men().len();
        }
    }
    assert!(slides && leaves_out);
}

#[test]
fn lines_are_best_play_and_ways_lead_down() {
    let context = context("KBNvK", "6x6");
    let map = general(&context);
    assert!(map.landmarks.is_sorted_by(|a, b| a.traffic >= b.traffic));
    assert!(map.landmarks.iter().any(|landmark| !landmark.leads_to.is_empty()));
    for landmark in &map.landmarks {
        assert_eq!(landmark.line.len(), 2 * landmark.depth as usize);
        let mut position = landmark.position.clone();
        for &played in &landmark.line {
            let moves = TABLES.probe(&position, context.scoring()).unwrap().moves;
            assert!(moves.iter().any(|probed| probed.played == played && probed.optimal), "{position}");
            position = position.play(played);
        }
        assert!(position.is_mate());
        assert!(landmark.leads_to.iter().all(|way| map.landmarks[way.landmark].depth < landmark.depth));
    }
}

#[test]
fn only_a_concept_that_picks_a_landmark_out_is_its_name() {
    let plain = context("KRvK", "6x6");
    let busiest = general(&plain).landmarks.remove(0);
    let text = format!(
        "define anywhere \"it holds almost always\" = distance(K, k) <= 4\ndefine my_find \"mine\" = {}",
        busiest.pattern.formula()
    );
    let scope = plain.scope().clone().with(&Document::parse("test", &text).unwrap()).unwrap();
    let context = Context::new(&TABLES, scope, plain.scoring()).unwrap();

    let map = find(&context, &Options::default()).unwrap();
    let titles: Vec<&str> = map.landmarks.iter().flat_map(|landmark| &landmark.name).map(|name| &*name.title).collect();
    assert_eq!(titles, ["my find"]);
    assert!(general(&context).landmarks.iter().all(|landmark| landmark.name.is_none()));
}
