//! A strategy's choices as the columns of a dataset.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, Int32Array,
    builder::{BooleanBuilder, Int16Builder, StringBuilder},
};
use arrow_schema::DataType;
use endlore_solver::{Move, Node};

use super::chooser::{Choice, Choices};
use crate::{
    Result,
    dataset::{BatchRows, FurtherColumns, Heading, MoveText},
    strategy::prove::{Fate, Fault},
};

/// The moves whose efforts are counted together.
const EFFORT_BATCH: usize = 1 << 16;

impl FurtherColumns for Choices<'_> {
    fn headings(&self, rows_are_moves: bool) -> Vec<Heading> {
        let heading = |name, data_type, meaning| Heading::new(self.name(name), data_type, meaning);
        // Rows of moves have a `depth_lost` of their own.
        let is_taken = rows_are_moves && self.name("depth_lost") == "depth_lost";
        let depth_lost = if is_taken { "strategy_depth_lost" } else { "depth_lost" };
        let mut headings = vec![
            heading("strategy_move", DataType::Utf8, "the strategy's move"),
            heading("allowed_moves", DataType::Utf8, "the moves that tie for best before its tie-break"),
            heading("goal", DataType::Utf8, "the goal or other statement that chooses its move"),
            heading("goal_number", DataType::Int16, "that statement's place, from 0"),
            heading("look_ahead", DataType::Int16, "the moves that it looks ahead"),
            heading(depth_lost, DataType::Int16, "the depth that its move loses, if it keeps the result"),
            heading("proved", DataType::Boolean, "it succeeds from here against every defence"),
            heading("game_length", DataType::Int16, "its moves against the defence that lasts longest"),
            heading("fault", DataType::Utf8, "why it is not proved from here"),
        ];
        if rows_are_moves {
            headings.push(heading("allowed", DataType::Boolean, "the strategy allows this move"));
        }
        if self.with_effort {
            let meaning = "the positions in a tree that shows the move to reach its aim; an upper bound on the least";
            headings.push(heading("effort", DataType::Int32, meaning));
        }
        headings
    }

    fn prepare(&self) -> Result<()> {
        self.fates().map(|_| ())
    }

    fn arrays(&self, rows: &BatchRows) -> Result<Vec<ArrayRef>> {
        let mut cells = Cells::new(self, rows);
        let mut row = 0;
        let mut owner = 0;
        self.each(rows.space, rows.nodes, |choice| {
            while rows.owners.get(row) == Some(&owner) {
                cells.push(&choice, rows.moves.as_ref().map(|moves| moves[row]));
                row += 1;
            }
            owner += 1;
        })?;
        let judged = std::mem::take(&mut cells.judged);
        let mut arrays = cells.finish(rows.moves.is_some());
        if self.with_effort {
            arrays.push(self.effort_array(&judged)?);
        }
        Ok(arrays)
    }
}

impl Choices<'_> {
    /// The effort of each row's move, or of the strategy's if rows are positions.
    fn effort_array(&self, judged: &[Option<(Node, Move)>]) -> Result<ArrayRef> {
        let agent = self.agent();
        let moves: Vec<(Node, Move)> = judged.iter().flatten().copied().collect();
        let mut efforts = Vec::new();
        for batch in moves.chunks(EFFORT_BATCH) {
            let nodes: Vec<Node> = batch.iter().map(|&(node, _)| node).collect();
            efforts.extend(agent.efforts_of(&nodes, &agent.pick_given(batch)?, &self.searches)?);
        }
        let mut efforts = efforts.into_iter();
        let cells = judged.iter().map(|judged| judged.and_then(|_| efforts.next()?).map(|effort| effort as i32));
        Ok(Arc::new(Int32Array::from_iter(cells)))
    }
}

/// The columns so far.
struct Cells<'a> {
    rows: &'a BatchRows<'a>,
    notation: MoveText,
    text: String,
    goal_names: Vec<String>,
    strategy_move: StringBuilder,
    allowed_moves: StringBuilder,
    goal: StringBuilder,
    goal_number: Int16Builder,
    look_ahead: Int16Builder,
    depth_lost: Int16Builder,
    proved: BooleanBuilder,
    game_length: Int16Builder,
    fault: StringBuilder,
    allowed: BooleanBuilder,
    with_effort: bool,
    /// For each row, the move whose effort is wanted, as the strategy stores it.
    judged: Vec<Option<(Node, Move)>>,
}

impl<'a> Cells<'a> {
    fn new(choices: &Choices, rows: &'a BatchRows<'a>) -> Cells<'a> {
        Cells {
            rows,
            notation: MoveText::new(rows.space.board()),
            text: String::new(),
            goal_names: choices.agent().statements().into_iter().map(|(name, _)| name).collect(),
            strategy_move: StringBuilder::new(),
            allowed_moves: StringBuilder::new(),
            goal: StringBuilder::new(),
            goal_number: Int16Builder::new(),
            look_ahead: Int16Builder::new(),
            depth_lost: Int16Builder::new(),
            proved: BooleanBuilder::new(),
            game_length: Int16Builder::new(),
            fault: StringBuilder::new(),
            allowed: BooleanBuilder::new(),
            with_effort: choices.with_effort,
            judged: Vec::new(),
        }
    }

    fn push(&mut self, choice: &Choice, row_move: Option<Move>) {
        let chosen = choice.chosen.as_ref();
        let small = |number: Option<u32>| number.map(|number| number.min(i16::MAX as u32) as i16);
        self.strategy_move.append_option(chosen.map(|chosen| self.notation.list(&[chosen.played], &mut self.text)));
        self.allowed_moves.append_option(chosen.map(|chosen| self.notation.list(&chosen.allowed, &mut self.text)));
        self.goal.append_option(chosen.map(|chosen| &self.goal_names[usize::from(chosen.goal)]));
        self.goal_number.append_option(small(chosen.map(|chosen| chosen.goal.into())));
        self.look_ahead.append_option(small(chosen.map(|chosen| chosen.look_ahead.into())));
        self.depth_lost.append_option(small(chosen.and_then(|chosen| chosen.depth_lost)));
        self.proved.append_option(choice.is_proved());
        self.game_length.append_option(small(choice.game_length()));
        self.fault.append_option(choice.fate.and_then(fault_name));
        if let Some(row_move) = row_move {
            let is_allowed = chosen.is_some_and(|chosen| chosen.allowed.contains(&row_move));
            self.allowed.append_option(choice.seat.map(|_| is_allowed));
        }
        if self.with_effort {
            let board = self.rows.space.board();
            let seated = choice.seat.zip(row_move.or(chosen.map(|chosen| chosen.played)));
            self.judged.push(seated.map(|((node, to_row), played)| (node, played.image(board, to_row.inverse()))));
        }
    }

    fn finish(mut self, rows_are_moves: bool) -> Vec<ArrayRef> {
        let mut arrays: Vec<ArrayRef> = vec![
            Arc::new(self.strategy_move.finish()),
            Arc::new(self.allowed_moves.finish()),
            Arc::new(self.goal.finish()),
            Arc::new(self.goal_number.finish()),
            Arc::new(self.look_ahead.finish()),
            Arc::new(self.depth_lost.finish()),
            Arc::new(self.proved.finish()),
            Arc::new(self.game_length.finish()),
            Arc::new(self.fault.finish()),
        ];
        if rows_are_moves {
            arrays.push(Arc::new(self.allowed.finish()));
        }
        arrays
    }
}

/// A fault as `prove --json` names it.
fn fault_name(fate: Fate) -> Option<&'static str> {
    match fate {
        Fate::Proved { .. } => None,
        Fate::Fails(Fault::Loop) => Some("loop"),
        Fate::Fails(Fault::LostWin) => Some("lost_win"),
        Fate::Fails(Fault::NoMove) => Some("no_move"),
    }
}
