//! The lesson of a plain method in words, for the terminal, a page and a lichess study.

mod commentary;
mod dilemma;
mod foundations;
mod instructions;
mod opening;
mod preface;
mod remarks;
mod study;

use serde::Serialize;

pub use self::{
    commentary::{Commentary, Sideline},
    dilemma::{WordedCandidate, WordedDilemma},
    foundations::{WordedFoundation, WordedFoundations},
    instructions::Term,
    opening::Opening,
    remarks::{Ply, Remark},
    study::pgn,
};
pub(super) use self::{
    foundations::HEADINGS,
    preface::title,
    remarks::purpose,
    study::{titled, variation},
};
use super::{
    method::{self, WordedStage},
    words::columns,
};
use crate::{
    analysis::method::{Arrival, Course, Method, Unit},
    mining::strategy::Proof,
    solver::Colour,
};

/// The sequels that are named for one goal.
const MOST_SEQUELS: usize = 2;

/// The lesson of a plain method.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedCourse {
    /// The ending in words, such as "Bishop and knight against king".
    pub title: String,
    /// The side that the reader plays.
    pub side: Colour,
    /// What the method is, and that it is proved.
    pub claim: String,
    /// How it chooses a move, step by step. The first sentence of each is its heading.
    pub instructions: Vec<String>,
    /// The words that it uses in an exact sense.
    pub terms: Vec<Term>,
    /// Which of several equal moves it plays.
    pub tie_break: String,
    /// Worked examples of its choice.
    pub examples: Vec<WordedDilemma>,
    /// The endings that its games pass into, which the reader must know too.
    pub rests_on: Vec<String>,
    /// The same as a few sentences, with those that must be judged, if there are any.
    pub foundation: Option<String>,
    /// How the shares of play were counted.
    pub sample: String,
    /// How to read a picture in letters.
    #[serde(skip)]
    pub legend: String,
    /// The busy goals in the order in which a game meets them, or for a defence best first; and then the finish.
    pub main: Vec<WordedUnit>,
    /// The rare goals.
    pub appendix: Vec<WordedUnit>,
    /// A whole game through the busy goals, unless the method is one attacking goal.
    pub game: Option<Commentary>,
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
    /// The value of each of its preferences in its typical position.
    pub reading: Vec<String>,
    /// The positions in which games most often reach it, such as "Kc6 Bb3 Nb7 v Ka6 (45%)".
    pub arrivals: Vec<String>,
    /// Whatever else the reader must know of it.
    pub notes: Vec<String>,
    /// Its model line, unless the method never heads for it.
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
            title: preface::method_title(method),
            side: method.side,
            claim: preface::claim(method, proof),
            instructions: instructions::instructions(course),
            terms: instructions::terms(&vocabulary(method, &stages)),
            tie_break: instructions::tie_break(course),
            examples: course.dilemmas.iter().map(|dilemma| WordedDilemma::new(method, dilemma)).collect(),
            rests_on: method.conversions.iter().map(|conversion| conversion.ending.to_string()).collect(),
            foundation: (!method.background.foundations.is_empty()).then(|| foundations::summary(&method.background)),
            legend: method::legend(method),
            sample: method::sample(method),
            main: course.main.iter().map(worded).collect(),
            appendix: course.appendix.iter().map(worded).collect(),
            game: course.game.as_ref().map(|game| Commentary::new(method, game)),
        }
    }

    /// The busy goals in the order of a game, a line for each.
    pub fn map(&self) -> String {
        let row = |unit: &WordedUnit| {
            let next =
                if unit.leads_to.is_empty() { String::new() } else { format!("then {}", unit.leads_to.join(" or ")) };
            vec![format!("  {}", unit.label), unit.stage.percent.clone(), unit.stage.name.clone(), next]
        };
        columns(&Vec::from_iter(self.main.iter().map(row)), 1..2)
    }

    /// The lesson for a terminal.
    pub fn text(&self, opening: &Opening) -> String {
        let mut text = format!("{}\n{}\n{}", self.title, self.claim, opening.leading_text());
        let order = if self.side == Colour::White { "in the order of a game" } else { "best goal first" };
        text += &format!("\nThe map, {order}\n{}", self.map());
        text += &format!("{}\n\nHow to choose a move\n", self.sample);
        text.extend((1..).zip(&self.instructions).map(|(number, step)| format!("  {number}. {step}\n")));
        text += &format!("  {}\n{}", self.tie_break, opening.foundations_text());
        text += &format!("\nTerms\n  {}\n", self.legend);
        text.extend(self.terms.iter().map(|term| format!("  {}: {}\n", term.term, term.meaning)));
        text.extend(self.examples.iter().map(WordedDilemma::text));
        text.extend(self.main.iter().map(WordedUnit::text));
        text.extend(self.game.iter().map(|game| format!("\nA whole game\n{}", game.game_text())));
        if !self.appendix.is_empty() {
            text += "\nAppendix: the rare goals\n";
        }
        text.extend(self.appendix.iter().map(WordedUnit::text));
        text
    }
}

/// All the words of some goals that may need defining. In a hunt, any model line may speak of the pen.
fn vocabulary(method: &Method, stages: &[WordedStage]) -> String {
    let mut words = vec![if method.uses_pen() { " pen" } else { "" }];
    for stage in stages {
        words.extend(stage.conditions.iter().chain(&stage.measure).map(String::as_str));
        words.extend(stage.zones.iter().map(|zone| if zone.slides { "zone slides" } else { "zone" }));
    }
    words.join(" ")
}

impl WordedUnit {
    fn new(method: &Method, unit: &Unit, stages: &[WordedStage]) -> WordedUnit {
        let usage = method.usage(unit.goal);
        let mut leads_to = Vec::new();
        for sequel in usage.sequels.iter().take(MOST_SEQUELS).filter(|sequel| 10 * sequel.games >= usage.games) {
            let next = sequel.goal.map_or("the finish".into(), |place| format!("goal {}", place + 1));
            leads_to.push(format!("{next} ({}%)", 100 * sequel.games / usage.games));
        }
        let stage = unit.goal.map(|place| &method.stages[place]);
        let example = stage.filter(|stage| stage.is_a_place()).and_then(|stage| stage.example.as_ref());
        WordedUnit {
            stage: unit.goal.map_or_else(|| method::finish(method), |place| stages[place].clone()),
            label: unit.goal.map_or("Finish".into(), |place| format!("Goal {}", place + 1)),
            leads_to,
            reading: stage.map_or(Vec::new(), |stage| method::values(stage, &unit.reading)),
            arrivals: example.iter().flat_map(|example| &example.arrivals).map(arrival).collect(),
            notes: unit.goal.map_or(Vec::new(), |place| notes(method, place)),
            commentary: unit.walkthrough.as_ref().map(|walkthrough| Commentary::new(method, walkthrough)),
        }
    }

    fn text(&self) -> String {
        let stage = &self.stage;
        let mut text = format!("\n{}: {} ({} of moves)\n{}\n", self.label, stage.name, stage.percent, stage.purpose);
        text.extend(stage.pattern.iter().map(|pattern| format!("{pattern}.\n")));
        text.extend(stage.drawing.iter().map(|drawing| drawing.text()));
        text.extend(stage.conditions.iter().map(|condition| format!("  - {condition}.\n")));
        text.extend(self.notes.iter().map(|note| format!("  {note}\n")));
        text.extend((1..).zip(&stage.measure).map(|(place, wish)| format!("  Preference {place}: {wish}.\n")));
        if !self.arrivals.is_empty() {
            text += &format!("  Most often: {}.\n", self.arrivals.join("; "));
        }
        text.extend(self.commentary.iter().map(Commentary::text));
        text
    }
}

fn arrival(arrival: &Arrival) -> String {
    format!("{} ({}%)", method::placement(&arrival.position), 100 * arrival.games / arrival.out_of)
}

fn notes(method: &Method, place: usize) -> Vec<String> {
    let stage = &method.stages[place];
    let mut notes = Vec::new();
    if !stage.is_a_place() {
        notes.push(format!("Any {}position fits.", if stage.goal.guard.is_some() { "safe " } else { "" }));
    }
    if instructions::common_guard(method).is_none() {
        notes.push(stage.goal.guard.map_or("It need not be safe.".into(), |moves| {
            format!("It must be safe for {}.", method::amount(moves, "move"))
        }));
    }
    if stage.usage.model.is_some() && stage.example.as_ref().is_some_and(|example| !example.is_reached) {
        notes.push("In the games tried, a better goal always came into reach on the way to this one.".into());
    }
    notes
}
