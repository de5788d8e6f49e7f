//! Turns a panic in the user's code, such as a provider, into an error of the one object.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use machine_api_provider::{Error, ErrorKind};

/// Runs `work`, and returns an error if it panics.
///
/// The panic's own message goes only to the panic hook, since it may show a secret.
pub(super) async fn without_panic<T>(
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    match AssertUnwindSafe(work).catch_unwind().await {
        Ok(result) => result,
        Err(_) => {
            let message = "the provider panicked; the controller's log says where";
            Err(Error::new(ErrorKind::Transient, message).with_code("Panic"))
        }
    }
}
