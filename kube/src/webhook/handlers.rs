//! The public [`Webhook`], with one method for each path that an API server calls.

use machine_api_validation::Context;
use serde::Serialize;

use super::admission::Admission;
use super::conversion;
use super::review::BadReview;

/// Handles the mutating, validating and conversion webhooks of one cluster, in any HTTP server.
///
/// Each method takes the body of a `POST`, and returns JSON to send with the status 200. A refusal
/// of an object is such a reply too.
///
/// ```
/// use machine_api::kube::Webhook;
/// use machine_api::validation::Context;
/// use serde_json::{Value, json};
///
/// let (group, version) = ("machine.openshift.io", "v1beta1");
/// let review = json!({
///     "apiVersion": "admission.k8s.io/v1",
///     "kind": "AdmissionReview",
///     "request": {
///         "uid": "1",
///         "operation": "CREATE",
///         "kind": {"group": group, "version": version, "kind": "Machine"},
///         "resource": {"group": group, "version": version, "resource": "machines"},
///         "userInfo": {},
///         "object": {
///             "apiVersion": "machine.openshift.io/v1beta1",
///             "kind": "Machine",
///             "metadata": {"name": "worker-0"},
///             "spec": {"providerSpec": {"value": {"kind": "AWSMachineProviderConfig"}}},
///         },
///     },
/// });
///
/// let webhook = Webhook::new(Context::default().with_region("us-east-2"));
/// let reply = webhook.validate(review.to_string().as_bytes())?;
///
/// // The Machine is refused, because it names no image.
/// let reply: Value = serde_json::from_slice(&reply)?;
/// assert_eq!(reply["response"]["allowed"], false);
/// assert!(reply["response"]["status"]["message"].to_string().contains("value.ami"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Webhook {
    context: Context,
}

impl Webhook {
    /// The path at which [`WebhookAddress`](crate::WebhookAddress) registers
    /// [`mutate`](Self::mutate).
    pub const MUTATE_PATH: &str = "/mutate";
    /// The path at which [`WebhookAddress`](crate::WebhookAddress) registers
    /// [`validate`](Self::validate).
    pub const VALIDATE_PATH: &str = "/validate";
    /// The path at which a CRD expects [`convert`](Self::convert).
    pub const CONVERT_PATH: &str = "/convert";
    /// The size of the largest body that is accepted, so your server need read no more than this.
    ///
    /// It is large because an API server may convert a whole list in one request.
    pub const MAX_BODY_BYTES: usize = 32 << 20;

    /// Creates webhooks that default and validate objects for the cluster that `context` describes.
    pub fn new(context: Context) -> Self {
        Self { context }
    }

    /// Answers an AdmissionReview with a JSON patch that fills in the missing defaults, if any.
    ///
    /// The reply always allows the object.
    ///
    /// # Errors
    ///
    /// Fails if the body is not an AdmissionReview, or is too large or too complex.
    pub fn mutate(&self, body: &[u8]) -> Result<Vec<u8>, BadReview> {
        check_size(body)?;
        let admission = Admission::parse(body, &self.context)?;
        Ok(encode(&admission.mutate()))
    }

    /// Answers an AdmissionReview with the object's warnings, and a cause for each of its errors.
    ///
    /// An update that only removes finalizers is always allowed, and so is a kind that we have no
    /// type for.
    ///
    /// # Errors
    ///
    /// Fails if the body is not an AdmissionReview, or is too large or too complex.
    pub fn validate(&self, body: &[u8]) -> Result<Vec<u8>, BadReview> {
        check_size(body)?;
        let admission = Admission::parse(body, &self.context)?;
        Ok(encode(&admission.validate()))
    }

    /// Answers a ConversionReview. Objects that are not valid are converted too.
    ///
    /// # Errors
    ///
    /// Fails if the body is not a ConversionReview, or is too large or too complex.
    pub fn convert(&self, body: &[u8]) -> Result<Vec<u8>, BadReview> {
        check_size(body)?;
        conversion::answer(body)
    }
}

fn check_size(body: &[u8]) -> Result<(), BadReview> {
    if body.len() > Webhook::MAX_BODY_BYTES {
        return Err(BadReview::TooLarge);
    }
    Ok(())
}

#[expect(clippy::expect_used, reason = "only a key that is not a string can fail to encode")]
fn encode(reply: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(reply).expect("an AdmissionReview has only strings for keys")
}
