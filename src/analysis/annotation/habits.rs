//! Sums up many games by player: the mistakes that each one repeats.

use std::{cmp::Reverse, collections::BTreeMap};

use endlore_solver::{Colour, excerpt};
use serde::Serialize;

use super::{Annotation, Mark};
use crate::games::Game;

/// The most examples that are kept of one habit.
const EXAMPLES: usize = 3;

/// One player's main-line moves, over all his games.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// His name, or `White` or `Black` where games give none.
    pub player: String,
    /// The games in which a table covers a move of his.
    pub games: usize,
    /// Those moves.
    pub moves: usize,
    /// Those that are optimal.
    pub optimal: usize,
    /// Those that change the result.
    pub results_lost: usize,
    /// The mistakes that were looked into.
    pub mistakes: usize,
    /// Those of them for which no reason was found.
    pub unexplained: usize,
    /// The others by their first reason, the commonest first.
    pub habits: Vec<Habit>,
}

/// Mistakes of one sort.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Habit {
    /// What they have in common, such as `allows a fork`.
    pub theme: String,
    /// The kind of reason.
    pub kind: String,
    /// How many there are.
    pub count: usize,
    /// Those that change the result.
    pub results_lost: usize,
    /// The first few.
    pub examples: Vec<Example>,
}

/// One mistake.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// Its game's number in the file, from 1.
    pub game: usize,
    /// The move, with its number.
    pub at: String,
    /// The position that it is made from.
    pub fen: String,
    /// Its reason.
    pub text: String,
}

/// The players of the games so far.
#[derive(Debug, Default)]
pub struct Records(BTreeMap<String, Record>);

impl Records {
    /// Adds a game, given its number.
    pub fn add(&mut self, number: usize, game: &Game, annotation: &Annotation) {
        for side in Colour::BOTH.into_iter().filter(|&side| annotation.tally(side).moves > 0) {
            let colour = side.to_string();
            let name = game.tag(&colour).map(str::trim).filter(|name| !["", "?"].contains(name)).unwrap_or(&colour);
            let record =
                self.0.entry(name.into()).or_insert_with(|| Record { player: excerpt(name), ..Record::default() });
            let tally = annotation.tally(side);
            record.games += 1;
            record.moves += tally.moves;
            record.optimal += tally.optimal;
            record.results_lost += tally.results_lost;
            for mark in annotation.marks.moves.iter().filter(|mark| mark.side == side && mark.question_marks > 0) {
                record.add(number, game, mark);
            }
        }
    }

    /// Each player, those with most mistakes first.
    pub fn finish(self) -> Vec<Record> {
        let mut records: Vec<Record> = self.0.into_values().collect();
        records.sort_by_key(|record| Reverse(record.mistakes));
        for record in &mut records {
            record.habits.sort_by_key(|habit| Reverse((habit.count, habit.results_lost)));
        }
        records
    }
}

impl Record {
    fn add(&mut self, number: usize, game: &Game, mark: &Mark) {
        let Some(reasons) = &mark.reasons else { return };
        self.mistakes += 1;
        let Some(reason) = reasons.first() else {
            self.unexplained += 1;
            return;
        };
        let place = self.habits.iter().position(|habit| habit.theme == reason.theme).unwrap_or(self.habits.len());
        if place == self.habits.len() {
            let theme = reason.theme.clone();
            self.habits.push(Habit {
                theme,
                kind: reason.kind.clone(),
                count: 0,
                results_lost: 0,
                examples: Vec::new(),
            });
        }
        let habit = &mut self.habits[place];
        habit.count += 1;
        habit.results_lost += usize::from(mark.changes_result());
        if habit.examples.len() < EXAMPLES {
            let at = game.line.steps[mark.place].name();
            habit.examples.push(Example { game: number, at, fen: mark.fen.clone(), text: reason.text.clone() });
        }
    }
}
