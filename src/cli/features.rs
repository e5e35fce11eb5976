//! `endlore features`

use clap::Args;
use endlore::{
    Result,
    mining::concept::{BUILTINS, Program},
    solver::Colour,
};
use serde_json::json;

use super::{Setup, concepts::Concepts, output::columns};

/// List an ending's default features, and the language's built-ins
#[derive(Args)]
#[command(after_help = "Example:\n  endlore features KBBvKN")]
pub struct Features {
    /// The ending, White's men first
    ending: String,
    #[command(flatten)]
    concepts: Concepts,
}

impl Features {
    pub fn run(self, setup: &Setup) -> Result<u8> {
        let scope = self.concepts.scope(&setup.ending(&self.ending)?)?;
        let (mut rows, mut listed) = (Vec::new(), Vec::new());
        for feature in scope.features()? {
            let oracle_free = Program::compile(&scope, Colour::White, [(&feature.usage, None)])?.is_oracle_free();
            let usage = Some(feature.usage.text()).filter(|&usage| usage != feature.name).unwrap_or_default();
            rows.push(vec![
                feature.name.clone(),
                usage.into(),
                format!("{}{}", if oracle_free { "" } else { "oracle: " }, feature.meaning),
            ]);
            listed.push(json!({"name": feature.name, "meaning": feature.meaning, "definition": feature.definition, "oracle_free": oracle_free}));
        }
        let builtins =
            BUILTINS.iter().map(|builtin| json!({"signature": builtin.signature, "meaning": builtin.meaning}));
        setup.out.result(&json!({"features": listed, "builtins": Vec::from_iter(builtins)}), || {
            let builtins: Vec<_> =
                BUILTINS.iter().map(|builtin| vec![builtin.signature.into(), builtin.meaning.into()]).collect();
            format!("Features of {}\n{}\nBuilt-ins\n{}", scope.ending(), columns(&rows, 0..0), columns(&builtins, 0..0))
        })?;
        Ok(0)
    }
}
