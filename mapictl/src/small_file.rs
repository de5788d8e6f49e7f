//! Reads the files that would otherwise be in a Secret: user data, keys and certificates.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use machine_api_support::pem::tidy_pem;

/// What a Secret can hold.
const MAX_BYTES: u64 = 1 << 20;

/// `what` is the kind of file that was asked for. The error names the path.
pub(crate) fn read(path: &Path, what: &str) -> io::Result<Vec<u8>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let fault =
        match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
            Ok(read) if read as u64 <= MAX_BYTES => return Ok(bytes),
            Ok(_) => format!("{name} is larger than 1 MiB, so it is not {what}; check the path"),
            Err(error) => format!("cannot read {name}: {error}"),
        };
    Err(io::Error::other(fault))
}

pub(crate) fn read_pem(path: &Path) -> io::Result<String> {
    tidy_pem(&read(path, "a PEM file")?).ok_or_else(|| {
        let advice = "it must be whole and unencrypted, from -----BEGIN to -----END";
        io::Error::other(format!("{} is not PEM, or is damaged; {advice}", path.display()))
    })
}
