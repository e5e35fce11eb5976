//! Runs a command by its name.

use endlore::{
    Result,
    commands::{Job, Reply},
    render::diagram,
    solver::Position,
};
use pyo3::{buffer::PyBuffer, prelude::*};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{exception, models, request::Request, work::Work};

/// One response, in each form that Python asked for.
#[derive(Serialize)]
struct Answer {
    figures: Value,
    exit_code: u8,
    text: String,
    markup: Option<String>,
}

/// The forms besides JSON. They take time to make, so each is made only if it is wanted.
#[derive(Clone, Copy)]
struct Forms {
    text: bool,
    markup: bool,
}

impl Answer {
    fn new(reply: &dyn Reply, forms: Forms) -> Result<Answer> {
        Ok(Answer {
            figures: reply.json()?,
            exit_code: reply.code(),
            text: if forms.text { reply.words() } else { String::new() },
            markup: if forms.markup { reply.view()? } else { None },
        })
    }
}

/// Gives a JSON list of the command's responses, and its notices. `scores` are those of the request's models, in order.
#[pyfunction]
pub fn call(
    py: Python<'_>,
    name: String,
    request: &str,
    progress: &Bound<'_, PyAny>,
    scores: Vec<PyBuffer<f64>>,
    text: bool,
    markup: bool,
) -> PyResult<(String, Vec<String>)> {
    let Request { job, options } = Request::parse(request).map_err(exception)?;
    let scores = scores.iter().map(|buffer| buffer.to_vec(py)).collect::<PyResult<_>>()?;
    let work = Work::single(job, move |job| answers(job, &name, options, scores, Forms { text, markup }));
    Ok((work.first(py, progress)?, work.notices()))
}

fn answers(job: &Job, name: &str, options: Map<String, Value>, scores: Vec<Vec<f64>>, forms: Forms) -> Result<String> {
    let mut answers = Vec::new();
    let mut keep = |reply: &dyn Reply| {
        answers.push(Answer::new(reply, forms)?);
        Ok(())
    };
    if scores.is_empty() {
        job.call(name, options, &mut keep)?;
    } else {
        models::call(job, name, &options, scores, &mut keep)?;
    }
    Ok(serde_json::to_string(&answers).map_err(std::io::Error::from)?)
}

/// A position, read and drawn. Python gets it as a dictionary.
#[derive(IntoPyObject)]
pub struct Drawing {
    fen: String,
    text: String,
    svg: String,
}

/// Reads a position under a request's settings.
#[pyfunction]
pub fn draw(position: &str, settings: &str) -> PyResult<Drawing> {
    let job = Request::parse(settings).map_err(exception)?.job;
    let position = Position::from_fen(job.variant(), position).map_err(|error| exception(error.into()))?;
    Ok(Drawing { fen: position.to_string(), text: diagram::text(&position), svg: diagram::svg(&position, None) })
}
