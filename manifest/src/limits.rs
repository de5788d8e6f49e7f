//! What one document may hold. A stream may have any number of documents.

/// The most bytes in one document, as UTF-8. A `List` is one document.
pub const MAX_DOCUMENT_BYTES: usize = 64 << 20;

/// The most keys and values in one document.
pub const MAX_VALUES: usize = 5_000_000;

/// The most lists and mappings inside each other.
pub const MAX_DEPTH: usize = 100;

/// The most bytes that anchors and aliases may copy in one document. Each key and value counts as
/// its text and 64 bytes more.
pub const MAX_ALIAS_BYTES: usize = 32 << 20;

pub(crate) const BYTES_PER_VALUE: usize = 64;
