//! Where one strategy loses depth: at which goals, with the king on which squares, and in what kinds of position.

use std::cmp::Reverse;

use serde::Serialize;

use super::figures;
use crate::{
    analysis::comparison::{Costs, Entry, NamedCost, Typical},
    mining::strategy::Cost,
    render::{
        diagram::{self, Label},
        words::percent,
    },
};

/// The most goals that get a bar.
const MOST_GOALS: usize = 8;

#[derive(Serialize)]
pub(super) struct Section<'a> {
    name: &'a str,
    colour: String,
    summary: String,
    goals: Vec<GoalBar<'a>>,
    king_squares: Option<String>,
    cards: Vec<Card<'a>>,
}

#[derive(Serialize)]
struct GoalBar<'a> {
    name: &'a str,
    /// Its share of all the depth lost, from 0 to 1.
    share: f64,
    words: String,
}

/// A typical difference.
#[derive(Serialize)]
struct Card<'a> {
    board: String,
    played: &'a str,
    optimal: String,
    cost: String,
    goal: &'a str,
    frequency: String,
}

impl<'a> Section<'a> {
    /// There is none for an attack that never differs.
    pub fn new(entry: &'a Entry, colour: String) -> Option<Section<'a>> {
        if entry.defends {
            return Some(Section::of_defence(entry, entry.costs.as_ref()?, colour));
        }
        let costs = entry.costs.as_ref().filter(|costs| costs.total.differing > 0)?;
        let total = costs.total;
        let mut summary = format!("{} of its moves are not optimal", percent(total.differing, total.positions));
        if total.thrown > 0 {
            summary += &format!(", and {} give the win away", percent(total.thrown, total.positions));
        }
        Some(Section {
            name: &entry.name,
            colour,
            summary,
            goals: goal_bars(costs),
            king_squares: Some(king_squares(costs, "depth lost a move", Cost::mean)),
            cards: Card::all(costs),
        })
    }

    /// Which goals decide its moves, and where it loses.
    fn of_defence(entry: &'a Entry, costs: &'a Costs, colour: String) -> Section<'a> {
        let total = costs.total;
        let losing_share =
            |cost: &Cost| (cost.positions > 0).then(|| 100.0 * cost.thrown as f64 / cost.positions as f64);
        let mut goals: Vec<&NamedCost> = costs.by_goal.iter().filter(|goal| goal.cost.positions > 0).collect();
        goals.sort_by_key(|goal| Reverse((goal.cost.thrown, goal.cost.positions)));
        let bar = |NamedCost { name, cost }: &'a NamedCost| {
            let mut words = format!("decides {} of positions", percent(cost.positions, total.positions));
            if cost.thrown > 0 {
                words += &format!(", and loses {} of those", percent(cost.thrown, cost.positions));
            }
            GoalBar { name, share: cost.positions as f64 / total.positions as f64, words }
        };
        Section {
            name: &entry.name,
            colour,
            summary: match total.thrown {
                0 => "none of its moves gives the draw away".into(),
                thrown => format!("{} of its moves give the draw away", percent(thrown, total.positions)),
            },
            goals: goals.into_iter().take(MOST_GOALS).map(bar).collect(),
            king_squares: (total.thrown > 0).then(|| king_squares(costs, "% of moves that lose", losing_share)),
            cards: Card::all(costs),
        }
    }
}

/// The costliest goals, the costliest first.
fn goal_bars(costs: &Costs) -> Vec<GoalBar<'_>> {
    let total = costs.total;
    let mut goals: Vec<&NamedCost> = costs.by_goal.iter().filter(|goal| goal.cost.positions > 0).collect();
    goals.sort_by_key(|goal| Reverse(goal.cost.depth_lost));
    let mut bars = Vec::new();
    for NamedCost { name, cost } in goals.into_iter().take(MOST_GOALS) {
        let words = format!(
            "{} of the depth lost; {:.2} a move, in {} of positions",
            percent(cost.depth_lost, total.depth_lost.max(1)),
            cost.mean().unwrap_or(0.0),
            percent(cost.positions, total.positions),
        );
        bars.push(GoalBar { name, share: cost.depth_lost as f64 / total.depth_lost.max(1) as f64, words });
    }
    bars
}

/// A board with a figure on each square, darker for more.
fn king_squares(costs: &Costs, title: &str, figure: impl Fn(&Cost) -> Option<f64>) -> String {
    let means: Vec<Option<f64>> = costs.by_king_square.iter().map(|square| figure(&square.cost)).collect();
    let greatest = means.iter().flatten().copied().fold(0.0, f64::max);
    let least = means.iter().flatten().copied().fold(greatest, f64::min);
    let decimals = usize::from(greatest < 0.995) + usize::from(greatest < 9.95);
    let written = |mean: &Option<f64>| {
        let text = mean.map_or(String::new(), |mean| format!("{mean:.decimals$}"));
        if decimals == 2 { text.trim_start_matches('0').to_owned() } else { text }
    };
    let texts: Vec<String> = means.iter().map(written).collect();
    let mut labels = Vec::new();
    for (square, (mean, text)) in means.iter().zip(&texts).enumerate() {
        let Some(mean) = mean else { continue };
        let shade = if greatest > least { (mean - least) / (greatest - least) } else { 0.0 };
        let fill = format!("hsl(22,65%,{:.0}%)", 94.0 - 56.0 * shade);
        labels.push(Label { square, text, fill, is_dark: shade > 0.6 });
    }
    diagram::drawing(costs.board, &[], &format!("{title}, by the square of Black's king"), None, &labels)
}

impl<'a> Card<'a> {
    fn all(costs: &'a Costs) -> Vec<Card<'a>> {
        costs.typical.iter().map(|typical| Card::new(typical, costs.total.positions)).collect()
    }

    fn new(Typical { goal, positions, example }: &'a Typical, all_positions: u64) -> Card<'a> {
        let sketch = &example.sketch;
        Card {
            board: diagram::contrasted(&sketch.position, sketch.played, &sketch.optimal),
            played: &example.san,
            optimal: example.optimal.join(" "),
            cost: figures::cost(example.depth_lost),
            goal,
            frequency: format!("as in {} of positions", percent(*positions, all_positions)),
        }
    }
}
