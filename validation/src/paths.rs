//! Names the paths of the top-level fields that every kind has.

use machine_api_types::internal::Cursor;

pub(crate) const KIND: Cursor<'_> = Cursor::ROOT.field("kind");
pub(crate) const METADATA: Cursor<'_> = Cursor::ROOT.field("metadata");
pub(crate) const NAME: Cursor<'_> = METADATA.field("name");
pub(crate) const SPEC: Cursor<'_> = Cursor::ROOT.field("spec");
pub(crate) const STATUS: Cursor<'_> = Cursor::ROOT.field("status");
