"""Security groups, network ACLs and routes, inline or as resources of their own."""

from collections.abc import Hashable, Iterator
from typing import Final

from analyzer.model.grammars import ip_protocol
from analyzer.model.names import field, members
from analyzer.model.values import NOT_SHOWN, Gap, Object, Value, identity
from analyzer.providers.openings import Admits, Grantees, Guard, Holds, Switch
from analyzer.providers.permits import (
    INTERNET,
    Grantee,
    NoAccess,
    PartOf,
    Permit,
    Reads,
    Traffic,
    from_network,
    is_uncertain,
    phrase,
    settings,
    text_of,
    texts,
)
from analyzer.providers.sorts import Fact, Is, Trait

_ITSELF: Final = "the group itself"
_SOURCES: Final = (
    *("cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "security_groups", "source_security_group_id"),
    *("cidr_ipv4", "cidr_ipv6", "cidr_ipv_6", "prefix_list_id", "referenced_security_group_id"),
    *("cidr_ip", "source_prefix_list_id", "source_security_group_name"),
)


def _sources(rule: Value, own_id: Value) -> list[Value]:
    """Where a rule lets traffic come from or go to."""
    sources = [source for name in _SOURCES for source in members(rule, name) if source != ""]
    return [*sources, own_id] if field(rule, "self") is True else sources


def _protocol(rule: Value) -> Value:
    protocol = field(rule, "protocol") or field(rule, "ip_protocol")
    return ip_protocol(protocol) or protocol if isinstance(protocol, str) else protocol


def _ports(rule: Value) -> list[Value]:
    return [] if _protocol(rule) == "-1" else [field(rule, name) or 0 for name in ("from_port", "to_port")]


def rule_atoms(rule: Value, own_id: Value) -> set[Hashable]:
    """AWS merges rules that share their ports, so ownership goes by single source."""
    shared = [_protocol(rule), _ports(rule), field(rule, "description") or ""]
    return {identity([*shared, source]) for source in _sources(rule, own_id)}


def _traffic(rule: Value) -> Traffic:
    if _protocol(rule) is None:  # Every rule has one, but a text plan hides what does not change.
        return Traffic.of(NOT_SHOWN, "-".join(texts(rule, "from_port", "to_port")))
    return Traffic.of(_protocol(rule), "-".join(map(text_of, _ports(rule))))


def _ingress(rule: Value, target: str) -> Iterator[Permit]:
    if type(rule) is Gap:
        yield from_network("ingress", rule.label, Traffic(rule.label))
        return
    traffic = _traffic(rule)
    for source in _sources(rule, _ITSELF):
        origin = text_of(source)
        # A group of another account is written with that account's id before it.
        is_group = origin == _ITSELF or origin.startswith("sg-")
        permit = from_network("ingress", origin, traffic, target)
        yield permit._replace(grantee=Grantee.WORKLOAD) if is_group else permit


def _inline_rules(values: Object) -> Iterator[Permit]:
    for rule in members(values, "ingress") + members(values, "security_group_ingress"):
        yield from _ingress(rule, "")


def _own_rule(values: Object) -> Iterator[Permit]:
    if field(values, "type") != "egress":
        yield from _ingress(values, phrase(values, "security_group_id", "group_id"))


def _public_ports(values: Object) -> Iterator[Permit]:
    for rule in members(values, "port_info"):
        for origin in texts(rule, "cidrs", "ipv6_cidrs", "cidr_list_aliases") or [INTERNET]:
            yield from_network("port_info", origin, _traffic(rule), phrase(values, "instance_name"))


def security_group(kinds: str) -> Reads:
    return Reads(kinds, _inline_rules, computed=("ingress",))


def security_group_rule(kinds: str) -> Reads:
    return Reads(kinds, _own_rule, computed=("source_security_group_id",))


def _acl_rule(rule: Value, target: str) -> Iterator[Permit]:
    """A security group still stands behind a network ACL."""
    allows = phrase(rule, "action", "rule_action").lower() != "deny"
    order = settings({"number": phrase(rule, "rule_no", "rule_number")}, "number")
    for origin in texts(rule, "cidr_block", "ipv6_cidr_block"):
        permit = from_network("ingress", origin, _traffic(rule), target, order)
        yield permit._replace(allows=allows, at_most="medium")


def _inline_acl_rules(values: Object) -> Iterator[Permit]:
    return (permit for rule in members(values, "ingress") for permit in _acl_rule(rule, ""))


def _own_acl_rule(values: Object) -> Iterator[Permit]:
    if not field(values, "egress"):
        yield from _acl_rule(values, phrase(values, "network_acl_id"))


def _default_acl_rules(values: Object) -> Iterator[Permit]:
    """It exists already, and lets everything in."""
    everything = [{"rule_no": 100, "cidr_block": INTERNET}, {"rule_no": 101, "ipv6_cidr_block": "::/0"}]
    return _inline_acl_rules(values or {"ingress": [each | {"protocol": "-1"} for each in everything]})


def _routes(values: Object) -> Iterator[Permit]:
    """Only an internet gateway lets connections in; a NAT or egress-only gateway does not."""
    table = phrase(values, "route_table_id")
    for route in members(values, "route") or [values]:
        gateway = phrase(route, "gateway_id")
        ranges = texts(route, "cidr_block", "ipv6_cidr_block", "destination_cidr_block", "destination_ipv6_cidr_block")
        if gateway.startswith("igw-") or is_uncertain(gateway):
            yield from (Permit("route", "", f"a route to the internet for {each}", table) for each in ranges)


_ANY_PORT: Final = Traffic("whatever the rules that use the list allow")

FACTS: list[Fact] = [
    security_group("aws_{security_group,default_security_group}"),
    security_group_rule("aws_{security_group_rule,vpc_security_group_ingress_rule}"),
    PartOf("aws_{security_group_rule,vpc_security_group_ingress_rule}.security_group_id", "aws_security_group"),
    Is("aws_security_group", Trait.WORKLOAD),
    Holds(
        """
        aws_{instance,db_instance,rds_cluster,docdb_cluster,redshift_cluster,launch_template}.vpc_security_group_ids
        aws_{instance,lb,elb,network_interface,efs_mount_target,mq_broker}.security_groups
        aws_{elasticache_cluster,elasticache_replication_group,vpc_endpoint}.security_group_ids
        aws_{lambda_function,eks_cluster}.vpc_config.security_group_ids
        aws_ecs_service.network_configuration.security_groups aws_opensearch_domain.vpc_options.security_group_ids
        """,
        "what the security group {} lets in",
        only_changes=True,
    ),
    Holds("aws_network_interface_sg_attachment.security_group_id", "what the security group {} lets in"),
    Holds("aws_network_acl_association.network_acl_id", "what the network ACL {} lets in", only_changes=True),
    Holds("aws_route_table_association.route_table_id", "the routes of {}", only_changes=True),
    Reads("aws_network_acl", _inline_acl_rules, computed=("ingress",)),
    Reads("aws_default_network_acl", _default_acl_rules),
    Reads("aws_network_acl_rule", _own_acl_rule),
    PartOf("aws_network_acl_rule.network_acl_id", "aws_network_acl"),
    Admits("aws_ec2_managed_prefix_list.entry.cidr", "", _ANY_PORT),
    Admits("aws_ec2_managed_prefix_list_entry.cidr", "", _ANY_PORT),
    PartOf("aws_ec2_managed_prefix_list_entry.prefix_list_id", "aws_ec2_managed_prefix_list"),
    Reads("aws_{route,route_table,default_route_table}", _routes, computed=("route",)),
    PartOf("aws_route.route_table_id", "aws_route_table"),
    Grantees("aws_vpc_peering_connection.peer_owner_id", "a peered network", who=Grantee.ACCOUNT),
    Grantees("aws_vpc_endpoint_service.allowed_principals", "connections", who=Grantee.ACCOUNT),
    Grantees(
        "aws_vpc_endpoint_service_allowed_principal.principal_arn",
        "connections",
        who=Grantee.ACCOUNT,
        target="vpc_endpoint_service_id",
    ),
    Guard("aws_vpc_endpoint_service.acceptance_required", "connections that nobody accepted", "true", "medium"),
    Switch("aws_ec2_transit_gateway.auto_accept_shared_attachments", "enable", "attachments that nobody accepted"),
    Grantees("aws_ec2_transit_gateway_peering_attachment.peer_account_id", "a peered network", who=Grantee.ACCOUNT),
    Holds(
        "aws_vpc_block_public_access_options.internet_gateway_block_mode",
        "traffic that passes {}",
        ladder="block-bidirectional block-ingress off",
        only_changes=True,
    ),
    Reads("aws_lightsail_instance_public_ports", _public_ports),
    Switch("aws_ec2_client_vpn_authorization_rule.authorize_all_groups", "true", "access for every VPN user"),
    Grantees("aws_ec2_client_vpn_authorization_rule.access_group_id", rights="target_network_cidr"),
    # Leaving a network is not judged, and an address range is not an allow-list.
    Is("aws_vpc_security_group_egress_rule", Trait.GIVES_NO_ACCESS),
    NoAccess(
        """
        aws_{vpc,subnet}.{cidr_block,ipv6_cidr_block} aws_vpc.assign_generated_ipv6_cidr_block
        aws_vpc_ipv4_cidr_block_association.cidr_block aws_eks_cluster.kubernetes_network_config
        aws_{instance,eip,nat_gateway}.public_ip aws_{instance,eip}.public_dns aws_eip.public_ipv4_pool
        aws_eks_cluster.{vpc_config.cluster_security_group_id,certificate_authority}
        """
    ),
]
