//! A plain method as a `.lore` file that can be read as a lesson.

use super::{WordedStage, WordedStart, finish_name, legend, sample, share, stages};
use crate::{
    Result,
    analysis::method::{Method, Orientation},
    mining::{
        Scope,
        strategy::{Agent, Player, Proof, Role, Strategy},
    },
};

/// The `.lore` file of a player's strategy. If it is plain and proved, each goal has its name as its
/// label, and its purpose, share of play and picture as comments. A goal that has a label keeps it.
pub fn labelled_lore(player: &Player, proof: &Proof, remarks: &[String]) -> Result<String> {
    labelled_lore_of(&player.agent()?, player.strategy(), proof, remarks)
}

/// The same for the agent that plays a strategy in any role. A start gets its picture too.
pub fn labelled_lore_of(agent: &Agent, strategy: &Strategy, proof: &Proof, remarks: &[String]) -> Result<String> {
    let scope = agent.context().scope();
    let role = Role { side: agent.plan().side, start: agent.plan().start.clone() };
    Ok(match Method::new(agent, proof, Orientation::AsWritten)? {
        Some(method) => lore(&method, strategy, scope, remarks),
        None => strategy.write_as(&role, scope, remarks),
    })
}

/// The same, from the strategy's method, which must have its pictures [as written](Orientation::AsWritten).
pub fn lore(method: &Method, strategy: &Strategy, scope: &Scope, remarks: &[String]) -> String {
    let start = method.background.start.as_ref();
    let role = Role { side: method.side, start: start.map(|start| start.formula.clone()) };
    let bare = strategy.write_as(&role, scope, &[remarks, &preface(method)].concat());
    let mut text = bare.strip_suffix(&(role.statements() + &strategy.statements())).unwrap_or_default().to_owned();
    text.extend(start.map(|start| commented(&WordedStart::new(start, scope).full_text())));
    text += &format!("{}horizon {}\n", role.statements(), strategy.horizon);
    for (goal, stage) in strategy.goals.iter().zip(stages(method, scope)) {
        text += "\n";
        text += &commented(&comment(&stage));
        let mut goal = goal.clone();
        goal.label.get_or_insert(stage.name);
        text += &goal.statement();
    }
    text
}

fn commented(text: &str) -> String {
    text.lines().map(|line| format!("{}\n", format!("# {line}").trim_end())).collect()
}

fn preface(method: &Method) -> Vec<String> {
    vec![
        sample(method),
        format!("“{}” ranks above every goal, and decides {}.", finish_name(method), share(method, None)),
        legend(method),
    ]
}

fn comment(stage: &WordedStage) -> String {
    let mut text = format!("Goal {} decides {} of play.\n{}\n", stage.goal, stage.percent, stage.purpose);
    text.extend(stage.pattern.iter().map(|pattern| format!("{pattern}.\n")));
    text.extend(stage.drawing.iter().map(|drawing| drawing.text()));
    text
}
