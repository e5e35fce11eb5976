//! The method that is sought for the whole of an ending, and those that are shipped for its parts and for its defence.

use super::LongestWin;
use crate::{
    Result,
    analysis::{
        learning::inventions,
        lesson::{self, Chapter},
        method::Course,
        search::{GoalForm, StrategySearch},
        strategies::{Recipe, further_methods},
    },
    mining::{
        Context, Document, Feature,
        induce::Induction,
        strategy::{Agent, Proof},
    },
    solver::Metric,
};

/// A strategy's proof, and its lesson.
#[non_exhaustive]
pub struct ProvedLesson {
    /// The proof.
    pub proof: Proof,
    /// The lesson as a reader gets it, if the strategy is a plain method.
    pub course: Option<Course>,
    /// Otherwise, a chapter for each statement.
    pub chapters: Vec<Chapter>,
}

/// What a search for a way to win the whole ending found.
#[non_exhaustive]
pub struct SoughtMethod {
    /// Whether it had invented features as well as those that it was given.
    pub invented: bool,
    /// The search.
    pub induction: Induction,
    /// Whether its budget ended before it had made a trial.
    pub untried: bool,
    /// Its best strategy, proved and taught.
    pub lesson: ProvedLesson,
}

/// A shipped defence, or a shipped method for a part of the ending.
#[non_exhaustive]
pub struct FurtherMethod {
    /// Its file, under the name that commands take.
    pub document: Document,
    /// It is proved again, and taught.
    pub lesson: ProvedLesson,
}

impl ProvedLesson {
    fn new(agent: &Agent, proof: Proof) -> Result<ProvedLesson> {
        let course = Course::new(agent, &proof, &[])?;
        let chapters = if course.is_some() { Vec::new() } else { lesson::chapters(agent, &proof)? };
        Ok(ProvedLesson { proof, course, chapters })
    }
}

impl SoughtMethod {
    /// Searches, proves the best, and lets it play the longest win.
    pub(super) fn new(
        context: &Context,
        features: &[Feature],
        search: &StrategySearch,
        longest_win: Option<&mut LongestWin>,
    ) -> Result<SoughtMethod> {
        let invents = search.form == GoalForm::Formulas && invention_helps(context, features)?;
        let invented = if invents { inventions(context.scope())? } else { Vec::new() };
        let induction = search.run(context, &[features, &invented].concat(), &|_| Ok(()))?;
        let player = induction.best().strategy.player(context)?;
        let proof = player.prove()?;
        let agent = player.agent()?;
        if let Some(win) = longest_win {
            win.play(&agent, &proof)?;
        }
        let lesson = ProvedLesson::new(&agent, proof)?;
        Ok(SoughtMethod { invented: !invented.is_empty(), untried: search.was_untried(&induction), induction, lesson })
    }
}

impl FurtherMethod {
    /// All that are shipped for a context's ending. Each is played in its own terms, so no concept of the user's alters it.
    pub(super) fn all(context: &Context) -> Result<Vec<FurtherMethod>> {
        let mut methods = Vec::new();
        for document in further_methods(context.ending())? {
            context.report(&format!("proving {}", document.name()));
            let recipe = Recipe::written(document.clone(), context.ending().clone(), Metric::Dtc.into());
            let (plan, own_context) = recipe.load(context.tables())?;
            let agent = plan.agent(&own_context)?;
            methods.push(FurtherMethod { document, lesson: ProvedLesson::new(&agent, agent.prove()?)? });
        }
        Ok(methods)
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
