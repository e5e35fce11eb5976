//! A comparison of a feature with numbers, as a value that can be read and changed.

use super::{Form, Formula, Operator};

/// The whole numbers from a least to a greatest, either of which may be left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bounds {
    /// The least that is allowed, if there is one.
    pub least: Option<i64>,
    /// The greatest that is allowed, if there is one.
    pub most: Option<i64>,
}

impl Bounds {
    /// A number and all above it.
    pub fn at_least(least: i64) -> Bounds {
        Bounds { least: Some(least), most: None }
    }

    /// A number and all below it.
    pub fn at_most(most: i64) -> Bounds {
        Bounds { least: None, most: Some(most) }
    }

    /// Two numbers and all between them.
    pub fn between(least: i64, most: i64) -> Bounds {
        Bounds { least: Some(least), most: Some(most) }
    }

    /// One number alone.
    pub fn exactly(value: i64) -> Bounds {
        Bounds::between(value, value)
    }
}

/// The condition that a feature lies in a range. [`Formula::as_test`] finds one, and [`Test::formula`] writes it.
///
/// ```
/// use endlore_mining::lore::{Bounds, Formula};
///
/// let mut test = Formula::parse("example", "room(k) < 5")?.as_test().unwrap();
/// assert_eq!(test.range, Bounds::at_most(4));
/// test.range.least = Some(2);
/// assert_eq!(test.formula().text(), "2 <= room(k) <= 4");
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Test {
    /// The number that is tested.
    pub feature: Formula,
    /// The values that pass.
    pub range: Bounds,
}

impl Test {
    /// The test that a feature lies in a range.
    pub fn new(feature: Formula, range: Bounds) -> Test {
        Test { feature, range }
    }

    /// The shortest comparison that says it.
    pub fn formula(&self) -> Formula {
        let feature = self.feature.clone();
        match (self.range.least, self.range.most) {
            (Some(least), Some(most)) if least == most => feature.equals(Formula::number(least)),
            (Some(least), Some(most)) => feature.between(Formula::number(least), Formula::number(most)),
            (Some(least), None) => feature.at_least(Formula::number(least)),
            (None, Some(most)) => feature.at_most(Formula::number(most)),
            (None, None) => Formula::truth(true),
        }
    }
}

impl Formula {
    /// The test that it makes, if it has a shape such as `x <= 3`, `x > 1`, `x == 2` or `1 <= x <= 3`.
    pub fn as_test(&self) -> Option<Test> {
        let Form::Comparison(first, rest) = &self.expr.form else { return None };
        let number = |expr| self.part(expr).as_number();
        match &rest[..] {
            [(Operator::AtMost, feature), (Operator::AtMost, most)] => {
                Some(Test::new(self.part(feature), Bounds::between(number(first)?, number(most)?)))
            }
            [(operator, limit)] => {
                let limit = number(limit)?;
                let range = match operator {
                    Operator::Less => Bounds::at_most(limit.checked_sub(1)?),
                    Operator::AtMost => Bounds::at_most(limit),
                    Operator::Equal => Bounds::exactly(limit),
                    Operator::AtLeast => Bounds::at_least(limit),
                    Operator::Greater => Bounds::at_least(limit.checked_add(1)?),
                    _ => return None,
                };
                Some(Test::new(self.part(first), range))
            }
            _ => None,
        }
    }
}
