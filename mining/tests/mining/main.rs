//! Concepts, datasets, rules and strategies, each against a slow and obvious version of itself.

mod builtins;
mod datasets;
mod diagrams;
mod landmarks;
mod language;
mod proofs;
mod reading;
mod roycroft;
mod sizes;
mod strategies;
mod textbook;

/// Names all that the last release made public. Compiling it is the test.
#[allow(clippy::needless_lifetimes, clippy::extra_unused_lifetimes, clippy::borrowed_box, reason = "generated")]
mod released_api {
    include!("released_api.rs");
}

use std::sync::{Arc, LazyLock};

use endlore_mining::{Context, Formula, Scope};
use endlore_solver::{Colour, Ending, Position, Scoring, Tablebase, Variant};

/// One folder for all the tests, emptied at the start of each run.
static TABLES: LazyLock<Tablebase> = LazyLock::new(|| {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("mining-tables");
    let _ = std::fs::remove_dir_all(&folder);
    Tablebase::new(folder)
});

fn context(name: &str, board: &str) -> Context<'static> {
    let ending = Ending::parse(&Arc::new(Variant::new(board.parse().unwrap())), name).unwrap();
    Context::new(&TABLES, Scope::new(&ending).unwrap(), Scoring::default()).unwrap()
}

fn formula(text: &str) -> Formula {
    Formula::parse("test", text).unwrap()
}

/// A formula's value in one position, taken in its canonical orientation.
fn value(context: &Context, position: &Position, text: &str) -> i16 {
    let (space, prepared) = (context.space(), context.prepare(position.turn(), [(&formula(text), None)]).unwrap());
    let (cell, lane) = space.place(position).unwrap();
    prepared.evaluator().row(cell / space.cells()).unwrap()[0][cell % space.cells() * space.board().squares() + lane]
}

/// Every stored position with a side to move and no en passant right.
fn positions(context: &Context, turn: Colour) -> Vec<Position> {
    let space = context.space();
    let plain = space.legal(turn).members().filter(|(cell, _)| cell / space.cells() < space.diagram_rows());
    plain.map(|(cell, lane)| space.position(cell, lane, turn).unwrap()).collect()
}
