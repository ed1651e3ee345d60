"""RBAC, aws-auth, services and network policies: as resources of their own, in manifests, and in Pulumi."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Final

from analyzer.model.names import field, members, snake_case
from analyzer.model.values import Gap, Object, Value, as_list, leaves, names_in
from analyzer.providers.documents import documents_in
from analyzer.providers.openings import Holds
from analyzer.providers.permits import (
    INTERNET,
    Grantee,
    PartOf,
    Permit,
    Reads,
    Rights,
    Traffic,
    found_at,
    from_network,
    guard,
    is_uncertain,
    phrase,
    text_of,
    texts,
    texts_at,
)
from analyzer.providers.sorts import Fact, Is, Trait

_EVERYONE: Final = ("system:authenticated", "system:unauthenticated", "system:anonymous", "system:serviceaccounts")
_LADDER: Final = ("view", "edit", "admin", "cluster-admin")
_ESCALATING: Final = ("bind", "escalate", "impersonate")
_CLOUD_IDENTITIES: Final = (
    "eks.amazonaws.com/role-arn",
    "iam.gke.io/gcp-service-account",
    "azure.workload.identity/client-id",
)
_INGRESS_GUARDS: Final = ("whitelist-source-range", "allowlist-source-range", "inbound-cidrs", "auth-url", "auth-type")
_BALANCER: Final = "a public load balancer"
_WHOLE_CLUSTER: Final = "the cluster"


def _namespace(values: Object) -> str:
    return " ".join(texts_at(values, "metadata.namespace"))


def _role(values: Object) -> Iterator[Permit]:
    for rule in members(values, "rule"):
        groups = [text_of(each) for each in members(rule, "api_groups")] or [""]
        names = texts(rule, "resource_names") or [""]
        for group, kind, name, verb in product(groups, texts(rule, "resources"), names, texts(rule, "verbs")):
            wider = product((group, "*"), (kind, "*"), (name, ""))
            yield Permit(
                "rule",
                "",
                verb,
                _resource(group, kind, name),
                rights=_rights(verb, group, kind),
                implied_by=("*",),
                inside=tuple(_resource(*each) for each in wider),
            )
        for url, verb in product(texts(rule, "non_resource_urls", "nonResourceURLs"), texts(rule, "verbs")):
            yield Permit("rule", "", verb, url, implied_by=("*",))
    for selector in found_at(values, "aggregation_rule.cluster_role_selectors"):
        yield Permit("rule", "", f"the rules of the roles that match {text_of(selector)}")


def _resource(group: str, kind: str, name: str) -> str:
    return "/".join(filter(None, (".".join(filter(None, (kind, group))), name)))


def _rights(verb: str, group: str, kind: str) -> Rights:
    if verb == kind == "*" and group in ("*", ""):
        return Rights.ADMIN
    takes_all = verb == "*" and kind.endswith(("roles", "rolebindings", "serviceaccounts", "users", "groups"))
    return Rights.ESCALATION if verb in _ESCALATING or takes_all else Rights.OTHER


def _role_binding(values: Object) -> Iterator[Permit]:
    return _binding(values, _namespace(values) or "default")


def _binding(values: Object, scope: str = _WHOLE_CLUSTER) -> Iterator[Permit]:
    # A namespace's own role may share a name with one of the cluster's.
    prefix = "Role " if "Role" in texts_at(values, "role_ref.kind") else ""
    for role, subject in product(
        [prefix + each for each in texts_at(values, "role_ref.name")], members(values, "subject")
    ):
        name, kind = phrase(subject, "name"), phrase(subject, "kind")
        place = texts(subject, "namespace") if kind == "ServiceAccount" or is_uncertain(kind) else []
        yield Permit(
            "subject",
            f"{kind} {'/'.join([*place, name])}",
            role,
            scope,
            grantee=Grantee.ANYONE if name in _EVERYONE else Grantee.OTHER,
            rights=Rights.ADMIN if role == "cluster-admin" else Rights.OTHER,
            implied_by=_LADDER[_LADDER.index(role) :] if role in _LADDER else ("cluster-admin",),
            inside=(_WHOLE_CLUSTER,),
        )


def _aws_auth(values: Object) -> Iterator[Permit]:
    if not any(each == "aws-auth" or is_uncertain(each) for each in texts_at(values, "metadata.name")):
        return
    for text in texts_at(values, "data.mapRoles", "data.mapUsers", "data.mapAccounts"):
        for entry in as_list(next(iter(documents_in(text)), None)):
            identity = (phrase(entry, "rolearn", "userarn") if isinstance(entry, dict) else "") or text_of(entry)
            for group in texts(entry, "groups") or ["sign-in"]:
                rights = Rights.ADMIN if group == "system:masters" else Rights.OTHER
                yield Permit("aws-auth", identity, group, grantee=Grantee.ACCOUNT, rights=rights)


def exposed_service(sort: str, annotations: Value, ranges: list[str]) -> Iterator[Permit]:
    hints = [f"{path} {leaf}".lower() for path, leaf in leaves(annotations) if leaf not in (False, "false")]
    if is_uncertain(sort) or sort == "NodePort":
        yield Permit("type", "", f"a port on every node: {sort}")
    if not (is_uncertain(sort) or sort == "LoadBalancer"):
        return
    if any("internal" in each and "internet-facing" not in each for each in hints):
        yield Permit("type", "", "an internal load balancer", implied_by=(_BALANCER,))
    else:
        yield Permit("type", "", _BALANCER)
        for origin in ranges or [INTERNET]:
            yield from_network("type", origin, Traffic("the service's ports"))._replace(at_most="medium")


def _service(values: Object) -> Iterator[Permit]:
    ranges = texts_at(values, "spec.load_balancer_source_ranges")
    for sort in texts_at(values, "spec.type"):
        yield from exposed_service(sort, found_at(values, "metadata.annotations"), ranges)


def _network_policy(values: Object) -> Iterator[Permit]:
    """It isolates the pods that it selects, and its rules are the exceptions."""
    for spec in members(values, "spec"):
        pods = _selection(field(spec, "pod_selector")) or "all pods"
        if "Ingress" in (texts(spec, "policy_types") or ["Ingress"]):
            yield Permit(
                "policy", "other pods", "connections", pods, allows=False, at_most="medium", inside=("all pods",)
            )
        for rule in members(spec, "ingress"):
            origins = [_selection(each) or "its namespace" for each in members(rule, "from")] or ["*"]
            ports = [_selection(each) for each in members(rule, "ports")] or ["any port"]
            for origin, port in product(origins, ports):
                yield Permit("ingress", origin, port, pods, implied_by=("any port",), inside=("all pods",))


def _selection(block: Value) -> str:
    """Its settings as words, the same in a manifest and in Terraform's blocks."""
    given = ((names_in(path), leaf) for path, leaf in leaves(block) if leaf not in (None, ""))
    words = sorted(f"{'.'.join(map(snake_case, path))}={text_of(leaf)}" for path, leaf in given)
    every_namespace = members(block, "namespace_selector") and not any("namespace_selector" in each for each in words)
    return " ".join(["any namespace", *words] if every_namespace else words)


def _pod(values: Object) -> Iterator[Permit]:
    """What lets a pod out of its container."""
    for path, leaf in leaves(field(values, "spec")):
        names = [snake_case(each) for each in names_in(path)]
        if leaf in (True, "true") and names[-1] in ("privileged", "host_network", "host_pid", "host_ipc"):
            yield Permit("spec", "", f"access to the node: {names[-1]}")
        elif leaf in (True, "true") and names[-1] == "run_as_non_root":
            yield guard("spec", "running as root", "medium")
        elif leaf in (False, "false") and names[-1] == "allow_privilege_escalation":
            yield guard("spec", "raising its privileges", "medium")
        elif leaf and (names[-2:] == ["host_path", "path"] or names[-2:] == ["capabilities", "add"]):
            yield Permit("spec", "", f"access to the node: {text_of(leaf)}")


def _marks(values: Object, name: str) -> dict[str, str]:
    maps = (each for each in found_at(values, f"metadata.{name}") if isinstance(each, dict))
    return {key: text_of(value) for each in maps for key, value in each.items()}


def _cloud_identity(values: Object) -> Iterator[Permit]:
    for key, identity in _marks(values, "annotations").items():
        if key in _CLOUD_IDENTITIES:
            yield Permit("annotations", "", f"the rights of {identity}")


def _pod_security(values: Object) -> Iterator[Permit]:
    level = _marks(values, "labels").get("pod-security.kubernetes.io/enforce")
    if level in ("baseline", "restricted"):
        yield guard("labels", "privileged pods", "medium")
    if level == "restricted":
        yield guard("labels", "pods that run as root", "medium")


def _hosts(values: Object) -> Iterator[Permit]:
    yield from (Permit("rule", "", f"requests for {each}") for each in texts_at(values, "spec.rule.host"))
    for key, value in _marks(values, "annotations").items():
        name = key.rpartition("/")[2]
        if name in _INGRESS_GUARDS:
            yield guard("annotations", f"requests that fail {name} {value}", "medium")
        elif (name, value) == ("scheme", "internet-facing"):
            yield Permit("annotations", "", _BALANCER)


_BY_KIND: Final[dict[str, Callable[[Object], Iterator[Permit]]]] = {
    **dict.fromkeys(("Role", "ClusterRole"), _role),
    "RoleBinding": _role_binding,
    "ClusterRoleBinding": _binding,
    "ServiceAccount": _cloud_identity,
    "Namespace": _pod_security,
    "Ingress": _hosts,
    **dict.fromkeys(("Pod", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"), _pod),
    "ConfigMap": _aws_auth,
    "Service": _service,
    "NetworkPolicy": _network_policy,
}


def in_manifest(manifest: Value) -> Iterator[Permit]:
    if type(manifest) is Gap:
        yield Permit("manifest", "", manifest.label)
    elif isinstance(manifest, dict) and (read := _BY_KIND.get(phrase(manifest, "kind"))):
        yield from read(manifest)
    elif isinstance(manifest, dict) and is_uncertain(phrase(manifest, "kind")):
        yield from (each for read in dict.fromkeys(_BY_KIND.values()) for each in read(manifest))


FACTS: list[Fact] = [
    Reads("kubernetes_{role,cluster_role}", _role),
    Reads("kubernetes_role_binding", _role_binding, pool=lambda _: "RBAC binding"),
    Reads("kubernetes_cluster_role_binding", _binding, pool=lambda _: "RBAC binding"),
    Reads("kubernetes_service_account.metadata.annotations", _cloud_identity, only_changes=True),
    Reads("kubernetes_namespace.metadata.labels", _pod_security, only_changes=True),
    Reads("kubernetes_{config_map,config_map_v1_data}", _aws_auth),
    Reads("kubernetes_service", _service),
    Reads("kubernetes_network_policy", _network_policy, limits_others=True),
    PartOf("kubernetes_network_policy.metadata.namespace", "kubernetes_namespace"),
    Reads("kubernetes_{pod,deployment,stateful_set,daemon_set,daemonset,job,cron_job}", _pod),
    Reads("kubernetes_manifest", lambda values: in_manifest(field(values, "manifest")), limits_others=True),
    Reads("kubernetes_ingress.{spec.rule.host,metadata.annotations}", _hosts),
    Holds(
        "kubernetes_{deployment,stateful_set,daemon_set,daemonset,job}.spec.template.spec.service_account_name",
        "the rights of {}",
        only_changes=True,
    ),
    Is(
        """
        kubernetes_{role,cluster_role,role_binding,cluster_role_binding,service_account,network_policy,service}
        kubernetes_{deployment,daemon_set,daemonset,job,cron_job,ingress,config_map,limit_range,resource_quota}
        kubernetes_{horizontal_pod_autoscaler,horizontal_pod_autoscaler_v2,pod_disruption_budget,annotations,labels}
        """,
        Trait.HOLDS_NO_DATA,
    ),
]
