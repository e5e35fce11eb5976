//! Learns rules that count points, as the books' rule of five does.
//!
//! Where many small things decide the answer together, a list needs a rule for each combination of them, and a count
//! needs each only once. Every verdict but the commonest gets a [`Scorecard`], the rarest first.
//!
//! A card is a logistic regression whose terms are searched for. Each step proposes some new terms, picks the best
//! set within the size by a quadratic model of the loss, and keeps it if the true loss falls. Lastly the weights are
//! rounded to a few whole numbers, since each different one adds to the size.

mod card;
mod propose;
mod quadratic;
mod round;
mod search;
mod term;
mod window;

pub(super) use card::Scorecard;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use search::Question;

use super::{
    model::{Case, Model},
    training::Training,
};

/// About the memory that a search takes.
pub(super) fn bytes(training: Training) -> f64 {
    training.bytes() + 40.0 * training.labels.classes.len() as f64 + window::bytes(training.columns.len())
}

/// Scorecards of at most some size together, each the best that so many steps find.
pub(super) fn learn(training: Training, size: usize, steps: u64, seed: u64, report: &dyn Fn(&str)) -> Model {
    let labels = training.labels;
    let mut weights = vec![0.0; labels.class_count()];
    for row in labels.rows() {
        weights[labels.class(row)] += labels.weight(row) as f64;
    }
    let mut classes: Vec<usize> = (0..weights.len()).filter(|&class| weights[class] > 0.0).collect();
    classes.sort_by(|&left, &right| weights[left].total_cmp(&weights[right]));
    let mut model = Model { otherwise: classes.pop().unwrap_or(0), ..Model::default() };

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for (place, &class) in classes.iter().enumerate() {
        // By square roots, a rare verdict gets enough for a card, and leaves most to the common ones.
        let claims: f64 = classes[place..].iter().map(|&later| weights[later].sqrt()).sum();
        let left = size.saturating_sub(model.size_of_scorecards(training));
        let share = (left as f64 * weights[class].sqrt() / claims).round() as usize;

        let is_undecided = |row: usize| model.outlet(|column| training.columns[column].bins[row]) == model.rules.len();
        let question = Question::new(training, class, is_undecided, model.uses().collect());
        let multipliers = round::multipliers_for(share);
        let report = |line: &str| report(&format!("counting points for {}: {line}", labels.names[class]));
        let fit = question.search(share - multipliers, steps, &mut random, &report);
        if let Some(card) = round::rounded(&question, &fit, multipliers, &mut random) {
            model.rules.push(Case { class, ..Case::default() });
            model.scorecards.push(card);
        }
        keep_within(&mut model, size, training);
    }
    model
}

/// Drops the least terms while the size is passed, as a number of more than a byte may make it.
fn keep_within(model: &mut Model, size: usize, training: Training) {
    while model.size_of_scorecards(training) > size
        && let Some(card) = model.scorecards.last_mut()
    {
        if !card.drop_least() {
            model.scorecards.pop();
            model.rules.pop();
        }
    }
}
