//! Games against the table, for the Gymnasium environments.

use std::sync::{Mutex, MutexGuard, PoisonError};

use endlore::{
    Error, Result,
    commands::options::{Opened, Rows, Turn},
    mining::{
        Formula,
        dataset::planes::{self, Encoding, Terms},
    },
    render::diagram,
    solver::Position,
};
use pyo3::{buffer::PyBuffer, prelude::*};
use self_cell::self_cell;
use serde::Deserialize;

use crate::{
    arrays::{Buffer, Legend, Like, buffers},
    exception,
    request::{Request, typed},
    work::Work,
};

#[derive(Deserialize)]
struct Recipe {
    ending: String,
    like: Option<Like>,
    /// The condition in which games start.
    starts: String,
    side: Turn,
    skill: u32,
    max_moves: Option<u32>,
    games: usize,
    /// Only its concepts matter.
    #[serde(flatten)]
    rows: Rows,
}

impl Recipe {
    fn episodes<'a>(&self, opened: &'a Opened, encoding: Option<Encoding>) -> Result<Borrowing<'a>> {
        let [member] = opened.members() else { return Err(Error::Input("an environment has one ending".into())) };
        let context = &member.context;
        let mut terms = Terms::default();
        terms.side = self.side.into();
        terms.skill = self.skill;
        terms.most_moves = self.max_moves;
        terms.games = self.games;
        let encoding = encoding.map_or_else(|| Encoding::new([context.ending()]), Ok)?;
        Ok(planes::Episodes::new(context, &encoding, &Formula::parse("where", &self.starts)?, terms)?)
    }
}

type Borrowing<'a> = planes::Episodes<'a>;

self_cell! {
    /// Games, with the ending that they borrow.
    struct Owned {
        owner: Opened,
        #[covariant]
        dependent: Borrowing,
    }
}

#[pyclass(frozen)]
pub struct Episodes {
    owned: Mutex<Owned>,
    /// Dropping this would cancel the job whose tables are in use.
    _work: Work<Owned>,
}

impl Episodes {
    fn owned(&self) -> MutexGuard<'_, Owned> {
        self.owned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the games, and gives how they then stand.
    fn observe_after<'py>(
        &self,
        py: Python<'py>,
        change: impl FnOnce(&mut Borrowing) -> Result<()> + Send,
    ) -> PyResult<Vec<Buffer<'py>>> {
        let arrays =
            py.detach(|| self.owned().with_dependent_mut(|_, episodes| change(episodes).map(|()| episodes.observe())));
        Ok(buffers(py, arrays.map_err(exception)?))
    }

    fn each_position(&self, describe: fn(&Position) -> String) -> Vec<String> {
        self.owned().borrow_dependent().positions().map(describe).collect()
    }
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(py: Python<'_>, request: &str, progress: &Bound<'_, PyAny>) -> PyResult<Self> {
        let Request { job, options } = Request::parse(request).map_err(exception)?;
        let recipe: Recipe = typed(&options).map_err(exception)?;
        let work = Work::single(job, move |job| {
            let encoding = recipe.like.as_ref().map(|like| like.encoding(job)).transpose()?;
            Owned::try_new(recipe.rows.open(job, &recipe.ending)?, |opened| recipe.episodes(opened, encoding))
        });
        Ok(Episodes { owned: Mutex::new(work.first(py, progress)?), _work: work })
    }

    fn legend(&self) -> Legend {
        Legend::of(self.owned().borrow_dependent().encoding())
    }

    /// The ending's name, with its board.
    fn ending(&self) -> String {
        let owned = self.owned();
        let ending = owned.borrow_owner().members()[0].context.ending();
        format!("{ending} {}", ending.board())
    }

    fn reset<'py>(&self, py: Python<'py>, seed: u64, fen: Option<&str>) -> PyResult<Vec<Buffer<'py>>> {
        let variant = self.owned().borrow_owner().members()[0].context.ending().variant().clone();
        self.observe_after(py, |episodes| {
            let start = fen.map(|fen| Position::from_fen(&variant, fen)).transpose()?;
            Ok(episodes.reset(seed, start.as_ref())?)
        })
    }

    fn step<'py>(&self, py: Python<'py>, actions: PyBuffer<i64>) -> PyResult<Vec<Buffer<'py>>> {
        let actions = actions.to_vec(py)?;
        self.observe_after(py, |episodes| Ok(episodes.step(&actions)?))
    }

    fn fens(&self) -> Vec<String> {
        self.each_position(Position::to_string)
    }

    fn diagrams(&self) -> Vec<String> {
        self.each_position(diagram::text)
    }

    /// Each legal move of the first game, in UCI and as an action.
    fn legal_moves(&self) -> Vec<(String, usize)> {
        self.owned().borrow_dependent().legal_moves(0)
    }
}
