//! Figures from the literature, recomputed by independent solvers.

use endlore_solver::{Colour, Metric, Position};

use crate::{ending, tables};

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

#[test]
fn published_counts_depths_and_positions_hold() {
    let (tables, _folder) = tables();
    for row in rows(include_str!("endings.tsv")) {
        let stats = |metric: Metric| tables.table(&ending(row[0], row[1]), metric.into()).unwrap().stats().unwrap();
        let dtc = stats(Metric::Dtc);
        let white = dtc.side(Colour::White);
        let dtm = if row[5] == "-" { None } else { stats(Metric::Dtm).side(Colour::White).longest_win };
        let found = [
            white.legal,
            white.win,
            white.longest_win.unwrap().into(),
            dtm.unwrap_or(0).into(),
            dtc.zugzwangs.len() as u64,
        ];
        for (expected, found) in row[2..].iter().zip(found).filter(|pair| *pair.0 != "-") {
            assert_eq!(*expected, found.to_string(), "{row:?}");
        }
        let wins: Vec<u64> = white.wins_by_depth.values().copied().collect();
        if row[0] == "KBBvKN" {
            assert_eq!(wins[59..], [1_077_144, 461_192, 104_208, 11_216, 3_616, 1_136, 256]);
            assert_eq!(white.longest_wins.len(), 32);
        } else if row[0] == "KRvKB" {
            assert_eq!(wins[..9], [3_016_528, 608_432, 57_216, 24_064, 16_976, 14_024, 11_416, 8_376, 6_568]);
            assert_eq!(wins[9..], [6_144, 6_112, 4_224, 2_336, 1_568, 1_272, 1_256, 416, 232]);
        }
    }
    for row in rows(include_str!("positions.tsv")) {
        let position = Position::from_fen(ending("KvK", row[0]).variant(), row[1]).unwrap();
        let (board, scoring) = (position.board(), row[2].parse::<Metric>().unwrap().into());
        let probe = tables.probe(&position, scoring).unwrap();
        assert_eq!(
            [probe.value.outcome().unwrap().name(), &probe.value.depth().unwrap().to_string()],
            row[3..5],
            "{row:?}"
        );
        if let Some(expected) = row.get(5) {
            let spell = |probed: &endlore_solver::ProbedMove| {
                Some(format!("{}{} {}", board.name(probed.played.from), board.name(probed.played.to), probed.depth?))
            };
            assert!(probe.moves.iter().filter_map(spell).any(|found| found == *expected), "{row:?}");
        }
        let line = tables.best_line(&position, scoring).unwrap();
        assert!(line.iter().fold(position, |position, &played| position.play(played)).is_mate(), "{row:?}");
    }
}

#[test]
fn chancellor_and_archbishop_against_amazon_has_two_full_point_zugzwangs() {
    let (tables, _folder) = tables();
    let stats = tables.table(&ending("KCAvKM", "8x8"), Metric::Dtc.into()).unwrap().stats().unwrap();
    assert_eq!(stats.zugzwangs.iter().filter(|zugzwang| zugzwang.is_full_point()).count(), 2);
}

#[test]
fn either_colouring_has_the_same_figures_and_file() {
    let (tables, _folder) = tables();
    let [one, other] = ["KRvKN", "KNvKR"].map(|name| tables.table(&ending(name, "5x5"), Metric::Dtc.into()).unwrap());
    let (ours, theirs) = (one.stats().unwrap(), other.stats().unwrap());
    assert_eq!(one.path(), other.path());
    assert_eq!(ours.side(Colour::White).wins_by_depth, theirs.side(Colour::Black).wins_by_depth);
    for position in &theirs.side(Colour::Black).longest_wins {
        assert_eq!(tables.value(position, Metric::Dtc.into()).unwrap().depth(), ours.side(Colour::White).longest_win);
    }
}
