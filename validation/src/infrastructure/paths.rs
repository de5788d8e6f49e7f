//! Names the paths under which an Infrastructure has the settings of its platform.

use machine_api_types::internal::Cursor;

use crate::paths::{SPEC, STATUS};

pub(super) const PLATFORM_SPEC: Cursor<'_> = SPEC.field("platformSpec");
pub(super) const PLATFORM_STATUS: Cursor<'_> = STATUS.field("platformStatus");
