//! Lets the same code look resources up for a plan, which has no cloud, and for the provider.
//!
//! No query depends on the result of another. So resolving a spec once without results collects
//! every query, which is all that a plan needs. The provider then sends those queries, and resolves
//! the spec a second time with their results.

use machine_api_provider::Error;
use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use crate::call::{Call, OWN_PROJECT, Reply};
use crate::errors::misconfigured;
use crate::json::text;

/// The number of matches that an error lists. More would not help the user to choose.
const MAX_LISTED_MATCHES: usize = 10;

/// Collects the queries for a spec, and holds their results once there are any.
pub(crate) struct Lookups {
    /// The number of steps that the plan has before the first query.
    earlier_steps: usize,
    queries: Vec<Query>,
    /// The resources that each query found. It is empty until the queries have been sent.
    results: Vec<Vec<Value>>,
}

/// Holds a call that finds resources, and the purpose that a plan shows for it.
pub(crate) struct Query {
    pub(crate) call: Call,
    pub(crate) purpose: String,
}

impl Lookups {
    /// Starts with no queries, for a plan that already has this many steps.
    pub(crate) fn after_steps(earlier_steps: usize) -> Self {
        Self { earlier_steps, queries: Vec::new(), results: Vec::new() }
    }

    /// Returns the queries so far, without repeats.
    pub(crate) fn queries(&self) -> &[Query] {
        &self.queries
    }

    /// Stores what the cloud returned, in the order of [`queries`](Self::queries).
    pub(crate) fn set_results(&mut self, results: Vec<Vec<Value>>) {
        self.results = results;
    }

    /// Returns the resources that `call` finds. `kind` is what messages call such a resource.
    pub(crate) fn find(&mut self, call: Call, kind: &'static str) -> Matches {
        let index = self.add_query(&call, kind);
        self.matches(index, &call, kind)
    }

    /// Returns the whole of a list that the cloud cannot filter. The caller searches it for `name`,
    /// which is added to the purpose that the plan shows.
    pub(crate) fn list_to_find(&mut self, call: Call, kind: &'static str, name: &str) -> Matches {
        let index = self.add_query(&call, kind);
        let name = quote(name);
        if let Some(Query { purpose, .. }) = self.queries.get_mut(index)
            && !purpose.contains(&name)
        {
            let has_earlier_name = purpose.ends_with('`');
            purpose.push_str(if has_earlier_name { ", " } else { " " });
            purpose.push_str(&name);
        }
        self.matches(index, &call, kind)
    }

    /// Adds a query unless it is already there, and returns its index.
    fn add_query(&mut self, call: &Call, kind: &str) -> usize {
        if let Some(index) = self.queries.iter().position(|query| query.call == *call) {
            return index;
        }
        self.queries.push(Query { call: call.clone(), purpose: format!("find the {kind}") });
        self.queries.len() - 1
    }

    fn matches(&self, index: usize, call: &Call, kind: &'static str) -> Matches {
        let found = match self.results.get(index) {
            Some(resources) => resources.iter().cloned().map(Found::Resource).collect(),
            None => vec![Found::Placeholder { step: self.earlier_steps + index + 1 }],
        };
        Matches { kind, criteria: describe_criteria(call), found }
    }
}

/// Returns what a call searches for, as an error message says it.
fn describe_criteria(call: &Call) -> String {
    if let Reply::One(_) = call.reply
        && let Some(id) = call.path.last()
    {
        return quote(id);
    }
    let mut criteria = Vec::new();
    for (name, value) in &call.query {
        if *name != "fields" && value != OWN_PROJECT {
            criteria.push(format!("{name} {}", quote(value)));
        }
    }
    criteria.join(", ")
}

/// Holds one resource that a query found, or stands for it in a plan.
#[derive(Clone)]
pub(crate) enum Found {
    /// The resource, as the cloud returned it.
    Resource(Value),
    /// The resource that this step of the plan will find.
    Placeholder { step: usize },
}

impl Found {
    /// Returns the string under `key`, or a placeholder such as `<step 2: id>`.
    pub(crate) fn text(&self, key: &str) -> String {
        match self {
            Self::Resource(resource) => text(resource, key).to_owned(),
            Self::Placeholder { step } => format!("<step {step}: {key}>"),
        }
    }

    /// Returns the resource, unless this is a placeholder.
    pub(crate) fn resource(&self) -> Option<&Value> {
        match self {
            Self::Resource(resource) => Some(resource),
            Self::Placeholder { .. } => None,
        }
    }
}

/// Holds the resources that match a query. Before the query is sent, it holds one placeholder.
#[derive(Clone)]
pub(crate) struct Matches {
    /// The kind of resource, as messages call it.
    kind: &'static str,
    /// What was searched for, as messages say it.
    criteria: String,
    pub(crate) found: Vec<Found>,
}

impl Matches {
    /// Keeps the resources that meet a condition which the call could not express. `description` is
    /// added to the criteria in messages.
    pub(crate) fn filter(mut self, description: &str, keep: impl Fn(&Value) -> bool) -> Self {
        self.criteria = format!("{} {description}", self.criteria);
        self.retain(keep);
        self
    }

    /// Keeps the resources that have `name` under one of `keys`.
    pub(crate) fn named(mut self, name: &str, keys: &[&str]) -> Self {
        self.criteria = quote(name);
        self.retain(|resource| keys.iter().any(|key| text(resource, key) == name));
        self
    }

    fn retain(&mut self, keep: impl Fn(&Value) -> bool) {
        self.found.retain(|found| match found {
            Found::Resource(resource) => keep(resource),
            Found::Placeholder { .. } => true,
        });
    }

    /// Returns the matches, or an error on `field` if there are none.
    pub(crate) fn at_least_one(self, field: &Cursor<'_>) -> Result<Vec<Found>, Error> {
        if self.found.is_empty() { Err(self.no_match_error(field)) } else { Ok(self.found) }
    }

    /// Returns the only match, or an error on `field` if there are none or several.
    pub(crate) fn exactly_one(self, field: &Cursor<'_>) -> Result<Found, Error> {
        match self.found.as_slice() {
            [] => Err(self.no_match_error(field)),
            [only] => Ok(only.clone()),
            _ => Err(misconfigured(field, format!("{}; name one by its ID", self.describe()))),
        }
    }

    /// Returns a message that counts the matches and lists the first of them.
    pub(crate) fn describe(&self) -> String {
        let mut listed = Vec::new();
        for found in self.found.iter().take(MAX_LISTED_MATCHES) {
            listed.push(format!("{} ({})", found.text("id"), quote(&found.text("name"))));
        }
        let count = self.found.len();
        if count > MAX_LISTED_MATCHES {
            listed.push("…".to_owned());
        }
        format!("{count} {}s match {}: {}", self.kind, self.criteria, listed.join(", "))
    }

    fn no_match_error(&self, field: &Cursor<'_>) -> Error {
        let message = format!(
            "no {} that this project can see matches {}; check it, and the cloud and region",
            self.kind, self.criteria
        );
        misconfigured(field, message)
    }
}
