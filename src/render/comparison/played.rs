//! How well each player accounts for real moves, as tables with a column for each.

use super::{
    figures::{points, share, share_within},
    or_dash,
};
use crate::{
    analysis::comparison::{
        Comparison, Entry, Estimate,
        played::{Agreement, Band, Contest, Games, Parting, Played},
    },
    render::words::{columns, counted, grouped, row},
    solver::Colour,
};

/// The positions that are listed for each player.
const LISTED: usize = 3;

/// A table that is being written.
struct Table<'a> {
    players: Vec<&'a Played>,
    rows: Vec<Vec<String>>,
}

/// The figures for some games. The first entry is the shortest path by `dtc`.
pub fn played(comparison: &Comparison, games: &Games) -> String {
    let Comparison { ending, strategies: entries, .. } = comparison;
    let defends = comparison.side == Colour::Black;
    let [side, kind, result] = if defends { ["defending", "drawn", "draw"] } else { ["winning", "won", "win"] };
    let start = if comparison.start.is_some() { ", from the start on" } else { "" };
    let mut text = String::new();
    if !games.unreadable.is_empty() {
        text += &format!("{} could not be read, and had no part in this.\n", counted(games.unreadable.len(), "game"));
    }
    if games.moves == 0 {
        return text
            + &format!("{} has no move by the {side} side in a {kind} position of {ending}{start}.\n", games.file);
    }
    text += &format!(
        "In {} the {side} side made {} of {ending} in {}{start}; {} gave the {result} away.\n\
         Brackets hold 95% intervals, by resampling whole games; fewer than five games give none.\n\n",
        games.file,
        counted(games.moves, "move"),
        counted(games.games, "game"),
        grouped(games.thrown),
    );
    let mut table = Table::new(games, entries);
    table.add_totals(defends);
    table.add_bands("rating", |played| &played.by_rating);
    if !defends {
        table.add_bands("depth", |played| &played.by_depth);
        table.add_partings();
    }
    table.add_equals(if defends { "among moves that hold" } else { "among moves that lose equal depth" });
    text += &columns(&table.rows, 1..usize::MAX);
    text.extend(entries.iter().filter(|_| !defends).filter_map(first_partings));
    text
}

/// The first positions in which a player shares no move with the shortest path, if there are any.
fn first_partings(entry: &Entry) -> Option<String> {
    let positions = &entry.played.as_ref()?.parted.positions;
    let rest = if positions.len() > LISTED { "; --json has the rest" } else { "" };
    let mut text = format!("\nWhere {} shares no move with dtc{rest}:\n", entry.name);
    for Parting { game, fen, played, allowed, optimal, .. } in positions.iter().take(LISTED) {
        let allowed = allowed.join(" ");
        text +=
            &format!("  game {game}  {fen}  {played} was played; it allows {allowed}, against {}\n", optimal.join(" "));
    }
    (!positions.is_empty()).then_some(text)
}

impl<'a> Table<'a> {
    fn new(games: &'a Games, entries: &'a [Entry]) -> Table<'a> {
        let mut names: Vec<String> = Vec::new();
        let mut players = Vec::new();
        for (place, entry) in entries.iter().enumerate() {
            let Some(played) = &entry.played else { continue };
            players.push(played);
            if place > 0 || entry.defends {
                names.push(entry.name.clone());
                continue;
            }
            names.push("shortest by dtc".into());
            for other in &games.other_metrics {
                // In most endings some metrics allow just the same moves, and one column does for those.
                if other.played.lead.is_some_and(|lead| is_difference(&lead)) {
                    names.push(format!("by {}", other.metric));
                    players.push(&other.played);
                } else {
                    names[0] += &format!(", {}", other.metric);
                }
            }
        }
        Table { players, rows: vec![row("", names)] }
    }

    fn add(&mut self, heading: &str, cell: impl Fn(&Played) -> Option<String>) {
        self.rows.push(row(heading, self.players.iter().map(|played| or_dash(cell(played)))));
    }

    fn add_heading(&mut self, heading: &str) {
        self.rows.push(Vec::new());
        self.rows.push(vec![heading.into()]);
    }

    fn add_totals(&mut self, defends: bool) {
        self.add("agreement", |played| agreement(&played.all));
        self.add("chance", |played| played.all.chance.map(share));
        self.add("points above chance", |played| played.all.above_chance.map(points));
        if !defends {
            self.add("lead over dtc", |played| played.lead.filter(is_difference).map(points));
        }
        if self.players.iter().any(|played| played.no_move > 0) {
            self.add("positions with no move", |played| Some(grouped(played.no_move)));
        }
    }

    /// Every player has the same bands, since they judge the same moves.
    fn add_bands(&mut self, noun: &str, bands: fn(&Played) -> &Vec<Band>) {
        let Some(&first) = self.players.first() else { return };
        self.add_heading(&format!("points above chance, by {noun}"));
        for (place, band) in bands(first).iter().enumerate() {
            let heading = format!("  {}: {}", band.band, counted(band.figures.moves, "move"));
            self.add(&heading, |played| bands(played)[place].figures.above_chance.map(points));
        }
    }

    fn add_partings(&mut self) {
        self.add_heading("where it shares no move with dtc");
        self.add("  moves", |played| some_moves(played.parted.player.moves));
        self.add("  played its move", |played| agreement(&played.parted.player));
        self.add("    by chance", |played| played.parted.player.chance.map(share));
        self.add("  played dtc's move", |played| agreement(&played.parted.shortest));
        self.add("    by chance", |played| played.parted.shortest.chance.map(share));
        self.add("  lead over dtc", |played| played.parted.lead.map(points));
    }

    fn add_equals(&mut self, heading: &str) {
        self.add_heading(heading);
        self.add("  it allows only some", |played| some_moves(played.equal_depth.moves));
        self.add("    agreement", |played| agreement(&played.equal_depth));
        self.add("    chance", |played| played.equal_depth.chance.map(share));
        if self.players.iter().all(|played| played.least_effort.is_none()) {
            return;
        }
        self.add("  effort is compared", |played| some_moves(played.least_effort.as_ref()?.any_aim.moves));
        self.add("    played the easier (chance 50%)", |played| easier(&played.least_effort.as_ref()?.any_aim));
        self.add("  and the aim is the same", |played| some_moves(played.least_effort.as_ref()?.same_aim.moves));
        self.add("    played the easier (chance 50%)", |played| easier(&played.least_effort.as_ref()?.same_aim));
        let stop = |played: &Played| {
            Some(played.least_effort.as_ref()?.stopped_at_depth.filter(|&depth| depth > 0)?.to_string())
        };
        if self.players.iter().any(|played| stop(played).is_some()) {
            self.add("  --effort ran out at depth", stop);
        }
    }
}

/// Whether a player differs from the shortest path at all.
fn is_difference(lead: &Estimate) -> bool {
    lead.mean != 0.0 || lead.interval.is_some_and(|[low, high]| low < high)
}

fn some_moves(moves: usize) -> Option<String> {
    (moves > 0).then(|| counted(moves, "move"))
}

fn agreement(figures: &Agreement) -> Option<String> {
    Some(share_within(figures.agreement?, figures.interval))
}

fn easier(contest: &Contest) -> Option<String> {
    contest.easier.map(|easier| share_within(easier.mean, easier.interval))
}
