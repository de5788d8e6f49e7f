//! Checks a value against what its field tables declare: types, required fields, bounds, patterns,
//! enum values and feature gates.
//!
//! Both `garde::Validate` and the validation crate go through here, so they cannot disagree. The
//! rules that look at several fields at once are in the validation crate.
//!
//! | File | Job |
//! |---|---|
//! | `finding.rs` | Defines a [`Finding`], which is one mistake, and the [`Rule`] that makes one |
//! | `checker.rs` | Walks a value and collects its findings |
//! | `check_fields.rs` | Starts that walk on a wire type or an `Object` |
//! | `rules.rs`, `patterns.rs` | Declare the shared rules, and the patterns for strings |
//! | `number_patterns.rs` | Declares the patterns for durations, percentages and fractions |
//! | `messages.rs` | Words the findings on types, ranges and enum values |
//! | `unknown_key.rs`, `misplaced_key.rs` | Guess what an unknown key was meant to be |
//! | `redundant.rs` | Removes the findings that only follow from another one |
//! | `untyped.rs` | Lists the fields that have no type, and so are not checked |
//! | `garde_report.rs` | Turns findings into garde's errors |
//!
//! This module serves the other crates of machine-api, and may change in any release.

mod check_fields;
mod checker;
mod finding;
mod garde_report;
mod messages;
mod misplaced_key;
pub(crate) mod number_patterns;
pub(crate) mod patterns;
mod redundant;
pub mod rules;
mod unknown_key;
mod untyped;

pub use check_fields::{CheckFields, is_in_unchecked_status};
pub use checker::Checker;
pub use finding::{Finding, Reason, Rule, Severity, error, make_warning, move_to, warning};
pub use garde_report::append_to_garde;
pub(crate) use garde_report::validate_fields;
pub use messages::{between, is_placeholder, unknown_value};
pub use redundant::drop_consequences;
pub use untyped::untyped_fields;
