//! Questions to the cloud, whose answers may not be in yet.
//!
//! No question depends on an answer. So resolving a spec once without answers collects them all,
//! which is the plan, and resolving it again with them gives what to send.

use machine_api_provider::Error;
use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use serde_json::Value;

use crate::call::{Call, OWN_PROJECT, Reply};
use crate::{misconfigured, text};

/// More matches than this do not help to choose.
const MOST_LISTED: usize = 10;

pub(crate) struct Lookups {
    /// The steps of the plan that come before the first question.
    earlier_steps: usize,
    asked: Vec<(Call, String)>,
    answers: Vec<Vec<Value>>,
}

impl Lookups {
    pub(crate) fn after(earlier_steps: usize) -> Self {
        Self { earlier_steps, asked: Vec::new(), answers: Vec::new() }
    }

    /// Each question once, with what it is for.
    pub(crate) fn asked(&self) -> &[(Call, String)] {
        &self.asked
    }

    /// In the order of [`asked`](Self::asked).
    pub(crate) fn set_answers(&mut self, answers: Vec<Vec<Value>>) {
        self.answers = answers;
    }

    /// `what` is the kind of resource, as messages call it.
    pub(crate) fn ask(&mut self, call: Call, what: &'static str) -> Answer {
        self.ask_for(call, what, None)
    }

    /// For a list that the cloud cannot filter, in which the caller looks for `name`.
    pub(crate) fn ask_for(&mut self, call: Call, what: &'static str, name: Option<&str>) -> Answer {
        let position =
            self.asked.iter().position(|(asked, _)| *asked == call).unwrap_or_else(|| {
                self.asked.push((call.clone(), format!("find the {what}")));
                self.asked.len() - 1
            });
        if let (Some(name), Some((_, purpose))) = (name.map(quote), self.asked.get_mut(position))
            && !purpose.contains(&name)
        {
            *purpose += &format!("{} {name}", if purpose.ends_with('`') { "," } else { "" });
        }
        let found = match self.answers.get(position) {
            Some(all) => all.iter().cloned().map(Found::Resource).collect(),
            None => vec![Found::Later(self.earlier_steps + position + 1)],
        };
        let wanted = match call.reply {
            Reply::One(_) => call.path.last().map(|id| quote(id)).unwrap_or_default(),
            _ => describe(&call.query),
        };
        Answer { what, wanted, found }
    }
}

fn describe(query: &[(&str, String)]) -> String {
    let conditions = query
        .iter()
        .filter(|(name, value)| *name != "fields" && value != OWN_PROJECT)
        .map(|(name, value)| format!("{name} {}", quote(value)));
    conditions.collect::<Vec<_>>().join(", ")
}

/// The resources that match a question.
#[derive(Clone)]
pub(crate) struct Answer {
    what: &'static str,
    /// The question, for messages.
    wanted: String,
    pub(crate) found: Vec<Found>,
}

/// One resource.
#[derive(Clone)]
pub(crate) enum Found {
    Resource(Value),
    /// What this step of the plan will find.
    Later(usize),
}

impl Found {
    pub(crate) fn text(&self, key: &str) -> String {
        match self {
            Self::Resource(resource) => text(resource, key).to_owned(),
            Self::Later(step) => format!("<step {step}: {key}>"),
        }
    }

    pub(crate) fn resource(&self) -> Option<&Value> {
        match self {
            Self::Resource(resource) => Some(resource),
            Self::Later(_) => None,
        }
    }
}

impl Answer {
    /// Applies a condition that the call cannot, and calls the question `wanted` from here on.
    pub(crate) fn narrow(
        mut self,
        wanted: impl FnOnce(&str) -> String,
        keep: impl Fn(&Value) -> bool,
    ) -> Self {
        self.wanted = wanted(&self.wanted);
        self.found.retain(|found| found.resource().is_none_or(&keep));
        self
    }

    /// Those with `name` under one of `keys`.
    pub(crate) fn named(self, name: &str, keys: &[&str]) -> Self {
        self.narrow(|_| quote(name), |resource| keys.iter().any(|key| text(resource, key) == name))
    }

    pub(crate) fn at_least_one(self, field: &Cursor<'_>) -> Result<Vec<Found>, Error> {
        if self.found.is_empty() { Err(self.nothing(field)) } else { Ok(self.found) }
    }

    pub(crate) fn one(self, field: &Cursor<'_>) -> Result<Found, Error> {
        match self.found.as_slice() {
            [] => Err(self.nothing(field)),
            [only] => Ok(only.clone()),
            _ => Err(misconfigured(field, format!("{}; name one by its ID", self.several()))),
        }
    }

    /// Says which they are.
    pub(crate) fn several(&self) -> String {
        let named =
            |found: &Found| format!("{} ({})", found.text("id"), quote(&found.text("name")));
        let listed: Vec<_> = self.found.iter().take(MOST_LISTED).map(named).collect();
        let more = if self.found.len() > MOST_LISTED { ", …" } else { "" };
        format!(
            "{} {}s match {}: {}{more}",
            self.found.len(),
            self.what,
            self.wanted,
            listed.join(", ")
        )
    }

    fn nothing(&self, field: &Cursor<'_>) -> Error {
        let message = format!(
            "no {} that this project can see matches {}; check it, and the cloud and region",
            self.what, self.wanted
        );
        misconfigured(field, message)
    }
}
