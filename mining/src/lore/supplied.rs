//! Features that no formula defines, because a program works them out.

use std::{fmt, panic::AssertUnwindSafe, sync::Arc};

use endlore_solver::{Colour, Field, Space};

use crate::Result;

type Supplier = dyn Fn(&Space, Colour) -> Result<Arc<Field<u16>>> + Send + Sync;

/// A name whose values come from outside the language, such as the length of a strategy's game.
/// [`Scope::supplied_with`](super::Scope::supplied_with) lets formulas use it. Nothing is known of how it is worked
/// out, so it counts as reading the oracle.
///
/// ```
/// use endlore_mining::{Context, Formula, Scope, lore::Supplied};
/// use endlore_solver::{Colour, Field, Scoring, Tablebase};
///
/// let seven = Supplied::number("seven", |space, _| {
///     let mut field = Field::new(space);
///     field.fill(Supplied::encode(Some(7)));
///     Ok(field.into())
/// });
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KRvK")?;
/// let context = Context::new(&tables, Scope::new(&ending)?.supplied_with(seven), Scoring::default())?;
/// assert!(context.select(Colour::White, &Formula::parse("example", "seven != 7")?)?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Supplied {
    pub(crate) name: String,
    pub(crate) is_condition: bool,
    supplier: AssertUnwindSafe<Box<Supplier>>,
}

impl Supplied {
    /// The greatest value that one may have.
    pub const GREATEST: u32 = 16_000;

    /// A number, which is -1 where it has no value. `supplier` is asked only if a formula uses the name, and gives the
    /// [encoded](Supplied::encode) value of every diagram of a space with one side to move.
    pub fn number(
        name: &str,
        supplier: impl Fn(&Space, Colour) -> Result<Arc<Field<u16>>> + Send + Sync + 'static,
    ) -> Supplied {
        Supplied { name: name.into(), is_condition: false, supplier: AssertUnwindSafe(Box::new(supplier)) }
    }

    /// The same as a condition, which holds where the number is 1.
    pub fn into_condition(self) -> Supplied {
        Supplied { is_condition: true, ..self }
    }

    /// A value as a field holds it. A new field has no value anywhere.
    pub fn encode(value: Option<u32>) -> u16 {
        value.map_or(0, |value| value.min(Supplied::GREATEST) as u16 + 1)
    }

    pub(crate) fn values(&self, space: &Space, turn: Colour) -> Result<Arc<Field<u16>>> {
        (self.supplier.0)(space, turn)
    }
}

impl fmt::Debug for Supplied {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Supplied").field(&self.name).finish()
    }
}
