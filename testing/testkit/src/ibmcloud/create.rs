//! Checks a request that creates a resource, and adds the resource to the store.

use serde_json::{Value, json};

use super::account::ACCOUNT;
use super::contract::Request;
use super::refusal::Refusal;
use super::state::State;
use super::storage;
use super::store::{Item, Store, Transition};
use crate::fixtures::patched;

const STORAGE_SERVICE_ID: &str = "dff97f5c-bc5e-4455-b470-411c3edbe49c";
const MAX_USER_DATA_BYTES: usize = 64 << 10;
/// What stands for the random name that IBM Cloud gives a part that has none.
const GENERATED_NAME: &str = "made-up-words";

/// Creates a resource in `collection`, as a part of `parent` unless that is empty, and returns it.
pub(super) fn create(
    state: &mut State,
    request: &Request,
    collection: &str,
    parent: &str,
) -> Result<Value, Refusal> {
    let body = &request.body;
    let mut image_sha256 = None;
    if collection == "images" {
        image_sha256 = Some(storage::read_image(state, &body["file"]["href"])?);
    }

    let mut new = NewResource {
        store: &mut state.store,
        collection,
        parent,
        body,
        json: json!({}),
        uses: Vec::new(),
        next: None,
    };
    if request.path[0] == "vpc" && parent.is_empty() {
        new.set_vpc_service_fields()?;
    }
    match collection {
        "instances" => new.instance(state.next_instance_failure.take())?,
        "load_balancers" => new.load_balancer()?,
        "members" => new.pool_member(&request.path[3])?,
        "security_groups" => {}
        "rules" => new.rule()?,
        "vpcs" => new.set_states("status", "pending", "available"),
        "public_gateways" => new.public_gateway()?,
        "subnets" => new.subnet()?,
        "images" => new.image(image_sha256),
        "dedicated_hosts" => new.dedicated_host(),
        "resource_instances" => new.storage_instance()?,
        "resource_groups" => new.resource_group()?,
        "policies" => new.policy()?,
        "permitted_networks" => new.permitted_network()?,
        _ => new.dns_record()?,
    }
    let item = new.save();

    match collection {
        "instances" => add_instance_parts(&mut state.store, &item, body),
        "load_balancers" => add_pools(&mut state.store, &item, body),
        _ => {}
    }
    Ok(state.store.get(item.id()).unwrap().json.clone())
}

/// Returns the items of a JSON array, or none if it is missing.
fn items_of(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Builds a resource from the body of a request. It has a method for each kind.
struct NewResource<'a> {
    store: &'a mut Store,
    collection: &'a str,
    parent: &'a str,
    body: &'a Value,
    json: Value,
    uses: Vec<String>,
    /// The patch that gives the resource its second state.
    next: Option<Value>,
}

impl NewResource<'_> {
    /// Records that the new resource uses another, and returns that one.
    ///
    /// It must be ready, and in the same VPC and zone where both have one.
    fn depend_on(&mut self, collection: &str, id: &Value) -> Result<Item, Refusal> {
        let other = self.store.get_ready(collection, id)?;
        let differs = |field: &str| {
            !other.json[field].is_null()
                && !self.json[field].is_null()
                && other.json[field] != self.json[field]
        };
        if differs("vpc") {
            return Err(Refusal::bad_field("the resources are in different VPCs"));
        }
        if differs("zone") {
            return Err(Refusal::bad_field("the resources are in different zones"));
        }
        self.uses.push(other.id().to_owned());
        Ok(other)
    }

    fn depend_on_each(&mut self, collection: &str, references: &Value) -> Result<(), Refusal> {
        for reference in items_of(references) {
            self.depend_on(collection, &reference["id"])?;
        }
        Ok(())
    }

    fn merge(&mut self, patch: Value) {
        self.json = patched(self.json.take(), patch);
    }

    /// Sets the state that the resource is first shown in, and the one that it has after that.
    fn set_states(&mut self, field: &str, first: &str, second: &str) {
        self.json[field] = first.into();
        self.next = Some(json!({field: second}));
    }

    /// Refuses, with `status`, a second resource that has the same values at these pointers.
    ///
    /// Use it only where IBM Cloud is known to refuse one. It takes the same rule twice, and the
    /// same name for two service instances.
    fn check_unique(&self, pointers: &[&str], status: u16) -> Result<(), Refusal> {
        let is_duplicate = |other: &Item| {
            other.parent == self.parent
                && pointers.iter().all(|at| other.json.pointer(at) == self.json.pointer(at))
        };
        if self.store.all(self.collection).any(is_duplicate) {
            let message = format!("such {} exist already", self.collection);
            return Err(Refusal::new(status, "validation_unique_failed", message));
        }
        Ok(())
    }

    fn save(self) -> Item {
        let item = self.store.add(self.collection, self.parent, self.json);
        item.uses = self.uses;
        item.next = self.next.map(Transition::Patch);
        item.clone()
    }

    /// Checks and sets the fields that all top-level resources of the VPC service have.
    fn set_vpc_service_fields(&mut self) -> Result<(), Refusal> {
        let Self { body, collection, .. } = *self;
        let serial = self.store.next_serial();
        let crn = format!("crn:v1:bluemix:public:is:eu-de:a/{ACCOUNT}::{collection}:{serial}");
        self.merge(json!({"name": body["name"], "crn": crn, "zone": body["zone"]}));
        if body["zone"]["name"].as_str().is_some_and(|zone| !zone.ends_with(['1', '2', '3'])) {
            return Err(Refusal::new(404, "zone_not_found", "there is no such zone"));
        }
        // Without a group it would land in the account's default one, which is never wanted.
        let group = self.depend_on("resource_groups", &body["resource_group"]["id"])?;
        self.json["resource_group"] = group.reference();
        if !body["vpc"].is_null() {
            self.json["vpc"] = self.depend_on("vpcs", &body["vpc"]["id"])?.reference();
        }
        match collection {
            // A load balancer's VPC shows only in its subnets, so its name is checked with those.
            "load_balancers" => Ok(()),
            "subnets" | "public_gateways" | "security_groups" => {
                self.check_unique(&["/name", "/vpc"], 400)
            }
            _ => self.check_unique(&["/name"], 400),
        }
    }

    /// Builds an instance. With a `failure_code`, it fails instead of starting.
    fn instance(&mut self, failure_code: Option<&str>) -> Result<(), Refusal> {
        let body = self.body;
        let interface = &body["primary_network_interface"];
        check_instance_settings(body)?;
        let image = self.store.get_ready("images", &body["image"]["id"])?;
        let is_in_zone = items_of(&image.json["zones"]).any(|zone| *zone == body["zone"]);
        if image.json["status"] == "partially_available" && !is_in_zone {
            return Err(Refusal::bad_field("the image is not available in that zone"));
        }
        let subnet = self.depend_on("subnets", &interface["subnet"]["id"])?;
        self.depend_on_each("security_groups", &interface["security_groups"])?;
        if !body["placement_target"].is_null() {
            let host = self.depend_on("dedicated_hosts", &body["placement_target"]["id"])?;
            self.json["dedicated_host"] = host.reference();
        }

        let attachment_name = body["boot_volume_attachment"]["name"].as_str();
        self.merge(json!({
            "status": "pending",
            "lifecycle_state": "stable",
            "profile": body["profile"],
            "boot_volume_attachment": {"name": attachment_name.unwrap_or(GENERATED_NAME)},
            "primary_network_interface": {
                "name": interface["name"].as_str().unwrap_or(GENERATED_NAME),
                "subnet": subnet.reference(),
                "primary_ip": {"address": "0.0.0.0"},
            },
            "image": image.reference(),
        }));
        let serial = self.store.next_serial();
        let address = format!("10.243.{}.{}", serial / 200, 4 + serial % 200);
        self.next = Some(match failure_code {
            None => json!({
                "status": "running",
                "primary_network_interface": {"primary_ip": {"address": address}},
            }),
            Some(code) => json!({
                "status": "failed",
                "status_reasons": [{"code": code, "message": "It cannot start."}],
            }),
        });
        Ok(())
    }

    fn load_balancer(&mut self) -> Result<(), Refusal> {
        let body = self.body;
        self.depend_on_each("subnets", &body["subnets"])?;
        self.depend_on_each("security_groups", &body["security_groups"])?;
        for listener in items_of(&body["listeners"]) {
            let pool_name = &listener["default_pool"]["name"];
            if !items_of(&body["pools"]).any(|pool| pool["name"] == *pool_name) {
                return Err(Refusal::bad_field("a listener names no pool"));
            }
        }

        // The name must be unique within the VPC.
        let vpc = self.store.get_ready("subnets", &body["subnets"][0]["id"])?.json["vpc"].take();
        for other in self.store.all("load_balancers") {
            let mut subnets = self.store.all("subnets");
            let is_in_vpc = subnets.any(|net| other.is_using(net.id()) && net.json["vpc"] == vpc);
            if is_in_vpc && other.json["name"] == body["name"] {
                return Err(Refusal::new(400, "validation_unique_failed", "the name is in use"));
            }
        }
        let hostname = format!("{:08x}-eu-de.lb.example.net", self.store.next_serial());
        self.merge(json!({"is_public": body["is_public"], "hostname": hostname}));
        self.set_states("provisioning_status", "create_pending", "active");
        Ok(())
    }

    fn pool_member(&mut self, load_balancer_id: &str) -> Result<(), Refusal> {
        self.json = self.body.clone();
        self.check_unique(&["/port", "/target"], 400)?;
        self.set_states("provisioning_status", "create_pending", "active");
        self.store.start_load_balancer_update(load_balancer_id)
    }

    fn rule(&mut self) -> Result<(), Refusal> {
        self.json = self.body.clone();
        let remote_id = &self.body["remote"]["id"];
        if !remote_id.is_null() {
            self.json["remote"] = self.depend_on("security_groups", remote_id)?.reference();
        }
        if !self.body["name"].is_null() {
            self.check_unique(&["/name"], 400)?;
        }
        Ok(())
    }

    fn public_gateway(&mut self) -> Result<(), Refusal> {
        self.check_unique(&["/vpc", "/zone"], 400)?;
        self.set_states("status", "pending", "available");
        Ok(())
    }

    fn subnet(&mut self) -> Result<(), Refusal> {
        let gateway = &self.body["public_gateway"];
        if !gateway.is_null() {
            self.depend_on("public_gateways", &gateway["id"])?;
        }
        let serial = self.store.next_serial();
        self.json["ipv4_cidr_block"] = format!("10.{}.{}.0/24", serial / 256, serial % 256).into();
        self.set_states("status", "pending", "available");
        Ok(())
    }

    fn image(&mut self, sha256: Option<String>) {
        self.merge(json!({"status": "pending", "visibility": "private", "file": {}}));
        self.next = Some(json!({"status": "available", "file": {"checksums": {"sha256": sha256}}}));
    }

    /// Builds a dedicated host, and adds its host group.
    fn dedicated_host(&mut self) {
        let group = json!({
            "name": self.body["group"]["name"],
            "resource_group": self.json["resource_group"],
        });
        let group = self.store.add("groups", "", group);
        group.uses = self.uses.clone();
        self.uses.push(group.id().to_owned());
        self.json["instance_placement_enabled"] = true.into();
        self.set_states("lifecycle_state", "pending", "stable");
    }

    fn storage_instance(&mut self) -> Result<(), Refusal> {
        let group = self.depend_on("resource_groups", &self.body["resource_group"])?;
        let guid = format!("guid-{}", self.store.next_serial());
        self.merge(json!({
            "name": self.body["name"],
            "guid": guid,
            "resource_group_id": group.id(),
            "resource_id": STORAGE_SERVICE_ID,
        }));
        self.set_states("state", "provisioning", "active");
        Ok(())
    }

    fn resource_group(&mut self) -> Result<(), Refusal> {
        self.merge(json!({
            "name": self.body["name"],
            "account_id": self.body["account_id"],
            "state": "ACTIVE",
        }));
        self.check_unique(&["/name"], 400)
    }

    fn policy(&mut self) -> Result<(), Refusal> {
        self.json = patched(self.body.clone(), json!({"state": "active"}));
        self.check_unique(&["/subject", "/resource"], 409)
    }

    fn permitted_network(&mut self) -> Result<(), Refusal> {
        self.depend_on("vpcs", &self.body["permitted_network"]["vpc_crn"])?;
        self.json = patched(self.body.clone(), json!({"state": "ACTIVE"}));
        self.check_unique(&["/permitted_network"], 409)
    }

    fn dns_record(&mut self) -> Result<(), Refusal> {
        self.json = self.body.clone();
        self.check_unique(&["/name"], 400)
    }
}

/// Checks the settings of a new instance that refer to no other resource.
fn check_instance_settings(body: &Value) -> Result<(), Refusal> {
    if body["user_data"].as_str().is_some_and(|data| data.len() > MAX_USER_DATA_BYTES) {
        return Err(Refusal::bad_field("user_data is too long"));
    }
    let volume = &body["boot_volume_attachment"]["volume"];
    let max_size = if volume["profile"]["name"] == "sdp" { 32_000 } else { 250 };
    if volume["capacity"].as_u64().is_some_and(|size| !(10..=max_size).contains(&size)) {
        return Err(Refusal::bad_field("the boot volume's capacity is out of range"));
    }
    if !body["profile"]["name"].as_str().is_some_and(|name| name.contains("x2")) {
        return Err(Refusal::new(404, "instance_profile_not_found", "there is no such profile"));
    }
    Ok(())
}

/// Adds the boot volume and the network interface of a new instance.
fn add_instance_parts(store: &mut Store, instance: &Item, body: &Value) {
    let mut volume = body["boot_volume_attachment"]["volume"].clone();
    volume["name"] = format!("{}-boot", instance.name()).into();
    volume["status"] = "available".into();
    volume["resource_group"] = instance.json["resource_group"].clone();
    let volume = store.add("volumes", instance.id(), volume).clone();

    let groups = store.all("security_groups").filter(|group| instance.is_using(group.id()));
    let interface = json!({"security_groups": groups.map(Item::reference).collect::<Value>()});
    let interface = store.add("network_interfaces", instance.id(), interface).clone();

    let stored = store.get(instance.id()).unwrap();
    stored.uses.push(volume.id().to_owned());
    stored.json["boot_volume_attachment"]["volume"] = volume.reference();
    stored.json["primary_network_interface"]["id"] = interface.id().into();
}

/// Adds the pools of a new load balancer.
fn add_pools(store: &mut Store, balancer: &Item, body: &Value) {
    let mut pools = Vec::new();
    for pool in items_of(&body["pools"]) {
        pools.push(store.add("pools", balancer.id(), json!({"name": pool["name"]})).json.clone());
    }
    store.get(balancer.id()).unwrap().json["pools"] = pools.into();
}
