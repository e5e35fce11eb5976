//! `endlore prove`

use clap::Args;

use super::{Setup, strategy::StrategyFile};
use crate::{Result, figures, mining::Formula};

/// Prove a strategy on every won position, against every defence; or a defender's on every drawn one
#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlore prove krk-bratko\n  endlore prove search-3 --ending KQvK --from 'edge(k) == 0'"
)]
pub struct Prove {
    #[command(flatten)]
    file: StrategyFile,
    /// Start only from the positions in which a condition holds, in place of the file's `start`
    #[arg(long, value_name = "EXPR")]
    from: Option<String>,
}

impl Prove {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let tables = setup.tables();
        let (mut plan, context) = self.file.load(setup, &tables, None)?;
        plan.start = self.from.map(|from| Formula::parse("--from", &from)).transpose()?.or(plan.start);
        let proof = plan.agent(&context)?.prove()?;
        setup.out.result(&figures::json(&proof), || figures::text(&proof))?;
        Ok(u8::from(!proof.is_complete()))
    }
}
