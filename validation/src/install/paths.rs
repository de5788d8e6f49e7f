//! Names the paths in an install-config that several files report findings on.

use machine_api_types::internal::Cursor;

pub(super) const COMPUTE: Cursor<'_> = Cursor::ROOT.field("compute");
pub(super) const CONTROL_PLANE: Cursor<'_> = Cursor::ROOT.field("controlPlane");
pub(super) const FENCING: Cursor<'_> = CONTROL_PLANE.field("fencing");
pub(super) const CREDENTIALS: Cursor<'_> = FENCING.field("credentials");
pub(super) const PLATFORM: Cursor<'_> = Cursor::ROOT.field("platform");
