//! Everything that Endlore can be asked to do, as typed requests and responses.
//!
//! A request is one struct. Its fields are the command's options in the shell, its keyword arguments in Python and the
//! keys of its JSON, so a new option is a new field. A [`Workbench`] holds what outlives a request, and a [`Job`] is one
//! caller's use of it.
//!
//! ```
//! use endlore::commands::{Settings, Workbench, solve::Solve};
//!
//! let folder = tempfile::tempdir()?;
//! let workbench = Workbench::new(folder.path());
//! let solved = workbench.job(Settings::default())?.answer(&Solve { ending: "KRvK".into() })?;
//! assert!(solved.path.exists() && !solved.cached);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
mod command;
mod files;
mod job;
pub mod options;
mod players;
mod settings;
pub mod solve;
mod workbench;

pub use call::{NAMES, Reply};
pub use command::{Command, Respond, Response};
pub use files::Files;
pub use job::{Cancellation, Job, Listener};
pub use players::Player;
pub use settings::Settings;
pub use workbench::Workbench;

/// Hands the list of commands to a macro. Each adapter builds its own dispatch from this one list.
macro_rules! with_commands {
    ($receiver:ident) => {
        $receiver! {
            "solve" => Solve($crate::commands::solve::Solve),
        }
    };
}
pub(crate) use with_commands;
