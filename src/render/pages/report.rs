//! The report that `mine` writes.

use serde::Serialize;

use super::{
    breakdown::BreakdownView,
    methods::{FurtherView, LessonWords, SoughtView},
    opening::OpeningView,
    parts::GameView,
    rule_cards::TreeView,
    shipped_rules::ShippedRulesView,
};
use crate::{
    Result,
    analysis::findings::{Findings, LongestWin},
    mining::{Context, dataset::Profile},
    render::{
        chart::Picture,
        course::{self, Opening},
        diagram,
        findings::learned_from,
        landmarks::{self, Caption},
        mistakes::WordedMistakes,
        plot::{self, BLUE, Bars},
        templates,
        words::{self, counted, grouped, percent},
    },
    solver::{Colour, SideStats},
};

/// The features that get a plot of their own.
const PLOTTED: usize = 6;

#[derive(Serialize)]
struct ReportView<'a> {
    version: &'static str,
    ending: String,
    title: String,
    board: String,
    fairy_men: Vec<String>,
    scoring: String,

    sought: Option<SoughtView<'a>>,
    further: Vec<FurtherView<'a>>,
    breakdown: Option<BreakdownView<'a>>,
    mistakes: Vec<OpeningView<'a>>,
    shipped_rules: Vec<ShippedRulesView<'a>>,
    landmark_map: Option<String>,
    landmarks: Vec<Caption>,

    sides: [SideView; 2],
    classes: String,
    zugzwangs: String,
    histogram: String,
    longest_win: Option<u32>,
    deepest: Option<DeepestView>,

    learned_from: String,
    features: Vec<FeatureView<'a>>,
    rule_sets: Vec<TreeView<'a>>,
}

/// The page for an ending that has so many symmetry classes, of which its dataset has so many as rows.
pub fn page(context: &Context, findings: &Findings, rows: usize, classes: usize) -> Result<String> {
    let Findings { ending, stats, method, further_methods, .. } = findings;
    let white = stats.side(Colour::White);
    let fairy_men = ending.variant().declared().map(|(letter, man)| format!("{letter} moves as {}", man.betza()));
    let sought_words = method.as_ref().and_then(|method| LessonWords::new(&method.lesson));
    let further_words = Vec::from_iter(further_methods.iter().map(|method| LessonWords::new(&method.lesson)));
    let further = further_methods.iter().zip(&further_words);
    let map = findings.landmarks.as_ref().filter(|map| !map.landmarks.is_empty());
    let mistakes = mistakes(findings)?;
    let view = ReportView {
        version: env!("CARGO_PKG_VERSION"),
        ending: ending.to_string(),
        title: course::title(ending),
        board: ending.board().to_string(),
        fairy_men: fairy_men.collect(),
        scoring: words::scoring(context.scoring()),

        sought: method
            .as_ref()
            .map(|method| SoughtView::new(context.scope(), method, sought_words.as_ref()))
            .transpose()?,
        further: further.map(|(method, words)| FurtherView::new(method, words.as_ref())).collect(),
        breakdown: findings.breakdown.as_ref().map(|breakdown| BreakdownView::new(ending, breakdown)),
        mistakes: mistakes.iter().map(OpeningView::new).collect(),
        shipped_rules: findings.shipped_rules.iter().map(ShippedRulesView::new).collect::<Result<_>>()?,
        landmark_map: map.map(landmarks::drawing).transpose()?,
        landmarks: map.map_or(Vec::new(), Caption::all),

        sides: Colour::BOTH.map(|turn| SideView::new(turn, stats.side(turn))),
        classes: grouped(classes),
        zugzwangs: counted(stats.zugzwangs.len(), "mutual zugzwang"),
        histogram: plot::histogram("depth, in moves", &[Bars { counts: &white.wins_by_depth, colour: BLUE }])?,
        longest_win: white.longest_win,
        deepest: findings.longest_win.as_ref().map(DeepestView::new),

        learned_from: learned_from(rows, classes),
        features: features(&findings.profiles, white.longest_win.unwrap_or(1))?,
        rule_sets: findings.trees.iter().map(TreeView::new).collect(),
    };
    templates::render("report.html", &view)
}

/// The masters' mistakes in attack and then in defence, each as a lesson would open with them.
fn mistakes(findings: &Findings) -> Result<Vec<Opening>> {
    let Some(mistakes) = &findings.mistakes else { return Ok(Vec::new()) };
    let mut openings = Vec::new();
    for side in Colour::BOTH {
        let worded = WordedMistakes::new(&findings.ending, mistakes, side, "master game", None)?;
        if worded.as_ref().is_some_and(|worded| !worded.commonest.is_empty()) {
            openings.push(Opening { mistakes: worded, ..Opening::default() });
        }
    }
    Ok(openings)
}

#[derive(Serialize)]
struct SideView {
    turn: String,
    legal: String,
    /// Wins, draws and losses.
    results: [Tally; 3],
    longest: Option<u32>,
}

#[derive(Serialize)]
struct Tally {
    count: String,
    share: String,
}

impl SideView {
    fn new(turn: Colour, side: &SideStats) -> SideView {
        let tally = |count| Tally { count: grouped(count), share: percent(count, side.legal) };
        SideView {
            turn: turn.to_string(),
            legal: grouped(side.legal),
            results: [side.win, side.draw, side.loss].map(tally),
            longest: side.longest_win,
        }
    }
}

#[derive(Serialize)]
struct DeepestView {
    svg: String,
    charts: Vec<ChartView>,
    strategy_game: Option<GameView>,
    shortest_game: GameView,
}

#[derive(Serialize)]
struct ChartView {
    svg: String,
    caption: String,
}

impl DeepestView {
    fn new(win: &LongestWin) -> DeepestView {
        DeepestView {
            svg: diagram::svg(win.shortest_game.start(), None),
            charts: win
                .charts
                .iter()
                .map(|chart| Picture::from(chart.clone()))
                .map(|picture| ChartView { svg: picture.svg(), caption: picture.caption })
                .collect(),
            strategy_game: win.strategy_game.as_ref().map(GameView::new),
            shortest_game: GameView::new(&win.shortest_game),
        }
    }
}

#[derive(Serialize)]
struct FeatureView<'a> {
    usage: &'a str,
    meaning: &'a str,
    spearman: Option<String>,
    means: String,
    plot: Option<String>,
}

fn features(profiles: &[Profile], deepest: u32) -> Result<Vec<FeatureView<'_>>> {
    let mut views = Vec::new();
    for (place, profile) in profiles.iter().enumerate() {
        let is_plotted = place < PLOTTED && profile.spearman.is_some();
        views.push(FeatureView {
            usage: &profile.usage,
            meaning: &profile.meaning,
            spearman: profile.spearman.map(|spearman| format!("{spearman:+.2}")),
            means: means_at_ends(profile),
            plot: if is_plotted { Some(plot::profile(profile, deepest)?) } else { None },
        });
    }
    Ok(views)
}

/// The mean depth at a feature's least value and at its greatest.
fn means_at_ends(profile: &Profile) -> String {
    let mut means =
        profile.levels.iter().filter_map(|level| level.mean_depth.map(|mean| format!("{mean:.1} at {}", level.value)));
    let ends: Vec<String> = [means.next(), means.next_back()].into_iter().flatten().collect();
    ends.join(", ")
}
