//! The format of `summary.json`. A later release may add keys, and keeps all of these.

use std::time::Duration;

use serde::Serialize;

use super::FILES;
use crate::{
    analysis::{
        findings::{Breakdown, Findings, FurtherMethod, LearnedTree, ShippedRules},
        frontier::{FrontierPoint, frontier},
        learning::CheckedRules,
        proof::ProofFigures,
    },
    mining::{Context, dataset::Profile},
    render,
    solver::{Colour, Metric, SideStats},
};

const FORMAT: u32 = 1;

/// The main figures of a mined ending.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub format: u32,
    /// The ending, White's men first.
    pub ending: String,
    /// Its board, as in `8x8`.
    pub board: String,
    /// What the table's depths count to.
    pub metric: Metric,
    /// What they are counted in: the winner's `moves`.
    pub unit: &'static str,
    /// Whether the table applies the 50-move rule.
    pub rule50: bool,
    /// The results with White to move.
    pub white_to_move: SideSummary,
    /// The results with Black to move.
    pub black_to_move: SideSummary,
    /// The mutual zugzwangs, up to symmetry.
    pub mutual_zugzwangs: usize,
    /// The results by the pawn's square and in named positions, unless White wins all but a few.
    pub breakdown: Option<Breakdown>,
    /// The shape of `positions.parquet`.
    pub dataset: DatasetSummary,
    /// The features, with those that say most about depth first.
    pub features: Vec<FeatureSummary>,
    /// The rule sets of `rules.lore`.
    pub rules: Vec<RulesSummary>,
    /// The shipped rules, checked again.
    pub shipped_rules: Vec<ShippedRulesSummary>,
    /// The proof of `strategy.lore`, unless no method was sought and none is shipped.
    pub strategy: Option<ProofFigures>,
    /// The shipped methods for parts of the ending, and then its shipped defences.
    pub methods: Vec<MethodSummary>,
    /// The search that found it.
    pub search: SearchSummary,
    /// The names of the files in the folder.
    pub files: [&'static str; 5],
    /// The time taken, with that of any solving.
    pub seconds: f64,
}

/// Counts of the positions with one side to move, over the full board.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SideSummary {
    /// All of them.
    pub legal: u64,
    /// Those that it wins.
    pub win: u64,
    /// Those that are drawn.
    pub draw: u64,
    /// Those that it loses.
    pub loss: u64,
    /// The greatest depth of its wins, or 0 if it has none.
    pub longest_win: u32,
}

/// The shape of a dataset.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DatasetSummary {
    /// Each is one symmetry class.
    pub rows: usize,
    /// Whether they are a uniform sample.
    pub sampled: bool,
    /// The symmetry classes of the whole ending.
    pub classes: usize,
    /// The columns' names, in order.
    pub columns: Vec<String>,
}

/// What a feature says about the depth of White's wins.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FeatureSummary {
    /// Its column's name.
    pub name: String,
    /// Its rank correlation with the depth, unless it never changes.
    pub spearman: Option<f64>,
}

/// How large a rule set is, and how often it is wrong.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RulesSummary {
    /// What it predicts.
    pub target: String,
    /// The side to move that it is for.
    pub turn: Option<Colour>,
    /// The classes that it was learned from.
    pub rows: u64,
    /// Those on which it is wrong.
    pub errors: u64,
    /// Those on which the commonest answer is wrong.
    pub baseline_errors: u64,
    /// How many rules it has.
    pub rules: usize,
    /// Their size.
    pub size: usize,
}

/// A shipped file of rules, checked again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ShippedRulesSummary {
    /// The name that `check` takes it by.
    pub name: String,
    /// What `check --weight` says of each of its statements.
    pub statements: Vec<CheckedRules>,
}

/// A shipped method, proved again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MethodSummary {
    /// The name that commands take it by.
    pub name: String,
    /// Its proof.
    #[serde(flatten)]
    pub proof: ProofFigures,
}

/// What it takes to repeat a search, and what else it found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SearchSummary {
    /// The seed of its random choices.
    pub seed: u64,
    /// The trials that it made.
    pub steps: u64,
    /// The least size found for each horizon.
    pub frontier: Vec<FrontierPoint>,
}

impl Summary {
    pub(super) fn new(
        context: &Context,
        findings: &Findings,
        dataset: DatasetSummary,
        seed: u64,
        elapsed: Duration,
    ) -> Summary {
        let stats = &findings.stats;
        Summary {
            format: FORMAT,
            ending: context.ending().to_string(),
            board: context.ending().board().to_string(),
            metric: context.scoring().metric,
            unit: "moves",
            rule50: context.scoring().rule50,
            white_to_move: SideSummary::new(stats.side(Colour::White)),
            black_to_move: SideSummary::new(stats.side(Colour::Black)),
            mutual_zugzwangs: stats.zugzwangs.len(),
            breakdown: findings.breakdown.clone(),
            dataset,
            features: findings.profiles.iter().map(FeatureSummary::new).collect(),
            rules: findings.trees.iter().map(RulesSummary::new).collect(),
            shipped_rules: findings.shipped_rules.iter().map(ShippedRulesSummary::new).collect(),
            strategy: findings.lessons().next().map(|lesson| render::proof::figures(&lesson.proof)),
            methods: findings.further_methods.iter().map(MethodSummary::new).collect(),
            search: SearchSummary::new(findings, seed),
            files: FILES,
            seconds: elapsed.as_secs_f64(),
        }
    }
}

impl ShippedRulesSummary {
    fn new(rules: &ShippedRules) -> ShippedRulesSummary {
        let statements = rules.statements.iter().map(CheckedRules::weighted).collect();
        ShippedRulesSummary { name: rules.document.name().into(), statements }
    }
}

impl MethodSummary {
    fn new(method: &FurtherMethod) -> MethodSummary {
        MethodSummary { name: method.document.name().into(), proof: render::proof::figures(&method.lesson.proof) }
    }
}

impl SearchSummary {
    fn new(findings: &Findings, seed: u64) -> SearchSummary {
        let induction = findings.method.as_ref().map(|method| &method.induction);
        SearchSummary {
            seed,
            steps: induction.map_or(0, |induction| induction.steps),
            frontier: induction.map_or(Vec::new(), frontier),
        }
    }
}

impl SideSummary {
    fn new(side: &SideStats) -> SideSummary {
        let SideStats { legal, win, draw, loss, longest_win, .. } = *side;
        SideSummary { legal, win, draw, loss, longest_win: longest_win.unwrap_or(0) }
    }
}

impl FeatureSummary {
    fn new(profile: &Profile) -> FeatureSummary {
        FeatureSummary { name: profile.name.clone(), spearman: profile.spearman }
    }
}

impl RulesSummary {
    fn new(LearnedTree { set, size, .. }: &LearnedTree) -> RulesSummary {
        RulesSummary {
            target: set.target.clone(),
            turn: set.turn,
            rows: set.rows,
            errors: set.errors,
            baseline_errors: set.baseline_errors,
            rules: set.rules.len(),
            size: *size,
        }
    }
}
