//! A local image, checked once and then read a part at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use md5::Md5;
use sha2::{Digest, Sha256};

use crate::client::storage::MAX_PARTS;

pub(super) const PART_BYTES: u64 = 16 << 20;
/// Object Storage joins up to 10,000 parts.
const MAX_BYTES: u64 = MAX_PARTS as u64 * PART_BYTES;

/// An uncompressed qcow2 file of RHCOS, with its checksums.
#[derive(Clone, Debug)]
pub struct ImageFile {
    path: PathBuf,
    size: u64,
    sha256: String,
    pub(super) part_md5s: Vec<[u8; 16]>,
}

impl ImageFile {
    /// Reads the file through once, which blocks for a few seconds for each GB. `sha256` is what its
    /// publisher states for the uncompressed file.
    ///
    /// # Errors
    ///
    /// When it cannot be read, is no qcow2 image, is larger than 156 GiB, or has another checksum.
    pub fn open(path: impl Into<PathBuf>, sha256: Option<&str>) -> Result<Self, Error> {
        let path = path.into();
        let expected = sha256.map(|text| text.trim().trim_start_matches("sha256:").to_lowercase());
        if expected
            .as_ref()
            .is_some_and(|text| text.len() != 64 || !text.chars().all(|c| c.is_ascii_hexdigit()))
        {
            return Err(fault(
                &path,
                "cannot be checked; give its SHA-256 as 64 hexadecimal digits",
            ));
        }
        let metadata = path.metadata().map_err(|error| unreadable(&path, error))?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(fault(&path, "must be a plain file of up to 156 GiB"));
        }
        let mut file =
            Self { path, size: metadata.len(), sha256: String::new(), part_md5s: Vec::new() };
        let mut digest = Sha256::new();
        for index in 0..file.size.div_ceil(PART_BYTES).max(1) {
            let part = file.read_part(index)?;
            if index == 0 {
                check_format(&part).map_err(|why| fault(&file.path, why))?;
            }
            digest.update(&part);
            file.part_md5s.push(Md5::digest(&part).into());
        }
        file.sha256 = hex::encode(digest.finalize());
        match expected {
            Some(expected) if expected != file.sha256 => Err(fault(
                &file.path,
                &format!(
                    "has the SHA-256 {}, not {expected}; download it again, or give the sum of the uncompressed file",
                    file.sha256
                ),
            )),
            _ => Ok(file),
        }
    }

    /// Its SHA-256, in hexadecimal.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Named for its content, so that what was uploaded under the name is this file.
    pub(super) fn key(&self) -> String {
        format!("{}.qcow2", self.sha256)
    }

    /// A part as it was when the file was opened.
    pub(super) fn unchanged_part(&self, index: usize) -> Result<Vec<u8>, Error> {
        let part = self.read_part(index as u64)?;
        if self.part_md5s.get(index) == Some(&Md5::digest(&part).into()) {
            return Ok(part);
        }
        Err(fault(&self.path, "has changed since it was checked; open it again"))
    }

    fn read_part(&self, index: u64) -> Result<Vec<u8>, Error> {
        let mut part = Vec::with_capacity(self.size.min(PART_BYTES) as usize);
        let read = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(index * PART_BYTES))?;
            file.take(PART_BYTES).read_to_end(&mut part)
        });
        read.map(|_| part).map_err(|error| unreadable(&self.path, error))
    }
}

fn check_format(start: &[u8]) -> Result<(), &'static str> {
    match start {
        [b'Q', b'F', b'I', 0xfb, ..] => Ok(()),
        [0x1f, 0x8b, ..] => Err("is compressed; run gunzip on it"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Err("is compressed; run unxz on it"),
        _ => Err("is not in the qcow2 format; use the RHCOS image for IBM Cloud"),
    }
}

fn fault(path: &Path, what: &str) -> Error {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    Error::new(ErrorKind::Configuration, format!("the image file {} {what}", quote(&name)))
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    fault(path, &format!("cannot be read: {error}")).with_source(error)
}
