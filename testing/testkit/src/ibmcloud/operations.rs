//! Carries out a request on the fake's resources.

use serde_json::{Value, json};

use super::store::{Change, Item, Refusal, Store};
use super::{Request, State};

/// Fewer than any client asks for, so that every list has pages.
const PAGE: usize = 3;

impl State {
    pub(super) fn operate(&mut self, request: &Request) -> Result<Value, Refusal> {
        let path = &request.path;
        let from_end = |back: usize| path[path.len() - 1 - back].as_str();
        match request.operation {
            "list_region_zones" => {
                let zones =
                    [1, 2, 3].map(|number| json!({"name": format!("{}-{number}", from_end(1))}));
                Ok(json!({"zones": zones}))
            }
            "attach_tag" => self.attach_tags(&request.body),
            "get_instance" | "get_instance_network_interface" | "get_volume" => {
                self.store.get(from_end(0))?;
                Ok(self.store.show(from_end(0)))
            }
            "update_dedicated_host" => {
                let host = self.store.get(from_end(0))?;
                host.json["instance_placement_enabled"] =
                    request.body["instance_placement_enabled"].clone();
                Ok(host.json.clone())
            }
            "run_reclamation_action" => {
                let reclamation = self.store.get(from_end(2))?;
                reclamation.json["state"] = "RECLAIMING".into();
                let Item { json, parent, .. } = reclamation.clone();
                self.store.get(&parent)?.next = Some(Change::Vanishes);
                Ok(json)
            }
            _ if request.method == "DELETE" => self.delete(request, from_end(1), from_end(0)),
            _ => {
                let collection = from_end(0);
                let parent = match request.query.get("attached_to") {
                    Some(crn) => self.store.get(crn)?.id().to_owned(),
                    None if path.len() > 4 || path[0] == "cis" => {
                        self.store.get(from_end(1))?.id().to_owned()
                    }
                    None => String::new(),
                };
                if request.method == "GET" {
                    return Ok(self.list(request, collection, &parent));
                }
                let created = self.create(request, collection, &parent)?;
                Ok(match collection {
                    "dns_records" => json!({"success": true, "result": created}),
                    "resource_groups" => json!({"id": created["id"]}),
                    _ => created,
                })
            }
        }
    }

    fn list(&mut self, request: &Request, collection: &str, parent: &str) -> Value {
        let query = &request.query;
        let passes = |item: &&Item| {
            let is_hidden =
                item.json["state"] == "pending_reclamation" && !query.contains_key("state");
            let mut filters = query.iter().map(|(name, wanted)| (name.as_str(), wanted.as_str()));
            !is_hidden
                && (parent.is_empty() || item.parent == parent)
                && filters.all(|filter| matches(item, filter))
        };
        let all: Vec<_> =
            self.store.all(collection).filter(passes).map(|item| item.id().to_owned()).collect();
        let number = |name: &str| query.get(name).and_then(|text| text.parse::<usize>().ok());
        let is_paged = !["resource_groups", "reclamations", "members", "permitted_networks"]
            .contains(&collection);
        // A token is the ID of the next item, so that it outlives deletions.
        let by_token =
            query.get("start").map(|start| all.iter().take_while(|id| *id < start).count());
        let first = by_token
            .or(number("offset"))
            .or(number("page").map(|page| (page - 1) * PAGE))
            .unwrap_or(0);
        let size = if is_paged { PAGE } else { all.len() };
        let page: Vec<_> =
            all.iter().skip(first).take(size).map(|id| self.store.show(id)).collect();
        let link = all
            .get(first + size)
            .map(|next| format!("/{}?limit={PAGE}&start={next}", request.path[1..].join("/")));
        let total = all.len();
        match (request.path[0].as_str(), collection) {
            (_, "resource_instances") => {
                json!({"resources": page, "rows_count": page.len(), "next_url": link})
            }
            (_, "resource_groups" | "reclamations") => json!({"resources": page}),
            (_, "members" | "permitted_networks") => json!({collection: page}),
            ("cis", _) => {
                json!({"success": true, "result": page, "result_info": {"total_count": total}})
            }
            ("tagging", _) => {
                let names: Vec<_> = page.iter().map(|tag| json!({"name": tag["name"]})).collect();
                json!({"items": names, "total_count": total})
            }
            ("dns", _) => json!({collection: page, "total_count": total}),
            _ => link.iter().fold(json!({collection: page}), |mut reply, link| {
                reply["next"] = json!({"href": format!("https://elsewhere.invalid{link}")});
                reply
            }),
        }
    }

    fn delete(&mut self, request: &Request, collection: &str, id: &str) -> Result<Value, Refusal> {
        let item = self.store.get(id)?.clone();
        let id = item.id();
        let conflict = |message: &str| Err((409, "status_conflict", message.to_owned()));
        if item.collection != collection {
            return Err((404, "not_found", format!("{id} is not one of the {collection}")));
        }
        if item.next == Some(Change::Vanishes) || (item.next.is_some() && collection != "instances")
        {
            return conflict("it cannot be deleted in its state");
        }
        if item.json["instance_placement_enabled"] == true {
            return conflict("the host still takes instances");
        }
        self.store.check_unused(id)?;
        let (field, state) = match collection {
            "instances" | "vpcs" | "subnets" | "public_gateways" | "images" => {
                ("status", "deleting")
            }
            "volumes" => ("status", "pending_deletion"),
            "dedicated_hosts" => ("lifecycle_state", "deleting"),
            "permitted_networks" => ("state", "REMOVAL_IN_PROGRESS"),
            "load_balancers" => ("provisioning_status", "delete_pending"),
            "members" => {
                begin_update(&mut self.store, &request.path[3])?;
                ("provisioning_status", "delete_pending")
            }
            "resource_instances" => {
                if item.json["state"] == "pending_reclamation" {
                    return Err((410, "gone", "it is deleted already".into()));
                }
                let has_keys = self.store.all("resource_keys").any(|key| key.parent == id);
                if has_keys && request.query.get("recursive").is_none_or(|flag| flag != "true") {
                    return Err((400, "bad_request", "its keys must be deleted first".into()));
                }
                self.store.get(id)?.json["state"] = "pending_reclamation".into();
                self.store.add(
                    "reclamations",
                    id,
                    json!({"state": "SCHEDULED", "resource_instance_id": item.json["guid"]}),
                );
                return Ok(Value::Null);
            }
            _ => {
                self.store.remove(id);
                return Ok(Value::Null);
            }
        };
        let item = self.store.get(id)?;
        (item.json[field], item.next) = (state.into(), Some(Change::Vanishes));
        Ok(Value::Null)
    }

    fn attach_tags(&mut self, body: &Value) -> Result<Value, Refusal> {
        let crn = &body["resources"][0]["resource_id"];
        let id = self.store.get(crn.as_str().unwrap_or_default())?.id().to_owned();
        for tag in body["tag_names"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let tag = tag.to_lowercase();
            if !self.store.all("tags").any(|other| other.parent == id && other.name() == tag) {
                self.store.add("tags", &id, json!({"name": tag}));
            }
        }
        Ok(json!({"results": [{"resource_id": crn, "is_error": false}]}))
    }
}

fn matches(item: &Item, (name, wanted): (&str, &str)) -> bool {
    match name {
        "version" | "generation" | "limit" | "start" | "offset" | "page" | "per_page" => true,
        "account_id" | "attached_to" | "tag_type" => true,
        "tag" => {
            item.json["user_tags"].as_array().is_some_and(|tags| tags.contains(&wanted.into()))
        }
        _ => item
            .json
            .pointer(&format!("/{}", name.replace('.', "/")))
            .is_some_and(|value| value == wanted),
    }
}

/// A load balancer takes one change at a time.
pub(super) fn begin_update(store: &mut Store, balancer: &str) -> Result<(), Refusal> {
    let balancer = store.get(balancer)?;
    if balancer.next.is_some() {
        return Err((
            409,
            "load_balancer_update_conflict",
            "the load balancer is not active".into(),
        ));
    }
    balancer.json["provisioning_status"] = "update_pending".into();
    balancer.next = Some(Change::Becomes(json!({"provisioning_status": "active"})));
    Ok(())
}
