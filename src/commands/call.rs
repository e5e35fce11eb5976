//! Commands by name, with requests as JSON, for the adapters that are not written in Rust.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Command, Job, Response, Settings, board};
use crate::{Error, Result};

/// A [`Response`] of any command.
pub trait Reply {
    /// What `--json` prints.
    fn json(&self) -> Result<Value>;

    /// The same as text. See [`Response::json_text`].
    fn printed(&self) -> Result<String> {
        Ok(self.json()?.to_string())
    }

    /// See [`Response::text`].
    fn words(&self) -> String;

    /// See [`Response::markup`].
    fn view(&self) -> Result<Option<String>>;

    /// See [`Response::exit_code`].
    fn code(&self) -> u8;
}

impl<R: Response> Reply for R {
    fn json(&self) -> Result<Value> {
        Ok(serde_json::to_value(self).map_err(std::io::Error::from)?)
    }

    fn printed(&self) -> Result<String> {
        self.json_text()
    }

    fn words(&self) -> String {
        self.text()
    }

    fn view(&self) -> Result<Option<String>> {
        self.markup()
    }

    fn code(&self) -> u8 {
        self.exit_code()
    }
}

/// Reads the keys that a type knows, and takes them out of the object.
fn take<T: Serialize + DeserializeOwned>(object: &mut Map<String, Value>) -> Result<T> {
    let value = T::deserialize(&*object)
        .map_err(|cause| Error::Input(format!("an argument has a wrong type or is out of range: {cause}")))?;
    if let Value::Object(known) = serde_json::to_value(&value).map_err(std::io::Error::from)? {
        object.retain(|key, _| !known.contains_key(key));
    }
    Ok(value)
}

impl Settings {
    /// Takes the shared options out of a request's JSON.
    pub fn take_from(request: &mut Map<String, Value>) -> Result<Settings> {
        take(request)
    }
}

impl Job {
    fn call_as<C: Command>(
        &self,
        name: &str,
        mut object: Map<String, Value>,
        reply: &mut dyn FnMut(&dyn Reply) -> Result<()>,
    ) -> Result<()> {
        let request: C = take(&mut object)?;
        if let Some(key) = object.keys().next() {
            return Err(Error::Input(format!("`{name}` has no option `{key}`")));
        }
        self.run(&request, &mut |response| reply(&response))
    }

    fn call_for_board(
        &self,
        name: &str,
        request: Map<String, Value>,
        reply: &mut dyn FnMut(&dyn Reply) -> Result<()>,
    ) -> Result<()> {
        match name {
            "cost" => self.call_as::<board::AskCost>(name, request, reply),
            "goal" => self.call_as::<board::AskGoal>(name, request, reply),
            "patterns" => self.call_as::<board::AskPatterns>(name, request, reply),
            "replay" => self.call_as::<board::AskReplay>(name, request, reply),
            "round" => self.call_as::<board::AskRound>(name, request, reply),
            "shelf" => self.call_as::<board::AskShelf>(name, request, reply),
            "start" => self.call_as::<board::AskStart>(name, request, reply),
            "view" => self.call_as::<board::AskView>(name, request, reply),
            _ => Err(Error::Input(format!("there is no command `{name}`"))),
        }
    }
}

macro_rules! dispatch {
    ($($name:literal => $variant:ident($request:ty),)*) => {
        /// The names that [`Job::call`] takes, besides those of a live [`board`].
        pub const NAMES: &[&str] = &[$($name),*];

        impl Job {
            /// Runs the command with a name, on a request given as JSON.
            pub fn call(
                &self,
                name: &str,
                request: Map<String, Value>,
                reply: &mut dyn FnMut(&dyn Reply) -> Result<()>,
            ) -> Result<()> {
                match name {
                    $($name => self.call_as::<$request>(name, request, reply),)*
                    _ => self.call_for_board(name, request, reply),
                }
            }
        }
    };
}

super::with_commands!(dispatch);
