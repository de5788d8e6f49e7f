//! Declares the rules that both this module and the validation crate make findings from.

use super::finding::{Reason, Rule, error, warning};

/// A field is missing.
pub const REQUIRED: Rule = error(Reason::Required, "required");
/// A number is outside its bounds.
pub const OUT_OF_RANGE: Rule = error(Reason::Invalid, "out-of-range");
/// A value is not one of its enum's.
pub const UNKNOWN_VALUE: Rule = error(Reason::NotSupported, "unknown-value");
/// A value has the wrong JSON type.
pub const WRONG_TYPE: Rule = error(Reason::TypeInvalid, "wrong-type");
/// A value needs a feature gate that is off.
pub const GATE_OFF: Rule = error(Reason::Forbidden, "feature-gate-off");
/// A field is set, and nothing reads it.
pub const NO_EFFECT: Rule = warning(Reason::Invalid, "no-effect");
/// A string in a status has a form that the API server refuses.
pub const STATUS_SYNTAX: Rule = error(Reason::Invalid, "status-syntax");
/// A service endpoint is malformed.
pub const ENDPOINT: Rule = error(Reason::Invalid, "endpoint");
