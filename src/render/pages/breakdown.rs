//! What the macros of `breakdown.html` show: the results by the pawn's square, and the named positions.

use serde::Serialize;

use crate::{
    analysis::findings::{Breakdown, ByTurn, Claim, Maxim, NamedPosition, PawnResults, Tally, Trial},
    render::{
        diagram,
        results::{PawnGrid, once_corrected, precision, share},
        words::{capitalised, grouped, percent},
    },
    solver::{Colour, Ending},
};

/// A concept that holds in more than this share of the quiet positions is a row of a table. No one board shows it.
const BROAD: f64 = 0.04;
/// Black's wins are given beside White's if he has more than this share of the quiet positions.
const NOTABLE: f64 = 0.01;

#[derive(Serialize)]
pub(super) struct BreakdownView<'a> {
    pawns: Vec<PawnView>,
    black_wins_often: bool,
    /// The named positions that a board can show.
    pictures: Vec<NamedView<'a>>,
    /// The broad ones.
    placings: Vec<NamedView<'a>>,
    quiet: [TallyView; 2],
    trials: Vec<TrialView<'a>>,
}

#[derive(Serialize)]
struct TrialView<'a> {
    #[serde(flatten)]
    maxim: &'a Maxim,
    positions: String,
    right: String,
    right_if_quiet: String,
    /// Each kind's share of the exceptions.
    shares: Vec<String>,
    once_corrected: String,
    svg: Option<String>,
    caption: &'static str,
}

#[derive(Serialize)]
struct PawnView {
    side: String,
    headings: Vec<String>,
    /// For each side to move.
    tables: [Vec<RankView>; 2],
}

#[derive(Serialize)]
struct RankView {
    heading: String,
    cells: Vec<TallyView>,
}

#[derive(Serialize)]
struct NamedView<'a> {
    name: &'a str,
    title: String,
    meaning: String,
    is_quiet: bool,
    /// Its share of the quiet positions.
    extent: String,
    tallies: [TallyView; 2],
    svg: String,
    verdict: String,
}

#[derive(Serialize)]
struct TallyView {
    turn: String,
    positions: String,
    white_wins: ShareView,
    draws: ShareView,
    black_wins: ShareView,
}

#[derive(Serialize)]
struct ShareView {
    words: String,
    /// From 0 to 100.
    points: f64,
}

impl<'a> BreakdownView<'a> {
    pub fn new(ending: &Ending, breakdown: &'a Breakdown) -> BreakdownView<'a> {
        let quiet = breakdown.quiet.either();
        let is_picture = |named: &&NamedPosition| {
            named.is_from_book || named.results.either().total() as f64 <= BROAD * quiet.total() as f64
        };
        let (pictures, placings): (Vec<_>, Vec<_>) = breakdown.named_positions.iter().partition(is_picture);
        let views =
            |named: Vec<&'a NamedPosition>| named.into_iter().map(|named| NamedView::new(named, quiet)).collect();
        BreakdownView {
            pawns: breakdown.pawns.iter().map(|pawn| PawnView::new(ending, pawn)).collect(),
            black_wins_often: quiet.black_wins as f64 > NOTABLE * quiet.total() as f64,
            pictures: views(pictures),
            placings: views(placings),
            quiet: TallyView::both(&breakdown.quiet),
            trials: breakdown.rules_of_thumb.iter().map(TrialView::new).collect(),
        }
    }
}

impl TrialView<'_> {
    fn new(trial: &Trial) -> TrialView<'_> {
        TrialView {
            maxim: &trial.maxim,
            positions: grouped(trial.all.positions),
            right: precision(trial.all),
            right_if_quiet: precision(trial.quiet),
            shares: trial.exceptions_by_kind.iter().map(|&count| percent(count, trial.all.exceptions)).collect(),
            once_corrected: once_corrected(trial),
            svg: trial.example.as_ref().map(|example| diagram::svg(example, None)),
            caption: match trial.maxim.claim {
                Claim::Win => "White to move does not win",
                Claim::Draw => "Black to move loses",
            },
        }
    }
}

impl PawnView {
    fn new(ending: &Ending, pawn: &PawnResults) -> PawnView {
        let grid = PawnGrid::new(ending, pawn);
        let table = |turn| {
            let mut ranks = Vec::new();
            for rank in &grid.rows {
                let cells = rank.cells.iter().map(|cell| TallyView::new(cell, turn)).collect();
                ranks.push(RankView { heading: rank.heading.clone(), cells });
            }
            ranks
        };
        PawnView { side: pawn.side.to_string(), tables: Colour::BOTH.map(table), headings: grid.headings }
    }
}

impl<'a> NamedView<'a> {
    fn new(named: &'a NamedPosition, quiet: Tally) -> NamedView<'a> {
        let turn = named.example.turn();
        NamedView {
            name: &named.name,
            title: capitalised(&named.title),
            meaning: capitalised(&named.meaning),
            is_quiet: named.quiet,
            extent: percent(named.results.either().total(), quiet.total()),
            tallies: TallyView::both(&named.results),
            svg: diagram::svg(&named.example, None),
            verdict: match named.example_winner {
                Some(winner) if winner == turn => format!("{turn} to move wins"),
                Some(_) => format!("{turn} to move loses"),
                None => format!("{turn} to move: drawn"),
            },
        }
    }
}

impl TallyView {
    fn both(results: &ByTurn) -> [TallyView; 2] {
        Colour::BOTH.map(|turn| TallyView::new(results, turn))
    }

    fn new(results: &ByTurn, turn: Colour) -> TallyView {
        let tally = results.turn(turn);
        let view = |winner| ShareView {
            words: share(tally, winner),
            points: (1000.0 * tally.won_by(winner) as f64 / tally.total().max(1) as f64).round() / 10.0,
        };
        TallyView {
            turn: turn.to_string(),
            positions: grouped(tally.total()),
            white_wins: view(Some(Colour::White)),
            draws: view(None),
            black_wins: view(Some(Colour::Black)),
        }
    }
}
