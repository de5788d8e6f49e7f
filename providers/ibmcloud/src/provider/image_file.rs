//! Checks a local image file once, and then reads it one part at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::quote;
use md5::Md5;
use sha2::{Digest, Sha256};

use crate::client::storage::MAX_PARTS;

/// The size of each part of an upload but the last.
pub(super) const PART_BYTES: u64 = 16 << 20;
/// The largest file that fits in one upload.
const MAX_FILE_BYTES: u64 = MAX_PARTS as u64 * PART_BYTES;

/// Holds the path and the checksums of an uncompressed qcow2 file of RHCOS.
#[derive(Clone, Debug)]
pub struct ImageFile {
    path: PathBuf,
    size: u64,
    sha256: String,
    pub(super) part_md5s: Vec<[u8; 16]>,
}

impl ImageFile {
    /// Opens an image file, and computes its checksums.
    ///
    /// It reads the whole file, which blocks for a few seconds for each GB. `sha256` is the
    /// checksum that the publisher states for the uncompressed file.
    ///
    /// # Errors
    ///
    /// Fails when the file cannot be read, is no qcow2 image, is larger than 156 GiB, or has
    /// another checksum.
    pub fn open(path: impl Into<PathBuf>, sha256: Option<&str>) -> Result<Self, Error> {
        let path = path.into();
        let expected = sha256.map(|text| parse_sha256(text, &path)).transpose()?;
        let metadata = path.metadata().map_err(|source| read_error(&path, source))?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            return Err(file_error(&path, "must be a plain file of up to 156 GiB"));
        }

        let size = metadata.len();
        let mut digest = Sha256::new();
        let mut part_md5s = Vec::new();
        // An empty file is read too, so that its format is refused.
        let part_count = size.div_ceil(PART_BYTES).max(1);
        for index in 0..part_count {
            let part = read_part(&path, size, index)?;
            if index == 0 {
                check_format(&part, &path)?;
            }
            digest.update(&part);
            part_md5s.push(Md5::digest(&part).into());
        }

        let sha256 = hex::encode(digest.finalize());
        if let Some(expected) = expected
            && expected != sha256
        {
            let problem = format!(
                "has the SHA-256 {sha256}, not {expected}; download it again, or give the sum of \
                 the uncompressed file"
            );
            return Err(file_error(&path, &problem));
        }
        Ok(Self { path, size, sha256, part_md5s })
    }

    /// Returns the file's SHA-256, in hexadecimal.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// Returns the file's size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Returns the file's key in Object Storage.
    ///
    /// The key comes from the content, so an object that has it is this file.
    pub(super) fn object_key(&self) -> String {
        format!("{}.qcow2", self.sha256)
    }

    /// Reads one part, and fails if it has changed since the file was opened.
    pub(super) fn read_verified_part(&self, index: usize) -> Result<Vec<u8>, Error> {
        let part = read_part(&self.path, self.size, index as u64)?;
        if self.part_md5s.get(index) != Some(&Md5::digest(&part).into()) {
            return Err(file_error(&self.path, "has changed since it was checked; open it again"));
        }
        Ok(part)
    }
}

/// Returns a checksum that the user gave for `path` in lower case, without a `sha256:` prefix.
fn parse_sha256(text: &str, path: &Path) -> Result<String, Error> {
    let digits = text.trim().trim_start_matches("sha256:").to_lowercase();
    if digits.len() != 64 || !digits.chars().all(|c| c.is_ascii_hexdigit()) {
        let problem = "cannot be checked; give its SHA-256 as 64 hexadecimal digits";
        return Err(file_error(path, problem));
    }
    Ok(digits)
}

fn read_part(path: &Path, file_size: u64, index: u64) -> Result<Vec<u8>, Error> {
    let to_error = |source| read_error(path, source);
    let mut file = File::open(path).map_err(to_error)?;
    file.seek(SeekFrom::Start(index * PART_BYTES)).map_err(to_error)?;
    let mut part = Vec::with_capacity(file_size.min(PART_BYTES) as usize);
    file.take(PART_BYTES).read_to_end(&mut part).map_err(to_error)?;
    Ok(part)
}

/// Fails unless the file begins with the magic number of qcow2.
fn check_format(first_part: &[u8], path: &Path) -> Result<(), Error> {
    let problem = match first_part {
        [b'Q', b'F', b'I', 0xfb, ..] => return Ok(()),
        [0x1f, 0x8b, ..] => "is compressed; run gunzip on it",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "is compressed; run unxz on it",
        _ => "is not in the qcow2 format; use the RHCOS image for IBM Cloud",
    };
    Err(file_error(path, problem))
}

fn file_error(path: &Path, problem: &str) -> Error {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    Error::new(ErrorKind::Configuration, format!("the image file {} {problem}", quote(&name)))
}

fn read_error(path: &Path, source: io::Error) -> Error {
    file_error(path, &format!("cannot be read: {source}")).with_source(source)
}
