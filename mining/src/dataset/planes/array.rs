//! An array as NumPy keeps it.

/// An array's bytes in row-major order, with what NumPy needs to read them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Array {
    /// What it is called.
    pub name: &'static str,
    /// NumPy's name for the type of its items, such as `<i2`.
    pub dtype: &'static str,
    /// Its length along each axis.
    pub shape: Vec<usize>,
    /// Its items.
    pub bytes: Vec<u8>,
}

/// NumPy's names for the types in use. Each ends in its size in bytes.
pub(super) const BOOL: &str = "|b1";
pub(super) const BYTE: &str = "|u1";
pub(super) const INT8: &str = "|i1";
pub(super) const INT16: &str = "<i2";
pub(super) const INT64: &str = "<i8";
pub(super) const FLOAT32: &str = "<f4";

impl Array {
    /// All zeros, with an item of some shape in each row.
    pub(super) fn zeros(name: &'static str, dtype: &'static str, rows: usize, item: &[usize]) -> Array {
        let mut array = Array { name, dtype, shape: [&[rows], item].concat(), bytes: Vec::new() };
        array.bytes = vec![0; rows * array.row_bytes()];
        array
    }

    pub(super) fn row_bytes(&self) -> usize {
        let size: usize = self.dtype[2..].parse().expect("a size in bytes");
        size * self.shape[1..].iter().product::<usize>()
    }

    /// Calls `fill` with each item's own row.
    pub(super) fn filled<T>(mut self, items: &[T], fill: impl Fn(&T, &mut [u8])) -> Array {
        let row_bytes = self.row_bytes();
        for (item, row) in items.iter().zip(self.bytes.chunks_exact_mut(row_bytes)) {
            fill(item, row);
        }
        self
    }
}
