"""Roles, network security rules and service firewalls."""

from collections.abc import Iterator
from itertools import product
from typing import Final

from analyzer.model.names import field, members
from analyzer.model.regex import regex
from analyzer.model.values import Object, Value
from analyzer.providers.openings import Grantees, Holds
from analyzer.providers.permits import (
    CONNECTIONS,
    HTTPS,
    Grantee,
    PartOf,
    Permit,
    Reads,
    Rights,
    Traffic,
    from_network,
    is_uncertain,
    own_kind,
    phrase,
    settings,
    texts,
    texts_at,
)
from analyzer.providers.sorts import Fact, Is, Trait

_ROLE_IDS: Final = {
    "8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
    "b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
    "acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
    "18d7d88d-d35e-4fb5-a5c3-7773c20a72d9": "User Access Administrator",
    "f58310d9-a9f6-439a-9e8d-f62e7b41a168": "Role Based Access Control Administrator",
}
_ADMINS: Final = {*_ROLE_IDS.values(), "Azure Kubernetes Service RBAC Cluster Admin"} - {"Reader"}
_CONTAINED_IN: Final = {
    "Reader": ("Contributor", "Owner"),
    "Contributor": ("Owner",),
    "User Access Administrator": ("Owner",),
    "Storage Blob Data Reader": ("Storage Blob Data Contributor", "Storage Blob Data Owner"),
    "Storage Blob Data Contributor": ("Storage Blob Data Owner",),
    **dict.fromkeys(
        (f"{each} Contributor" for each in ("Virtual Machine", "Network", "Website", "Storage Account")),
        ("Contributor", "Owner"),
    ),
    "Key Vault Secrets Officer": ("Key Vault Administrator",),
    "AcrPull": ("AcrPush",),
    "Key Vault Secrets User": ("Key Vault Secrets Officer", "Key Vault Administrator"),
}
_ESCALATING = regex(r"microsoft\.authorization/(\*|(\*|roleassignments|roledefinitions)/(\*|write))")
_VAULT_RIGHTS: Final = ("key", "secret", "certificate", "storage")


def _parents(path: str, ending: str = "") -> tuple[str, ...]:
    steps = path.split("/")
    return tuple("/".join(steps[:length]) + ending for length in range(1, len(steps)))


def assignment(values: Object) -> Iterator[Permit]:
    scope = phrase(values, "scope")
    parents = tuple(each for each in _parents(scope) if each.count("/") > 1)
    for role in sorted(texts(values, "role_definition_name", "role_definition_id"), key=is_uncertain)[:1]:
        name = _ROLE_IDS.get(role.rpartition("/")[2].lower(), role)
        for principal in texts(values, "principal_id"):
            yield Permit(
                "assignment",
                principal,
                name,
                scope,
                settings(values, "condition"),
                rights=Rights.ADMIN if name.lower() in map(str.lower, _ADMINS) else Rights.OTHER,
                implied_by=_CONTAINED_IN.get(name, ()),
                inside=parents,
            )


def role_definition(values: Object) -> Iterator[Permit]:
    for block in members(values, "permissions"):
        for name in ("actions", "data_actions", "not_actions", "not_data_actions"):
            plane = "data" if "data" in name else ""
            for action in map(str.lower, texts(block, name)):
                permit = Permit("permissions", "", action, plane, implied_by=("*", *_parents(action, "/*")))
                yield permit._replace(
                    allows=not name.startswith("not"),
                    rights=_rights(action, plane),
                    at_most="medium" if name.startswith("not") else "high",
                )


def _rights(action: str, plane: str) -> Rights:
    if action == "*" and not plane:
        return Rights.ADMIN
    return Rights.ESCALATION if _ESCALATING.fullmatch(action) else Rights.OTHER


def _vault_access(values: Object) -> Iterator[Permit]:
    for policy in members(values, "access_policy") or [values]:
        for principal, sort in product(texts(policy, "object_id"), _VAULT_RIGHTS):
            for right in texts(policy, f"{sort}_permissions"):
                yield Permit("access policy", principal, f"{sort} {right.lower()}")


def security_rule(rule: Value) -> Iterator[Permit]:
    if str(field(rule, "direction")).lower() == "outbound":
        return
    origins = texts(rule, "source_address_prefix", "source_address_prefixes", "source_application_security_group_ids")
    targets = texts(
        rule, "destination_address_prefix", "destination_address_prefixes", "destination_application_security_group_ids"
    )
    ports = texts(rule, "destination_port_range", "destination_port_ranges")
    given = settings(rule, "priority", "source_port_range", "source_port_ranges")
    limits = tuple(each for each in given if each.values != ("*",))
    allows = str(field(rule, "access")).lower() != "deny"
    for origin, port, target in product(origins, ports or [""], targets or [""]):
        permit = from_network("rule", origin, Traffic.of(phrase(rule, "protocol"), port), target, limits)
        yield permit._replace(allows=allows, inside=("*",))


def security_group(values: Object) -> Iterator[Permit]:
    rules = members(values, "security_rule")
    denies = [field(each, "priority") for each in rules if phrase(each, "access").lower() != "allow"]
    for rule in rules:
        own = field(rule, "priority")
        # Ahead of every Deny, an Allow does the same whatever its number.
        if isinstance(rule, dict) and all(type(own) is type(each) is int and own < each for each in denies):
            yield from security_rule(rule | {"priority": None})
        else:
            yield from security_rule(rule)


def _network_rules(values: Object) -> Iterator[Permit]:
    """The firewall of a storage account, key vault or registry, inline or as its own resource. No rules means open."""
    if field(values, "public_network_access_enabled") is False:
        return
    blocks = [each for name in ("network_rules", "network_acls", "network_rule_set") for each in members(values, name)]
    for block in blocks or [values]:
        links = ("private_link_access.endpoint_resource_id", "private_link_accesses.endpoint_resource_id")
        origins = texts_at(block, "ip_rules", "ip_rule.ip_range", "virtual_network_subnet_ids", "bypass", *links)
        if (default := phrase(block, "default_action")).lower() != "deny":
            origins = ["*", default, *origins] if is_uncertain(default) else ["*"]
        yield from (from_network("network rules", each, HTTPS) for each in origins if each != "None")


def database_rule(values: Object) -> Iterator[Permit]:
    first, last = phrase(values, "start_ip_address", "start_ip"), phrase(values, "end_ip_address", "end_ip")
    # This pair stands for every customer's machines in Azure.
    origin = "AzureCloud" if first == last == "0.0.0.0" else f"{first} to {last}"
    if values:
        server = phrase(values, "server_id", "server_name", "redis_cache_name", "synapse_workspace_id")
        yield from_network("rule", origin, CONNECTIONS, server)


FACTS: list[Fact] = [
    Reads(
        "azurerm_{role,pim_active_role,pim_eligible_role}_assignment",
        assignment,
        computed=("role_definition_id", "role_definition_name"),
        pool=own_kind,
    ),
    Reads("azurerm_role_definition", role_definition),
    Is("azurerm_user_assigned_identity azurerm_application_security_group", Trait.WORKLOAD),
    Reads("azurerm_key_vault.access_policy", _vault_access, computed=("access_policy",)),
    Reads("azurerm_key_vault_access_policy", _vault_access),
    PartOf("azurerm_key_vault_access_policy.key_vault_id", "azurerm_key_vault"),
    Grantees("azurerm_federated_identity_credential.subject", "sign-in as the identity", target="issuer parent_id"),
    Grantees(
        "azurerm_lighthouse_definition.managing_tenant_id",
        rights="authorization.role_definition_id",
        who=Grantee.OUTSIDER,
    ),
    Grantees("azurerm_mssql_server.azuread_administrator.object_id", "administration of the server"),
    Grantees(
        "azurerm_kubernetes_cluster.azure_active_directory_role_based_access_control.admin_group_object_ids",
        "cluster-admin",
        admin="cluster-admin",
    ),
    Holds("azurerm_*.identity.identity_ids", "the rights of {}", only_changes=True, broad=True),
    Reads("azurerm_network_security_rule", security_rule),
    PartOf("azurerm_network_security_rule.network_security_group_name", "azurerm_network_security_group"),
    Reads("azurerm_network_security_group", security_group, computed=("security_rule",)),
    Reads(
        """
        azurerm_storage_account.{network_rules,public_network_access_enabled} azurerm_storage_account_network_rules
        azurerm_{key_vault,cognitive_account}.{network_acls,public_network_access_enabled}
        azurerm_container_registry.{network_rule_set,public_network_access_enabled}
        """,
        _network_rules,
        computed=("network_rules", "network_acls", "network_rule_set"),
    ),
    PartOf("azurerm_storage_account_network_rules.storage_account_id", "azurerm_storage_account"),
    Reads(
        "azurerm_{mssql,postgresql,postgresql_flexible_server,mysql_flexible_server,redis,synapse}_firewall_rule",
        database_rule,
        pool=own_kind,
    ),
]
