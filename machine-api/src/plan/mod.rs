//! Plans an object of any kind, with the provider of its platform.
//!
//! A plan lists the cloud calls that would create an object's resources. Making one sends nothing.
//! Start with [`Planner`].

// `planner` has the `Planner`, which passes its `settings` to what `kinds` does for each kind.
// `error` has what can go wrong.
mod error;
mod kinds;
mod planner;
mod settings;

pub use self::error::PlanError;
pub use self::planner::Planner;
