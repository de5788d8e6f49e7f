//! The mutating and the validating webhook.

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

use super::{BadReview, MAX_OBJECT_VALUES, MAX_PARSED_VALUES, decode, parse};

const KIND: &str = "AdmissionReview";
/// More than a person reads, and a bound on the reply.
const MAX_FINDINGS: usize = 50;
/// An API server passes on 4,096 characters of warnings, its own included, and cuts off the rest.
const MAX_WARNING_CHARACTERS: usize = 3_500;

pub(super) struct Review {
    request: AdmissionRequest<DynamicObject>,
    context: Context,
    /// `null` for a deletion.
    new: Value,
    /// `null` for a creation.
    old: Value,
}

impl Review {
    pub(super) fn parse(body: &[u8], context: &Context) -> Result<Self, BadReview> {
        let values = count_json_values(body);
        if values > MAX_PARSED_VALUES {
            return Err(BadReview::TooComplex);
        }
        let mut review: Value = parse(body, KIND)?;
        // kube's own type for an object would drop what it does not know of the metadata.
        let mut take = |pointer| review.pointer_mut(pointer).map(Value::take).unwrap_or_default();
        let (new, old) = (take("/request/object"), take("/request/oldObject"));
        let review = serde_json::from_value::<AdmissionReview<DynamicObject>>(review).ok();
        let request: AdmissionRequest<_> = review
            .and_then(|review| review.try_into().ok())
            .ok_or(BadReview::Malformed { expected: KIND })?;
        let review =
            Self { context: context.clone().with_dry_run(request.dry_run), request, new, old };
        let is_too_complex = values > MAX_OBJECT_VALUES
            && count_json_values(review.new.to_string().as_bytes()) > MAX_OBJECT_VALUES
            && !review.only_removes_finalizers();
        if is_too_complex { Err(BadReview::TooComplex) } else { Ok(review) }
    }

    pub(super) fn mutate(self) -> Value {
        let mut review = json!(AdmissionResponse::from(&self.request).into_review());
        // Defaults would turn the removal of a finalizer into an edit, which may be refused.
        let Some(mut object) = decode(&self.new).ok().filter(|_| !self.only_removes_finalizers())
        else {
            return review;
        };
        let before = json!(object);
        apply_defaults(&mut object, &self.context);
        let mut after = json!(object);
        // A cluster's label marks what was made, so a stored object must not be given one.
        if let Some(metadata) = before.get("metadata").filter(|_| !self.old.is_null()) {
            after["metadata"] = metadata.clone();
        }
        let patch = json_patch::diff(&before, &after);
        if !patch.is_empty() {
            // kube writes a patch as a list of numbers, where the API says base64.
            review["response"]["patch"] = json!(ByteString(patch.to_string().into_bytes()));
            review["response"]["patchType"] = "JSONPatch".into();
        }
        review
    }

    pub(super) fn validate(self) -> AdmissionReview<DynamicObject> {
        let mut response = AdmissionResponse::from(&self.request);
        let report = self.report().unwrap_or_default();
        let warnings = warning_lines(&report);
        response.warnings = Some(warnings).filter(|all| !all.is_empty());
        if report.has_errors() {
            (response.allowed, response.result) = (false, self.refusal(&report));
        }
        response.into_review()
    }

    fn report(&self) -> Option<Report> {
        let new = decode(&self.new).ok().filter(|_| !self.only_removes_finalizers())?;
        Some(match decode(&self.old) {
            Ok(old) => validate_update(&old, &new, &self.context),
            Err(_) => check(new, &self.context),
        })
    }

    fn only_removes_finalizers(&self) -> bool {
        let [had, has] = [&self.old, &self.new].map(|object| {
            object["metadata"]["finalizers"].as_array().map_or(&[][..], Vec::as_slice)
        });
        let rest = |object: &Value| {
            let mut rest = object.clone();
            let metadata = rest.get_mut("metadata")?.as_object_mut()?;
            for key in ["finalizers", "managedFields", "resourceVersion", "generation"] {
                metadata.remove(key);
            }
            Some(rest)
        };
        has.len() < had.len()
            && HashSet::<&Value>::from_iter(had).is_superset(&has.iter().collect())
            && rest(&self.old) == rest(&self.new)
    }

    /// In the form of an API server's own refusals, which kubectl prints as a list.
    fn refusal(&self, report: &Report) -> Status {
        let errors = || report.errors().take(MAX_FINDINGS);
        let cause = |error: &Finding| StatusCause {
            reason: cause_type(error.reason()).to_owned(),
            message: error.message().to_owned(),
            field: shortened(&error.field().to_string()),
        };
        let details = StatusDetails {
            name: self.new["metadata"]["name"].as_str().unwrap_or_default().to_owned(),
            group: self.request.kind.group.clone(),
            kind: self.request.kind.kind.clone(),
            uid: String::new(),
            causes: errors().map(cause).collect(),
            retry_after_seconds: 0,
        };
        let message = errors().map(line).collect::<Vec<_>>().join(", ");
        Status::failure(&message, "Invalid").with_code(422).with_details(details)
    }
}

/// As many warnings as reach the user, and then the number of the others.
fn warning_lines(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    let mut characters = 0;
    for warning in report.warnings().take(MAX_FINDINGS) {
        let line = line(warning);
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

fn line(finding: &Finding) -> String {
    format!("{}: {}", shortened(&finding.field().to_string()), finding.message())
}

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
