//! Answers an AdmissionReview, as the mutating or as the validating webhook.

use std::collections::HashSet;

use kube::core::DynamicObject;
use kube::core::admission::{AdmissionRequest, AdmissionResponse, AdmissionReview};
use kube::core::response::{Status, StatusCause, StatusDetails};
use machine_api_support::json::count_json_values;
use machine_api_support::text::shortened;
use machine_api_types::k8s_openapi::ByteString;
use machine_api_validation::{
    Context, Finding, Reason, Report, apply_defaults, check, validate_update,
};
use serde_json::{Value, json};

use super::review::{BadReview, MAX_OBJECT_VALUES, MAX_PARSED_VALUES, decode_object, parse_review};

const REVIEW_KIND: &str = "AdmissionReview";

/// The most errors, and the most warnings, in a reply. It is more than a person reads, and bounds
/// the reply's size.
const MAX_FINDINGS: usize = 50;

/// The most characters of warnings in a reply. An API server passes on 4,096, its own warnings
/// included, and cuts off the rest.
const MAX_WARNING_CHARACTERS: usize = 3_500;

/// Holds one request to admit an object.
pub(super) struct Admission {
    /// The request, without its two objects.
    request: AdmissionRequest<DynamicObject>,
    context: Context,
    /// The object to admit, which is `null` for a deletion.
    new_object: Value,
    /// The stored object, which is `null` for a creation.
    old_object: Value,
}

impl Admission {
    /// Parses the body of an AdmissionReview.
    pub(super) fn parse(body: &[u8], context: &Context) -> Result<Self, BadReview> {
        let values_in_body = count_json_values(body);
        if values_in_body > MAX_PARSED_VALUES {
            return Err(BadReview::TooComplex);
        }
        let mut review: Value = parse_review(body, REVIEW_KIND)?;

        // The objects stay JSON: kube's type would drop what it does not know of the metadata.
        let new_object = take_value(&mut review, "/request/object");
        let old_object = take_value(&mut review, "/request/oldObject");
        let Some(request) = decode_request(review) else {
            return Err(BadReview::Malformed { expected: REVIEW_KIND });
        };
        let context = context.clone().with_dry_run(request.dry_run);
        let admission = Self { request, context, new_object, old_object };

        // An object has no more values than the body, so most need no count of their own.
        if values_in_body > MAX_OBJECT_VALUES {
            let values_in_object = count_json_values(admission.new_object.to_string().as_bytes());
            if values_in_object > MAX_OBJECT_VALUES && !admission.only_removes_finalizers() {
                return Err(BadReview::TooComplex);
            }
        }
        Ok(admission)
    }

    /// Returns the mutating webhook's reply, which allows the object and may patch it.
    pub(super) fn mutate(self) -> Value {
        let mut reply = json!(AdmissionResponse::from(&self.request).into_review());
        if let Some(patch) = self.defaults_patch() {
            // kube writes a patch as a list of numbers, where the API says base64.
            reply["response"]["patch"] = json!(ByteString(patch.to_string().into_bytes()));
            reply["response"]["patchType"] = "JSONPatch".into();
        }
        reply
    }

    /// Returns the patch that fills in the object's defaults, or `None` to leave it as it is.
    fn defaults_patch(&self) -> Option<json_patch::Patch> {
        // Defaults would turn the removal of a finalizer into an edit, which may be refused.
        if self.only_removes_finalizers() {
            return None;
        }
        let mut object = decode_object(&self.new_object).ok()?;
        let before = json!(object);
        apply_defaults(&mut object, &self.context);
        let mut after = json!(object);

        // A cluster's label marks what was made, so a stored object must not be given one.
        let is_update = !self.old_object.is_null();
        if is_update && let Some(metadata) = before.get("metadata") {
            after["metadata"] = metadata.clone();
        }

        let patch = json_patch::diff(&before, &after);
        if patch.is_empty() { None } else { Some(patch) }
    }

    /// Returns the validating webhook's reply, which refuses an object that has errors.
    pub(super) fn validate(self) -> AdmissionReview<DynamicObject> {
        let report = self.report();
        let mut response = AdmissionResponse::from(&self.request);
        let warnings = warning_lines(&report);
        if !warnings.is_empty() {
            response.warnings = Some(warnings);
        }
        if report.has_errors() {
            response.allowed = false;
            response.result = self.refusal(&report);
        }
        response.into_review()
    }

    /// Validates the object. The report is empty for a request that is always allowed.
    fn report(&self) -> Report {
        if self.only_removes_finalizers() {
            return Report::default();
        }
        let Ok(new) = decode_object(&self.new_object) else {
            return Report::default();
        };
        match decode_object(&self.old_object) {
            Ok(old) => validate_update(&old, &new, &self.context),
            Err(_) => check(new, &self.context),
        }
    }

    /// Returns whether the request removes one or more finalizers, and changes nothing else.
    fn only_removes_finalizers(&self) -> bool {
        let old_finalizers = finalizers(&self.old_object);
        let new_finalizers = finalizers(&self.new_object);
        if new_finalizers.len() >= old_finalizers.len() {
            return false;
        }
        let old_finalizers: HashSet<&Value> = old_finalizers.iter().collect();
        if !new_finalizers.iter().all(|finalizer| old_finalizers.contains(finalizer)) {
            return false;
        }
        without_finalizers(&self.old_object) == without_finalizers(&self.new_object)
    }

    /// Returns the report's errors in the form of an API server's own refusals, which kubectl
    /// prints as a list.
    fn refusal(&self, report: &Report) -> Status {
        let mut lines = Vec::new();
        let mut causes = Vec::new();
        for error in report.errors().take(MAX_FINDINGS) {
            lines.push(finding_line(error));
            causes.push(StatusCause {
                reason: cause_type(error.reason()).to_owned(),
                message: error.message().to_owned(),
                field: shortened(&error.field().to_string()),
            });
        }
        let details = StatusDetails {
            name: self.new_object["metadata"]["name"].as_str().unwrap_or_default().to_owned(),
            group: self.request.kind.group.clone(),
            kind: self.request.kind.kind.clone(),
            uid: String::new(),
            causes,
            retry_after_seconds: 0,
        };
        Status::failure(&lines.join(", "), "Invalid").with_code(422).with_details(details)
    }
}

/// Moves the value at a JSON pointer out of `json`. It returns `null` if there is none.
fn take_value(json: &mut Value, pointer: &str) -> Value {
    match json.pointer_mut(pointer) {
        Some(value) => value.take(),
        None => Value::Null,
    }
}

/// Returns the request of an AdmissionReview, or `None` if `review` is not one or has none.
fn decode_request(review: Value) -> Option<AdmissionRequest<DynamicObject>> {
    let review: AdmissionReview<DynamicObject> = serde_json::from_value(review).ok()?;
    review.try_into().ok()
}

fn finalizers(object: &Value) -> &[Value] {
    match object["metadata"]["finalizers"].as_array() {
        Some(finalizers) => finalizers,
        None => &[],
    }
}

/// Returns a copy of `object` without its finalizers, and without the metadata that an API server
/// changes on any write. It returns `None` if the object has no metadata.
fn without_finalizers(object: &Value) -> Option<Value> {
    let mut object = object.clone();
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    for key in ["finalizers", "managedFields", "resourceVersion", "generation"] {
        metadata.remove(key);
    }
    Some(object)
}

/// Returns as many warnings as will reach the user, and then a line that counts the others.
fn warning_lines(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    let mut characters = 0;
    for warning in report.warnings().take(MAX_FINDINGS) {
        let line = finding_line(warning);
        characters += line.chars().count();
        if characters > MAX_WARNING_CHARACTERS {
            break;
        }
        lines.push(line);
    }
    let others = report.warnings().count() - lines.len();
    if others > 0 {
        lines.push(format!("and {others} more; `mapictl validate` shows them all"));
    }
    lines
}

/// Formats a finding as `field: message`.
fn finding_line(finding: &Finding) -> String {
    format!("{}: {}", shortened(&finding.field().to_string()), finding.message())
}

/// Returns Kubernetes' `CauseType` for the reason of a finding.
fn cause_type(reason: Reason) -> &'static str {
    match reason {
        Reason::Required => "FieldValueRequired",
        Reason::NotSupported => "FieldValueNotSupported",
        Reason::Forbidden => "FieldValueForbidden",
        Reason::Duplicate => "FieldValueDuplicate",
        Reason::TooLong => "FieldValueTooLong",
        Reason::TooMany => "FieldValueTooMany",
        _ => "FieldValueInvalid",
    }
}
