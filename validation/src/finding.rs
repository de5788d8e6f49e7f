//! The rules that several files of this crate report.

pub(crate) use machine_api_types::internal::check::rules::*;
pub(crate) use machine_api_types::internal::check::{Rule, error, warning};

use crate::Reason;

pub(crate) const LENGTH: Rule = error(Reason::TooLong, "length");
pub(crate) const EMPTY: Rule = error(Reason::Invalid, "length");
pub(crate) const TOO_MANY_TAGS: Rule = error(Reason::TooMany, "too-many-tags");
pub(crate) const DUPLICATE: Rule = error(Reason::Duplicate, "duplicate");
pub(crate) const MALFORMED_ID: Rule = error(Reason::Invalid, "malformed-id");
pub(crate) const IMMUTABLE: Rule = error(Reason::Forbidden, "immutable");
pub(crate) const CONFLICT: Rule = error(Reason::Forbidden, "conflict");
pub(crate) const PROVIDER_KIND: Rule = warning(Reason::Invalid, "provider-kind");
pub(crate) const ADDRESS_SYNTAX: Rule = error(Reason::Invalid, "address-syntax");
pub(crate) const UNSET: Rule = warning(Reason::Required, "unset");
