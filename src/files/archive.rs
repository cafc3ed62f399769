//! Gzip and zip, unless they expand beyond reason.

use super::{Format, WORKBOOK, damaged};
use crate::error::{Error, Result, require};
use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, ZipArchive};
use std::io::{self, Read};

/// Of one file, unzipped. It keeps every offset into packed images inside 32 bits.
pub const MAX_BYTES: u64 = if cfg!(target_arch = "wasm32") { 512 << 20 } else { 1536 << 20 };
/// MNIST expands 5-fold, and a file of zeros 1,000-fold.
const MOST_EXPANSION: u64 = 250;
/// Up to this size, a file may expand by any factor.
const ALWAYS_BYTES: u64 = 32 << 20;

pub struct NamedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl NamedFile {
    /// The file itself, or what it holds. A zip's files are named as if it were a folder.
    pub fn unpacked(mut self) -> Result<Vec<Self>> {
        self.check_size(self.bytes.len() as u64)?;
        if Format::of(&self.bytes) == Format::Gzip {
            self.bytes = self.gunzipped()?;
        }
        if Format::of(&self.bytes) == Format::Zip { self.members() } else { Ok(vec![self]) }
    }

    fn plausible_bytes(&self) -> u64 {
        ALWAYS_BYTES.max(MOST_EXPANSION * self.bytes.len() as u64).min(MAX_BYTES)
    }

    fn check_size(&self, unzipped: u64) -> Result<()> {
        let reason = format_args!("is larger than the limit of {} MiB, unzipped", MAX_BYTES >> 20);
        require(unzipped <= MAX_BYTES, &self.name, reason)?;
        let reason = format_args!("expands over {MOST_EXPANSION}-fold; unzip it yourself");
        require(unzipped <= self.plausible_bytes(), &self.name, reason)
    }

    fn gunzipped(&self) -> Result<Vec<u8>> {
        let damaged = |cause| damaged(&self.name, cause);
        let contents = || MultiGzDecoder::new(&self.bytes[..]).take(self.plausible_bytes() + 1);
        // Measured before it is kept, so that refusing it takes no memory.
        let length = io::copy(&mut contents(), &mut io::sink()).map_err(damaged)?;
        self.check_size(length)?;
        let mut plain = Vec::with_capacity(length as usize);
        contents().read_to_end(&mut plain).map_err(damaged)?;
        Ok(plain)
    }

    fn members(&self) -> Result<Vec<Self>> {
        let broken = |cause| damaged(&self.name, cause);
        let archive = ZipArchive::from_slice(&self.bytes).map_err(broken)?;
        let (mut entries, mut listed, mut total) = (archive.entries(), Vec::new(), 0u64);
        while let Some(entry) = entries.next_entry().map_err(broken)? {
            let path = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
            if ["[Content_Types].xml", "content.xml"].contains(&path.as_str()) {
                return Err(Error::invalid(&self.name, format!("is {WORKBOOK}")));
            }
            total = total.saturating_add(entry.uncompressed_size_hint());
            self.check_size(total)?;
            listed.extend((!entry.is_dir()).then_some((path, entry)));
        }
        let read = |(path, entry): (String, rawzip::ZipFileHeaderRecord)| {
            let name = format!("{}/{path}", self.name);
            let stored = archive.get_entry(entry.wayfinder()).map_err(broken)?;
            let contents: Box<dyn Read> = match entry.compression_method() {
                CompressionMethod::STORE => Box::new(stored.data()),
                CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.data())),
                _ => return Err(Error::invalid(name, "is not deflated; unzip it yourself")),
            };
            let mut bytes = Vec::new();
            let contents = contents.take(entry.uncompressed_size_hint() + 1);
            let read = stored.verifying_reader(contents).read_to_end(&mut bytes);
            read.map_err(|cause| damaged(&name, cause))?;
            Ok(Self { name, bytes })
        };
        listed.into_iter().map(read).collect()
    }
}
