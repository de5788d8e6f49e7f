//! Holds the finding codes that several files report, each with its severity and reason.
//!
//! A [`Rule`] is the fixed part of a finding, and `Rule::at` adds the field and the message. A code
//! that only one file reports is declared in that file.

pub(crate) use machine_api_types::internal::check::rules::*;
pub(crate) use machine_api_types::internal::check::{Rule, error, warning};

use crate::Reason;

pub(crate) const ADDRESS_SYNTAX: Rule = error(Reason::Invalid, "address-syntax");
pub(crate) const CONFLICT: Rule = error(Reason::Forbidden, "conflict");
pub(crate) const DUPLICATE: Rule = error(Reason::Duplicate, "duplicate");
pub(crate) const EMPTY: Rule = error(Reason::Invalid, "length");
pub(crate) const EMPTY_BLOCK: Rule = error(Reason::Invalid, "empty-block");
pub(crate) const IMMUTABLE: Rule = error(Reason::Forbidden, "immutable");
pub(crate) const LENGTH: Rule = error(Reason::TooLong, "length");
pub(crate) const MALFORMED_ID: Rule = error(Reason::Invalid, "malformed-id");
pub(crate) const REGION: Rule = error(Reason::Invalid, "region");
pub(crate) const TOO_LARGE: Rule = error(Reason::TooMany, "too-large");
pub(crate) const TOO_MANY_TAGS: Rule = error(Reason::TooMany, "too-many-tags");
pub(crate) const ZONE_OUTSIDE_REGION: Rule = error(Reason::Invalid, "zone-outside-region");

pub(crate) const ADDRESS_SYNTAX_WARNING: Rule = warning(Reason::Invalid, "address-syntax");
pub(crate) const DUPLICATE_WARNING: Rule = warning(Reason::Duplicate, "duplicate");
pub(crate) const PROVIDER_KIND: Rule = warning(Reason::Invalid, "provider-kind");
pub(crate) const REGION_WARNING: Rule = warning(Reason::Invalid, "region");
pub(crate) const UNKNOWN_VALUE_WARNING: Rule = warning(Reason::NotSupported, "unknown-value");
pub(crate) const UNSET: Rule = warning(Reason::Required, "unset");
