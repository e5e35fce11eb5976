//! The strategies that come with the program.

use super::plan::Plan;
use crate::rules;

/// The induced strategies that come with the program, by name.
pub const SHIPPED: &[(&str, &str)] = shipped!["strategies":
    "krk-induced", "kqk-induced", "kpk-induced", "kbbk-induced", "kbnk-induced",
    "kqkr-induced", "krkb-induced", "krkn-induced", "kbbkn-induced"
];

/// The plain methods that come with the program, by name. Those that win all of an ending are listed by descending
/// horizon. The others defend, or have a start.
pub const PLAIN: &[(&str, &str)] = shipped!["strategies":
    "krk-plain-3", "krk-plain-2", "krk-plain-1", "kqk-plain-2", "kqk-plain-1", "kpk-plain-3", "kpk-plain-1",
    "kbnk-plain-6", "kbnk-plain-4", "kbnk-plain-3", "kqkr-plain-8", "kqkr-plain-6", "kqkr-plain-5",
    "krkb-plain-6", "krkb-plain-4", "krkn-plain-10", "krkn-plain-8", "kbbkn-plain-16",
    "kqkp-plain", "krkp-plain", "krkb-defence", "krpkr-lucena", "krpkr-philidor", "krpkr-vancura"
];

/// The methods from the literature that come with the program, by name.
pub const METHODS: &[(&str, &str)] = shipped!["strategies":
    "krk-torres", "krk-bratko", "krk-huberman", "krk-capablanca", "kqk-staged", "kbbk-staged",
    "kbnk-staged", "knnnk-staged", "kpk-promotion", "kbbkn-roycroft", "kpk-defence"
];

impl Plan {
    /// The text of a strategy that comes with the program. Besides the files, these play any ending: `shortest`,
    /// `shortest-dtm` and the like; `fallible-90`, right in so many positions of a hundred; and `search-3`, in plies.
    pub fn shipped(name: &str) -> Option<String> {
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        match name.split_once('-').unwrap_or((name, "dtc")) {
            ("shortest", metric @ ("dtc" | "dtm" | "dtz")) => Some(format!("oracle {metric}")),
            ("fallible", skill) if is_number(skill) => Some(format!("oracle dtc skill {skill}")),
            ("search", plies) if is_number(plies) => Some(format!("search {plies}")),
            _ => shipped_file(name).map(str::to_owned),
        }
    }
}

fn shipped_file(name: &str) -> Option<&'static str> {
    let mut files = PLAIN.iter().chain(SHIPPED).chain(METHODS).chain(rules::SHIPPED);
    files.find(|(file, _)| *file == name).map(|&(_, text)| text)
}
