//! What the fake checks, and makes, for each creation.

use serde_json::{Value, json};

use super::store::{Change, Item, Refusal, Store};
use super::{ACCOUNT, Request, State, storage};
use crate::fixtures::patched;

pub(super) const STORAGE_SERVICE: &str = "dff97f5c-bc5e-4455-b470-411c3edbe49c";
const MAX_USER_DATA: usize = 64 << 10;

fn bad<T>(message: &str) -> Result<T, Refusal> {
    Err((400, "bad_field", message.to_owned()))
}

fn reference(item: &Item) -> Value {
    json!({"id": item.id(), "name": item.name()})
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A resource before it is stored.
struct Draft<'a> {
    store: &'a mut Store,
    body: &'a Value,
    json: Value,
    uses: Vec<String>,
    later: Option<Value>,
}

impl Draft<'_> {
    /// It must be ready, and in the draft's VPC if it is in one.
    fn using(&mut self, collection: &str, id: &Value) -> Result<Item, Refusal> {
        let item = self.store.usable(collection, id)?;
        if !item.json["vpc"].is_null()
            && !self.json["vpc"].is_null()
            && item.json["vpc"] != self.json["vpc"]
        {
            return bad("the resources are in different VPCs");
        }
        if !item.json["zone"].is_null()
            && !self.json["zone"].is_null()
            && item.json["zone"] != self.json["zone"]
        {
            return bad("the resources are in different zones");
        }
        self.uses.push(item.id().to_owned());
        Ok(item)
    }

    fn set(&mut self, patch: Value) {
        self.json = patched(self.json.take(), patch);
    }

    fn moves(&mut self, field: &str, now: &str, later: &str) {
        self.json[field] = now.into();
        self.later = Some(json!({field: later}));
    }

    /// Refuses a second resource with the same values at these pointers. Use it only where IBM
    /// Cloud is known to refuse one: it takes a rule, or a service instance's name, twice.
    fn unique(
        &self,
        collection: &str,
        parent: &str,
        pointers: &[&str],
        status: u16,
    ) -> Result<(), Refusal> {
        let is_twin = |other: &Item| {
            other.parent == parent
                && pointers.iter().all(|at| other.json.pointer(at) == self.json.pointer(at))
        };
        if self.store.all(collection).any(is_twin) {
            return Err((
                status,
                "validation_unique_failed",
                format!("such {collection} exist already"),
            ));
        }
        Ok(())
    }

    /// What the VPC service's own resources share.
    fn place(&mut self, collection: &str) -> Result<(), Refusal> {
        let body = self.body;
        let crn = format!(
            "crn:v1:bluemix:public:is:eu-de:a/{ACCOUNT}::{collection}:{}",
            self.store.next_serial()
        );
        self.set(json!({"name": body["name"], "crn": crn, "zone": body["zone"]}));
        if body["zone"]["name"].as_str().is_some_and(|zone| !zone.ends_with(['1', '2', '3'])) {
            return Err((404, "zone_not_found", "there is no such zone".into()));
        }
        // Without a group it would land in the account's default one, which is never wanted.
        self.json["resource_group"] =
            reference(&self.using("resource_groups", &body["resource_group"]["id"])?);
        if !body["vpc"].is_null() {
            self.json["vpc"] = reference(&self.using("vpcs", &body["vpc"]["id"])?);
        }
        // A load balancer's VPC shows only in its subnets.
        if collection == "load_balancers" {
            return Ok(());
        }
        let is_per_vpc = ["subnets", "public_gateways", "security_groups"].contains(&collection);
        self.unique(collection, "", if is_per_vpc { &["/name", "/vpc"] } else { &["/name"] }, 400)
    }

    fn instance(&mut self, failure: Option<&str>) -> Result<(), Refusal> {
        let body = self.body;
        let (interface, attachment) =
            (&body["primary_network_interface"], &body["boot_volume_attachment"]);
        if body["user_data"].as_str().is_some_and(|data| data.len() > MAX_USER_DATA) {
            return bad("user_data is too long");
        }
        let most = if attachment["volume"]["profile"]["name"] == "sdp" { 32_000 } else { 250 };
        if attachment["volume"]["capacity"]
            .as_u64()
            .is_some_and(|size| !(10..=most).contains(&size))
        {
            return bad("the boot volume's capacity is out of range");
        }
        if !body["profile"]["name"].as_str().is_some_and(|name| name.contains("x2")) {
            return Err((404, "instance_profile_not_found", "there is no such profile".into()));
        }
        let image = self.store.usable("images", &body["image"]["id"])?;
        if image.json["status"] == "partially_available"
            && each(&image.json["zones"]).all(|zone| *zone != body["zone"])
        {
            return bad("the image is not available in that zone");
        }
        let subnet = self.using("subnets", &interface["subnet"]["id"])?;
        each(&interface["security_groups"])
            .try_for_each(|group| self.using("security_groups", &group["id"]).map(drop))?;
        if !body["placement_target"].is_null() {
            let host = self.using("dedicated_hosts", &body["placement_target"]["id"])?;
            self.json["dedicated_host"] = reference(&host);
        }
        let serial = self.store.next_serial();
        self.set(json!({
            "status": "pending",
            "lifecycle_state": "stable",
            "profile": body["profile"],
            "boot_volume_attachment": {"name": attachment["name"].as_str().unwrap_or("made-up-words")},
            "primary_network_interface": {
                "name": interface["name"].as_str().unwrap_or("made-up-words"),
                "subnet": reference(&subnet),
                "primary_ip": {"address": "0.0.0.0"},
            },
            "image": reference(&image),
        }));
        let address = format!("10.243.{}.{}", serial / 200, 4 + serial % 200);
        self.later = Some(match failure {
            None => {
                json!({"status": "running", "primary_network_interface": {"primary_ip": {"address": address}}})
            }
            Some(code) => {
                json!({"status": "failed", "status_reasons": [{"code": code, "message": "It cannot start."}]})
            }
        });
        Ok(())
    }

    fn balancer(&mut self) -> Result<(), Refusal> {
        let body = self.body;
        each(&body["subnets"])
            .try_for_each(|subnet| self.using("subnets", &subnet["id"]).map(drop))?;
        each(&body["security_groups"])
            .try_for_each(|group| self.using("security_groups", &group["id"]).map(drop))?;
        if each(&body["listeners"])
            .any(|one| each(&body["pools"]).all(|pool| pool["name"] != one["default_pool"]["name"]))
        {
            return bad("a listener names no pool");
        }
        let vpc = self.store.usable("subnets", &body["subnets"][0]["id"])?.json["vpc"].take();
        let is_in_vpc = |id: &String| {
            self.store.all("subnets").any(|subnet| subnet.id() == id && subnet.json["vpc"] == vpc)
        };
        let is_twin =
            |other: &Item| other.json["name"] == body["name"] && other.uses.iter().any(is_in_vpc);
        if self.store.all("load_balancers").any(is_twin) {
            return Err((400, "validation_unique_failed", "the name is in use".into()));
        }
        let hostname = format!("{:08x}-eu-de.lb.example.net", self.store.next_serial());
        self.set(json!({"is_public": body["is_public"], "hostname": hostname}));
        self.moves("provisioning_status", "create_pending", "active");
        Ok(())
    }

    fn rule(&mut self, group: &str) -> Result<(), Refusal> {
        self.json = self.body.clone();
        if !self.body["remote"]["id"].is_null() {
            self.json["remote"] =
                reference(&self.using("security_groups", &self.body["remote"]["id"])?);
        }
        if self.body["name"].is_null() {
            return Ok(());
        }
        self.unique("rules", group, &["/name"], 400)
    }

    fn storage(&mut self) -> Result<(), Refusal> {
        let group = self.using("resource_groups", &self.body["resource_group"])?;
        let guid = format!("guid-{}", self.store.next_serial());
        self.set(json!({"name": self.body["name"], "guid": guid, "resource_group_id": group.id(), "resource_id": STORAGE_SERVICE}));
        self.moves("state", "provisioning", "active");
        Ok(())
    }
}

impl State {
    pub(super) fn create(
        &mut self,
        request: &Request,
        collection: &str,
        parent: &str,
    ) -> Result<Value, Refusal> {
        let body = &request.body;
        let imported = (collection == "images")
            .then(|| storage::import(self, &body["file"]["href"]))
            .transpose()?;
        let mut draft =
            Draft { store: &mut self.store, body, json: json!({}), uses: Vec::new(), later: None };
        if request.path[0] == "vpc" && parent.is_empty() {
            draft.place(collection)?;
        }
        match collection {
            "instances" => draft.instance(self.next_instance_fails.take())?,
            "load_balancers" => draft.balancer()?,
            "rules" => draft.rule(parent)?,
            "resource_instances" => draft.storage()?,
            "security_groups" => {}
            "vpcs" => draft.moves("status", "pending", "available"),
            "public_gateways" => {
                draft.unique(collection, "", &["/vpc", "/zone"], 400)?;
                draft.moves("status", "pending", "available");
            }
            "subnets" => {
                if !body["public_gateway"].is_null() {
                    draft.using("public_gateways", &body["public_gateway"]["id"])?;
                }
                let serial = draft.store.next_serial();
                draft.json["ipv4_cidr_block"] =
                    format!("10.{}.{}.0/24", serial / 256, serial % 256).into();
                draft.moves("status", "pending", "available");
            }
            "images" => {
                draft.set(json!({"status": "pending", "visibility": "private", "file": {}}));
                draft.later = Some(
                    json!({"status": "available", "file": {"checksums": {"sha256": imported}}}),
                );
            }
            "dedicated_hosts" => {
                let group = json!({"name": body["group"]["name"], "resource_group": draft.json["resource_group"]});
                let uses = draft.uses.clone();
                let group = draft.store.add("groups", "", group);
                group.uses = uses;
                let id = group.id().to_owned();
                draft.uses.push(id);
                draft.json["instance_placement_enabled"] = true.into();
                draft.moves("lifecycle_state", "pending", "stable");
            }
            "members" => {
                draft.json = body.clone();
                draft.unique(collection, parent, &["/port", "/target"], 400)?;
                draft.moves("provisioning_status", "create_pending", "active");
                super::operate::begin_update(draft.store, &request.path[3])?;
            }
            "resource_groups" => {
                draft.set(json!({"name": body["name"], "account_id": body["account_id"], "state": "ACTIVE"}));
                draft.unique(collection, "", &["/name"], 400)?;
            }
            "policies" => {
                draft.json = patched(body.clone(), json!({"state": "active"}));
                draft.unique(collection, "", &["/subject", "/resource"], 409)?;
            }
            "permitted_networks" => {
                draft.using("vpcs", &body["permitted_network"]["vpc_crn"])?;
                draft.json = patched(body.clone(), json!({"state": "ACTIVE"}));
                draft.unique(collection, parent, &["/permitted_network"], 409)?;
            }
            _records => {
                draft.json = body.clone();
                draft.unique(collection, parent, &["/name"], 400)?;
            }
        }
        let Draft { json, uses, later, .. } = draft;
        let item = self.store.add(collection, parent, json);
        (item.uses, item.next) = (uses, later.map(Change::Becomes));
        let item = item.clone();
        Ok(self.add_parts(&item, body))
    }

    /// What comes and goes with a resource. Returns the resource as it then is.
    fn add_parts(&mut self, item: &Item, body: &Value) -> Value {
        if item.collection == "instances" {
            let mut volume = body["boot_volume_attachment"]["volume"].clone();
            volume["name"] = format!("{}-boot", item.name()).into();
            volume["status"] = "available".into();
            volume["resource_group"] = item.json["resource_group"].clone();
            let volume = self.store.add("volumes", item.id(), volume).clone();
            let groups = self.store.all("security_groups");
            let groups = groups.filter(|group| item.uses.iter().any(|used| used == group.id()));
            let interface = json!({"security_groups": groups.map(reference).collect::<Value>()});
            let interface = self.store.add("network_interfaces", item.id(), interface).clone();

            let instance = self.store.get(item.id()).unwrap();
            instance.uses.push(volume.id().to_owned());
            instance.json["boot_volume_attachment"]["volume"] = reference(&volume);
            instance.json["primary_network_interface"]["id"] = interface.id().into();
        }
        if item.collection == "load_balancers" {
            let add = |pool: &Value| {
                self.store.add("pools", item.id(), json!({"name": pool["name"]})).json.clone()
            };
            let pools = each(&body["pools"]).map(add).collect();
            self.store.get(item.id()).unwrap().json["pools"] = pools;
        }
        self.store.get(item.id()).unwrap().json.clone()
    }
}
