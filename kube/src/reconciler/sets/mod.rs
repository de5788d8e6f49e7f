//! The controller that makes and removes the Machines of MachineSets.
//!
//! The watches only tell it when to look, and what to write in a set's status. Before it makes,
//! adopts or deletes a Machine, it reads the set and its Machines from the API server. So a watch
//! that lags never makes it do too much.
//!
//! | File | Job |
//! |---|---|
//! | `controller.rs` | The public `MachineSetReconciler`: its settings and its watches |
//! | `reconcile.rs` | One reconcile of one set |
//! | `members.rs` | Which Machines belong to a set |
//! | `scale.rs` | Adopts, makes and deletes Machines |
//! | `delete_order.rs` | Which Machines go first |
//! | `status.rs` | Counts the replicas |
//! | `capacity.rs` | The annotations for scaling from zero |

mod capacity;
mod controller;
mod delete_order;
mod members;
mod reconcile;
mod scale;
mod status;

pub use controller::MachineSetReconciler;
