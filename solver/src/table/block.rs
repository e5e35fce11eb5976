//! Turns a block's values into compressed bytes, and back. docs/formats.md has the format.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};

use crate::{Value, vector::vectorised};

const LEVEL: i32 = 1;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::new(Compressor::new(LEVEL).expect("a valid level"));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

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
pub(super) fn encode(values: &[u16], bytes: &mut Vec<u8>) -> std::io::Result<Vec<u8>> {
    bytes.resize(2 * values.len(), 0);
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
    COMPRESSOR.with_borrow_mut(|compressor| compressor.compress(&bytes[..values.len() << usize::from(wide)]))
}

/// Undoes [`encode`], if the bytes hold exactly as many values as `values` does.
pub(super) fn decode(compressed: &[u8], values: &mut [u16]) -> Option<()> {
    let bytes = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(compressed, 2 * values.len())).ok()?;
    let (low, high) = bytes.split_at_checked(values.len())?;
    vectorised(
        #[inline(always)]
        || match high.len() {
            0 => {
                values.iter_mut().zip(low).for_each(|(out, &low)| *out = value(low.into()));
                Some(())
            }
            length if length == low.len() => {
                for ((out, &low), &high) in values.iter_mut().zip(low).zip(high) {
                    *out = value(u16::from_le_bytes([low, high]));
                }
                Some(())
            }
            _ => None,
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shallow_and_deep_values_round_trip() {
        for deepest in [5, 126, 127, 255, 256, Value::MAX_PLIES] {
            let values =
                [Value::ILLEGAL, Value::DRAW, Value::loss(0), Value::win(1), Value::win(deepest), Value::loss(deepest)];
            let (values, mut back) = (values.map(|value| value.0), [7; 6]);
            let bytes = encode(&values, &mut vec![]).unwrap();
            assert_eq!((decode(&bytes, &mut back), back), (Some(()), values));
            assert_eq!(decode(&bytes, &mut [0; 5]), None);
        }
    }
}
