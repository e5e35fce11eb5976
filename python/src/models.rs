//! Runs the commands whose players may be models. A model's scores or actions come as an array, since there can be too many for
//! JSON, and are put into the request once it has been read.

use endlore::{
    Error, Result,
    commands::{
        Command, Job, Reply, advise::Advise, chart::Chart, compare::Compare, lesson::Lesson, options::StrategySource,
        prove::Prove, subgoals::Subgoals,
    },
};
use serde_json::{Map, Value};

use crate::request::typed;

/// As [`Job::call`], with the scores of each model that the request names, in order.
pub fn call(
    job: &Job,
    name: &str,
    options: &Map<String, Value>,
    scores: Vec<Vec<f64>>,
    reply: &mut dyn FnMut(&dyn Reply) -> Result<()>,
) -> Result<()> {
    let call = Call { job, options, scores, reply };
    match name {
        "prove" => call.run(|request: &mut Prove| vec![&mut request.choice.strategy]),
        "advise" => call.run(|request: &mut Advise| vec![&mut request.choice.strategy]),
        "lesson" => call.run(|request: &mut Lesson| vec![&mut request.choice.strategy]),
        "subgoals" => call.run(|request: &mut Subgoals| vec![&mut request.choice.strategy]),
        "compare" => call.run(|request: &mut Compare| request.strategies.iter_mut().collect()),
        "chart" => call.run(|request: &mut Chart| request.strategy.iter_mut().collect()),
        _ => Err(Error::Input(format!("`{name}` takes no model"))),
    }
}

struct Call<'a> {
    job: &'a Job,
    options: &'a Map<String, Value>,
    scores: Vec<Vec<f64>>,
    reply: &'a mut dyn FnMut(&dyn Reply) -> Result<()>,
}

impl Call<'_> {
    fn run<C: Command>(self, players: fn(&mut C) -> Vec<&mut StrategySource>) -> Result<()> {
        let mut request: C = typed(self.options)?;
        let mut given = self.scores.into_iter();
        for player in players(&mut request) {
            match player {
                StrategySource::Scores { scores, .. } => *scores = given.next().unwrap_or_default(),
                StrategySource::Actions { actions, .. } => {
                    *actions = given.next().into_iter().flatten().map(|action| action as u32).collect();
                }
                _ => {}
            }
        }
        self.job.run(&request, &mut |response| (self.reply)(&response))
    }
}
