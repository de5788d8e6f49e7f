"""Drives the fake of IBM Cloud with IBM's own SDKs. The endpoints come from the environment.

ibm_sdk.py machine       make and delete one instance, as a user of the SDKs would
ibm_sdk.py repeat FILE   send recorded requests again through the SDKs' methods and models, and
                         check that those models have every field of the recorded replies
"""

import inspect
import json
import os
import re
import sys
import typing
from urllib.parse import urlparse

from ibm_cloud_networking_services import DnsRecordsV1, DnsSvcsV1, ZonesV1
from ibm_cloud_sdk_core import ApiException
from ibm_cloud_sdk_core.authenticators import IAMAuthenticator
from ibm_platform_services import (
    GlobalTaggingV1,
    IamPolicyManagementV1,
    ResourceControllerV2,
    ResourceManagerV2,
)
from ibm_vpc import VpcV1
from ibm_vpc import vpc_v1 as models

ACCOUNT = "0123456789abcdef0123456789abcdef"


def endpoint(name):
    url = os.environ[f"IBMCLOUD_{name}_API_ENDPOINT"]
    assert urlparse(url).hostname == "127.0.0.1", url
    return url


LOGIN = IAMAuthenticator(os.environ["IBMCLOUD_API_KEY"], url=endpoint("IAM"))


def client(service, name, **arguments):
    made = service(authenticator=LOGIN, **arguments)
    made.set_service_url(endpoint(name))
    return made


CLIENTS = {
    "vpc": client(VpcV1, "IS_NG"),
    "iam": client(IamPolicyManagementV1, "IAM"),
    "manager": client(ResourceManagerV2, "RESOURCE_MANAGEMENT"),
    "controller": client(ResourceControllerV2, "RESOURCE_CONTROLLER"),
    "tagging": client(GlobalTaggingV1, "GT"),
    "dns": client(DnsSvcsV1, "PRIVATE_DNS"),
}


def machine():
    vpc, name, tag = CLIENTS["vpc"], "mill-x7k2p-worker-0", "kubernetes-io-cluster-mill-x7k2p:owned"

    def find(pager, wanted, **filters):
        found = pager(client=vpc, limit=100, **filters).get_all()
        return next((one for one in found if one["name"] == wanted), None)

    def group(wanted):
        found = CLIENTS["manager"].list_resource_groups(account_id=ACCOUNT, name=wanted)
        return found.get_result()["resources"][0]["id"]

    assert find(models.InstancesPager, name, name=name) is None
    team, network = group("team"), group("network")
    vpc_id = find(models.VpcsPager, "shared", resource_group_id=network)["id"]
    subnet = find(models.SubnetsPager, "workers-1", vpc_id=vpc_id)["id"]
    nodes = find(models.SecurityGroupsPager, "nodes", vpc_id=vpc_id)["id"]
    image = find(
        models.ImagesPager, "rhcos", name="rhcos", visibility="private", resource_group_id=team
    )["id"]
    host = find(models.DedicatedHostsPager, "iron", name="iron", resource_group_id=team)["id"]
    volume = models.VolumePrototypeInstanceByImageContext(
        models.VolumeProfileIdentityByName("general-purpose"), capacity=120, user_tags=[tag]
    )
    prototype = models.InstancePrototypeInstanceByImageInstanceByImageInstanceByNetworkInterface(
        name=name,
        image=models.ImageIdentityById(image),
        zone=models.ZoneIdentityByName("eu-de-1"),
        profile=models.InstanceProfileIdentityByName("bx2-4x16"),
        vpc=models.VPCIdentityById(vpc_id),
        resource_group=models.ResourceGroupIdentityById(team),
        placement_target=(
            models.InstancePlacementTargetPrototypeDedicatedHostIdentityDedicatedHostIdentityById
        )(host),
        user_data="{}",
        primary_network_interface=models.NetworkInterfacePrototype(
            models.SubnetIdentityById(subnet),
            security_groups=[models.SecurityGroupIdentityById(nodes)],
        ),
        boot_volume_attachment=models.VolumeAttachmentPrototypeInstanceByImageContext(
            volume, name="owned-by-mill-x7k2p", delete_volume_on_instance_delete=True
        ),
    )
    instance = vpc.create_instance(prototype).get_result()
    while instance["status"] != "running":
        instance = find(models.InstancesPager, name, name=name)
    vpc.get_instance_network_interface(instance["id"], instance["primary_network_interface"]["id"])
    vpc.get_volume(instance["boot_volume_attachment"]["volume"]["id"])
    tagging = CLIENTS["tagging"]
    attached = tagging.list_tags(attached_to=instance["crn"], tag_type="user", limit=100)
    assert not attached.get_result()["items"]
    tagging.attach_tag(
        tag_names=[tag], resources=[{"resource_id": instance["crn"]}], tag_type="user"
    )

    vpc.get_instance(instance["id"])
    vpc.delete_instance(instance["id"])
    try:
        while True:
            assert vpc.get_instance(instance["id"]).get_result()["status"] == "deleting"
    except ApiException as error:
        assert error.status_code == 404 and "was not found" in error.message
    assert find(models.InstancesPager, name, name=name) is None


def parameters(function):
    """The type of each parameter, and whether it is required."""
    hints = typing.get_type_hints(function)
    signature = inspect.signature(function).parameters
    return {
        name: (hints[name], one.default is one.empty)
        for name, one in signature.items()
        if name in hints
    }


def typed(kind, value, is_request):
    """`value` as the SDK's `kind`. A reply of the fake may lack fields, and so is only checked."""
    if typing.get_origin(kind) is typing.Union:
        return typed(typing.get_args(kind)[0], value, is_request)
    if typing.get_origin(kind) is list:
        return [typed(typing.get_args(kind)[0], item, is_request) for item in value]
    if not kind.__module__.startswith("ibm_"):
        if not isinstance(value, kind):
            raise TypeError(f"{value!r} is no {kind.__name__}")
        return value
    if kind.__subclasses__():
        for choice in kind.__subclasses__():
            try:
                return typed(choice, value, is_request)
            except TypeError:
                pass
        raise TypeError(f"{value} is no {kind.__name__}")
    fields = parameters(kind.__init__)
    if unknown := set(value) - set(fields):
        raise TypeError(f"{kind.__name__} has no {unknown}")
    given = {
        key: typed(fields[key][0], item, is_request)
        for key, item in value.items()
        if item is not None
    }
    for key, item in given.items():
        allowed = getattr(kind, key.title().replace("_", "") + "Enum", None)
        if allowed and isinstance(item, str) and item not in [one.value for one in allowed]:
            raise TypeError(f"{kind.__name__}.{key} cannot be {item}")
    return kind(**given) if is_request else value


def repeat(operation, path, query, body, reply):
    service, ids = path[0], path[3::2]
    if service == "cis":
        scope = dict(zip(["crn", "zone_identifier"], path[2::2]))
        sdk, ids = client(DnsRecordsV1 if len(scope) == 2 else ZonesV1, "CIS", **scope), path[6:]
    else:
        sdk, ids = CLIENTS[service], path[4:] if path[2] in ("dedicated_host", "tags") else ids
    method = getattr(sdk, operation)
    fields = list(parameters(method).items())[len(ids) :]
    kinds = {name: kind for name, (kind, _) in fields}
    given = {
        name.replace(".", "_"): text
        for name, text in query.items()
        if name not in ("version", "generation")
    }
    whole = next((name for name in kinds if name.endswith(("_prototype", "_patch"))), None)
    for name, value in ({whole: body} if whole else body or {}).items():
        given[name] = typed(kinds[name], value, True)
    assert set(given) <= set(kinds), f"{operation} does not take {given}"
    try:
        method(*ids, **given)
    except ApiException as error:
        # This fake has not got the first one's resources, and records the request all the same.
        assert error.status_code in (400, 404, 409), error
    if reply is not None:
        model = re.search(r"representing a `(\w+)` object", method.__doc__).group(1)
        typed(getattr(inspect.getmodule(method), model), reply, False)


if sys.argv[1] == "machine":
    machine()
else:
    with open(sys.argv[2], encoding="utf-8") as file:
        for exchange in json.load(file):
            repeat(**exchange)
