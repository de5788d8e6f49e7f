//! Converts and defaults the object of one document, and warns of what that does to it.

use machine_api::conversion::{ConvertError, Warning};
use machine_api::manifest::Document;
use machine_api::manifest::edit::{convert_template, stale_references};
use machine_api::types::{FieldPath, Object};
use machine_api::validation::{Context, apply_defaults, check, validate};

use super::migrate::is_movable;
use super::{CLUSTER_API, ConvertArgs, MACHINE_API};
use crate::console::Console;
use crate::diagnostic::{Diagnostic, MAX_FINDINGS};
use crate::input::{display_name_of, only_manages_machines};
use crate::left_out::{Inner, is_cloud_object};
use crate::upstream_kind::UpstreamKind;

/// Converts the object of one document.
pub(super) struct Converter<'a> {
    pub(super) args: &'a ConvertArgs,
    pub(super) context: &'a Context,
    pub(super) document: &'a Document,
    pub(super) console: &'a mut Console,
}

impl Converter<'_> {
    /// Returns the object to write, or `None` if the document has none and stays as it is.
    pub(super) fn apply(&mut self, object: Option<Object>) -> Option<Object> {
        let result = match object {
            Some(object) => Some(self.apply_to_typed(object)),
            None => self.apply_to_untyped(),
        };
        self.warn_of_stale_references();
        result
    }

    /// Warns of a patch that needs converting, which only its author can do.
    ///
    /// A conversion would drop its `null`s and `$patch`es, and would add values, as defaults would,
    /// that then replace those of its base.
    pub(super) fn leave_patch(&mut self) {
        let Some(to) = &self.args.to else { return };
        let is_half_of_pair = to == MACHINE_API && UpstreamKind::is_document(self.document);
        if (is_cloud_object(self.document) || is_half_of_pair)
            && self.document.api_version() != Some(to)
        {
            self.warn("it is left as it is, since it is a patch; if it needs converting, edit it");
        }
        self.warn_of_stale_references();
    }

    /// Handles a document of a kind that is not converted. Only defaults can change its data.
    fn apply_to_untyped(&mut self) -> Option<Object> {
        if let Some(to) = &self.args.to
            && is_other_version_in_group(self.document, to)
        {
            self.warn("it is left in its version, since mapictl does not convert this kind");
        }
        if !self.args.defaults || !only_manages_machines(self.document) {
            return None;
        }
        let mut object = self.document.object().ok()??;
        apply_defaults(&mut object, self.context);
        Some(object)
    }

    fn apply_to_typed(&mut self, mut object: Object) -> Object {
        if let (Some(spec), Some(platform)) = (object.provider_spec_mut(), self.context.platform) {
            spec.read_as(platform);
        }
        if let Some(to) = &self.args.to {
            object = self.convert(object, to);
        }
        if self.args.defaults {
            apply_defaults(&mut object, self.context);
            if self.context.platform.is_none() && has_spec_without_kind(&object) {
                self.warn("its provider spec has no kind, and so got no defaults; pass --platform");
            }
        }
        object
    }

    fn warn_of_stale_references(&mut self) {
        let Some(to) = &self.args.to else { return };
        let references = stale_references(self.document, to);
        for reference in &references {
            let diagnostic = Diagnostic::from_reference(reference, self.document);
            self.console.fail_if_strict();
            self.console.note_diagnostic(&diagnostic, &display_name_of(self.document));
        }
        for inner in Inner::all_in(self.document) {
            let is_reported = references.iter().any(|it| it.field().starts_with(&inner.field));
            if !is_reported && inner.api_version.as_ref() != Some(to) {
                let why = "is not converted, since it is inside another object; if it needs converting, edit it";
                inner.warn(self.document, why, self.console);
            }
        }
    }

    /// Converts the object to the version `to`. An object that has no such version stays as it
    /// is, so that the output lacks no document.
    fn convert(&mut self, object: Object, to: &str) -> Object {
        let converted = match convert_template(object.clone(), to) {
            Ok(converted) => converted,
            Err(_) if has_spec_without_kind(&object) => {
                self.warn(
                    "it is left as it is, since its provider spec has no kind; pass --platform",
                );
                return object;
            }
            Err(error @ ConvertError::NoSuchVersion { .. }) if is_movable(&object) => {
                self.warn(&format!(
                    "it is left as it is, since {error}; for Cluster API's pair of objects, \
                     pass --to {CLUSTER_API}"
                ));
                return object;
            }
            Err(error) => {
                self.warn(&format!("it is left as it is, since {error}"));
                return object;
            }
        };
        self.report_warnings(&converted.warnings, self.document);
        self.warn_if_made_invalid(object, &converted.object);
        converted.object
    }

    /// Reports the warnings of a conversion, whose fields are in `document`.
    pub(super) fn report_warnings(&mut self, warnings: &[Warning], document: &Document) {
        if warnings.is_empty() {
            return;
        }
        let source = document.object().ok().flatten();
        let report = source.map(|source| check(source, self.context)).unwrap_or_default();
        for diagnostic in Diagnostic::from_conversion(warnings, &report, document) {
            self.console.fail_if_strict();
            self.console.note_diagnostic(&diagnostic, &display_name_of(document));
        }
    }

    /// Warns of the errors in `converted`, if `original` had none.
    fn warn_if_made_invalid(&mut self, original: Object, converted: &Object) {
        if original != *converted
            && let Err(report) = validate(converted.clone(), self.context)
            && validate(original, self.context).is_ok()
        {
            for error in report.errors().take(MAX_FINDINGS) {
                let message = format!("the result is not valid: {error}");
                // No template has a selector, so `--strict` would refuse every one.
                if error.code() == "empty-selector" {
                    self.note(&message);
                } else {
                    self.warn(&message);
                }
            }
        }
    }

    pub(super) fn warn(&mut self, message: &str) {
        self.console.warning(self.located(message));
    }

    /// Prints a remark that does not fail `--strict`.
    pub(super) fn note(&mut self, message: &str) {
        self.console.note(format!("note: {}", self.located(message)));
    }

    /// Returns `message` after the place and the name of the object.
    pub(super) fn located(&self, message: &str) -> String {
        let at = self.document.locate_without_excerpt(&FieldPath::default());
        format!("{at}: {}: {message}", display_name_of(self.document))
    }
}

/// Returns whether the document is in the API group of `to`, and in another version of it.
fn is_other_version_in_group(document: &Document, to: &str) -> bool {
    let Some(from) = document.api_version() else { return false };
    let Some((from_group, from_version)) = from.split_once('/') else { return false };
    let Some((to_group, to_version)) = to.split_once('/') else { return false };
    from_group == to_group && from_version != to_version
}

pub(super) fn has_spec_without_kind(object: &Object) -> bool {
    object.provider_spec().is_some_and(|spec| spec.kind().is_none() && spec.platform().is_none())
}
