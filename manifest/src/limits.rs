//! Limits on what one document may hold. A stream may have any number of documents.

/// The most bytes in one document, as UTF-8. A `List` is one document.
pub const MAX_DOCUMENT_BYTES: usize = 64 << 20;

/// The most keys and values in one document.
pub const MAX_VALUES: usize = 5_000_000;

/// The most lists and mappings inside each other.
pub const MAX_DEPTH: usize = 100;

/// The most bytes that anchors and aliases may copy in one document. Each key and value counts as
/// its text and 64 bytes more.
pub const MAX_ALIAS_BYTES: usize = 32 << 20;

/// The most objects in one document, as the items of a `List`.
pub const MAX_OBJECTS: usize = 100_000;

/// The most keys and values in one object of a kind that this library has a type for. A Machine has
/// a few hundred, and each takes far more memory once it is decoded and validated.
pub const MAX_OBJECT_VALUES: usize = 100_000;

/// The most bytes of keys and strings in one object that is decoded as one of this library's kinds,
/// or copied as JSON. An API server takes no more than 3 MiB.
pub const MAX_OBJECT_BYTES: usize = 4 << 20;

/// The most keys and values in an object of any kind that is copied as JSON. A large CRD has tens
/// of thousands.
pub(crate) const MAX_JSON_VALUES: usize = 400_000;

/// What each copied key or value counts towards [`MAX_ALIAS_BYTES`], on top of its text.
pub(crate) const BYTES_PER_VALUE: usize = 64;

/// How many keys and values aliases may copy for each one that is written, as in kubectl.
pub(crate) const MAX_ALIAS_RATIO: usize = 100;

/// The number of keys and values that aliases may copy before [`MAX_ALIAS_RATIO`] applies.
pub(crate) const FREE_ALIAS_VALUES: usize = 1000;
