//! `endlore stats`

use crate::{
    Result,
    solver::{Colour, Metric, SideStats, Zugzwang},
    words::{self, counted, grouped},
};
use clap::Args;
use serde_json::{Value, json};

use super::{Setup, output::columns};

/// Count an ending's results, depths, longest wins and mutual zugzwangs
#[derive(Args)]
#[command(after_help = "Example:\n  endlore stats KQvKR --board 4x4")]
pub struct Stats {
    /// The ending, White's men first
    ending: String,
    /// The most longest wins, and zugzwangs of each kind, to print; JSON has 100 and all
    #[arg(long, value_name = "N", default_value_t = 5)]
    examples: usize,
}

impl Stats {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let (ending, tables, scoring) = (setup.ending(&self.ending)?, setup.tables(), setup.scoring);
        let stats = tables.table(&ending, scoring)?.stats()?;
        let plain = scoring.rule50.then(|| tables.table(&ending, Metric::Dtc.into())?.stats()).transpose()?;
        // The wins and the losses that the 50-move rule turns into draws.
        let cursed = |turn| {
            plain.as_ref().map(|plain| {
                (plain.side(turn).win - stats.side(turn).win, plain.side(turn).loss - stats.side(turn).loss)
            })
        };
        let (full, half): (Vec<&Zugzwang>, Vec<_>) =
            stats.zugzwangs.iter().partition(|zugzwang| zugzwang.is_full_point());
        let zugzwang = |zugzwang: &Zugzwang| {
            let [white, black] = zugzwang.outcomes;
            json!({"fen": zugzwang.position.to_string(), "white_to_move": white, "black_to_move": black, "full_point": zugzwang.is_full_point()})
        };
        let json = json!({
            "ending": ending.to_string(), "board": ending.board().to_string(), "metric": scoring.metric, "unit": "moves", "rule50": scoring.rule50,
            "white_to_move": side_json(stats.side(Colour::White), cursed(Colour::White)),
            "black_to_move": side_json(stats.side(Colour::Black), cursed(Colour::Black)),
            "mutual_zugzwangs": stats.zugzwangs.len(), "half_point_zugzwangs": half.len(), "full_point_zugzwangs": full.len(),
            "zugzwangs": Vec::from_iter(stats.zugzwangs.iter().map(zugzwang)),
        });
        setup.out.result(&json, || {
            let mut text = format!("{ending} on {}; {}\n\n", ending.board(), words::scoring(scoring));
            let row = |name: &str, cell: &dyn Fn(Colour) -> String| {
                vec![name.into(), cell(Colour::White), cell(Colour::Black)]
            };
            let mut rows = vec![
                row("", &|turn| format!("{turn} to move")),
                row("legal", &|turn| grouped(stats.side(turn).legal)),
                row("win", &|turn| grouped(stats.side(turn).win)),
                row("draw", &|turn| grouped(stats.side(turn).draw)),
                row("loss", &|turn| grouped(stats.side(turn).loss)),
                row("longest win", &|turn| stats.side(turn).longest_win.map_or("-".into(), grouped)),
            ];
            if scoring.rule50 {
                rows.push(row("wins spoiled by the rule", &|turn| grouped(cursed(turn).unwrap_or_default().0)));
                rows.push(row("losses saved by the rule", &|turn| grouped(cursed(turn).unwrap_or_default().1)));
            }
            text += &(columns(&rows, 1..3) + "\n" + &histogram(Colour::BOTH.map(|turn| stats.side(turn))));
            for (turn, side) in Colour::BOTH.map(|turn| (turn, stats.side(turn))) {
                if let Some(depth) = side.longest_win {
                    text += &format!(
                        "\n{turn}'s longest wins, {} of {}, among them:\n",
                        grouped(side.wins_by_depth[&depth]),
                        counted(depth, "move")
                    );
                    text.extend(side.longest_wins.iter().take(self.examples).map(|position| format!("  {position}\n")));
                }
            }
            text += &format!(
                "\n{}: {} half-point, {} full-point\n",
                counted(stats.zugzwangs.len(), "mutual zugzwang"),
                half.len(),
                full.len()
            );
            for Zugzwang { position, outcomes } in
                full.iter().take(self.examples).chain(half.iter().take(self.examples))
            {
                text += &format!(
                    "  {position}  White to move: {}; Black to move: {}\n",
                    outcomes[0].name(),
                    outcomes[1].name()
                );
            }
            text
        })?;
        Ok(0)
    }
}

fn side_json(side: &SideStats, cursed: Option<(u64, u64)>) -> Value {
    let mut json = json!({
        "legal": side.legal, "win": side.win, "draw": side.draw, "loss": side.loss,
        "longest_win": side.longest_win.unwrap_or(0), "longest_win_plies": side.longest_win_plies.unwrap_or(0),
        "wins_by_depth": side.wins_by_depth, "losses_by_depth": side.losses_by_depth,
        "longest_wins": Vec::from_iter(side.longest_wins.iter().map(ToString::to_string)),
    });
    if let Some((wins, losses)) = cursed {
        (json["cursed_wins"], json["blessed_losses"]) = (wins.into(), losses.into());
    }
    json
}

fn histogram([white, black]: [&SideStats; 2]) -> String {
    let all = [
        ("White moves, wins", &white.wins_by_depth),
        ("Black moves, loses", &black.losses_by_depth),
        ("Black moves, wins", &black.wins_by_depth),
        ("White moves, loses", &white.losses_by_depth),
    ];
    let series: Vec<_> = all.into_iter().filter(|(_, counts)| !counts.is_empty()).collect();
    let Some(&deepest) = series.iter().filter_map(|(_, counts)| counts.keys().last()).max() else {
        return String::new();
    };
    let heading = ["depth"].into_iter().chain(series.iter().map(|series| series.0)).map(String::from).collect();
    let row = |depth: u32| {
        let counts = series.iter().map(|(_, counts)| counts.get(&depth).map_or(String::new(), grouped));
        [depth.to_string()].into_iter().chain(counts).collect()
    };
    columns(&[heading].into_iter().chain((0..=deepest).map(row)).collect::<Vec<_>>(), 0..5)
}
