//! The choice of features.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::typed;
use crate::{
    Result,
    mining::{Feature, Scope},
};

/// Names or expressions. JSON may give either form.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "features are a text or a list of texts")]
pub enum FeatureList {
    /// All in one text, separated by commas.
    Joined(String),
    /// Each by itself.
    Separate(Vec<String>),
}

impl From<String> for FeatureList {
    fn from(text: String) -> FeatureList {
        FeatureList::Joined(text)
    }
}

/// The features to use, if not the ending's default ones.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct FeatureChoice {
    /// Names or expressions, separated by commas, in place of the default features
    #[arg(long = "features", value_name = "A,B", allow_hyphen_values = true)]
    #[serde(rename = "features")]
    pub list: Option<FeatureList>,
}

impl FeatureChoice {
    /// The features that were chosen, or else the default ones.
    pub fn features(&self, scope: &Scope) -> Result<Vec<Feature>> {
        let features = match &self.list {
            None => scope.features(),
            Some(FeatureList::Joined(text)) => scope.feature_list("--features", text),
            Some(FeatureList::Separate(names)) => names.iter().map(|name| scope.feature("a feature", name)).collect(),
        };
        Ok(features?)
    }

    /// The names that were chosen, for the columns of a file.
    pub fn names(&self) -> Option<Vec<&str>> {
        self.list.as_ref().map(|list| match list {
            FeatureList::Joined(text) => Feature::split(text).collect(),
            FeatureList::Separate(names) => names.iter().map(String::as_str).collect(),
        })
    }

    /// The choice, as it would be typed into a shell.
    pub fn typed(&self) -> String {
        let text = self.list.as_ref().map(|list| match list {
            FeatureList::Joined(text) => text.clone(),
            FeatureList::Separate(names) => names.join(","),
        });
        typed("features", text)
    }
}
