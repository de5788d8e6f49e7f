//! The fake's resources, what each uses, and how their states move on.

use serde_json::{Value, json};

/// A status, IBM's code, and a message.
pub(super) type Refusal = (u16, &'static str, String);

/// One resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The last fixed segment of its list's path, such as `subnets`.
    pub collection: String,
    /// As a reply shows it.
    pub json: Value,
    /// The ID of what it is a part of, and goes with.
    pub(super) parent: String,
    /// The IDs of what cannot be deleted before it.
    pub(super) uses: Vec<String>,
    /// What comes once a reply has shown its present state.
    pub(super) next: Option<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    /// A merge patch.
    Becomes(Value),
    Vanishes,
}

impl Item {
    /// Its ID.
    pub fn id(&self) -> &str {
        self.json["id"].as_str().unwrap()
    }

    /// Its name; empty for a kind that has none.
    pub fn name(&self) -> &str {
        self.json["name"].as_str().unwrap_or_default()
    }

    /// An update leaves it usable.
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
    /// IDs are counted out, so two fakes that get the same calls give the same replies.
    pub(super) fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    pub(super) fn add(&mut self, collection: &str, parent: &str, mut json: Value) -> &mut Item {
        json["id"] = format!("r010-{:08x}", self.next_serial()).into();
        let (collection, parent) = (collection.to_owned(), parent.to_owned());
        self.items.push(Item { collection, json, parent, uses: Vec::new(), next: None });
        self.items.last_mut().unwrap()
    }

    pub(super) fn all<'a>(&'a self, collection: &'a str) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(move |item| item.collection == collection)
    }

    /// By its ID, GUID or CRN.
    pub(super) fn get(&mut self, id: &str) -> Result<&mut Item, Refusal> {
        let found = self
            .items
            .iter_mut()
            .find(|item| ["id", "guid", "crn"].iter().any(|key| item.json[key] == id));
        found.ok_or_else(|| (404, "not_found", format!("{id} was not found")))
    }

    /// A reference to something that must be ready, and of this kind.
    pub(super) fn usable(&mut self, collection: &str, id: &Value) -> Result<Item, Refusal> {
        let item = self.get(id.as_str().unwrap_or_default())?.clone();
        if item.collection != collection {
            return Err((400, "bad_field", format!("{id} is not one of the {collection}")));
        }
        if item.is_ready() {
            Ok(item)
        } else {
            Err((409, "not_ready", format!("{} is not ready", item.name())))
        }
    }

    pub(super) fn check_unused(&self, id: &str) -> Result<(), Refusal> {
        match self.items.iter().find(|item| item.uses.iter().any(|used| used == id)) {
            Some(user) => {
                Err((409, "in_use", format!("it is in use by {} {}", user.collection, user.name())))
            }
            None => Ok(()),
        }
    }

    pub(super) fn remove(&mut self, id: &str) {
        let parts: Vec<_> = self
            .items
            .iter()
            .filter(|item| item.parent == id)
            .map(|item| item.id().to_owned())
            .collect();
        parts.iter().for_each(|part| self.remove(part));
        self.items.retain(|item| item.id() != id);
    }

    /// What a reply shows. Time passes for the resource with that.
    pub(super) fn show(&mut self, id: &str) -> Value {
        let mut json = self.get(id).unwrap().json.clone();
        if self.get(id).unwrap().collection == "security_groups" {
            json["rules"] = self
                .all("rules")
                .filter(|rule| rule.parent == id)
                .map(|rule| rule.json.clone())
                .collect();
            let users =
                self.all("instances").filter(|item| item.uses.iter().any(|used| used == id));
            json["targets"] = users
                .map(|item| json!({"id": item.json["primary_network_interface"]["id"]}))
                .collect();
        }
        let item = self.get(id).unwrap();
        match item.next.take() {
            Some(Change::Becomes(patch)) => {
                item.json = crate::fixtures::patched(item.json.take(), patch)
            }
            Some(Change::Vanishes) => self.remove(id),
            None => {}
        }
        json
    }
}
