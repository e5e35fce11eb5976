//! A failure as HTTP gives it: a status, and the message of the command line as `{"error": ...}`.

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use crate::{Error, mining, solver};

#[derive(Debug, Serialize)]
pub(super) struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    error: String,
    /// Where a mistake is in `.lore` text.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Box<Place>>,
    /// The table that was not to be built.
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<Box<Missing>>,
}

#[derive(Debug, Serialize)]
struct Place {
    source: String,
    line: usize,
    column: usize,
    message: String,
}

#[derive(Debug, Serialize)]
struct Missing {
    table: String,
    ending: String,
    cost: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal { status, error: message.into(), place: None, missing: None }
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("texts and numbers")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let mut refusal = Refusal::new(StatusCode::BAD_REQUEST, error.to_string());
        match error {
            Error::Mining(mining::Error::Lore { file, line, column, message }) => {
                refusal.place = Some(Box::new(Place { source: file, line, column, message }));
            }
            Error::Mining(mining::Error::Solver(solver::Error::Missing { table, cost, .. })) => {
                // A table's name is its ending's, and then whatever is not the default.
                let ending = table.split(' ').next().unwrap_or_default().to_owned();
                refusal.missing = Some(Box::new(Missing { table, ending, cost }));
                refusal.status = StatusCode::CONFLICT;
            }
            Error::Mining(mining::Error::Solver(solver::Error::TooLarge { .. })) => {
                refusal.status = StatusCode::UNPROCESSABLE_ENTITY;
            }
            Error::Mining(mining::Error::Solver(solver::Error::Damaged { .. } | solver::Error::Io { .. }))
            | Error::Drawing(_)
            | Error::Output(_) => refusal.status = StatusCode::INTERNAL_SERVER_ERROR,
            _ => {}
        }
        refusal
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, [(header::CONTENT_TYPE, "application/json")], self.json() + "\n").into_response()
    }
}
