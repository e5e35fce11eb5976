//! The features that goals are made from, with their values in every position.

use endlore_solver::Colour;

use crate::{
    Context, Error, Feature, Formula, Result,
    concept::Program,
    dataset::{Population, Samples},
    lore::Goal,
    strategy::{Strategy, wording::tests},
};

/// The columns run: guards, general features and concepts, inventions, and last the starting strategy's conditions.
pub(super) struct Vocabulary {
    /// Each column's formula.
    pub usages: Vec<Formula>,
    /// The size that using each column adds.
    pub costs: Vec<usize>,
    /// Every class with Black to move, where goals are tested.
    pub samples: Samples,
    pub first_invention: usize,
    pub first_given: usize,
    pub given: Vec<GivenGoal>,
}

/// One of the starting strategy's goals.
#[derive(Clone)]
pub(super) struct GivenGoal {
    pub goal: Goal,
    /// The column of its condition.
    pub column: usize,
}

impl Vocabulary {
    pub fn new(context: &Context, offered: &[Feature], start: Option<&Strategy>) -> Result<Vocabulary> {
        let scope = context.scope();
        let mut features = Feature::guards();
        features.extend(scope.oracle_free(offered)?);
        let is_familiar =
            |feature: &&Feature| scope.find(&feature.name, usize::MAX).is_some() || feature.name == feature.definition;
        let first_invention = features.iter().take_while(is_familiar).count();
        let first_given = features.len();
        let mut given = Vec::new();
        if let Some(start) = start {
            require_oracle_free(context, start)?;
            for goal in &start.goals {
                given.push(GivenGoal { goal: goal.clone(), column: features.len() });
                features.push(Feature::of(Formula::all(tests(&goal.condition))));
            }
        }
        let samples = Samples::gather(context, Population::new(context, Some(Colour::Black), None)?, &features)?;
        let usages: Vec<Formula> = features.into_iter().map(|feature| feature.usage).collect();
        let costs = usages.iter().map(|usage| scope.size([usage]).max(1)).collect();
        Ok(Vocabulary { usages, costs, samples, first_invention, first_given, given })
    }
}

fn require_oracle_free(context: &Context, start: &Strategy) -> Result<()> {
    let formulas = start.formulas().map(|formula| (formula, None));
    if Program::compile(context.scope(), Colour::Black, formulas)?.is_oracle_free() {
        Ok(())
    } else {
        Err(Error::Input("the starting strategy reads the oracle, and what is induced must not".into()))
    }
}
