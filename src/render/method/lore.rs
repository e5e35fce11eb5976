//! A plain method as a `.lore` file that can be read as a lesson.

use super::{WordedStage, finish_name, sample, share, stages};
use crate::{
    Result,
    analysis::method::{Method, Orientation},
    mining::{
        Scope,
        strategy::{Player, Proof, Strategy},
    },
};

/// The `.lore` file of a player's strategy. If it is plain and proved, each goal has its name as its
/// label, and its purpose, share of play and picture as comments. A goal that has a label keeps it.
pub fn labelled_lore(player: &Player, proof: &Proof, remarks: &[String]) -> Result<String> {
    let agent = player.agent()?;
    let scope = agent.context().scope();
    let strategy = player.strategy();
    Ok(match Method::new(&agent, proof, Orientation::AsWritten)? {
        Some(method) => lore(&method, strategy, scope, remarks),
        None => strategy.write(scope, remarks),
    })
}

/// The same, from the strategy's method, which must have its pictures [as written](Orientation::AsWritten).
pub fn lore(method: &Method, strategy: &Strategy, scope: &Scope, remarks: &[String]) -> String {
    let bare = strategy.write(scope, &[remarks, &legend(method)].concat());
    let heading = bare.strip_suffix(&strategy.statements()).unwrap_or_default();
    let mut text = format!("{heading}horizon {}\n", strategy.horizon);
    for (goal, stage) in strategy.goals.iter().zip(stages(method, scope)) {
        text += "\n";
        for line in comment(&stage).lines() {
            text += format!("# {line}").trim_end();
            text += "\n";
        }
        let mut goal = goal.clone();
        goal.label.get_or_insert(stage.name);
        text += &goal.statement();
    }
    text
}

fn legend(method: &Method) -> Vec<String> {
    vec![
        sample(method),
        format!("“{}” ranks above every goal, and decides {}.", finish_name(method), share(method, None)),
        "A picture shows a typical position with Black's pen as o, and then each zone as *.".into(),
    ]
}

fn comment(stage: &WordedStage) -> String {
    let mut text = format!("Goal {} decides {} of play.\n{}\n", stage.goal, stage.percent, stage.purpose);
    text.extend(stage.pattern.iter().map(|pattern| format!("{pattern}.\n")));
    text.extend(stage.drawing.iter().map(|drawing| drawing.text()));
    text
}
