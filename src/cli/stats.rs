//! `endlore stats`

use crate::{
    Result, figures,
    solver::{Colour, SideStats, Zugzwang},
    words::{self, counted, grouped},
};
use clap::Args;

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
        let (stats, json) = figures::stats(&tables, &ending, scoring)?;
        let (full, half): (Vec<&Zugzwang>, Vec<_>) =
            stats.zugzwangs.iter().partition(|zugzwang| zugzwang.is_full_point());
        let spoiled = |turn: Colour, key: &str| grouped(&json[format!("{}_to_move", turn.name())][key]);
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
                rows.push(row("wins spoiled by the rule", &|turn| spoiled(turn, "cursed_wins")));
                rows.push(row("losses saved by the rule", &|turn| spoiled(turn, "blessed_losses")));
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
