//! Connects the engine to standard input and output.

use super::Setup;
use crate::{Result, commands::uci::Uci, mining::text};

pub fn run(request: &Uci, setup: &Setup) -> Result<u8> {
    let lines = text::lines(std::io::stdin()).flatten();
    request.serve(&setup.job, lines, &mut |line| {
        setup.out.line(line)?;
        setup.out.flush()
    })?;
    Ok(0)
}
