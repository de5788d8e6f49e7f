//! Lists the API operations that we call, under the names that IBM's SDKs give them.
//!
//! Object Storage speaks S3 and not JSON, so its operations are in `client/storage.rs`.

/// The version of the VPC API that our requests and replies follow.
pub(crate) const VPC_VERSION: &str = "2026-10-06";

/// Names a service of IBM Cloud. Each has an endpoint of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Service {
    Iam,
    Vpc,
    ResourceManager,
    ResourceController,
    Tagging,
    /// Cloud Object Storage (COS).
    Storage,
    /// Cloud Internet Services (CIS).
    PublicDns,
    /// DNS Services.
    PrivateDns,
}

impl Service {
    /// Returns the name under which a plan shows the service.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Iam => "iam",
            Self::Vpc => "vpc",
            Self::ResourceManager => "resource-manager",
            Self::ResourceController => "resource-controller",
            Self::Tagging => "global-tagging",
            Self::Storage => "cos",
            Self::PublicDns => "cis",
            Self::PrivateDns => "dns-services",
        }
    }
}

/// Says how to ask for the next page of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Paging {
    /// The list has one page.
    Never,
    /// Each page has a token, which goes in the parameter `start`.
    Token,
    /// The parameter `offset` counts items, up to the reply's `total_count`.
    Offset,
    /// The parameter `page` counts pages, up to the reply's `result_info.total_count` items.
    Number,
}

/// Describes one operation of a JSON API.
#[derive(Debug, PartialEq)]
pub(crate) struct Operation {
    pub(crate) service: Service,
    pub(crate) name: &'static str,
    pub(crate) method: Method,
    /// The path, in which `{name}` stands for a parameter.
    pub(crate) path: &'static str,
    /// The key under which the reply has its items. It is empty unless the operation lists.
    pub(crate) items_key: &'static str,
    pub(crate) paging: Paging,
}

/// Names an HTTP method. The crate has no HTTP library when it only plans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Get,
    Post,
    Patch,
    Delete,
}

impl Service {
    const fn operation(self, method: Method, name: &'static str, path: &'static str) -> Operation {
        Operation { service: self, name, method, path, items_key: "", paging: Paging::Never }
    }

    const fn get(self, name: &'static str, path: &'static str) -> Operation {
        self.operation(Method::Get, name, path)
    }

    const fn post(self, name: &'static str, path: &'static str) -> Operation {
        self.operation(Method::Post, name, path)
    }

    const fn patch(self, name: &'static str, path: &'static str) -> Operation {
        self.operation(Method::Patch, name, path)
    }

    const fn delete(self, name: &'static str, path: &'static str) -> Operation {
        self.operation(Method::Delete, name, path)
    }
}

impl Operation {
    /// Marks the operation as one that returns a list, under `items_key`.
    const fn listing(self, items_key: &'static str, paging: Paging) -> Self {
        Self { items_key, paging, ..self }
    }
}

// The VPC service.

pub(crate) const LIST_ZONES: &Operation = &Service::Vpc
    .get("list_region_zones", "/v1/regions/{region_name}/zones")
    .listing("zones", Paging::Never);
pub(crate) const LIST_INSTANCES: &Operation =
    &Service::Vpc.get("list_instances", "/v1/instances").listing("instances", Paging::Token);
pub(crate) const GET_INSTANCE: &Operation = &Service::Vpc.get("get_instance", "/v1/instances/{id}");
pub(crate) const CREATE_INSTANCE: &Operation =
    &Service::Vpc.post("create_instance", "/v1/instances");
pub(crate) const DELETE_INSTANCE: &Operation =
    &Service::Vpc.delete("delete_instance", "/v1/instances/{id}");
pub(crate) const GET_INTERFACE: &Operation = &Service::Vpc
    .get("get_instance_network_interface", "/v1/instances/{instance_id}/network_interfaces/{id}");
pub(crate) const GET_VOLUME: &Operation = &Service::Vpc.get("get_volume", "/v1/volumes/{id}");
pub(crate) const LIST_VOLUMES: &Operation =
    &Service::Vpc.get("list_volumes", "/v1/volumes").listing("volumes", Paging::Token);
pub(crate) const DELETE_VOLUME: &Operation =
    &Service::Vpc.delete("delete_volume", "/v1/volumes/{id}");
pub(crate) const LIST_IMAGES: &Operation =
    &Service::Vpc.get("list_images", "/v1/images").listing("images", Paging::Token);
pub(crate) const CREATE_IMAGE: &Operation = &Service::Vpc.post("create_image", "/v1/images");
pub(crate) const DELETE_IMAGE: &Operation = &Service::Vpc.delete("delete_image", "/v1/images/{id}");
pub(crate) const LIST_VPCS: &Operation =
    &Service::Vpc.get("list_vpcs", "/v1/vpcs").listing("vpcs", Paging::Token);
pub(crate) const CREATE_VPC: &Operation = &Service::Vpc.post("create_vpc", "/v1/vpcs");
pub(crate) const DELETE_VPC: &Operation = &Service::Vpc.delete("delete_vpc", "/v1/vpcs/{id}");
pub(crate) const LIST_SUBNETS: &Operation =
    &Service::Vpc.get("list_subnets", "/v1/subnets").listing("subnets", Paging::Token);
pub(crate) const CREATE_SUBNET: &Operation = &Service::Vpc.post("create_subnet", "/v1/subnets");
pub(crate) const DELETE_SUBNET: &Operation =
    &Service::Vpc.delete("delete_subnet", "/v1/subnets/{id}");
pub(crate) const LIST_GATEWAYS: &Operation = &Service::Vpc
    .get("list_public_gateways", "/v1/public_gateways")
    .listing("public_gateways", Paging::Token);
pub(crate) const CREATE_GATEWAY: &Operation =
    &Service::Vpc.post("create_public_gateway", "/v1/public_gateways");
pub(crate) const DELETE_GATEWAY: &Operation =
    &Service::Vpc.delete("delete_public_gateway", "/v1/public_gateways/{id}");
pub(crate) const LIST_SECURITY_GROUPS: &Operation = &Service::Vpc
    .get("list_security_groups", "/v1/security_groups")
    .listing("security_groups", Paging::Token);
pub(crate) const CREATE_SECURITY_GROUP: &Operation =
    &Service::Vpc.post("create_security_group", "/v1/security_groups");
pub(crate) const DELETE_SECURITY_GROUP: &Operation =
    &Service::Vpc.delete("delete_security_group", "/v1/security_groups/{id}");
pub(crate) const CREATE_RULE: &Operation = &Service::Vpc
    .post("create_security_group_rule", "/v1/security_groups/{security_group_id}/rules");
pub(crate) const DELETE_RULE: &Operation = &Service::Vpc
    .delete("delete_security_group_rule", "/v1/security_groups/{security_group_id}/rules/{id}");
pub(crate) const LIST_LOAD_BALANCERS: &Operation = &Service::Vpc
    .get("list_load_balancers", "/v1/load_balancers")
    .listing("load_balancers", Paging::Token);
pub(crate) const CREATE_LOAD_BALANCER: &Operation =
    &Service::Vpc.post("create_load_balancer", "/v1/load_balancers");
pub(crate) const DELETE_LOAD_BALANCER: &Operation =
    &Service::Vpc.delete("delete_load_balancer", "/v1/load_balancers/{id}");
pub(crate) const LIST_MEMBERS: &Operation = &Service::Vpc
    .get(
        "list_load_balancer_pool_members",
        "/v1/load_balancers/{load_balancer_id}/pools/{pool_id}/members",
    )
    .listing("members", Paging::Never);
pub(crate) const CREATE_MEMBER: &Operation = &Service::Vpc.post(
    "create_load_balancer_pool_member",
    "/v1/load_balancers/{load_balancer_id}/pools/{pool_id}/members",
);
pub(crate) const DELETE_MEMBER: &Operation = &Service::Vpc.delete(
    "delete_load_balancer_pool_member",
    "/v1/load_balancers/{load_balancer_id}/pools/{pool_id}/members/{id}",
);
pub(crate) const LIST_HOSTS: &Operation = &Service::Vpc
    .get("list_dedicated_hosts", "/v1/dedicated_hosts")
    .listing("dedicated_hosts", Paging::Token);
pub(crate) const CREATE_HOST: &Operation =
    &Service::Vpc.post("create_dedicated_host", "/v1/dedicated_hosts");
pub(crate) const UPDATE_HOST: &Operation =
    &Service::Vpc.patch("update_dedicated_host", "/v1/dedicated_hosts/{id}");
pub(crate) const DELETE_HOST: &Operation =
    &Service::Vpc.delete("delete_dedicated_host", "/v1/dedicated_hosts/{id}");
pub(crate) const LIST_HOST_GROUPS: &Operation = &Service::Vpc
    .get("list_dedicated_host_groups", "/v1/dedicated_host/groups")
    .listing("groups", Paging::Token);
pub(crate) const DELETE_HOST_GROUP: &Operation =
    &Service::Vpc.delete("delete_dedicated_host_group", "/v1/dedicated_host/groups/{id}");

// Resource groups.

pub(crate) const LIST_RESOURCE_GROUPS: &Operation = &Service::ResourceManager
    .get("list_resource_groups", "/v2/resource_groups")
    .listing("resources", Paging::Never);
pub(crate) const CREATE_RESOURCE_GROUP: &Operation =
    &Service::ResourceManager.post("create_resource_group", "/v2/resource_groups");
pub(crate) const DELETE_RESOURCE_GROUP: &Operation =
    &Service::ResourceManager.delete("delete_resource_group", "/v2/resource_groups/{id}");

// Instances of services, such as Object Storage. A deleted one is kept until it is reclaimed.

pub(crate) const LIST_SERVICE_INSTANCES: &Operation = &Service::ResourceController
    .get("list_resource_instances", "/v2/resource_instances")
    .listing("resources", Paging::Token);
pub(crate) const CREATE_SERVICE_INSTANCE: &Operation =
    &Service::ResourceController.post("create_resource_instance", "/v2/resource_instances");
pub(crate) const DELETE_SERVICE_INSTANCE: &Operation =
    &Service::ResourceController.delete("delete_resource_instance", "/v2/resource_instances/{id}");
pub(crate) const LIST_RECLAMATIONS: &Operation = &Service::ResourceController
    .get("list_reclamations", "/v1/reclamations")
    .listing("resources", Paging::Never);
pub(crate) const RUN_RECLAMATION: &Operation = &Service::ResourceController
    .post("run_reclamation_action", "/v1/reclamations/{id}/actions/{action_name}");

// IAM policies.

pub(crate) const LIST_POLICIES: &Operation =
    &Service::Iam.get("list_v2_policies", "/v2/policies").listing("policies", Paging::Token);
pub(crate) const CREATE_POLICY: &Operation = &Service::Iam.post("create_v2_policy", "/v2/policies");
pub(crate) const DELETE_POLICY: &Operation =
    &Service::Iam.delete("delete_v2_policy", "/v2/policies/{id}");

// Tags.

pub(crate) const LIST_TAGS: &Operation =
    &Service::Tagging.get("list_tags", "/v3/tags").listing("items", Paging::Offset);
pub(crate) const ATTACH_TAGS: &Operation = &Service::Tagging.post("attach_tag", "/v3/tags/attach");

// Public DNS, in Internet Services.

pub(crate) const LIST_PUBLIC_ZONES: &Operation =
    &Service::PublicDns.get("list_zones", "/v1/{crn}/zones").listing("result", Paging::Number);
pub(crate) const LIST_PUBLIC_RECORDS: &Operation = &Service::PublicDns
    .get("list_all_dns_records", "/v1/{crn}/zones/{zone_identifier}/dns_records")
    .listing("result", Paging::Number);
pub(crate) const CREATE_PUBLIC_RECORD: &Operation =
    &Service::PublicDns.post("create_dns_record", "/v1/{crn}/zones/{zone_identifier}/dns_records");
pub(crate) const DELETE_PUBLIC_RECORD: &Operation = &Service::PublicDns
    .delete("delete_dns_record", "/v1/{crn}/zones/{zone_identifier}/dns_records/{id}");

// Private DNS, in DNS Services.

pub(crate) const LIST_PRIVATE_ZONES: &Operation = &Service::PrivateDns
    .get("list_dnszones", "/v1/instances/{instance_id}/dnszones")
    .listing("dnszones", Paging::Offset);
pub(crate) const LIST_PRIVATE_RECORDS: &Operation = &Service::PrivateDns
    .get(
        "list_resource_records",
        "/v1/instances/{instance_id}/dnszones/{dnszone_id}/resource_records",
    )
    .listing("resource_records", Paging::Offset);
pub(crate) const CREATE_PRIVATE_RECORD: &Operation = &Service::PrivateDns.post(
    "create_resource_record",
    "/v1/instances/{instance_id}/dnszones/{dnszone_id}/resource_records",
);
pub(crate) const DELETE_PRIVATE_RECORD: &Operation = &Service::PrivateDns.delete(
    "delete_resource_record",
    "/v1/instances/{instance_id}/dnszones/{dnszone_id}/resource_records/{id}",
);
pub(crate) const LIST_PERMITTED_NETWORKS: &Operation = &Service::PrivateDns
    .get(
        "list_permitted_networks",
        "/v1/instances/{instance_id}/dnszones/{dnszone_id}/permitted_networks",
    )
    .listing("permitted_networks", Paging::Never);
pub(crate) const CREATE_PERMITTED_NETWORK: &Operation = &Service::PrivateDns.post(
    "create_permitted_network",
    "/v1/instances/{instance_id}/dnszones/{dnszone_id}/permitted_networks",
);
pub(crate) const DELETE_PERMITTED_NETWORK: &Operation = &Service::PrivateDns.delete(
    "delete_permitted_network",
    "/v1/instances/{instance_id}/dnszones/{dnszone_id}/permitted_networks/{id}",
);
