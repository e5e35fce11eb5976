//! What the features say about depth, and small trees for the result and the depth.

use crate::{
    Result,
    mining::{
        Context, Feature,
        dataset::{Population, Profile, Samples},
        rules::{Assessment, Family, Labels, Learner, Limit, RuleSet},
    },
    solver::{Colour, Position},
};

/// The most leaves in each tree, so that the rules fit on a page.
const LEAVES: usize = 10;
/// The share of the classes that a tree is tested on, when it is learned again without them.
const HELD_OUT: f64 = 0.2;
/// With fewer classes than this, too few would be held out to say anything.
const FEWEST_TO_HOLD_OUT: u64 = 10;

/// A small decision tree, learned from the dataset's classes.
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

/// Profiles the features and learns the rules, holding one side to move in memory at a time.
pub(super) fn learn(
    context: &Context,
    features: &[Feature],
    population: &Population,
) -> Result<(Vec<Profile>, Vec<LearnedTree>)> {
    let features = context.scope().oracle_free(features)?;
    let mut profiles = Vec::new();
    let mut trees = Vec::new();
    let mut depth_tree = None;
    for turn in Colour::BOTH {
        let samples = Samples::gather(context, population.with_turn(turn), &features)?;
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
