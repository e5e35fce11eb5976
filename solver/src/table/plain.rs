//! The blocks of format 1, which have a code for every entry. docs/formats.md has the format.

use super::frames::{Effort, compress, decompress};
use crate::{Value, vector::vectorised};

/// 0 for illegal, 1 for a draw, and otherwise 2 + 2 × plies, plus 1 for a win.
#[inline(always)]
fn code(value: u16) -> u16 {
    if value < Value::DRAW.0 { value << 1 } else { value.wrapping_neg() << 1 | 1 }
}

#[inline(always)]
fn value(code: u16) -> u16 {
    match code {
        1 => Value::DRAW.0,
        _ if code & 1 == 0 => code >> 1,
        _ => (code >> 1).wrapping_neg(),
    }
}

/// Compresses the low bytes of the values' codes, then their high bytes unless all are zero.
pub(super) fn encode(values: &[u16]) -> std::io::Result<Vec<u8>> {
    let mut bytes = vec![0; 2 * values.len()];
    let (low, high) = bytes.split_at_mut(values.len());
    let wide = vectorised(
        #[inline(always)]
        || {
            let mut all = 0;
            for ((&value, low), high) in values.iter().zip(low).zip(high) {
                [*low, *high] = code(value).to_le_bytes();
                all |= *high;
            }
            all != 0
        },
    );
    compress(&bytes[..values.len() << usize::from(wide)], Effort::Usual)
}

/// A block that is decompressed, but still in codes. That takes half the room of its values, unless it is deep.
pub(super) struct Codes {
    bytes: Vec<u8>,
    values: usize,
}

impl Codes {
    /// Undoes the compression of [`encode`], if the bytes hold exactly so many values.
    pub fn inflate(compressed: &[u8], values: usize) -> Option<Codes> {
        let mut bytes = decompress(compressed, 2 * values)?;
        bytes.shrink_to_fit();
        [values, 2 * values].contains(&bytes.len()).then_some(Codes { bytes, values })
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// One of its values.
    pub fn get(&self, place: usize) -> Value {
        let high = self.bytes.get(self.values + place).copied().unwrap_or(0);
        Value(value(u16::from_le_bytes([self.bytes[place], high])))
    }

    /// Fills `out` with its values from the `start`th on.
    pub fn decode(&self, start: usize, out: &mut [u16]) {
        let (low, high) = self.bytes.split_at(self.values);
        let low = &low[start..];
        let high = high.get(start..).unwrap_or_default();
        vectorised(
            #[inline(always)]
            || {
                if high.is_empty() {
                    out.iter_mut().zip(low).for_each(|(out, &low)| *out = value(low.into()));
                } else {
                    for ((out, &low), &high) in out.iter_mut().zip(low).zip(high) {
                        *out = value(u16::from_le_bytes([low, high]));
                    }
                }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shallow_and_deep_values_round_trip() {
        for deepest in [5, 126, 127, 255, 256, Value::MAX_PLIES] {
            let values =
                [Value::ILLEGAL, Value::DRAW, Value::loss(0), Value::win(1), Value::win(deepest), Value::loss(deepest)];
            let raw = values.map(|value| value.0);
            let bytes = encode(&raw).unwrap();
            let block = Codes::inflate(&bytes, 6).unwrap();
            let mut back = [7; 6];
            block.decode(0, &mut back);
            assert_eq!(back, raw);
            assert_eq!(std::array::from_fn(|place| block.get(place)), values);
            assert!(Codes::inflate(&bytes, 5).is_none());
        }
    }
}
