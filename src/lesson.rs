//! A strategy as a lesson: each statement in plain English, with a diagram, a model game and its exceptions.

use endlore_mining::{
    induce::Explanation,
    strategy::{Agent, Glossary, Proof},
};
use endlore_solver::{Move, Position};

use crate::{
    Result, diagram, figures,
    notation::numbered,
    words::{counted, grouped, percent},
};

/// One statement of a strategy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chapter {
    /// Its name.
    pub name: String,
    /// Its tests and its measure, in words.
    pub explanation: Explanation,
    /// The share of the positions in which it chooses the move.
    pub share: String,
    /// Where the model game starts.
    pub start: Position,
    /// The model game, until the statement has done its work.
    pub line: Vec<Move>,
    /// Where it must not be trusted, in words, with a position that shows it.
    pub exception: Option<(String, Position)>,
}

impl Chapter {
    /// Where the model game ends.
    pub fn end(&self) -> Position {
        self.line.iter().fold(self.start.clone(), |position, &played| position.play(played))
    }
}

/// A chapter for each statement that ever chooses a move.
pub fn chapters(agent: &Agent, proof: &Proof) -> Result<Vec<Chapter>> {
    let (context, style) = (agent.context(), agent.style(0)?);
    let (glossary, mut chapters) = (Glossary::new(context.scope())?, Vec::new());
    for (((name, goal), (_, positions)), start) in agent.statements().into_iter().zip(style.rules).zip(style.examples) {
        let Some((start, first)) = start.map(|start| agent.decide(&start).map(|first| (start, first))).transpose()?
        else {
            continue;
        };
        let (game, mut position, mut line) =
            (agent.longest_game(proof, &start)?, start.clone(), Vec::from_iter(first.map(|first| first.played)));
        for pair in game.chunks(2) {
            let goes_on = agent.decide(&position)?.is_some_and(|decision| decision.moves > 1)
                && !pair.iter().any(|played| played.converts());
            position = pair.iter().fold(position, |position, &played| position.play(played));
            match game.get(line.len()..line.len() + 2) {
                Some(next) if goes_on => line.extend(next),
                _ => break,
            }
        }
        let subgoal = goal
            .as_ref()
            .filter(|goal| agent.plan().subgoals().iter().any(|own| own.condition.text() == goal.condition.text()));
        let not_won = subgoal
            .filter(|_| proof.side == endlore_solver::Colour::White)
            .map(|goal| agent.plan().exceptions(context, goal))
            .transpose()?
            .flatten();
        let harm = if proof.is_complete() { "; the proof shows that the strategy never heads for one" } else { "" };
        let exception = not_won.map(|(count, example)| {
            (format!("{} that fit this are not won{harm}", counted(count, "position")), example)
        });
        let explanation = goal.map(|goal| glossary.explain(&goal)).unwrap_or_default();
        chapters.push(Chapter {
            name,
            explanation,
            share: percent(positions, style.positions),
            start,
            line,
            exception,
        });
    }
    Ok(chapters)
}

/// The lesson for a terminal.
pub fn text(chapters: &[Chapter], proof: &Proof) -> String {
    let mut text = format!(
        "{} {}\nThe first of these that can be had within {} moves decides.\n",
        figures::verdict(proof),
        figures::cost(proof),
        grouped(proof.horizon)
    );
    for chapter in chapters {
        text += &format!(
            "\n{}, which decides {} of the positions\n",
            crate::words::capitalised(&chapter.name),
            chapter.share
        );
        text.extend(chapter.explanation.tests.iter().map(|test| format!("  - {test}\n")));
        text += if chapter.explanation.terms.is_empty() { "" } else { "  with the least sum of\n" };
        text.extend(chapter.explanation.terms.iter().map(|(weight, meaning)| format!("  - {weight} x {meaning}\n")));
        text += &format!(
            "  From {}: {}\n{}",
            chapter.start,
            numbered(&chapter.start, &chapter.line).join(" "),
            diagram::text(&chapter.end())
        );
        text.extend(
            chapter.exception.iter().map(|(words, example)| format!("  Exceptions: {words}. One is {example}\n")),
        );
    }
    text
}
