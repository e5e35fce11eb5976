//! A dataset as a task for inductive logic programming, in Popper's layout: examples, background knowledge and a bias.
//!
//! The background is Datalog, with each predicate's clauses together and no directives. So it loads in any Prolog, and in
//! clingo, which Popper uses to prune its search.

use std::{collections::BTreeSet, fmt::Write};

use arrow_array::{
    Array, ArrayRef, RecordBatch,
    cast::AsArray,
    types::{Int8Type, Int16Type},
};
use arrow_schema::DataType;
use endlore_solver::{Board, require_memory};

use super::{Collection, Counts, common::common_names, counts::Tally};
use crate::{Error, Result, dataset::Part};

/// The name of the feature that says which positions are positive examples. No definition can have it.
pub const TARGET: &str = "the target";
/// About the bytes that a fact takes, in its row and as text that is still growing.
const FACT_BYTES: f64 = 64.0;
/// The names with one or two arguments that a program may not define in ISO Prolog, or that clingo or Popper has taken.
const RESERVED: &str = "abolish acyclic_term asserta assertz at_end_of_stream atom atom_chars atom_codes atom_length atomic \
    call callable char_code char_conversion clause close compound copy_term current_char_conversion current_input \
    current_output current_predicate current_prolog_flag discontiguous dynamic float flush_output get_byte get_char \
    get_code ground halt initialization integer is keysort length message_queue_create message_queue_destroy \
    message_queue_property multifile mutex_create mutex_destroy mutex_lock mutex_property mutex_trylock mutex_unlock nl \
    nonvar number number_chars number_codes once peek_byte peek_char peek_code phrase predicate_property put_byte put_char \
    put_code read read_term retract retractall set_input set_output set_prolog_flag set_stream_position sort \
    stream_property subsumes_term term_variables thread_detach thread_get_message thread_peek_message thread_property \
    thread_self thread_send_message thread_signal throw unify_with_occurs_check var with_mutex write write_canonical \
    write_term writeq not pos neg timeout target value";

const BIAS_OPENING: &str = "\
% The search space. `%* *%` starts a line that only Popper's clingo reads, since Prolog has no tuple of one.
max_vars(5).
max_body(4).

head_pred(target,1).
";
const TYPES_OPENING: &str = "\n%* *% type(target,(position,)).\n";

/// A task for Popper.
#[non_exhaustive]
pub struct Task {
    /// The names and texts of `exs.pl`, `bk.pl` and `bias.pl`, and of `exs_validation.pl` and `exs_test.pl` for any parts
    /// that are held out.
    pub files: Vec<(&'static str, String)>,
    /// The examples of each part.
    pub counts: Vec<(Part, Counts)>,
}

/// The background knowledge and the bias, which grow together.
struct Theory {
    background: String,
    bias: String,
    /// The end of the bias, since Prolog wants each predicate's clauses together.
    types: String,
    names: BTreeSet<String>,
}

impl Collection<'_> {
    /// Its rows as Prolog. One of its features is a condition named [`TARGET`]. The others that are oracle-free become
    /// the background, with the men's squares and the board.
    pub fn prolog(&self) -> Result<Task> {
        let board = self.exports[0].context.ending().board();
        if self.endings().any(|ending| ending.board() != board) {
            return Err(Error::Input("Prolog's facts describe one board; leave out `boards`".into()));
        }
        let positions: usize = self.counts().sum();
        let facts = positions as f64 * self.schema().fields().len() as f64;
        require_memory(
            || format!("writing facts about {positions} positions, rather than a sample,"),
            facts * FACT_BYTES,
        )?;
        let mut batches = Vec::new();
        let tally = Tally::default();
        self.batches(|batch| {
            tally.add(&batch);
            batches.push(batch);
            Ok(())
        })?;
        let mut files = examples(&batches)?;

        let mut theory = Theory {
            background: String::new(),
            bias: BIAS_OPENING.into(),
            types: TYPES_OPENING.into(),
            names: BTreeSet::new(),
        };
        theory.add_board(board);
        self.add_men(&mut theory, &batches, board);
        let mut numbers = BTreeSet::from_iter(0..=board.files().max(board.ranks()) as i16);
        theory.add_numbers(&numbers);
        self.add_features(&mut theory, &batches, &mut numbers);
        theory.background += "\n% Every number in use.\n";
        theory.background.extend(numbers.iter().map(|number| format!("value({number}).\n")));
        files.extend([("bk.pl", theory.background), ("bias.pl", theory.bias + &theory.types)]);
        Ok(Task { files, counts: tally.finish() })
    }

    fn add_men(&self, theory: &mut Theory, batches: &[RecordBatch], board: Board) {
        let turns = batches.iter().flat_map(|batch| batch["turn"].as_string::<i32>().iter().flatten());
        let turns: Vec<(usize, &str)> = (1..).zip(turns).collect();
        for side in ["white", "black"] {
            let facts = turns.iter().filter(|&&(_, turn)| turn == side).map(|(row, _)| format!("p{row}"));
            theory.add(&format!("{side}_to_move"), &format!("the side to move is {side}"), &["position"], facts);
        }
        // Like men are one predicate, which holds of each one's square.
        let mut kinds: Vec<(String, BTreeSet<String>)> = Vec::new();
        for export in &self.exports {
            let ending = export.context.ending();
            let columns = common_names(export, &self.exports).into_iter().skip(1);
            for ((slot, piece), column) in ending.men().iter().enumerate().zip(columns) {
                let name = format!("{}_{}", piece.colour.name(), ending.man(slot).name());
                match kinds.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, columns)) => columns.extend([column]),
                    None => kinds.push((name, BTreeSet::from([column]))),
                }
            }
        }
        for (name, columns) in kinds {
            let squares = columns.iter().flat_map(|column| values(batches, column));
            let facts = squares.map(|(row, square)| format!("p{row},{}", board.name(square as usize)));
            theory.add(&name, "such a man stands on the square", &["position", "square"], facts);
        }
    }

    fn add_features(&self, theory: &mut Theory, batches: &[RecordBatch], numbers: &mut BTreeSet<i16>) {
        for note in self.notes().iter().filter(|note| note.is_oracle_free && note.name != TARGET) {
            let meaning = note.meaning.as_deref().unwrap_or_default();
            if note.kind == "boolean" {
                let holding = values(batches, &note.name).filter(|&(_, truth)| truth != 0);
                theory.add(&note.name, meaning, &["position"], holding.map(|(row, _)| format!("p{row}")));
            } else {
                numbers.extend(values(batches, &note.name).map(|(_, number)| number));
                let facts = values(batches, &note.name).map(|(row, number)| format!("p{row},{number}"));
                theory.add(&note.name, meaning, &["position", "number"], facts);
            }
        }
    }
}

/// A column's values, each after its row's number from 1. Gaps are left out.
fn values<'b>(batches: &'b [RecordBatch], column: &'b str) -> impl Iterator<Item = (usize, i16)> {
    let cell = |array: &ArrayRef, row: usize| match array.data_type() {
        _ if array.is_null(row) => None,
        DataType::Boolean => Some(array.as_boolean().value(row).into()),
        DataType::Int8 => Some(array.as_primitive::<Int8Type>().value(row).into()),
        _ => Some(array.as_primitive::<Int16Type>().value(row)),
    };
    let arrays = batches.iter().map(move |batch| &batch[column]);
    let cells = arrays.flat_map(move |array| (0..array.len()).map(move |row| cell(array, row)));
    (1..).zip(cells).filter_map(|(row, cell)| Some((row, cell?)))
}

/// A file of examples for each part that has any.
fn examples(batches: &[RecordBatch]) -> Result<Vec<(&'static str, String)>> {
    let splits = batches.iter().filter_map(|batch| batch.column_by_name("split"));
    let parts: Vec<&str> = splits.flat_map(|split| split.as_string::<i32>().iter().flatten()).collect();
    let mut files = Vec::new();
    for (part, name) in Part::ALL.into_iter().zip(["exs.pl", "exs_validation.pl", "exs_test.pl"]) {
        let is_in_part = |row: usize| parts.get(row - 1).map_or(part == Part::Train, |&own| own == part.name());
        let mut positive = String::new();
        let mut negative = String::new();
        for (row, truth) in values(batches, TARGET).filter(|&(row, _)| is_in_part(row)) {
            let (text, sign) = if truth == 0 { (&mut negative, "neg") } else { (&mut positive, "pos") };
            writeln!(text, "{sign}(target(p{row})).").expect("memory takes any write");
        }
        if part == Part::Train && (positive.is_empty() || negative.is_empty()) {
            let share = if positive.is_empty() { "none" } else { "all" };
            return Err(Error::Input(format!(
                "the target holds in {share} of the positions to train on, so there is nothing to learn; choose another `target` or other rows"
            )));
        }
        if !positive.is_empty() || !negative.is_empty() {
            files.push((name, positive + &negative));
        }
    }
    Ok(files)
}

impl Theory {
    /// Adds a predicate, given the arguments of each of its facts. One that has none is left out.
    fn add(&mut self, name: &str, meaning: &str, types: &[&str], facts: impl Iterator<Item = String>) {
        let mut facts = facts.peekable();
        if facts.peek().is_some() {
            let name = self.declare(name, meaning, types);
            for arguments in facts {
                writeln!(self.background, "{name}({arguments}).").expect("memory takes any write");
            }
        }
    }

    /// Starts a predicate's clauses and offers it to the search. Returns the name that it gets.
    fn declare(&mut self, wanted: &str, meaning: &str, types: &[&str]) -> String {
        let stem = atom(wanted);
        let mut name = stem.clone();
        let mut number = 1;
        while RESERVED.split(' ').any(|reserved| reserved == name) || !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        let arguments = types.join(",");
        // A line break would end the comment, and Prolog may read the file in any encoding.
        let meaning = meaning.replace(|c: char| !c.is_ascii() || c.is_control(), " ");
        self.background += &format!("\n% {name}({arguments}): {meaning}\n");
        self.bias += &format!("body_pred({name},{}).\n", types.len());
        self.types += &match types {
            [only] => format!("%* *% type({name},({only},)).\n"),
            _ => format!("type({name},({arguments})).\n"),
        };
        name
    }

    fn add_board(&mut self, board: Board) {
        let squares = || 0..board.squares();
        let files = squares().map(|square| format!("{},{}", board.name(square), board.file(square) + 1));
        self.add("file", "the square's file, from 1", &["square", "number"], files);
        let ranks = squares().map(|square| format!("{},{}", board.name(square), board.rank(square) + 1));
        self.add("rank", "the square's rank, from 1", &["square", "number"], ranks);

        let steps = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let neighbours = |square| steps.into_iter().filter_map(move |step| board.step(square, step));
        let pairs = squares()
            .flat_map(|from| neighbours(from).map(move |to| format!("{},{}", board.name(from), board.name(to))));
        self.add("adjacent", "the squares are a king's move apart", &["square", "square"], pairs);
        for (name, meaning, most) in [("on_edge", "the square is on an edge", 5), ("in_corner", "it is a corner", 3)] {
            let fenced = squares().filter(|&square| neighbours(square).count() <= most);
            self.add(name, meaning, &["square"], fenced.map(|square| board.name(square)));
        }
    }

    /// Popper's rules have no constants, so each small number is a predicate.
    fn add_numbers(&mut self, small: &BTreeSet<i16>) {
        for number in small {
            self.add(&format!("is_{number}"), "a constant", &["number"], [number.to_string()].into_iter());
        }
        let less = self.declare("less", "the first is less than the second", &["number", "number"]);
        self.background += &format!("{less}(A,B) :- value(A), value(B), A < B.\n");
    }
}

/// A name that needs no quotes, such as `room_k` for `room(k)`.
fn atom(name: &str) -> String {
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let atom = words.join("_");
    if atom.starts_with(|c: char| c.is_ascii_lowercase()) { atom } else { format!("feature_{atom}") }
}
