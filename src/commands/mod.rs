//! Everything that Endlore can be asked to do, as typed requests and responses.
//!
//! A request is one struct. Its fields are the command's options in the shell, its keyword arguments in Python and the
//! keys of its JSON, so a new option is a new field. A [`Workbench`] holds what outlives a request, and a [`Job`] is one
//! caller's use of it.
//!
//! ```
//! use endlore::commands::{Settings, Workbench, solve::{Solution, Solve}};
//!
//! let folder = tempfile::tempdir()?;
//! let workbench = Workbench::new(folder.path());
//! let request = Solve { ending: "KRvK".into(), ..Solve::default() };
//! let solution = workbench.job(Settings::default())?.answer(&request)?;
//! assert!(matches!(solution, Solution::Table(solved) if solved.path.exists() && !solved.cached));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod advise;
pub mod annotate;
pub mod board;
mod call;
pub mod chart;
pub mod check;
mod command;
pub mod compare;
pub mod export;
pub mod features;
mod files;
pub mod find;
pub mod induce;
mod job;
pub mod landmarks;
pub mod learn;
pub mod lesson;
pub mod mine;
pub mod options;
pub mod play;
mod players;
pub mod probe;
pub mod prove;
pub mod query;
mod settings;
pub mod solve;
pub mod stats;
pub mod study;
pub mod subgoals;
pub mod survey;
pub mod tables;
pub mod test;
pub mod uci;
pub mod verify;
pub mod why;
mod workbench;
pub mod worksheet;

pub use call::{NAMES, Reply};
pub use command::{Command, Respond, Response};
pub use files::{Content, Files};
pub use job::{Cancellation, Job, Listener};
pub use players::Player;
pub use settings::Settings;
pub use workbench::Workbench;

/// Hands the list of commands to a macro. Each adapter builds its own dispatch from this one list.
macro_rules! with_commands {
    ($receiver:ident) => {
        $receiver! {
            "mine" => Mine($crate::commands::mine::Mine),
            "solve" => Solve($crate::commands::solve::Solve),
            "verify" => Verify($crate::commands::verify::Verify),
            "stats" => Stats($crate::commands::stats::Stats),
            "probe" => Probe($crate::commands::probe::Probe),
            "why" => Why($crate::commands::why::Why),
            "survey" => Survey($crate::commands::survey::Survey),
            "tables" => Tables($crate::commands::tables::Tables),
            "features" => Features($crate::commands::features::Features),
            "find" => Find($crate::commands::find::Find),
            "test" => Test($crate::commands::test::Test),
            "export" => Export($crate::commands::export::Export),
            "query" => Query($crate::commands::query::Query),
            "learn" => Learn($crate::commands::learn::Learn),
            "check" => Check($crate::commands::check::Check),
            "landmarks" => Landmarks($crate::commands::landmarks::Landmarks),
            "induce" => Induce($crate::commands::induce::Induce),
            "prove" => Prove($crate::commands::prove::Prove),
            "advise" => Advise($crate::commands::advise::Advise),
            "compare" => Compare($crate::commands::compare::Compare),
            "subgoals" => Subgoals($crate::commands::subgoals::Subgoals),
            "lesson" => Lesson($crate::commands::lesson::Lesson),
            "worksheet" => Worksheet($crate::commands::worksheet::Worksheet),
            "annotate" => Annotate($crate::commands::annotate::Annotate),
            "study" => Study($crate::commands::study::Study),
            "chart" => Chart($crate::commands::chart::Chart),
        }
    };
}
pub(crate) use with_commands;
