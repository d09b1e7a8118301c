use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use geovec_core::{Extent, Job, Section, Spool, SpoolWriter, Stage, map_in_order};

use crate::accumulator::RowAccumulator;
use crate::band::{BandDecoder, BandEncoder, BandInfo};
use crate::layout::Layout;
use crate::{Matrix, Result};

#[derive(Debug)]
enum Store {
    Spool(Arc<Spool>, Vec<Extent>),
    File(Section, Vec<Range<usize>>),
}

/// The encoded bands of a matrix, or of a part of its counts.
#[derive(Debug)]
pub(crate) struct Triangle {
    pub(crate) bands: Vec<BandInfo>,
    store: Store,
}

impl Triangle {
    pub(crate) fn in_file(bands: Vec<BandInfo>, section: Section) -> Self {
        let mut end = 0usize;
        let ranges = bands.iter().map(|band| {
            let start = end;
            end = start.saturating_add(band.bytes as usize);
            start..end
        });
        Self { store: Store::File(section, ranges.collect()), bands }
    }

    pub(crate) fn band<'a>(&'a self, band: usize, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        Ok(match &self.store {
            Store::Spool(spool, extents) => spool.get(extents[band], buffer)?,
            Store::File(section, ranges) => section.read(ranges[band].clone(), buffer)?,
        })
    }

    /// Gives the row, key and units of each entry of a band, in order.
    #[inline]
    pub(crate) fn visit(
        &self,
        layout: &Layout,
        band: usize,
        mut each: impl FnMut(u32, u32, u64),
    ) -> Result<()> {
        let mut buffer = Vec::new();
        let mut decoder = BandDecoder::new(self.band(band, &mut buffer)?, layout, band);
        layout.rows(band).try_for_each(|row| decoder.read_row(|key, units| each(row, key, units)))
    }

    /// The sum of triangles that have this layout.
    pub(crate) fn sum(parts: &[Self], layout: &Layout, job: &Job) -> Result<Self> {
        let largest = |size: fn(&BandInfo) -> u64, add: fn(u64, u64) -> u64| {
            let of_band =
                |band: usize| parts.iter().map(|part| size(&part.bands[band])).fold(0, add);
            (0..layout.bands()).map(of_band).max().unwrap_or(0)
        };
        // Parts of one corpus mostly share their entries.
        let entries = largest(|band| band.entries, u64::max).max(Matrix::USUAL_BAND_SIZE);
        let reading =
            rayon::current_num_threads() as u64 * largest(|band| band.bytes, u64::saturating_add);
        if parts.len() > 2 && reading + layout.scratch_bytes(entries) > job.memory().available() {
            let (first, second) = parts.split_at(parts.len() / 2);
            return Self::sum(
                &[Self::sum(first, layout, job)?, Self::sum(second, layout, job)?],
                layout,
                job,
            );
        }

        let cells_of = |band: usize| parts.iter().map(|part| part.bands[band].cells).sum::<u64>();
        job.start(Stage::Merging, (0..layout.bands()).map(cells_of).sum::<u64>());
        let mut writer = TriangleWriter::new(layout, entries, job)?;
        let _bands = job.memory().reserve(reading, "adding partial counts")?;
        writer.push(|band, accumulator, encoder| {
            let mut buffers = vec![Vec::new(); parts.len()];
            let mut decoders = Vec::new();
            for (part, buffer) in parts.iter().zip(&mut buffers) {
                decoders.push(BandDecoder::new(part.band(band, buffer)?, layout, band));
            }
            for row in layout.rows(band) {
                for decoder in &mut decoders {
                    decoder.read_row(|key, units| accumulator.add([(key as usize, units)]))?;
                }
                encoder.push_row(row, accumulator);
            }
            Ok(job.advance(cells_of(band))?)
        })?;
        writer.finish()
    }
}

/// Makes one or more partial triangles in a single spool, and then their sum.
pub(crate) struct TriangleWriter<'a> {
    layout: &'a Layout,
    job: &'a Job,
    spool: SpoolWriter,
    parts: Vec<(Vec<BandInfo>, Vec<Extent>)>,
    scratch: geovec_core::Reservation,
}

impl<'a> TriangleWriter<'a> {
    /// No band has more than about `entries` entries.
    pub(crate) fn new(layout: &'a Layout, entries: u64, job: &'a Job) -> Result<Self> {
        let scratch = job.memory().reserve(
            layout.scratch_bytes(entries),
            format_args!("counting with --threads {}", rayon::current_num_threads()),
        )?;
        Ok(Self { layout, job, spool: SpoolWriter::new(job.memory()), parts: Vec::new(), scratch })
    }

    /// Adds a part. `fill` pushes every row of a band to the encoder; bands run in parallel.
    pub(crate) fn push(
        &mut self,
        fill: impl Fn(usize, &mut RowAccumulator, &mut BandEncoder) -> Result<()> + Sync,
    ) -> Result<()> {
        let layout = self.layout;
        let idle = Mutex::new(Vec::new());
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let encode = |band| {
            let accumulator = idle().pop();
            let mut accumulator = accumulator.unwrap_or_else(|| RowAccumulator::new(layout.keys()));
            let mut encoder = BandEncoder::default();
            fill(band, &mut accumulator, &mut encoder)?;
            idle().push(accumulator);
            encoder.finish(layout)
        };
        let (mut bands, mut extents) = (Vec::new(), Vec::new());
        map_in_order((0..layout.bands()).map(Ok), encode, |(info, bytes)| {
            bands.push(info);
            extents.push(self.spool.put(&bytes)?);
            Ok(())
        })?;
        self.parts.push((bands, extents));
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Triangle> {
        drop(self.scratch);
        let spool = Arc::new(self.spool.finish()?);
        let mut parts: Vec<_> = (self.parts.into_iter())
            .map(|(bands, extents)| Triangle { bands, store: Store::Spool(spool.clone(), extents) })
            .collect();
        match parts.len() {
            1 => Ok(parts.remove(0)),
            _ => Triangle::sum(&parts, self.layout, self.job),
        }
    }
}
