//! The lesson of a plain method in words, for the terminal, a page and a lichess study.

mod commentary;
mod preface;
mod study;

use serde::Serialize;

pub use self::{commentary::Commentary, study::pgn};
pub(super) use self::{
    preface::title,
    study::{titled, variation},
};
use super::{
    method::{self, WordedStage},
    words::percent,
};
use crate::{
    analysis::method::{Course, Method, Unit},
    mining::strategy::Proof,
};

/// The sequels that are named for one goal.
const MOST_SEQUELS: usize = 2;

/// The lesson of a plain method.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedCourse {
    /// The ending in words, such as "Bishop and knight against king".
    pub title: String,
    /// What the method is, and that it is proved.
    pub claim: String,
    /// How to use it, in a few short paragraphs.
    pub instructions: Vec<String>,
    /// The endings that its games pass into, which the reader must know too.
    pub rests_on: Vec<String>,
    /// The same as a sentence.
    pub foundation: String,
    /// How the shares of play were counted.
    pub sample: String,
    /// The busy goals in the order in which a game meets them, and then the finish.
    pub main: Vec<WordedUnit>,
    /// The rare goals.
    pub appendix: Vec<WordedUnit>,
}

/// One goal as it is taught. The finish is goal 0.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedUnit {
    /// Its name, purpose, share and picture.
    #[serde(flatten)]
    pub stage: WordedStage,
    /// "Goal 3", or "Finish".
    pub label: String,
    /// What most often follows it, such as "goal 2 (80%)".
    pub leads_to: Vec<String>,
    /// Whatever else the reader must know of it.
    pub notes: Vec<String>,
    /// Its model line, unless White never heads for it.
    #[serde(flatten)]
    pub commentary: Option<Commentary>,
}

impl WordedCourse {
    /// The proof is that of the course's method.
    pub fn new(course: &Course, proof: &Proof) -> WordedCourse {
        let method = &course.method;
        let stages = method::stages(method, &course.scope);
        let worded = |unit: &Unit| WordedUnit::new(method, unit, &stages);
        WordedCourse {
            title: preface::title(&method.ending),
            claim: preface::claim(method, proof),
            instructions: preface::instructions(course),
            rests_on: method.conversions.iter().map(|conversion| conversion.ending.to_string()).collect(),
            foundation: preface::foundation(method),
            sample: method::sample(method),
            main: course.main.iter().map(worded).collect(),
            appendix: course.appendix.iter().map(worded).collect(),
        }
    }

    /// The lesson for a terminal.
    pub fn text(&self) -> String {
        let mut text = format!("{}\n{}\n\nHow to use it\n", self.title, self.claim);
        text.extend(self.instructions.iter().map(|paragraph| format!("  - {paragraph}\n")));
        text += &format!("  - {}\n\nThe map, in the order of a game\n", self.foundation);
        let row = |unit: &WordedUnit| {
            let next =
                if unit.leads_to.is_empty() { String::new() } else { format!("then {}", unit.leads_to.join(" or ")) };
            vec![format!("  {}", unit.label), unit.stage.percent.clone(), unit.stage.name.clone(), next]
        };
        text += &super::words::columns(&Vec::from_iter(self.main.iter().map(row)), 1..2);
        text += &format!("{}\n", self.sample);
        text += "A picture shows a typical position with the squares that Black's king could walk to as o, and then each zone as *.\n";
        text.extend(self.main.iter().map(WordedUnit::text));
        if !self.appendix.is_empty() {
            text += "\nAppendix: the rare goals\n";
        }
        text.extend(self.appendix.iter().map(WordedUnit::text));
        text
    }
}

impl WordedUnit {
    fn new(method: &Method, unit: &Unit, stages: &[WordedStage]) -> WordedUnit {
        let usage = method.usage(unit.goal);
        let mut leads_to = Vec::new();
        for sequel in usage.sequels.iter().take(MOST_SEQUELS).filter(|sequel| 10 * sequel.games >= usage.games) {
            let next = sequel.goal.map_or("the finish".into(), |place| format!("goal {}", place + 1));
            let share = percent(sequel.games, usage.games);
            leads_to.push(format!("{next} ({}%)", share.split(['.', '%']).next().unwrap_or_default()));
        }
        WordedUnit {
            stage: unit.goal.map_or_else(|| method::finish(method), |place| stages[place].clone()),
            label: unit.goal.map_or("Finish".into(), |place| format!("Goal {}", place + 1)),
            leads_to,
            notes: unit.goal.map_or(Vec::new(), |place| notes(method, place)),
            commentary: unit.walkthrough.as_ref().map(Commentary::new),
        }
    }

    fn text(&self) -> String {
        let stage = &self.stage;
        let mut text = format!("\n{}: {} ({} of moves)\n{}\n", self.label, stage.name, stage.percent, stage.purpose);
        text.extend(stage.pattern.iter().map(|pattern| format!("Known pattern: {pattern}.\n")));
        text.extend(stage.drawing.iter().map(|drawing| drawing.text()));
        text.extend(stage.conditions.iter().map(|condition| format!("  - {condition}.\n")));
        text.extend((1..).zip(&stage.measure).map(|(place, wish)| format!("  Preference {place}: {wish}.\n")));
        text.extend(self.notes.iter().map(|note| format!("  {note}\n")));
        text.extend(self.commentary.iter().map(Commentary::text));
        text
    }
}

fn notes(method: &Method, place: usize) -> Vec<String> {
    let stage = &method.stages[place];
    let mut notes = Vec::new();
    if stage.goal.diagram.bounds() == 0 && stage.goal.conditions.is_empty() {
        notes.push(format!("Any {}position will do.", if stage.goal.guard.is_some() { "safe " } else { "" }));
    }
    if preface::common_guard(method).is_none() {
        notes.push(stage.goal.guard.map_or("It need not be safe.".into(), |moves| {
            format!("It must be safe for {}.", method::amount(moves, "move"))
        }));
    }
    if stage.usage.model.is_some() && stage.example.as_ref().is_some_and(|example| !example.is_reached) {
        notes.push("In the games tried, a better goal always came into reach on the way to this one.".into());
    }
    notes
}
