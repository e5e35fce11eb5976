//! What may be asked. A command or a key that is not listed here is refused, so a new one is shut out until someone has
//! seen that it names no path and starts no program. Behind this list, the job itself [refuses any request that has
//! files](crate::commands::Job::without_files).

use axum::http::StatusCode;
use serde_json::{Map, Value};

use super::refusal::Refusal;
use crate::{
    commands::{NAMES, options::StrategySource},
    mining::strategy::Plan,
    solver::excerpt,
};

/// How much of an ending a command works on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// It reads no table, and holds nothing large.
    Rules,
    /// It looks up a few positions, unless one of [`WIDENING`] is given.
    LookUp,
    /// It may hold something for every position.
    Ending,
}

struct Allowed {
    command: &'static str,
    reach: Reach,
    keys: &'static str,
}

const fn allow(command: &'static str, reach: Reach, keys: &'static str) -> Allowed {
    Allowed { command, reach, keys }
}

const COMMANDS: &[Allowed] = &[
    allow("cost", Reach::Rules, "ending"),
    allow("patterns", Reach::Rules, "position"),
    allow("replay", Reach::Rules, "position moves text letters"),
    allow("shelf", Reach::Rules, ""),
    allow("tables", Reach::Rules, ""),
    allow("view", Reach::Rules, "position"),
    allow("chart", Reach::LookUp, "position vary add show strategy ending concept_texts"),
    allow("probe", Reach::LookUp, "position positions pgn"),
    allow("round", Reach::LookUp, "position moves side"),
    allow("why", Reach::LookUp, "position positions move strategy landmarks concept_texts"),
    allow("advise", Reach::Ending, "strategy ending position positions tree concept_texts"),
    allow("annotate", Reach::Ending, "text table reasons by_player with_texts strategy letters concept_texts"),
    allow("check", Reach::Ending, "rules ending limit concept_texts"),
    allow("compare", Reach::Ending, "ending strategies position effort trees seed concept_texts"),
    allow("features", Reach::Ending, "ending features brief concept_texts"),
    allow("find", Reach::Ending, "ending where turn limit epd families strategy concept_texts"),
    allow("goal", Reach::Ending, "strategy ending position concept_texts"),
    allow("landmarks", Reach::Ending, "ending from general limit concept_texts"),
    allow("lesson", Reach::Ending, "strategy ending concept_texts"),
    allow("prove", Reach::Ending, "strategy ending from concept_texts"),
    allow("solve", Reach::Ending, "ending lean plan"),
    allow("start", Reach::Ending, "ending depth strategy goal drawn seed"),
    allow("stats", Reach::Ending, "ending examples"),
    allow("study", Reach::Ending, "text stipulation letters"),
    allow("subgoals", Reach::Ending, "strategy ending concept_texts"),
    allow("test", Reach::Ending, "ending concept claim baseline examples where turn strategy concept_texts"),
    allow("verify", Reach::Ending, "ending all"),
    allow("worksheet", Reach::Ending, "ending kind strategy goal text player count seed letters concept_texts"),
];

/// The keys that every command takes.
const SETTINGS: &str = "board man promotions double_step metric rule50 solve_missing no_solve";
/// The keys whose values are strategies, where a name might be a path or a program.
const STRATEGIES: [&str; 3] = ["strategy", "strategies", "rules"];
/// The keys that make a look-up work on whole endings.
const WIDENING: [&str; 5] = ["strategy", "landmarks", "positions", "show", "concept_texts"];

/// Fails unless a command is served at all.
pub(super) fn check_command(command: &str) -> Result<(), Refusal> {
    find(command).map(|_| ())
}

fn find(command: &str) -> Result<&'static Allowed, Refusal> {
    COMMANDS.iter().find(|allowed| allowed.command == command).ok_or_else(|| {
        if NAMES.contains(&command) {
            Refusal::new(StatusCode::FORBIDDEN, format!("`{command}` is not served; run it from the command line"))
        } else {
            Refusal::new(StatusCode::NOT_FOUND, format!("there is no command `{}`", excerpt(command)))
        }
    })
}

/// Checks a request's keys, and puts each shipped strategy's text in place of its name, which a file could hide.
pub(super) fn admit(command: &str, request: &mut Map<String, Value>) -> Result<Reach, Refusal> {
    let allowed = find(command)?;
    let keys: Vec<&str> = allowed.keys.split_whitespace().chain(SETTINGS.split_whitespace()).collect();
    for (key, value) in request.iter_mut() {
        if !keys.contains(&key.as_str()) {
            let message = format!("`{command}` has no option `{}` here; it takes {}", excerpt(key), keys.join(", "));
            return Err(Refusal::new(StatusCode::BAD_REQUEST, message));
        }
        if STRATEGIES.contains(&key.as_str()) {
            match value {
                Value::Array(several) => several.iter_mut().try_for_each(spell_out)?,
                one => spell_out(one)?,
            }
        }
    }
    let is_widened = allowed.reach == Reach::LookUp && WIDENING.iter().any(|&key| request.contains_key(key));
    Ok(if is_widened { Reach::Ending } else { allowed.reach })
}

fn spell_out(strategy: &mut Value) -> Result<(), Refusal> {
    let Value::String(name) = strategy else { return Ok(()) };
    let Some(text) = Plan::shipped(name) else {
        let message = format!(
            "`{}` is not a shipped strategy, and the server reads no file and starts no engine; send {{name, text}}",
            excerpt(name)
        );
        return Err(Refusal::new(StatusCode::BAD_REQUEST, message));
    };
    *strategy = serde_json::to_value(StrategySource::Text { name: name.clone(), text }).expect("two texts");
    Ok(())
}
