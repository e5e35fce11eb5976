//! What a strategy answers for.

use endlore_solver::Colour;

use super::{Plan, Strategy};
use crate::Formula;

/// A side, and the positions that it plays from. By default it is White, from every win.
#[derive(Clone, Debug)]
pub struct Role {
    /// White plays to win, and Black not to lose.
    pub side: Colour,
    /// The positions that it starts from, if not all.
    pub start: Option<Formula>,
}

impl Default for Role {
    fn default() -> Role {
        Role { side: Colour::White, start: None }
    }
}

impl Role {
    /// Whether it is White, from every win.
    pub fn is_whole_attack(&self) -> bool {
        self.side == Colour::White && self.start.is_none()
    }

    /// Some goals, played in this role.
    pub fn plan(&self, strategy: &Strategy) -> Plan {
        let mut plan = Plan::from(strategy);
        plan.side = self.side;
        plan.start = self.start.clone();
        plan
    }

    /// Its `side` and `start` statements. The default has none.
    pub fn statements(&self) -> String {
        let mut text = String::new();
        if self.side == Colour::Black {
            text += "side black\n";
        }
        text.extend(self.start.iter().map(|start| format!("start {}\n", start.print())));
        text
    }
}
