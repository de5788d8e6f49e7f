//! Stores the fake's resources, what each of them uses, and the state that each goes to next.

use serde_json::{Value, json};

use super::refusal::Refusal;
use crate::fixtures::patched;

/// Holds one resource of the fake.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The last fixed segment of the path that lists it, such as `subnets`.
    pub collection: String,
    /// The resource as a reply shows it.
    pub json: Value,
    /// The ID of the resource that it is a part of and is deleted with, or empty.
    pub(super) parent: String,
    /// The IDs of the resources that cannot be deleted before it.
    pub(super) uses: Vec<String>,
    /// What happens to it once a reply has shown its present state.
    pub(super) next: Option<Transition>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Transition {
    /// This merge patch is applied.
    Patch(Value),
    Remove,
}

impl Item {
    /// Returns its ID.
    pub fn id(&self) -> &str {
        self.json["id"].as_str().unwrap()
    }

    /// Returns its name, which is empty for a kind that has none.
    pub fn name(&self) -> &str {
        self.json["name"].as_str().unwrap_or_default()
    }

    /// Returns the JSON with which another resource refers to it.
    pub(super) fn reference(&self) -> Value {
        json!({"id": self.id(), "name": self.name()})
    }

    pub(super) fn is_using(&self, id: &str) -> bool {
        self.uses.iter().any(|used| used == id)
    }

    /// Returns whether others may use it. A load balancer that is being updated counts as ready.
    fn is_ready(&self) -> bool {
        self.next.is_none() || self.json["provisioning_status"] == "update_pending"
    }
}

#[derive(Default)]
pub(super) struct Store {
    pub(super) items: Vec<Item>,
    serial: u32,
}

impl Store {
    /// Returns a new number. IDs are made from it, so two fakes that get the same calls give the
    /// same replies.
    pub(super) fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    /// Adds a resource, and gives it an ID.
    pub(super) fn add(&mut self, collection: &str, parent: &str, mut json: Value) -> &mut Item {
        json["id"] = format!("r010-{:08x}", self.next_serial()).into();
        self.items.push(Item {
            collection: collection.to_owned(),
            json,
            parent: parent.to_owned(),
            uses: Vec::new(),
            next: None,
        });
        self.items.last_mut().unwrap()
    }

    pub(super) fn all<'a>(&'a self, collection: &'a str) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(move |item| item.collection == collection)
    }

    /// Returns the resource with this ID, GUID or CRN.
    pub(super) fn get(&mut self, id: &str) -> Result<&mut Item, Refusal> {
        let has_id = |item: &Item| ["id", "guid", "crn"].iter().any(|key| item.json[key] == id);
        let found = self.items.iter_mut().find(|item| has_id(item));
        found.ok_or_else(|| Refusal::new(404, "not_found", format!("{id} was not found")))
    }

    /// Returns the resource that a request refers to. It must be ready, and in `collection`.
    pub(super) fn get_ready(&mut self, collection: &str, id: &Value) -> Result<Item, Refusal> {
        // A missing ID finds nothing.
        let item = self.get(id.as_str().unwrap_or_default())?.clone();
        if item.collection != collection {
            return Err(Refusal::bad_field(format!("{id} is not one of the {collection}")));
        }
        if !item.is_ready() {
            return Err(Refusal::new(409, "not_ready", format!("{} is not ready", item.name())));
        }
        Ok(item)
    }

    pub(super) fn check_unused(&self, id: &str) -> Result<(), Refusal> {
        let Some(user) = self.items.iter().find(|item| item.is_using(id)) else { return Ok(()) };
        let message = format!("it is in use by {} {}", user.collection, user.name());
        Err(Refusal::new(409, "in_use", message))
    }

    /// Removes a resource and its parts.
    pub(super) fn remove(&mut self, id: &str) {
        while let Some(part) = self.items.iter().find(|item| item.parent == id) {
            let part_id = part.id().to_owned();
            self.remove(&part_id);
        }
        self.items.retain(|item| item.id() != id);
    }

    /// Returns a resource for a reply, and then moves it on to its next state.
    pub(super) fn show(&mut self, id: &str) -> Value {
        let Item { collection, mut json, .. } = self.get(id).unwrap().clone();
        if collection == "security_groups" {
            let rules = self.all("rules").filter(|rule| rule.parent == id);
            json["rules"] = rules.map(|rule| rule.json.clone()).collect();
            let members = self.all("instances").filter(|instance| instance.is_using(id));
            json["targets"] = members
                .map(|instance| json!({"id": instance.json["primary_network_interface"]["id"]}))
                .collect();
        }
        let item = self.get(id).unwrap();
        match item.next.take() {
            Some(Transition::Patch(patch)) => item.json = patched(item.json.take(), patch),
            Some(Transition::Remove) => self.remove(id),
            None => {}
        }
        json
    }

    /// Starts a change to a load balancer, which takes one at a time.
    pub(super) fn start_load_balancer_update(&mut self, id: &str) -> Result<(), Refusal> {
        let balancer = self.get(id)?;
        if balancer.next.is_some() {
            let message = "the load balancer is not active";
            return Err(Refusal::new(409, "load_balancer_update_conflict", message));
        }
        balancer.json["provisioning_status"] = "update_pending".into();
        balancer.next = Some(Transition::Patch(json!({"provisioning_status": "active"})));
        Ok(())
    }
}
