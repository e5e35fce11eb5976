//! Connects the engine to standard input and output.

use std::io::ErrorKind;

use super::Setup;
use crate::{Result, commands::uci::Uci, mining::text};

pub fn run(request: &Uci, setup: &Setup) -> Result<u8> {
    let listen = || {
        text::lines(std::io::stdin()).map_while(|line| match line {
            Err(error) if error.kind() == ErrorKind::InvalidData => Some(String::new()),
            line => line.ok(),
        })
    };
    request.serve(&setup.job, listen, &mut |line| {
        setup.out.line(line)?;
        setup.out.flush()
    })?;
    Ok(0)
}
