//! The features that every ending has, written out as a `.lore` file for its men.

use endlore_solver::Ending;

use super::men::{Kind, kinds};

/// The definitions that are the same whatever the men.
const COMMON: &str = "\
feature kings_opposed \"the kings are in opposition\" = opposition
feature in_check \"the side to move is in check\" = check
define lost_within(n) = loss and depth <= n
define won_within(n) = win and depth <= n
";

/// Definitions of the general features. Each is one use of a built-in, the same across a symmetry class.
pub(super) fn general_features(ending: &Ending) -> String {
    let kinds = kinds(ending);
    let (kings, others) = kinds.split_at(2);
    let mut file = Features::default();
    file.add_distances(&kinds);
    for king in kings {
        let has_foes = others.iter().any(|kind| kind.colour != king.colour);
        file.add_king(king, has_foes);
    }
    for kind in others {
        file.add_man(kind, &kings[kind.colour.index()], &kings[(!kind.colour).index()]);
    }
    file.text + COMMON
}

#[derive(Default)]
struct Features {
    text: String,
}

impl Features {
    /// Adds a built-in applied to some men, under a name such as `distance_wk_bk`.
    fn add(&mut self, builtin: &str, men: &[&Kind], meaning: &str) {
        let tags: Vec<&str> = men.iter().map(|kind| kind.tag.as_str()).collect();
        let symbols: Vec<String> = men.iter().map(|kind| kind.symbol.to_string()).collect();
        self.text +=
            &format!("feature {builtin}_{} \"{meaning}\" = {builtin}({})\n", tags.join("_"), symbols.join(", "));
    }

    /// How far the men are from one another and from the edge.
    fn add_distances(&mut self, kinds: &[Kind]) {
        for (place, from) in kinds.iter().enumerate() {
            for to in &kinds[place + 1..] {
                self.add("distance", &[from, to], &format!("king's moves from {} to {}", from.nearest, to.nearest));
            }
        }
        let kings = [&kinds[0], &kinds[1]];
        self.add("taxi", &kings, "files plus ranks between the kings");
        self.add("offset", &kings, "files or ranks between the kings, whichever is less");
        for kind in kinds {
            self.add("edge", &[kind], &format!("steps from {} to an edge", kind.nearest));
        }
    }

    /// A king's room says something only if there are men besides the other king to fence him in.
    fn add_king(&mut self, king: &Kind, has_foes: bool) {
        let name = &king.all;
        self.add("corner", &[king], &format!("files plus ranks from {name} to a corner"));
        self.add("mobility", &[king], &format!("legal moves of {name}"));
        if has_foes {
            self.add("room", &[king], &format!("squares that {name} could walk to"));
        }
    }

    fn add_man(&mut self, kind: &Kind, own_king: &Kind, enemy_king: &Kind) {
        let Kind { nearest, any, all, .. } = kind;
        let enemy = &enemy_king.all;
        self.add("safe_mobility", &[kind], &format!("moves of {all} to unattacked squares"));
        self.add("attacked", &[kind], &format!("{any} is attacked"));
        self.add("defended", &[kind], &format!("{any} is defended"));
        self.add(
            "offset",
            &[kind, enemy_king],
            &format!("files or ranks from {nearest} to {enemy}, whichever is less"),
        );
        if kind.pawn {
            self.add("steps", &[kind], &format!("ranks from {nearest} to promotion"));
            self.add("taxi", &[kind, own_king], &format!("files plus ranks from {nearest} to {}", own_king.all));
        }
        if kind.rides_straight {
            let meaning = format!("squares in the box that the lines of {all} leave {enemy}");
            self.add("quadrant", &[kind, enemy_king], &meaning);
            self.add("divides", &[kind], &format!("{any} divides the kings"));
        }
        if kind.colour_bound && kind.count == 1 {
            let meaning = format!("files plus ranks from {enemy} to a corner of the colour of {all}");
            self.add("own_corner", &[enemy_king, kind], &meaning);
        } else if kind.colour_bound {
            self.add("same_colour", &[kind], &format!("{all} stand on squares of one colour"));
        }
    }
}
