//! Failures, and the exit codes that they call for.

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, worded as one line for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A failure in solving or mining.
    #[error(transparent)]
    Mining(#[from] endlore_mining::Error),
    /// A request that cannot be met.
    #[error("{0}")]
    Input(String),
    /// A page or a plot that cannot be drawn.
    #[error("cannot draw the report: {0}")]
    Drawing(String),
    /// Results that cannot be printed.
    #[error("cannot write the output: {0}")]
    Output(#[from] std::io::Error),
    /// Work that its caller stopped.
    #[error("cancelled")]
    Cancelled,
}

impl From<endlore_solver::Error> for Error {
    fn from(error: endlore_solver::Error) -> Error {
        Error::Mining(error.into())
    }
}

impl Error {
    /// Whether it is for want of a table that may not be built, or cannot fit.
    pub fn is_missing_table(&self) -> bool {
        use endlore_solver::Error::{Missing, TooLarge};
        matches!(self, Error::Mining(endlore_mining::Error::Solver(Missing { .. } | TooLarge { .. })))
    }

    /// Whether it is only that the reader of some output has stopped reading.
    pub fn is_closed_pipe(&self) -> bool {
        match self {
            Error::Output(source)
            | Error::Mining(endlore_mining::Error::Solver(endlore_solver::Error::Io { source, .. })) => {
                source.kind() == std::io::ErrorKind::BrokenPipe
            }
            _ => false,
        }
    }

    /// 1 for a damaged table, and 2 for bad input.
    pub fn exit_code(&self) -> u8 {
        if let Error::Mining(endlore_mining::Error::Solver(endlore_solver::Error::Damaged { .. })) = self {
            1
        } else {
            2
        }
    }
}
