//! A 32-bit number for every diagram.

use endlore_solver::{Field, Space};

/// The solver's fields have at most 16 bits to a diagram, so this is two of them.
pub(super) struct WideField {
    low: Field<u16>,
    high: Field<u16>,
}

impl WideField {
    /// Gives each entry's number to the whole class of the diagram at its index. Other diagrams have 0.
    pub fn of_classes(space: &Space, entries: impl Iterator<Item = (usize, u32)>) -> WideField {
        let mut low = Field::<u16>::new(space);
        let mut high = Field::<u16>::new(space);
        for (index, number) in entries {
            low[index] = number as u16;
            high[index] = (number >> 16) as u16;
        }
        low = space.symmetrised(&low);
        high = space.symmetrised(&high);
        WideField { low, high }
    }

    pub fn get(&self, index: usize) -> u32 {
        u32::from(self.high[index]) << 16 | u32::from(self.low[index])
    }
}
