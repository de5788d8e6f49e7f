//! The calls that we make, under the names that IBM's SDKs give them.

/// Requests and replies are those of this date.
pub(crate) const VPC_VERSION: &str = "2026-10-06";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Service {
    Iam,
    Vpc,
    ResourceManager,
    ResourceController,
    Tagging,
    Storage,
    PublicDns,
    PrivateDns,
}

impl Service {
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

/// How a list goes on after its first page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Paging {
    Never,
    /// The reply has a token for `start`.
    Token,
    /// By `offset`, up to `total_count`.
    Offset,
    /// By `page`, up to `result_info.total_count`.
    Number,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Operation {
    pub(crate) service: Service,
    pub(crate) name: &'static str,
    pub(crate) method: &'static str,
    pub(crate) path: &'static str,
    /// For a list, the key of its items.
    pub(crate) items: Option<(&'static str, Paging)>,
}

macro_rules! operations {
    ($($service:ident { $($constant:ident = $name:literal, $method:ident $path:literal $(, $items:literal by $paging:ident)?;)+ })+) => {$($(
        pub(crate) const $constant: &Operation = &Operation {
            service: Service::$service,
            name: $name,
            method: stringify!($method),
            path: $path,
            items: operations!(@items $($items $paging)?),
        };
    )+)+};
    (@items) => { None };
    (@items $items:literal $paging:ident) => { Some(($items, Paging::$paging)) };
}

operations! {
    Vpc {
        LIST_ZONES = "list_region_zones", GET "/v1/regions/{region_name}/zones", "zones" by Never;
        LIST_INSTANCES = "list_instances", GET "/v1/instances", "instances" by Token;
        GET_INSTANCE = "get_instance", GET "/v1/instances/{id}";
        CREATE_INSTANCE = "create_instance", POST "/v1/instances";
        DELETE_INSTANCE = "delete_instance", DELETE "/v1/instances/{id}";
        GET_INTERFACE = "get_instance_network_interface", GET "/v1/instances/{instance_id}/network_interfaces/{id}";
        GET_VOLUME = "get_volume", GET "/v1/volumes/{id}";
        LIST_VOLUMES = "list_volumes", GET "/v1/volumes", "volumes" by Token;
        DELETE_VOLUME = "delete_volume", DELETE "/v1/volumes/{id}";
        LIST_IMAGES = "list_images", GET "/v1/images", "images" by Token;
        CREATE_IMAGE = "create_image", POST "/v1/images";
        DELETE_IMAGE = "delete_image", DELETE "/v1/images/{id}";
        LIST_VPCS = "list_vpcs", GET "/v1/vpcs", "vpcs" by Token;
        CREATE_VPC = "create_vpc", POST "/v1/vpcs";
        DELETE_VPC = "delete_vpc", DELETE "/v1/vpcs/{id}";
        LIST_SUBNETS = "list_subnets", GET "/v1/subnets", "subnets" by Token;
        CREATE_SUBNET = "create_subnet", POST "/v1/subnets";
        DELETE_SUBNET = "delete_subnet", DELETE "/v1/subnets/{id}";
        LIST_GATEWAYS = "list_public_gateways", GET "/v1/public_gateways", "public_gateways" by Token;
        CREATE_GATEWAY = "create_public_gateway", POST "/v1/public_gateways";
        DELETE_GATEWAY = "delete_public_gateway", DELETE "/v1/public_gateways/{id}";
        LIST_SECURITY_GROUPS = "list_security_groups", GET "/v1/security_groups", "security_groups" by Token;
        CREATE_SECURITY_GROUP = "create_security_group", POST "/v1/security_groups";
        DELETE_SECURITY_GROUP = "delete_security_group", DELETE "/v1/security_groups/{id}";
        CREATE_RULE = "create_security_group_rule", POST "/v1/security_groups/{security_group_id}/rules";
        DELETE_RULE = "delete_security_group_rule", DELETE "/v1/security_groups/{security_group_id}/rules/{id}";
        LIST_BALANCERS = "list_load_balancers", GET "/v1/load_balancers", "load_balancers" by Token;
        CREATE_BALANCER = "create_load_balancer", POST "/v1/load_balancers";
        DELETE_BALANCER = "delete_load_balancer", DELETE "/v1/load_balancers/{id}";
        LIST_MEMBERS = "list_load_balancer_pool_members", GET "/v1/load_balancers/{load_balancer_id}/pools/{pool_id}/members", "members" by Never;
        CREATE_MEMBER = "create_load_balancer_pool_member", POST "/v1/load_balancers/{load_balancer_id}/pools/{pool_id}/members";
        DELETE_MEMBER = "delete_load_balancer_pool_member", DELETE "/v1/load_balancers/{load_balancer_id}/pools/{pool_id}/members/{id}";
        LIST_HOSTS = "list_dedicated_hosts", GET "/v1/dedicated_hosts", "dedicated_hosts" by Token;
        CREATE_HOST = "create_dedicated_host", POST "/v1/dedicated_hosts";
        UPDATE_HOST = "update_dedicated_host", PATCH "/v1/dedicated_hosts/{id}";
        DELETE_HOST = "delete_dedicated_host", DELETE "/v1/dedicated_hosts/{id}";
        LIST_HOST_GROUPS = "list_dedicated_host_groups", GET "/v1/dedicated_host/groups", "groups" by Token;
        DELETE_HOST_GROUP = "delete_dedicated_host_group", DELETE "/v1/dedicated_host/groups/{id}";
    }
    ResourceManager {
        LIST_GROUPS = "list_resource_groups", GET "/v2/resource_groups", "resources" by Never;
        CREATE_GROUP = "create_resource_group", POST "/v2/resource_groups";
        DELETE_GROUP = "delete_resource_group", DELETE "/v2/resource_groups/{id}";
    }
    ResourceController {
        LIST_SERVICES = "list_resource_instances", GET "/v2/resource_instances", "resources" by Token;
        CREATE_SERVICE = "create_resource_instance", POST "/v2/resource_instances";
        DELETE_SERVICE = "delete_resource_instance", DELETE "/v2/resource_instances/{id}";
        LIST_RECLAMATIONS = "list_reclamations", GET "/v1/reclamations", "resources" by Never;
        RUN_RECLAMATION = "run_reclamation_action", POST "/v1/reclamations/{id}/actions/{action_name}";
    }
    Iam {
        LIST_POLICIES = "list_v2_policies", GET "/v2/policies", "policies" by Token;
        CREATE_POLICY = "create_v2_policy", POST "/v2/policies";
        DELETE_POLICY = "delete_v2_policy", DELETE "/v2/policies/{id}";
    }
    Tagging {
        LIST_TAGS = "list_tags", GET "/v3/tags", "items" by Offset;
        ATTACH_TAGS = "attach_tag", POST "/v3/tags/attach";
    }
    PublicDns {
        LIST_PUBLIC_ZONES = "list_zones", GET "/v1/{crn}/zones", "result" by Number;
        LIST_PUBLIC_RECORDS = "list_all_dns_records", GET "/v1/{crn}/zones/{zone_identifier}/dns_records", "result" by Number;
        CREATE_PUBLIC_RECORD = "create_dns_record", POST "/v1/{crn}/zones/{zone_identifier}/dns_records";
        DELETE_PUBLIC_RECORD = "delete_dns_record", DELETE "/v1/{crn}/zones/{zone_identifier}/dns_records/{id}";
    }
    PrivateDns {
        LIST_PRIVATE_ZONES = "list_dnszones", GET "/v1/instances/{instance_id}/dnszones", "dnszones" by Offset;
        LIST_PRIVATE_RECORDS = "list_resource_records", GET "/v1/instances/{instance_id}/dnszones/{dnszone_id}/resource_records", "resource_records" by Offset;
        CREATE_PRIVATE_RECORD = "create_resource_record", POST "/v1/instances/{instance_id}/dnszones/{dnszone_id}/resource_records";
        DELETE_PRIVATE_RECORD = "delete_resource_record", DELETE "/v1/instances/{instance_id}/dnszones/{dnszone_id}/resource_records/{id}";
        LIST_PERMISSIONS = "list_permitted_networks", GET "/v1/instances/{instance_id}/dnszones/{dnszone_id}/permitted_networks", "permitted_networks" by Never;
        CREATE_PERMISSION = "create_permitted_network", POST "/v1/instances/{instance_id}/dnszones/{dnszone_id}/permitted_networks";
        DELETE_PERMISSION = "delete_permitted_network", DELETE "/v1/instances/{instance_id}/dnszones/{dnszone_id}/permitted_networks/{id}";
    }
}
