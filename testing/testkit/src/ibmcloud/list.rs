//! Answers the requests that list a collection: filters, pages, and each service's form of reply.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::contract::Request;
use super::store::{Item, Store};

/// The items on a page. That is fewer than any client asks for, so that every list has pages.
const PAGE_SIZE: usize = 3;
const UNPAGED: [&str; 4] = ["resource_groups", "reclamations", "members", "permitted_networks"];

/// Returns one page of a collection. Unless `parent` is empty, it lists only that resource's parts.
pub(super) fn list(store: &mut Store, request: &Request, collection: &str, parent: &str) -> Value {
    let ids: Vec<_> = store
        .all(collection)
        .filter(|item| parent.is_empty() || item.parent == parent)
        .filter(|item| matches_query(item, &request.query))
        .map(|item| item.id().to_owned())
        .collect();
    let total = ids.len();
    let first = first_index(&ids, &request.query);
    let size = if UNPAGED.contains(&collection) { total } else { PAGE_SIZE };
    let page: Vec<_> = ids.iter().skip(first).take(size).map(|id| store.show(id)).collect();

    let path = request.path[1..].join("/");
    let next_link = ids.get(first + size).map(|id| format!("/{path}?limit={PAGE_SIZE}&start={id}"));
    let service = request.path[0].as_str();
    match (service, collection) {
        (_, "resource_instances") => {
            json!({"resources": page, "rows_count": page.len(), "next_url": next_link})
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
        _ => {
            let mut reply = json!({collection: page});
            if let Some(link) = next_link {
                // The host does not exist, since a client must not follow the link.
                reply["next"] = json!({"href": format!("https://elsewhere.invalid{link}")});
            }
            reply
        }
    }
}

/// Returns the index in `ids` at which the requested page begins.
fn first_index(ids: &[String], query: &BTreeMap<String, String>) -> usize {
    // A token is the ID of the next item, so that it stays right when others are deleted.
    if let Some(start) = query.get("start") {
        return ids.iter().take_while(|id| *id < start).count();
    }
    let number = |name: &str| query.get(name)?.parse::<usize>().ok();
    if let Some(offset) = number("offset") {
        return offset;
    }
    (number("page").unwrap_or(1) - 1) * PAGE_SIZE
}

fn matches_query(item: &Item, query: &BTreeMap<String, String>) -> bool {
    // A deleted service instance is listed only on request.
    if item.json["state"] == "pending_reclamation" && !query.contains_key("state") {
        return false;
    }
    query.iter().all(|(name, value)| matches_parameter(item, name, value))
}

fn matches_parameter(item: &Item, name: &str, expected: &str) -> bool {
    match name {
        // These are no filters on the item's fields.
        "version" | "generation" | "limit" | "start" | "offset" | "page" | "per_page" => true,
        "account_id" | "attached_to" | "tag_type" => true,
        "tag" => {
            item.json["user_tags"].as_array().is_some_and(|tags| tags.contains(&expected.into()))
        }
        _ => {
            let pointer = format!("/{}", name.replace('.', "/"));
            item.json.pointer(&pointer).is_some_and(|value| value == expected)
        }
    }
}
