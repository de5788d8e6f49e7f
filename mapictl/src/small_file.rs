//! Reads the files that would otherwise be in a Secret: user data, keys and certificates.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use machine_api_support::pem::tidy_pem;

/// The most bytes that a Secret can hold.
const MAX_BYTES: u64 = 1 << 20;

/// Reads a file of up to 1 MiB. `expected` says in an error what the file should have been.
pub(crate) fn read(path: &Path, expected: &str) -> io::Result<Vec<u8>> {
    let name = path.display();
    let cannot_read = |error| io::Error::other(format!("cannot read {name}: {error}"));
    let file = File::open(path).map_err(cannot_read)?;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    if bytes.len() as u64 > MAX_BYTES {
        let message =
            format!("{name} is larger than 1 MiB, so it is not {expected}; check the path");
        return Err(io::Error::other(message));
    }
    Ok(bytes)
}

/// Reads a file of certificates or keys, and returns it as well-formed PEM.
pub(crate) fn read_pem(path: &Path) -> io::Result<String> {
    let bytes = read(path, "a PEM file")?;
    tidy_pem(&bytes).ok_or_else(|| {
        let advice = "it must be whole and unencrypted, from -----BEGIN to -----END";
        io::Error::other(format!("{} is not PEM, or is damaged; {advice}", path.display()))
    })
}
