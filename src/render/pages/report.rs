//! The report that `mine` writes.

use serde::Serialize;

use super::{
    course::CourseView,
    parts::{ChapterView, GameView},
    rule_cards::TreeView,
};
use crate::{
    Result,
    analysis::{
        findings::{Findings, LongestWin},
        frontier::frontier,
        proof::ProofFigures,
    },
    mining::{Context, dataset::Profile, strategy::Proof},
    render::{
        chart::Picture,
        course::WordedCourse,
        diagram,
        landmarks::{self, Caption},
        lesson::WordedChapter,
        plot::{self, BLUE, Bars, ORANGE},
        proof, templates,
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
    board: String,
    fairy_men: Vec<String>,
    scoring: String,

    sides: [SideView; 2],
    rows: String,
    zugzwangs: String,
    histogram: String,
    longest_win: Option<u32>,
    deepest: Option<DeepestView>,
    features: Vec<FeatureView<'a>>,
    rule_sets: Vec<TreeView<'a>>,

    proof: ProofFigures,
    verdict: String,
    cost: String,
    against_search: String,
    why_search_only: String,
    course: Option<CourseView<'a>>,
    chapters: Vec<ChapterView>,
    landmark_map: Option<String>,
    landmarks: Vec<Caption>,
    frontier: String,
    frontier_plot: String,
    strategy: String,
    comparison: [Contrast; 5],
    lengths: String,
}

/// The page for an ending whose dataset has so many rows.
pub fn page(context: &Context, findings: &Findings, rows: usize) -> Result<String> {
    let Findings { stats, proof, induction, .. } = findings;
    let ending = context.ending();
    let white = stats.side(Colour::White);
    let frontier = frontier(induction);
    let fairy_men = ending.variant().declared().map(|(letter, man)| format!("{letter} moves as {}", man.betza()));
    let chapters =
        findings.chapters.iter().map(|chapter| ChapterView::new(&WordedChapter::new(chapter, proof), &chapter.game));
    let lengths = [Bars { counts: &proof.games, colour: ORANGE }, Bars { counts: &proof.shortest_games, colour: BLUE }];
    let worded_course = findings.course.as_ref().map(|course| WordedCourse::new(course, proof));
    let map = findings.landmarks.as_ref().filter(|map| !map.landmarks.is_empty());
    let view = ReportView {
        version: env!("CARGO_PKG_VERSION"),
        ending: ending.to_string(),
        board: ending.board().to_string(),
        fairy_men: fairy_men.collect(),
        scoring: words::scoring(context.scoring()),

        sides: Colour::BOTH.map(|turn| SideView::new(turn, stats.side(turn))),
        rows: grouped(rows),
        zugzwangs: counted(stats.zugzwangs.len(), "mutual zugzwang"),
        histogram: plot::histogram("depth, in moves", &[Bars { counts: &white.wins_by_depth, colour: BLUE }])?,
        longest_win: white.longest_win,
        deepest: findings.longest_win.as_ref().map(DeepestView::new),
        features: features(&findings.profiles, white.longest_win.unwrap_or(1))?,
        rule_sets: findings.trees.iter().map(TreeView::new).collect(),

        proof: proof::figures(proof),
        verdict: proof::verdict(proof),
        cost: proof::cost(proof),
        against_search: proof::against_search(proof),
        why_search_only: crate::render::findings::why_search_only(findings),
        course: findings
            .course
            .as_ref()
            .zip(worded_course.as_ref())
            .map(|(course, words)| CourseView::new(course, words)),
        chapters: if worded_course.is_some() { Vec::new() } else { chapters.collect() },
        landmark_map: map.map(landmarks::drawing).transpose()?,
        landmarks: map.map_or(Vec::new(), Caption::all),
        frontier: proof::frontier(&frontier, proof.not_plain.is_none()),
        frontier_plot: plot::frontier(&frontier)?,
        strategy: induction.best().strategy.write(context.scope(), &[]),
        comparison: contrasts(proof),
        lengths: plot::histogram("game length, in White's moves", &lengths)?,
    };
    templates::render("report.html", &view)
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
    strategy_game: GameView,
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
            strategy_game: GameView::new(&win.strategy_game),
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

/// One figure, for the strategy and for the shortest path.
#[derive(Serialize)]
struct Contrast {
    name: &'static str,
    strategy: String,
    shortest: String,
}

fn contrasts(proof: &Proof) -> [Contrast; 5] {
    let (longest, mean) = proof.shortest_path();
    let contrast = |name, strategy, shortest| Contrast { name, strategy, shortest };
    [
        contrast("Look-ahead", proof.horizon.to_string(), longest.to_string()),
        contrast("Longest game", proof.longest_game().to_string(), longest.to_string()),
        contrast("Mean game", format!("{:.2}", proof.mean_game()), format!("{mean:.2}")),
        contrast("Path efficiency", format!("{:.3}", proof.path_efficiency), "1".into()),
        contrast("Roycroft's ratio", format!("{:.3}", proof.roycroft_ratio), "1".into()),
    ]
}
