//! Writes planes as NumPy's `.npz`: a ZIP archive with a `.npy` file for each array.

use std::io::{self, BufWriter, Write};

use endlore_solver::{AtomicFile, require_memory};
use rayon::prelude::*;
use zip::{
    CompressionMethod, ZipWriter,
    write::{SimpleFileOptions, StreamWriter},
};

use super::{Encoding, Output, Planes, View, rows::zeros};
use crate::{
    Context, Error, Result,
    dataset::{Collection, Counts, Part, export::Tally},
};

/// The rows that one thread makes at a time.
const BATCH: usize = 2048;
/// NumPy starts an array's items at a multiple of so many bytes.
const ALIGNMENT: usize = 64;
/// How a `.npy` file of version 1.0 starts. The length of its header follows, in two bytes.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

/// What an `.npz` file has been given.
#[non_exhaustive]
pub struct Saved {
    /// The names of the arrays that have an item for each row.
    pub arrays: Vec<String>,
    /// The rows of each part that has any. With no split, all are for training.
    pub counts: Vec<(Part, Counts)>,
}

impl Collection<'_> {
    /// Fails unless its rows fit in memory as arrays. It needs no table.
    fn require_room_for_planes(&self, encoding: &Encoding, all_images: bool) -> Result<()> {
        let images = |context: &Context| if all_images { context.space().group().len() } else { 1 };
        let rows: usize = self.contexts().zip(self.counts()).map(|(context, count)| count * images(context)).sum();
        Ok(encoding.require_room(rows, 1)?)
    }

    /// Writes and commits its rows as `.npz`. With `all_images`, each position is there in every orientation.
    ///
    /// The rows are written as they are made. But NumPy reads such an array whole, so one that cannot fit is refused.
    pub fn save_planes(self, all_images: bool, mut file: AtomicFile) -> Result<Saved> {
        let encoding = Encoding::new(self.endings())?;
        self.require_room_for_planes(&encoding, all_images)?;
        let description = self.description_json().to_owned();
        let reporter = self.contexts().next().expect("a collection has an ending");
        let planes = Planes::new(self, Some(encoding))?;

        let path = file.path().to_owned();
        let mut archive = Archive { zip: ZipWriter::new_stream(BufWriter::new(&mut file)), names: Vec::new() };
        let counts = planes.counts(all_images)?;
        let rows: usize = counts.iter().map(|(_, counts)| counts.rows).sum();
        for output in planes.outputs() {
            let mut empty = zeros(planes.encoding(), output, 0);
            empty.shape[0] = rows;
            archive.start(empty.name, empty.dtype, &empty.shape).map_err(Error::file(&path))?;
            let mut done = 0;
            planes.in_batches(
                all_images,
                |views| Ok(planes.arrays(views, &[output])?.swap_remove(0)),
                |array| {
                    reporter.report(&format!("exporting {}: {}%", array.name, 100 * done / rows));
                    done += array.shape[0];
                    archive.zip.write_all(&array.bytes).map_err(Error::file(&path))
                },
            )?;
        }
        let arrays = archive.names.clone();
        archive.finish(&planes, description).map_err(Error::file(&path))?;
        file.commit()?;
        Ok(Saved { arrays, counts })
    }
}

impl Encoding {
    /// Fails unless so many rows fit in memory as arrays, with so many bytes for each item of a plane.
    pub fn require_room(&self, rows: usize, item_bytes: usize) -> endlore_solver::Result<()> {
        const LABEL_BYTES: usize = 15;
        let row_bytes = item_bytes * self.shape().iter().product::<usize>() + 2 * self.actions() + LABEL_BYTES;
        let job = || format!("holding {rows} rows as arrays, rather than a sample, a shard or batches of them,");
        require_memory(job, rows as f64 * row_bytes as f64)
    }
}

impl Planes<'_> {
    /// Each ending's name, with its board.
    pub fn ending_names(&self) -> Vec<String> {
        self.endings().map(|ending| format!("{ending} {}", ending.board())).collect()
    }

    fn counts(&self, all_images: bool) -> Result<Vec<(Part, Counts)>> {
        let tally = Tally::default();
        self.in_batches(
            all_images,
            |views| self.arrays(views, &[Output::Split, Output::Result, Output::Weight]),
            |arrays| {
                tally.add_arrays(&arrays[0].bytes, &arrays[1].bytes, &arrays[2].bytes);
                Ok(())
            },
        )?;
        Ok(tally.finish())
    }

    /// Makes something of each batch of views in parallel, and hands those on in order.
    fn in_batches<T: Send>(
        &self,
        all_images: bool,
        make: impl Fn(&[View]) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let starts: Vec<usize> = (0..self.rows()).step_by(BATCH).collect();
        let work = |&start: &usize| make(&self.views(start..self.rows().min(start + BATCH), all_images)?);
        for wave in starts.chunks(2 * rayon::current_num_threads()) {
            for made in wave.par_iter().map(work).collect::<Vec<_>>() {
                take(made?)?;
            }
        }
        Ok(())
    }
}

struct Archive<W: Write> {
    zip: ZipWriter<StreamWriter<W>>,
    /// The arrays so far.
    names: Vec<String>,
}

impl<W: Write> Archive<W> {
    /// Starts an array, whose items are to follow.
    fn start(&mut self, name: &str, dtype: &str, shape: &[usize]) -> io::Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(1))
            .large_file(true);
        self.zip.start_file(format!("{name}.npy"), options)?;
        self.names.push(name.into());

        let lengths: String = shape.iter().map(|length| format!("{length}, ")).collect();
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({lengths})}}");
        let before = MAGIC.len() + 2;
        let length = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
        self.zip.write_all(MAGIC)?;
        self.zip.write_all(&(length as u16).to_le_bytes())?;
        writeln!(self.zip, "{header:width$}", width = length - 1)
    }

    /// Adds an array of texts, which NumPy keeps as UTF-32 of one length.
    fn add_texts(&mut self, name: &str, shape: &[usize], texts: &[String]) -> io::Result<()> {
        let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(1);
        self.start(name, &format!("<U{width}"), shape)?;
        let characters = texts.iter().flat_map(|text| text.chars().chain(std::iter::repeat('\0')).take(width));
        self.zip.write_all(&Vec::from_iter(characters.flat_map(|character| u32::from(character).to_le_bytes())))
    }

    /// Adds the names that the numbers stand for, and the dataset's description.
    fn finish(mut self, planes: &Planes, description: String) -> io::Result<()> {
        let mut lists = vec![
            ("channels", planes.encoding().channels()),
            ("movers", planes.encoding().movers()),
            ("endings", planes.ending_names()),
        ];
        if planes.outputs().contains(&Output::Split) {
            lists.push(("splits", Part::ALL.map(|part| part.name().to_owned()).into()));
        }
        for (name, texts) in lists {
            self.add_texts(name, &[texts.len()], &texts)?;
        }
        self.add_texts("description", &[], &[description])?;
        self.zip.finish()?.flush()
    }
}
