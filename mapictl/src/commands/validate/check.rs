//! Validates one document, by what it is and where it was found.

use machine_api::manifest::{Document, Location, Outline, ReadError, TemplateLanguage};
use machine_api::types::{FieldPath, Object};
use machine_api::validation::{self, Context, ObjectDigest, Reason, Reference, validate_update};

use super::batches::Task;
use super::object::Subject;
use super::old::OldObjects;
use super::outcome::Outcome;
use super::unchecked::{Note, Why, how_to_render};
use super::wrapper;
use crate::diagnostic::Diagnostic;
use crate::found::Unreadable;
use crate::kustomize::{is_kustomization, is_named_as_patch};
use crate::sources::Source;

/// Validates one document, as an update if `old_objects` has its object.
pub(super) fn check(task: Task<'_>, old_objects: &OldObjects, context: &Context) -> Outcome {
    let mut outcome = Outcome::new(task.source.clone(), task.allowed.clone());
    let document = match &task.document {
        Ok(document) => document,
        Err(error) => {
            outcome.set_object(error.object_kind(), error.object_namespace(), error.object_name());
            add_unreadable(error, task.outline, &mut outcome);
            return outcome;
        }
    };
    outcome.set_object(document.kind(), document.namespace(), document.name());

    if let Some(outline) = task.outline
        && is_only_template(document, outline, task.source.is_template)
    {
        add_template(&document.locate_key(&FieldPath::default()), outline, &mut outcome);
        return outcome;
    }
    match document.object() {
        // Other tools' files have an `apiVersion` and a `platform` too.
        Ok(Some(Object::InstallConfig(config)))
            if task.outline.is_some()
                && config.metadata.name.is_none()
                && config.base_domain.is_none() =>
        {
            outcome.kind = None;
        }
        Ok(Some(object)) => {
            let subject = Subject::new(document, task.max_findings);
            check_object(object, &subject, task.outline, old_objects, context, &mut outcome);
        }
        // With a `target`, kustomize takes no notice of the patch's own type.
        Ok(None) if task.source.patch.as_ref().is_some_and(|it| it.targets_our_kind) => {
            outcome.links.may_hide_set = true;
            let at = document.locate_key(&FieldPath::default());
            let message = "this patch does not have its target's `apiVersion` and `kind`; set \
                           them, or run `kustomize build FOLDER | mapictl validate -`";
            outcome.unchecked.push(Note::new(Why::Unreadable, &at, message));
        }
        Ok(None) => wrapper::check(document, task.max_findings, context, &mut outcome),
        // A patch with a `target` needs no apiVersion.
        Err(error) if task.source.patch.is_some() && document.api_version().is_none() => {
            add_unreadable(&error, Some(Outline::default()), &mut outcome);
        }
        Err(error) => {
            // The text was parsed and its type is written out, so a template is no excuse.
            let outline = task.outline.map(|mut outline| {
                outline.needs_rendering = false;
                outline
            });
            add_unreadable(&error, outline, &mut outcome);
        }
    }
    outcome
}

/// Returns whether a document in a folder is valid YAML, and still cannot be checked as it stands.
fn is_only_template(document: &Document, outline: Outline, has_template_extension: bool) -> bool {
    if outline.kind.is_none() {
        return false;
    }
    let is_unfilled = |text: &str| text.contains("{{") || text.contains("${");
    has_template_extension
        || outline.template == Some(TemplateLanguage::Ytt)
        || document.api_version().is_some_and(is_unfilled)
        || document.kind().is_some_and(is_unfilled)
}

fn add_unreadable(error: &ReadError, outline: Option<Outline>, outcome: &mut Outcome) {
    let at = error.location();
    let judged =
        if outcome.source.is_template { Unreadable::Template } else { Unreadable::of(outline) };
    match judged {
        Unreadable::Broken => {
            if !outcome.add(Diagnostic::from_error(error)) {
                outcome.links.may_hide_set = true;
                let message = "the document cannot be read, and its error is allowed";
                outcome.unchecked.push(Note::new(Why::Unreadable, at, message));
            }
        }
        Unreadable::Template => add_template(at, outline.unwrap_or_default(), outcome),
        Unreadable::Foreign
            if outcome.source.patch.as_ref().is_some_and(|it| it.targets_our_kind) =>
        {
            outcome.links.may_hide_set = true;
            let message = "this patch is not an object; check what it gives, as in \
                           `kustomize build FOLDER | mapictl validate -`";
            outcome.unchecked.push(Note::new(Why::Unreadable, at, message));
        }
        Unreadable::Foreign if is_kustomization(&outcome.source.listed.path) => {
            let message =
                "this kustomization cannot be read, so its patches count as whole objects";
            outcome.unchecked.push(Note::new(Why::Unreadable, at, message));
        }
        Unreadable::Foreign => {
            let message = "this cannot be read as a manifest, and is not meant as one of ours";
            outcome.unchecked.push(Note::new(Why::NotAManifest, at, message));
        }
    }
}

fn add_template(at: &Location, outline: Outline, outcome: &mut Outcome) {
    if outcome.kind.is_none() {
        outcome.kind = outline.kind.map(str::to_owned);
    }
    outcome.links.may_hide_set = true;
    outcome.unchecked.push(Note::template(at, outline));
}

/// Validates an object that is a document of its own. One found in a folder has an outline.
fn check_object(
    object: Object,
    subject: &Subject<'_>,
    outline: Option<Outline>,
    old_objects: &OldObjects,
    context: &Context,
    outcome: &mut Outcome,
) {
    let document = subject.document;
    let source = &outcome.source;
    let mut report = if source.patch.is_some() || is_unlisted_patch(&object, source, context) {
        outcome.links.may_hide_set = matches!(object, Object::MachineSet(_));
        subject.check_patch(object, context, outcome)
    } else {
        add_links(&object, document, outcome);
        subject.note_untyped(&object, context, outcome);
        let old = old_objects.get(&object);
        outcome.is_new = old.is_none();
        match old {
            Some(old) => validate_update(old, &object, context),
            None => validation::check(object, context),
        }
    };

    if let Some(outline) = outline {
        if outline.template.is_some() {
            let fields = document.templated_fields();
            report.ignore_values_of(&fields);
            let why = format!("the value is a template's; {}", how_to_render(outline.template));
            subject.note_fields(Why::Template, fields, &why, outcome);
        }
        // A variable in a typed field has a finding, so most documents need not be searched.
        if !report.is_empty() {
            let fields = document.fields_with_variables();
            report.doubt_values_of(&fields);
            let why = format!("the value is a variable's; {}", how_to_render(None));
            subject.note_fields(Why::Template, fields, &why, outcome);
        }
    }
    subject.add_report(report, outcome);
}

/// Returns whether an object lacks a required field, and was found in a file named as a patch.
fn is_unlisted_patch(object: &Object, source: &Source, context: &Context) -> bool {
    source.listed.is_found
        && is_named_as_patch(&source.listed.path)
        && validation::check(object.clone(), context)
            .errors()
            .any(|error| error.reason() == Reason::Required)
}

/// Keeps what is needed to check the object against the other documents.
fn add_links(object: &Object, document: &Document, outcome: &mut Outcome) {
    let links = &mut outcome.links;
    for reference in Reference::all_in(object) {
        let location = document.locate(reference.field());
        links.references.push((reference, location));
    }
    links.inventory.add(object);

    let digest = ObjectDigest::of(object);
    links.may_hide_set = digest.is_unknown_set();
    links.target = digest.target_field().map(|field| document.locate(&field));
    links.digest = Some((digest, document.locate_without_excerpt(&super::NAME_FIELD)));
}
