//! A worked example of choosing a move, in words.

use std::cmp::Reverse;

use serde::Serialize;

use crate::{
    analysis::method::{Candidate, Dilemma, Method, Standing},
    games::notation::{numbered, san},
    render::{
        method::{amount, figures},
        words::columns,
    },
};

/// A position, what some moves can force there, and which of them the method plays.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedDilemma {
    /// With the method to move.
    pub fen: String,
    /// What is out of reach, so that the choice is among these.
    pub setting: String,
    /// The method's move, and then some others.
    pub candidates: Vec<WordedCandidate>,
    /// How the method's move forces its goal.
    pub answers: String,
}

/// One move that is weighed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedCandidate {
    /// The move.
    pub san: String,
    /// The best that it can force.
    pub forces: String,
    /// How it compares with the method's move.
    pub verdict: String,
}

impl WordedDilemma {
    pub(super) fn new(method: &Method, dilemma: &Dilemma) -> WordedDilemma {
        let position = &dilemma.position;
        let best = dilemma.candidates[0].played;
        let number = dilemma.goal + 1;
        let beyond = match number {
            1 => "The finish cannot".into(),
            2 => "Neither the finish nor goal 1 can".into(),
            _ => format!("Neither the finish nor any goal numbered below {number} can"),
        };
        let after = position.play(best);
        let lines = Vec::from_iter(dilemma.answers.iter().map(|answer| numbered(&after, answer).join(" ")));
        let first = numbered(position, &[best]).concat();
        let answers = match lines.len() {
            0 => format!("{first} reaches goal {number} at once."),
            1 => format!("After {first} {} has one move, and goal {number} follows: {}.", !method.side, lines[0]),
            _ => format!("After {first} goal {number} follows against every reply: {}.", lines.join("; ")),
        };
        WordedDilemma {
            fen: position.to_string(),
            setting: format!("{} to play. {beyond} be forced within {}.", method.side, amount(method.horizon, "move")),
            candidates: dilemma.candidates.iter().map(|candidate| worded(method, dilemma, candidate)).collect(),
            answers,
        }
    }

    pub(super) fn text(&self) -> String {
        let row = |each: &WordedCandidate| vec![format!("    {}", each.san), each.forces.clone(), each.verdict.clone()];
        let table = columns(&Vec::from_iter(self.candidates.iter().map(row)), 0..0);
        format!("\nA choice, worked out\n  {}\n  {}\n{table}  {}\n", self.fen, self.setting, self.answers)
    }
}

fn worded(method: &Method, dilemma: &Dilemma, candidate: &Candidate) -> WordedCandidate {
    let mut forces = "no goal".to_owned();
    if let Some(choice) = candidate.choice
        && let Some(place) = choice.goal()
    {
        let figures = figures(&method.stages[place], &candidate.aimed);
        let with = if figures.is_empty() { "" } else { " with " };
        forces = format!("goal {}{with}{figures}, in {}", place + 1, amount(choice.moves, "move"));
    }
    let verdict = match candidate.standing {
        Standing::Best => "the method's move".into(),
        Standing::Slower => "as good, but slower".into(),
        Standing::WorseMeasure(Reverse(place)) => format!("worse by preference {}", place + 1),
        Standing::WorseGoal => "a higher number, so worse".into(),
        Standing::Nothing if candidate.fails && method.is_defence() => "never played, and it loses".into(),
        Standing::Nothing if candidate.fails => "never played, and it gives the win away".into(),
        Standing::Nothing => "never played".into(),
    };
    WordedCandidate { san: san(&dilemma.position, candidate.played), forces, verdict }
}
