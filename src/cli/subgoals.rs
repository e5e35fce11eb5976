//! `endlore subgoals`

use clap::Args;
use serde_json::json;

use super::{Setup, strategy::StrategyFile};
use crate::{Result, mining::strategy::Subgoal, solver::Position, words::grouped};

/// Say whether each of a strategy's subgoals is sufficient for the win, necessary, both or neither
#[derive(Args)]
#[command(after_help = "Example:\n  endlore subgoals kpk-promotion")]
pub struct Subgoals {
    #[command(flatten)]
    file: StrategyFile,
}

impl Subgoals {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let tables = setup.tables();
        let (plan, context) = self.file.load(setup, &tables, None)?;
        let all = plan.classify(&context)?;
        let each = |own: &Subgoal| {
            let [not_won, bypassed] =
                [&own.not_won_example, &own.bypassed_example].map(|example| example.as_ref().map(Position::to_string));
            json!({
                "label": own.goal.label, "condition": own.goal.condition.text(), "class": own.class(), "positions": own.positions,
                "not_won": own.not_won, "not_won_example": not_won, "bypassed": own.bypassed, "bypassed_example": bypassed,
            })
        };
        let text = |own: &Subgoal| {
            let name = own.goal.label.as_deref().unwrap_or(own.goal.condition.text());
            let mut text = format!("{name}: {}; {} positions\n", own.class(), grouped(own.positions));
            text.extend(
                own.not_won_example
                    .iter()
                    .map(|example| format!("  {} of them are not won, such as {example}\n", grouped(own.not_won))),
            );
            text.extend(own.bypassed_example.iter().map(|example| {
                format!("  {} wins beyond the horizon cannot force it, such as {example}\n", grouped(own.bypassed))
            }));
            text
        };
        let none = if all.is_empty() { "The strategy has no subgoals." } else { "" };
        setup
            .out
            .result(&json!({"subgoals": Vec::from_iter(all.iter().map(each))}), || {
                all.iter().map(text).collect::<String>() + none
            })
            .map(|()| 0)
    }
}
