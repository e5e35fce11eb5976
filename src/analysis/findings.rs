//! All that mining an ending finds: what its features say, its rules, and a proved strategy.

use super::{
    chart::{Chart, Frame},
    judge::Judge,
    learning::inventions,
    lesson::{self, Chapter},
    method::Course,
    replay::{Replay, shortest_line},
    search::{GoalForm, StrategySearch},
};
use crate::{
    Result,
    mining::{
        Context, Feature,
        dataset::{Population, Profile, Samples},
        induce::Induction,
        landmarks::{self, Map},
        rules::{Assessment, Family, Labels, Learner, Limit, RuleSet},
        strategy::{Agent, Proof},
    },
    solver::{Colour, Metric, Position, Stats},
};

/// The most leaves in each tree, so that the rules fit on a page.
const LEAVES: usize = 10;
/// The share of the classes that a tree is tested on, when it is learned again without them.
const HELD_OUT: f64 = 0.2;
/// With fewer classes than this, too few would be held out to say anything.
const FEWEST_TO_HOLD_OUT: u64 = 10;

/// All that mining an ending for White's wins finds.
#[non_exhaustive]
pub struct Findings {
    /// The table's figures.
    pub stats: Stats,
    /// What each feature says about the depth of White's wins, strongest first.
    pub profiles: Vec<Profile>,
    /// Rules for the result with each side to move, and then for the depth of White's wins.
    pub trees: Vec<LearnedTree>,
    /// Whether the search had invented features as well as those that it was given.
    pub invented: bool,
    /// The search for a strategy.
    pub induction: Induction,
    /// Whether its budget ended before it had made a trial.
    pub untried: bool,
    /// The proof of its best.
    pub proof: Proof,
    /// That strategy as a lesson.
    pub chapters: Vec<Chapter>,
    /// Its lesson as a reader gets it, if it is a plain method.
    pub course: Option<Course>,
    /// Where best play crowds together. None are found under the 50-move rule.
    pub landmarks: Option<Map>,
    /// A close look at one of the longest wins, if White has any win.
    pub longest_win: Option<LongestWin>,
}

/// A small decision tree, learned from every symmetry class.
#[non_exhaustive]
pub struct LearnedTree {
    /// Its leaves, as rules.
    pub set: RuleSet,
    /// Their size.
    pub size: usize,
    /// For each rule, a position on which it is right.
    pub examples: Vec<Position>,
    /// How the same learner does on classes that are held out, if there are enough.
    pub held_out: Option<Assessment>,
}

/// One of the positions that take White longest to win.
#[non_exhaustive]
pub struct LongestWin {
    /// The depth with each man but White's king going round the board, and then the strategy's look-ahead.
    pub charts: Vec<Chart>,
    /// The strategy's game, against the defence that lasts longest.
    pub strategy_game: Replay,
    /// Best play by both sides.
    pub shortest_game: Replay,
}

impl Findings {
    /// Learns rules, and then induces and proves a strategy.
    pub fn new(context: &Context, features: &[Feature], search: &StrategySearch) -> Result<Findings> {
        let stats = context.table()?.stats()?;
        let (profiles, trees) = learn(context, features)?;
        let invents = search.form == GoalForm::Formulas && invention_helps(context, features)?;
        let invented = if invents { inventions(context.scope())? } else { Vec::new() };
        let induction = search.run(context, &[features, &invented].concat(), &|_| Ok(()))?;
        let player = induction.best().strategy.player(context)?;
        let proof = player.prove()?;

        let landmarks =
            (!context.scoring().rule50).then(|| landmarks::find(context, &Default::default())).transpose()?;
        context.report("writing the report");
        let agent = player.agent()?;
        let course = Course::new(&agent, &proof, &[])?;
        let chapters = match &course {
            Some(course) => lesson::method_chapters(&agent, &proof, &course.method)?,
            None => lesson::chapters(&agent, &proof)?,
        };
        let longest_win = stats.side(Colour::White).longest_wins.first();
        let longest_win = longest_win.map(|start| LongestWin::new(&agent, &proof, start)).transpose()?;
        Ok(Findings {
            stats,
            profiles,
            trees,
            invented: !invented.is_empty(),
            untried: search.was_untried(&induction),
            induction,
            proof,
            chapters,
            course,
            landmarks,
            longest_win,
        })
    }
}

/// With five men the inventions would take several times the memory. With one piece alone a short measure wins, and
/// they only distract the search from it. A user who chooses the features gets no others.
fn invention_helps(context: &Context, features: &[Feature]) -> Result<bool> {
    let usual = context.scope().features()?;
    let are_usual = features.iter().map(|feature| &feature.name).eq(usual.iter().map(|feature| &feature.name));
    let men = context.ending().men().len();
    Ok(are_usual && (men == 4 || (men == 3 && context.ending().has_pawns())))
}

/// Profiles the features and learns the rules, holding one side to move in memory at a time.
fn learn(context: &Context, features: &[Feature]) -> Result<(Vec<Profile>, Vec<LearnedTree>)> {
    let features = context.scope().oracle_free(features)?;
    let mut profiles = Vec::new();
    let mut trees = Vec::new();
    let mut depth_tree = None;
    for turn in Colour::BOTH {
        let samples = Samples::gather(context, Population::new(context, Some(turn), None)?, &features)?;
        trees.push(LearnedTree::new(context, &samples, &Labels::result(&samples.values)?, turn)?);
        if turn == Colour::White {
            profiles = samples.profiles();
            depth_tree = Some(LearnedTree::new(context, &samples, &Labels::depth_band(&samples.values)?, turn)?);
        }
    }
    trees.extend(depth_tree);
    trees.retain(|tree| tree.set.rows > 0);
    Ok((profiles, trees))
}

impl LearnedTree {
    fn new(context: &Context, samples: &Samples, labels: &Labels, turn: Colour) -> Result<LearnedTree> {
        context.report(&format!("learning rules: {} with {turn} to move", labels.target));
        let set = RuleSet::learn(&samples.columns, labels, Some(turn), Limit::Leaves(LEAVES));
        let mut examples = Vec::new();
        for rule in &set.rules {
            examples.extend(samples.position(context, rule.example)?);
        }
        let mut held_out = None;
        if set.rules.len() > 1 && set.rows >= FEWEST_TO_HOLD_OUT {
            let mut learner = Learner::new(Family::Tree);
            learner.leaves = Some(LEAVES);
            held_out = Some(learner.hold_out(&samples.columns, labels, HELD_OUT)?);
        }
        Ok(LearnedTree { size: set.size(Some(context.scope()))?, set, examples, held_out })
    }
}

impl LongestWin {
    fn new(agent: &Agent, proof: &Proof, start: &Position) -> Result<LongestWin> {
        let tables = agent.context().tables();
        Ok(LongestWin {
            charts: charts(agent, start)?,
            strategy_game: Replay::explained(agent, start, &agent.longest_game(proof, start)?)?,
            shortest_game: Replay::new(tables, start, &shortest_line(tables, start, Metric::Dtc)?)?,
        })
    }
}

fn charts(agent: &Agent, start: &Position) -> Result<Vec<Chart>> {
    let judge = Judge::new(agent.context().tables(), agent.context().scoring(), None);
    let moving = |man: usize| {
        let (_, square) = start.men()[man];
        Frame::varying(start, &start.board().name(square))
    };
    let mut charts = Vec::new();
    for man in 1..start.men().len() {
        charts.push(Chart::depths(moving(man)?, judge)?);
    }
    charts.push(Chart::look_ahead(moving(1)?, agent)?);
    Ok(charts)
}
