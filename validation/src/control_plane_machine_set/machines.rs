//! Defaults and checks the provider spec of the Machine in each failure domain.
//!
//! To check the whole template for every domain would take quadratic time. So that is done for the
//! first few domains, and for each later one that replaces other fields than any before it. The
//! rest can add no finding on the template, and are checked with only the few fields of it that
//! their own are compared with.

use std::collections::HashSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{CheckFields, Checker, drop_consequences, is_placeholder};
use machine_api_types::internal::control_plane::{
    FailureDomain, Fields, Injector, SpecField, get, listed_domains, platform_of_kind,
    replaceable_fields, set, template_fields,
};
use machine_api_types::machine::v1::control_plane_machine_set::{
    ControlPlaneMachineSet, FailureDomainError,
};
use machine_api_types::machine::v1beta1::{ProviderSpecValue, labels};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::{PathStep, Platform};

use super::blame::{Reported, blamed_on, is_on_any, moved_below, steps_in_spec};
use super::paths::{FAILURE_DOMAINS, LABELS, NAME_PREFIX, PROVIDER_SPEC};
use super::platforms;
use super::template::machine_context;
use crate::codes::{CONFLICT, error};
use crate::machine_context::MachineContext;
use crate::paths::NAME;
use crate::platform_rules::PlatformRules;
use crate::{Context, Finding, Reason, Report, ibmcloud};

/// How many of the first failure domains are checked with the whole template.
const CHECKED_IN_FULL: usize = 8;

/// The fields of a template that a rule on a failure domain's own fields reads, on any platform.
const RELATED_FIELDS: &[SpecField] = &[
    &["location"],
    &["placement", "region"],
    &["region"],
    &["rootVolume", "diskSize"],
    &["subnet", "id"],
    &["vnet"],
];

/// The most bytes of a related field that are kept. None of them is valid at such a length.
const MAX_RELATED_BYTES: usize = 256;

pub(super) fn check(set: &ControlPlaneMachineSet, context: &Context, report: &mut Report) {
    let Some(spec) = set.provider_spec() else { return };
    let domains = set.machine_template().and_then(|it| it.failure_domains.as_ref());
    let at_platform = FAILURE_DOMAINS.field("platform");
    let mut stated = None;
    if !report.has_error_on(&at_platform) {
        stated = domains.and_then(|it| non_empty(&it.platform)?.parse::<Platform>().ok());
    }
    let conflict = |stated: Platform, whose: &str, actual: Platform| {
        let message = format!("is {stated}, but {whose} {actual}; list failure domains of that");
        CONFLICT.at(&at_platform, message)
    };

    if let Some(stated) = stated
        && let Some(cluster) = context.platform
        && stated != cluster
    {
        report.push(conflict(stated, "the cluster is on", cluster));
        return;
    }

    let findings_before = report.findings.len();
    let mut context = context.clone();
    let is_platform_known = context.platform.is_some();
    context.platform = context.platform.or(stated);
    MachineChecks::new(set, spec, &context, report).run(report);
    platforms::check(set, spec, &context, report);

    // Upstream goes by `platform` whatever the `kind` says. If that fails, the `kind` was right.
    if let Some(stated) = stated
        && let Some(by_kind) = platform_of_kind(spec)
        && by_kind != stated
        && !is_platform_known
        && report.errors().any(|error| steps_in_spec(error).is_some())
    {
        report.findings.truncate(findings_before);
        report.push(conflict(stated, "the provider spec is for", by_kind));
    }
}

/// What decides which findings a failure domain's Machine has on the template.
#[derive(PartialEq, Eq, Hash)]
struct Variety {
    replaced: Vec<SpecField>,
    /// On AWS, a zone is not sent beside a subnet's ID.
    has_subnet_id: bool,
}

/// Checks the Machines of one set.
struct MachineChecks<'a> {
    set: &'a ControlPlaneMachineSet,
    context: &'a Context,
    /// The platform that the template is read as, where that has a variant or failure domains.
    platform: Option<Platform>,
    template: Fields,
    /// A name such as the operator gives a machine, unless its start is unknown or malformed.
    sample_name: Option<String>,
    reported: Reported,
}

impl<'a> MachineChecks<'a> {
    fn new(
        set: &'a ControlPlaneMachineSet,
        spec: &ProviderSpecValue,
        context: &'a Context,
        report: &Report,
    ) -> Self {
        let platform = context.platform.or(spec.platform()).or(platform_of_kind(spec));
        let mut sample_name = None;
        if let Some(prefix) = set.machine_name_prefix()
            && !is_placeholder(&prefix)
            && !report.has_error_on(&source_of_name(set))
            && !report.has_error_on(&LABELS.key(labels::ROLE))
        {
            sample_name = Some(format!("{prefix}-xxxxx-0"));
        }
        let template = template_fields(spec, platform);
        Self { set, context, platform, template, sample_name, reported: Reported::new(report) }
    }

    fn run(&mut self, report: &mut Report) {
        let domains = self.set.machine_template().and_then(|it| it.failure_domains.as_ref());
        let has_broken_union = self.has_broken_union(report);
        match domains.map(listed_domains) {
            Some(Some(list)) if !has_broken_union && !list.is_empty() => {
                self.check_domains(&list, report);
            }
            _ if has_broken_union => self.check_without_domain(report),
            _ => {
                let findings = self.check_in_full(self.template.clone());
                self.reported.add(findings, report);
            }
        }
    }

    /// Returns whether `failureDomains` has an error that is not inside an item of a list.
    fn has_broken_union(&self, report: &Report) -> bool {
        let at = FAILURE_DOMAINS.to_path();
        report.errors().any(|error| {
            error.field().steps().strip_prefix(at.steps()).is_some_and(|steps| steps.len() < 2)
        })
    }

    fn check_domains(&mut self, domains: &[FailureDomain<'_>], report: &mut Report) {
        let Some(platform) = self.platform else { return };
        let list = platform.as_str().to_lowercase();
        let at_list = FAILURE_DOMAINS.field(&list);
        let broken = items_with_errors(&at_list, report);
        let mut has_unknown_domain = !broken.is_empty();
        let injector = Injector::new(self.context.infrastructure());
        let related = related_fields(&self.template);
        let mut varieties = HashSet::new();

        for (index, &domain) in domains.iter().enumerate() {
            if broken.contains(&index) {
                continue;
            }
            let at = at_list.index(index);
            let mut brief = related.clone();
            let replaced = match injector.inject(domain, &mut brief) {
                Ok(replaced) => replaced,
                Err(error) => {
                    report_failed_lookup(&error, &at, report);
                    has_unknown_domain = true;
                    continue;
                }
            };
            let has_subnet_id = get(&brief, &["subnet", "id"]).is_some_and(|id| id != "");
            let is_new = varieties.insert(Variety { replaced: replaced.clone(), has_subnet_id });

            let findings = if is_new || index < CHECKED_IN_FULL {
                let mut spec = self.template.clone();
                // The whole template may keep a field that the brief one lacks.
                let replaced = injector.inject(domain, &mut spec).unwrap_or(replaced);
                move_to_domain(self.check_in_full(spec), &replaced, platform, &at)
            } else {
                let mut findings = self.check_spec(brief, None);
                findings.retain(|finding| is_on_any(finding, &replaced));
                move_to_domain(findings, &replaced, platform, &at)
            };
            self.reported.add(findings, report);
        }
        if has_unknown_domain {
            self.check_without_domain(report);
        }
    }

    /// Checks the template for a failure domain that is malformed or cannot be looked up. Nothing
    /// is reported on the fields that the domain may replace.
    fn check_without_domain(&mut self, report: &mut Report) {
        let unknown = match self.platform {
            Some(platform) => replaceable_fields(platform, &self.template),
            None => &[],
        };
        // A vSphere domain also names the network of each device that it keeps.
        let network_name = PathStep::from("networkName");
        let mut findings = self.check_in_full(self.template.clone());
        findings.retain(|finding| {
            !is_on_any(finding, unknown) && finding.field().steps().last() != Some(&network_name)
        });
        self.reported.add(findings, report);
    }

    /// Checks a whole provider spec, with the rules on the machine's name.
    fn check_in_full(&self, spec: Fields) -> Vec<Finding> {
        let mut findings = self.check_spec(spec, self.sample_name.as_deref());
        let at_name = NAME.to_path();
        for finding in &mut findings {
            if *finding.field() == at_name {
                *finding = blamed_on(finding, &source_of_name(self.set));
            }
        }
        findings
    }

    /// Defaults and checks a provider spec, and returns its findings on the template's paths.
    fn check_spec(&self, spec: Fields, name: Option<&str>) -> Vec<Finding> {
        let context = self.context;
        let mut spec = ProviderSpecValue::Other(spec);
        if let Some(platform) = self.platform {
            spec.read_as(platform);
        }
        spec.fill_spec_defaults(context);

        let mut declared = Vec::new();
        let gates = &context.feature_gates;
        spec.check_fields(&mut Checker::after_defaulting(gates, context.platform, &mut declared));
        let mut report = Report::default();
        for finding in declared {
            let steps = finding.field().steps().to_vec();
            report.push(moved_below(finding, &PROVIDER_SPEC, &steps));
        }

        if name.is_some() && spec.as_ibmcloud().is_some() {
            let metadata = ObjectMeta { name: name.map(str::to_owned), ..ObjectMeta::default() };
            ibmcloud::check_machine_name(&metadata, &mut report);
        }
        let machine = MachineContext { name, ..machine_context(self.set, context) };
        spec.check_spec(machine, &PROVIDER_SPEC, &mut report);
        drop_consequences(&mut report.findings);
        report.findings
    }
}

/// Returns the field from which the names of the set's machines are made.
fn source_of_name(set: &ControlPlaneMachineSet) -> Cursor<'static> {
    const CLUSTER_LABEL: Cursor<'_> = LABELS.key(labels::CLUSTER_ID);
    let has_prefix = set.spec.as_ref().is_some_and(|spec| spec.machine_name_prefix.is_some());
    if has_prefix { NAME_PREFIX } else { CLUSTER_LABEL }
}

/// Returns the index of each item of the list at `at` that has an error.
fn items_with_errors(at: &Cursor<'_>, report: &Report) -> HashSet<usize> {
    let list = at.to_path();
    let mut indexes = HashSet::new();
    for error in report.errors() {
        if let Some([PathStep::Index(index), ..]) = error.field().steps().strip_prefix(list.steps())
        {
            indexes.insert(*index);
        }
    }
    indexes
}

/// Returns the part of a template that the fields of a failure domain are compared with. Its size
/// is bounded.
fn related_fields(template: &Fields) -> Fields {
    let mut related = Fields::new();
    if get(template, &["rootVolume"]).is_some() {
        set(&mut related, &["rootVolume"], Fields::new().into());
    }
    for field in RELATED_FIELDS {
        if let Some(value) = get(template, field)
            && value.to_string().len() <= MAX_RELATED_BYTES
        {
            set(&mut related, field, value.clone());
        }
    }
    related
}

/// Moves each finding on a field that the failure domain at `at` has `replaced` to that domain.
fn move_to_domain(
    findings: Vec<Finding>,
    replaced: &[SpecField],
    platform: Platform,
    at: &Cursor<'_>,
) -> Vec<Finding> {
    let move_one = |finding: Finding| {
        if !is_on_any(&finding, replaced) {
            return finding;
        }
        if matches!(platform, Platform::Nutanix | Platform::VSphere) {
            return blamed_on(&finding, &at.field("name"));
        }
        let steps = steps_in_spec(&finding).unwrap_or_default().to_vec();
        moved_below(finding, at, &steps)
    };
    findings.into_iter().map(move_one).collect()
}

/// Refuses the failure domain at `at` if the Infrastructure is known, and lacks it.
fn report_failed_lookup(failure: &FailureDomainError, at: &Cursor<'_>, report: &mut Report) {
    if let FailureDomainError::NotInInfrastructure { name, .. } = failure
        && !is_placeholder(name)
    {
        let message = format!(
            "{} is not in the cluster's Infrastructure; add it there, or name one that is",
            quote(name)
        );
        let rule = error(Reason::Invalid, "unknown-failure-domain");
        report.push(rule.at(&at.field("name"), message));
    }
}
