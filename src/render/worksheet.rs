//! A worksheet in words, for the terminal, a page and PGN.

use serde::Serialize;

use super::{
    course::{purpose, title, titled, variation},
    diagram,
    method::{WordedStage, amount, list},
    reasons::{pgn_marks, predicate, sentence},
};
use crate::{
    analysis::{
        reasons::{ExplainedMove, Grade, Role},
        worksheet::{Exercise, Task},
    },
    games::{
        self,
        notation::{numbered, san, uci},
    },
    solver::{Ending, Metric},
};

/// What a sheet is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Topic {
    pub ending: Option<Ending>,
    pub kind: Option<String>,
    /// The goals of its method, best first, if it has one.
    pub stages: Vec<WordedStage>,
    /// The place of the one goal that it drills.
    pub goal: Option<usize>,
    pub is_from_games: bool,
    pub player: Option<String>,
}

/// A worksheet.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedSheet {
    /// What it is about.
    pub title: String,
    /// What the pupil needs to know.
    pub preface: String,
    /// The seed that gives it again.
    pub seed: u64,
    /// From the easiest to the hardest.
    pub exercises: Vec<WordedExercise>,
}

/// One exercise, with its answer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedExercise {
    /// The position.
    pub fen: String,
    /// Its third of the sheet: `easy`, `medium` or `hard`.
    pub level: &'static str,
    /// What to do.
    pub task: String,
    /// Every right move, in SAN.
    pub right: Vec<String>,
    /// The same moves as engines write them.
    pub right_uci: Vec<String>,
    /// The kind of its reason.
    pub kind: Option<&'static str>,
    /// The right moves, and why the first works.
    pub idea: String,
    /// Numbered moves that show it, if it takes more than one.
    pub line: Option<String>,
    /// A wrong move, and why it is wrong.
    pub wrong: Option<String>,
    /// The game that it is from.
    pub source: Option<String>,
}

impl Topic {
    fn title(&self) -> String {
        let mut parts: Vec<String> = self.ending.iter().map(title).collect();
        if self.is_from_games {
            parts.push(self.player.as_ref().map_or("Mistakes from games".into(), |name| format!("Mistakes of {name}")));
        }
        parts.extend(self.goal.map(|place| self.stages[place].name.clone()));
        parts.extend(self.kind.iter().map(|kind| kind.replace('_', " ")));
        parts.join(": ")
    }
}

impl WordedSheet {
    pub(crate) fn new(topic: &Topic, exercises: &[Exercise], metric: Metric, seed: u64) -> WordedSheet {
        let mut preface =
            "Find the move. Each has one right answer, or two. The answers are on a page of their own.".to_owned();
        if exercises.iter().any(|exercise| exercise.task == Task::Quickest) {
            preface += match metric {
                Metric::Dtm => " The quickest win is counted to mate.",
                Metric::Dtz => " The quickest win is counted to mate, a capture or a pawn's move.",
                Metric::Dtc => " The quickest win is counted to mate, a capture or a promotion.",
            };
        } else if !topic.stages.is_empty() {
            preface += " Play as the lesson says: force the goal, or a better one, whatever the replies. Its picture may be turned or mirrored.";
        }
        let worded = |(place, exercise)| {
            let level = ["easy", "medium", "hard"][3 * place / exercises.len()];
            WordedExercise::new(topic, exercise, level)
        };
        WordedSheet {
            title: topic.title(),
            preface,
            seed,
            exercises: exercises.iter().enumerate().map(worded).collect(),
        }
    }

    /// The questions, and then the answers.
    pub(crate) fn text(&self, exercises: &[Exercise]) -> String {
        let mut text = format!("{}\n{}\n", self.title, self.preface);
        let mut answers = "\nAnswers\n".to_owned();
        for (number, (words, exercise)) in (1..).zip(self.exercises.iter().zip(exercises)) {
            text += &format!("\n{number}. {} ({})\n{}\n", words.task, words.level, words.fen);
            text += &diagram::text(&exercise.position);
            answers += &format!("{number}. {}\n", words.idea);
            let more = words.line.iter().chain(&words.wrong).chain(&words.source);
            answers.extend(more.map(|line| format!("   {line}\n")));
        }
        text + &answers
    }

    /// A chapter for each exercise, with its answer as the main line.
    pub(crate) fn pgn(&self, exercises: &[Exercise]) -> String {
        let mut chapters = Vec::new();
        for (number, (words, exercise)) in (1..).zip(self.exercises.iter().zip(exercises)) {
            let position = &exercise.position;
            let mut game =
                titled(&self.title, &format!("Exercise {number} ({})", words.level), position, &exercise.line);
            game.line.comments.push(words.task.clone());
            let answer = &mut game.line.steps[0];
            let marks = exercise.idea.as_ref().map_or(String::new(), |idea| pgn_marks(position, idea));
            answer.comments.push(format!("{} {marks}", words.idea));
            for &other in &exercise.right[1..] {
                answer.variations.push(variation(position, &[other], None, "This is right too."));
            }
            if let Some((wrong, words)) = exercise.wrong.as_ref().zip(words.wrong.as_ref()) {
                answer.variations.push(variation(position, &[wrong.played], None, words));
            }
            chapters.push(games::write(&game));
        }
        chapters.join("\n")
    }
}

impl WordedExercise {
    fn new(topic: &Topic, exercise: &Exercise, level: &'static str) -> WordedExercise {
        let position = &exercise.position;
        let line = numbered(position, &exercise.line);
        WordedExercise {
            fen: position.to_string(),
            level,
            task: task(topic, exercise),
            right: exercise.right.iter().map(|&played| san(position, played)).collect(),
            right_uci: exercise.right.iter().map(|&played| uci(position.board(), played)).collect(),
            kind: exercise.kind(),
            idea: idea(topic, exercise),
            line: (line.len() > 1).then(|| line.join(" ")),
            wrong: exercise.wrong.as_ref().map(|explained| wrong(exercise, explained)),
            source: exercise.game.as_ref().filter(|game| !game.is_empty()).map(|game| format!("From {game}.")),
        }
    }
}

fn task(topic: &Topic, exercise: &Exercise) -> String {
    let side = exercise.position.turn();
    match exercise.task {
        Task::Win => format!("{side} to play and win."),
        Task::Draw => format!("{side} to play and draw."),
        Task::Quickest => format!("{side} to play: find the quickest win."),
        Task::Reach { goal, moves } => {
            let stage = &topic.stages[goal];
            let best = if stage.measure.is_empty() { "" } else { " at its best" };
            let name = if topic.goal.is_some() {
                "the goal".into()
            } else {
                format!("goal {}, “{}”,", stage.goal, stage.name)
            };
            format!("{side} reaches {name}{best} within {}.", amount(moves, "move"))
        }
    }
}

fn idea(topic: &Topic, exercise: &Exercise) -> String {
    let position = &exercise.position;
    let played = exercise.right[0];
    let first = san(position, played);
    let mut text = match (&exercise.idea, exercise.task) {
        (Some(idea), _) => sentence(position, played, idea),
        (None, Task::Reach { goal, .. }) => {
            let said = |ending: &Ending| Vec::from_iter(exercise.purposes.iter().map(|own| purpose(ending, own)));
            let mut clauses = topic.ending.as_ref().map_or(Vec::new(), said);
            clauses.truncate(1);
            clauses.push(format!("forces goal {}", goal + 1));
            format!("{first} {}.", list(clauses, "and"))
        }
        (None, Task::Quickest) => format!("{first} is quickest."),
        (None, Task::Win) => format!("{first} wins."),
        (None, Task::Draw) => format!("{first} draws."),
    };
    text.extend(exercise.right[1..].iter().map(|&other| format!(" {} is right too.", san(position, other))));
    text
}

fn wrong(exercise: &Exercise, explained: &ExplainedMove) -> String {
    let position = &exercise.position;
    let played = san(position, explained.played);
    let cost = match explained.grade {
        Grade::Fails if explained.value.is_loss() => "loses",
        Grade::Fails => "only draws",
        _ => "is slower",
    };
    let opening = if exercise.game.is_some() {
        format!("The game went {played}, which {cost}")
    } else {
        format!("{played} {cost}")
    };
    match explained.reasons.iter().find(|reason| !reason.role.is_merit() && !matches!(reason.role, Role::Misses(_))) {
        Some(fault) => format!("{opening}: it {}.", predicate(position, fault)),
        None => format!("{opening}."),
    }
}
