//! Carries out a request on the fake's resources. Lists and creations have files of their own.

use serde_json::{Value, json};

use super::contract::Request;
use super::create::create;
use super::list::list;
use super::refusal::Refusal;
use super::state::State;
use super::store::{Item, Store, Transition};

/// Carries out `request`, and returns the body of its reply, or `null` for none.
pub(super) fn run(state: &mut State, request: &Request) -> Result<Value, Refusal> {
    let store = &mut state.store;
    let path: Vec<_> = request.path.iter().map(String::as_str).collect();
    match (request.operation, path.as_slice()) {
        ("list_region_zones", [.., region, _]) => {
            let zones = [1, 2, 3].map(|number| json!({"name": format!("{region}-{number}")}));
            Ok(json!({"zones": zones}))
        }
        ("attach_tag", _) => attach_tags(store, &request.body),
        ("get_instance" | "get_instance_network_interface" | "get_volume", [.., id]) => {
            store.get(id)?;
            Ok(store.show(id))
        }
        ("update_dedicated_host", [.., id]) => {
            const FIELD: &str = "instance_placement_enabled";
            let host = store.get(id)?;
            host.json[FIELD] = request.body[FIELD].clone();
            Ok(host.json.clone())
        }
        ("run_reclamation_action", [.., id, _, _]) => {
            let reclamation = store.get(id)?;
            reclamation.json["state"] = "RECLAIMING".into();
            let Item { json, parent, .. } = reclamation.clone();
            store.get(&parent)?.next = Some(Transition::Remove);
            Ok(json)
        }
        (_, [.., collection, id]) if request.method == "DELETE" => {
            delete(store, request, collection, id)?;
            Ok(Value::Null)
        }
        _ => list_or_create(state, request),
    }
}

/// Carries out a request whose path ends in a collection.
fn list_or_create(state: &mut State, request: &Request) -> Result<Value, Refusal> {
    let collection = request.path.last().unwrap().as_str();
    let parent = parent_id(&mut state.store, request)?;
    if request.method == "GET" {
        return Ok(list(&mut state.store, request, collection, &parent));
    }
    let created = create(state, request, collection, &parent)?;
    Ok(match collection {
        "dns_records" => json!({"success": true, "result": created}),
        "resource_groups" => json!({"id": created["id"]}),
        _ => created,
    })
}

/// Returns the ID of the resource whose parts the request is about. It is empty if there is none.
fn parent_id(store: &mut Store, request: &Request) -> Result<String, Refusal> {
    let path = &request.path;
    let parent = match request.query.get("attached_to") {
        Some(crn) => crn,
        // A long path names the parent just before the collection, as all of Internet Services do.
        None if path.len() > 4 || path[0] == "cis" => &path[path.len() - 2],
        None => return Ok(String::new()),
    };
    Ok(store.get(parent)?.id().to_owned())
}

fn delete(store: &mut Store, request: &Request, collection: &str, id: &str) -> Result<(), Refusal> {
    let item = store.get(id)?.clone();
    check_deletable(store, &item, collection)?;
    // Most kinds are shown once more, in this state, before they are gone.
    let (field, state) = match collection {
        "instances" | "vpcs" | "subnets" | "public_gateways" | "images" => ("status", "deleting"),
        "volumes" => ("status", "pending_deletion"),
        "dedicated_hosts" => ("lifecycle_state", "deleting"),
        "permitted_networks" => ("state", "REMOVAL_IN_PROGRESS"),
        "load_balancers" => ("provisioning_status", "delete_pending"),
        "members" => {
            store.start_load_balancer_update(&request.path[3])?;
            ("provisioning_status", "delete_pending")
        }
        "resource_instances" => return delete_service_instance(store, request, &item),
        _ => {
            store.remove(item.id());
            return Ok(());
        }
    };
    let stored = store.get(item.id())?;
    stored.json[field] = state.into();
    stored.next = Some(Transition::Remove);
    Ok(())
}

fn check_deletable(store: &Store, item: &Item, collection: &str) -> Result<(), Refusal> {
    if item.collection != collection {
        let message = format!("{} is not one of the {collection}", item.id());
        return Err(Refusal::new(404, "not_found", message));
    }
    // Only an instance can be deleted while it is being created.
    let is_busy = item.next.is_some() && collection != "instances";
    if is_busy || item.next == Some(Transition::Remove) {
        return Err(Refusal::new(409, "status_conflict", "it cannot be deleted in its state"));
    }
    if item.json["instance_placement_enabled"] == true {
        return Err(Refusal::new(409, "status_conflict", "the host still takes instances"));
    }
    store.check_unused(item.id())
}

/// Marks a service instance as deleted. It stays until its reclamation is run.
fn delete_service_instance(
    store: &mut Store,
    request: &Request,
    item: &Item,
) -> Result<(), Refusal> {
    if item.json["state"] == "pending_reclamation" {
        return Err(Refusal::new(410, "gone", "it is deleted already"));
    }
    let has_keys = store.all("resource_keys").any(|key| key.parent == item.id());
    let is_recursive = request.query.get("recursive").is_some_and(|flag| flag == "true");
    if has_keys && !is_recursive {
        return Err(Refusal::new(400, "bad_request", "its keys must be deleted first"));
    }
    store.get(item.id())?.json["state"] = "pending_reclamation".into();
    let reclamation = json!({"state": "SCHEDULED", "resource_instance_id": item.json["guid"]});
    store.add("reclamations", item.id(), reclamation);
    Ok(())
}

fn attach_tags(store: &mut Store, body: &Value) -> Result<Value, Refusal> {
    let crn = &body["resources"][0]["resource_id"];
    let id = store.get(crn.as_str().unwrap_or_default())?.id().to_owned();
    for tag in body["tag_names"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let tag = tag.to_lowercase();
        if !store.all("tags").any(|other| other.parent == id && other.name() == tag) {
            store.add("tags", &id, json!({"name": tag}));
        }
    }
    Ok(json!({"results": [{"resource_id": crn, "is_error": false}]}))
}
