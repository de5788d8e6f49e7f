//! Defaults and checks a `PowerVSMachineProviderConfig`.
//!
//! `go_float` and `go_regex` read a number and a regular expression as Go does. Each of the other
//! files defaults or checks one group of the spec's fields.

mod go_float;
mod go_regex;
mod load_balancers;
mod references;
mod sizes;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1::powervs::PowerVsMachineProviderConfig as Config;
use machine_api_types::machine::v1alpha1::powervs::PowerVsMachineProviderConfig as OlderConfig;

use crate::codes::PROVIDER_KIND;
use crate::defaults::set_default;
use crate::local_secrets::{WORKER_USER_DATA, check_secret_name, check_user_data_secret};
use crate::machine_context::MachineContext;
use crate::platform_rules::{ExpectedType, PlatformRules};
use crate::{Context, Report};

const CREDENTIALS_SECRET: &str = "powervs-credentials";

const EXPECTED_TYPE: ExpectedType =
    ExpectedType { kind: Config::KIND, api_version: Config::API_VERSION, other_api_versions: &[] };

impl PlatformRules for Config {
    fn fill_spec_defaults(&mut self, _: &Context) {
        let user_data = || WORKER_USER_DATA.into();
        set_default(self, "userDataSecret", |it| &mut it.user_data_secret, user_data);
        let credentials = || CREDENTIALS_SECRET.into();
        set_default(self, "credentialsSecret", |it| &mut it.credentials_secret, credentials);
        sizes::fill_defaults(self);
    }

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        check_type(self, machine, at, report);
        references::check(self, at, report);
        sizes::check(self, at, report);
        load_balancers::check(&self.load_balancers, &at.field("loadBalancers"), report);
        let at_user_data = at.field("userDataSecret");
        check_user_data_secret(&self.user_data_secret, machine, &at_user_data, report);
        check_secret_name(&self.credentials_secret, &at.field("credentialsSecret"), report);
    }
}

fn check_type(config: &Config, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
    let api_version = config.api_version.as_deref();
    if api_version == Some(OlderConfig::API_VERSION) {
        let message = "is that of an older spec, and OpenShift reads it as machine.openshift.io/v1 \
                       all the same; use serviceInstance, systemType, processorType and \
                       memoryGiB, and give each reference a type";
        report.push(PROVIDER_KIND.at(&at.field("apiVersion"), message));
    } else {
        EXPECTED_TYPE.check(config.kind.as_deref(), api_version, machine, at, report);
    }
}
