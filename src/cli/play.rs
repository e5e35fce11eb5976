//! Connects an exam to the terminal.

use super::{Setup, output::Output};
use crate::{
    Result,
    commands::play::{Candidate, Play},
    mining::text::Lines,
};

struct Terminal<'a> {
    out: &'a Output,
    lines: Box<dyn Iterator<Item = std::io::Result<String>>>,
}

impl Candidate for Terminal<'_> {
    fn tell(&mut self, text: &str) -> Result<()> {
        // With `--json`, standard output is kept for the score.
        if self.out.json {
            self.out.notice(text);
            return Ok(());
        }
        self.out.line(text)?;
        self.out.flush()
    }

    fn listen(&mut self) -> Result<Option<String>> {
        Ok(self.lines.next().transpose()?)
    }
}

pub fn run(request: &Play, setup: &Setup) -> Result<u8> {
    setup.share_standard_output(request.files())?;
    let mut terminal =
        Terminal { out: &setup.out, lines: Box::new(Lines::new(std::io::stdin(), setup.job.encoding())) };
    let score = request.examine(&setup.job, &mut terminal)?;
    setup.out.show(&score)?;
    Ok(0)
}
