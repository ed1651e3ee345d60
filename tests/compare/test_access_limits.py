"""Where netting, containment and the fail-safe stop: each widening beside a harmless change that looks like it."""

import pytest

from tests.helpers import STRANGER, digest, plan, policy, resource, stack_of, statement, step, unchanged

WORLD = "0.0.0.0/0"
MANAGED = "arn:aws:iam::aws:policy/"
BLOCKED = dict.fromkeys(
    ("block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"), True
)
SSH = {
    "direction": "Inbound",
    "access": "Allow",
    "protocol": "Tcp",
    "destination_port_range": "22",
    "source_address_prefix": "*",
    "priority": 200,
}
NO_SSH = SSH | {"access": "Deny", "priority": 150}
RULE = SSH | {"network_security_group_name": "web", "resource_group_name": "dev"}
FIREWALL = {
    "project": "dev",
    "network": "default",
    "source_ranges": [WORLD],
    "allow": [{"protocol": "tcp", "ports": ["22"]}],
}
CONTAINER = {"name": "files", "storage_account_id": "a", "container_access_type": "blob"}
READER = {"bucket": "b", "role": "roles/storage.objectViewer"}
ALL_OF_S = 'path "s/*" { capabilities = ["read", "update"] }\n'
ONE_OF_S = 'path "s/one" { capabilities = ["read"] }\n'


def new(kind, values):
    return [resource(f"{kind}.new", None, values)]


def gone(kind, values):
    return [resource(f"{kind}.old", values, None)]


def edited(kind, before, **edit):
    return [resource(f"{kind}.x", before, before | edit)]


def replaced(kind, before, **edit):
    return [resource(f"{kind}.x", before, before | edit, "delete create")]


def moved(kind, before, **edit):
    return gone(kind, before) + new(kind, before | edit)


def severity_of(document):
    found = {each.severity for each in stack_of(document).changes if each.may_widen}
    return next((each for each in ("high", "medium", "low") if each in found), None)


def role(kind):
    return [{"kind": kind, "name": "admin"}]


def reviews(count):
    return [{"required_approving_review_count": count}]


BINDING = {"metadata": [{"namespace": "n"}], "subject": [{"kind": "User", "name": "a"}], "role_ref": role("Role")}
PROTECTION = {"repository_id": "R_1", "pattern": "main", "required_pull_request_reviews": reviews(2)}
ASSOCIATION = {"resource_arn": "arn:stage", "web_acl_arn": "arn:acl"}

CASES = {
    "a rule goes to a namesake in another resource group": (
        "high",
        moved("azurerm_network_security_rule", RULE, resource_group_name="prod"),
    ),
    "a rule changes its address": (None, moved("azurerm_network_security_rule", RULE)),
    "a firewall goes to another project": ("high", moved("google_compute_firewall", FIREWALL, project="prod")),
    "a firewall is replaced in another project": (
        "high",
        replaced("google_compute_firewall", FIREWALL, project="prod"),
    ),
    "a Deny goes, and a namesake of its group": (
        "medium",
        gone("azurerm_network_security_rule", RULE | NO_SSH)
        + gone("azurerm_network_security_group", {"name": "web", "resource_group_name": "prod"}),
    ),
    "a public container goes to another account": (
        "high",
        moved("azurerm_storage_container", CONTAINER, storage_account_id="b"),
    ),
    "a public container is replaced in another account": (
        "high",
        replaced("azurerm_storage_container", CONTAINER, storage_account_id="b"),
    ),
    "an open URL goes to another function": (
        "high",
        replaced("aws_lambda_function_url", {"function_name": "a", "authorization_type": "NONE"}, function_name="b"),
    ),
    "a block changes its address": (None, moved("aws_s3_bucket_public_access_block", BLOCKED | {"bucket": "a"})),
    "a block goes to another bucket": (
        "high",
        moved("aws_s3_bucket_public_access_block", BLOCKED | {"bucket": "a"}, bucket="b"),
    ),
    "a web ACL goes with its stage": (
        None,
        gone("aws_wafv2_web_acl_association", ASSOCIATION) + gone("aws_api_gateway_stage", {"arn": "arn:stage"}),
    ),
    "a web ACL goes with another stage": (
        "medium",
        gone("aws_wafv2_web_acl_association", ASSOCIATION) + gone("aws_api_gateway_stage", {"arn": "arn:other"}),
    ),
    "a web ACL stops blocking": (
        "medium",
        edited("aws_wafv2_web_acl", {"default_action": [{"block": [{}]}]}, default_action=[{"allow": [{}]}]),
    ),
    "an Allow overtakes a Deny": (
        "high",
        edited(
            "azurerm_network_security_group",
            {"security_rule": [SSH, NO_SSH]},
            security_rule=[SSH | {"priority": 100}, NO_SSH],
        ),
    ),
    "an Allow overtakes nothing": (
        None,
        edited("azurerm_network_security_group", {"security_rule": [SSH]}, security_rule=[SSH | {"priority": 100}]),
    ),
    "an Allow is tried later": (None, edited("google_compute_firewall", FIREWALL, priority=2000)),
    "an Allow is tried earlier": ("high", edited("google_compute_firewall", FIREWALL, priority=10)),
    "from the internet to one office": (
        None,
        edited(
            "azurerm_network_security_rule",
            RULE | {"source_address_prefix": "Internet"},
            source_address_prefix="203.0.113.0/24",
        ),
    ),
    "from the internet to a private range": (
        "low",
        edited(
            "azurerm_network_security_rule",
            RULE | {"source_address_prefix": "Internet"},
            source_address_prefix="10.0.0.0/8",
        ),
    ),
    "from administrator to a policy of one's own": (
        None,
        replaced(
            "aws_iam_role_policy_attachment",
            {"role": "r", "policy_arn": MANAGED + "AdministratorAccess"},
            policy_arn="arn:aws:iam::111122223333:policy/app",
        ),
    ),
    "an administrator loses a Deny": (
        "high",
        edited(
            "aws_iam_role",
            {"name": "r", "managed_policy_arns": [MANAGED + "AdministratorAccess", MANAGED + "AWSDenyAll"]},
            managed_policy_arns=[MANAGED + "AdministratorAccess"],
        ),
    ),
    "a key grant loses its constraint": (
        "medium",
        replaced(
            "aws_kms_grant",
            {
                "grantee_principal": "rds.amazonaws.com",
                "operations": ["Decrypt"],
                "constraints": [{"encryption_context_equals": {"a": "b"}}],
            },
            constraints=[],
        ),
    ),
    "from everyone to one reader": (
        None,
        edited("google_storage_bucket_iam_binding", READER | {"members": ["allUsers"]}, members=["user:a@example.com"]),
    ),
    "from signed-in readers to everyone": (
        "high",
        edited(
            "google_storage_bucket_iam_binding", READER | {"members": ["allAuthenticatedUsers"]}, members=["allUsers"]
        ),
    ),
    "a Role gives way to the ClusterRole of its name": (
        "medium",
        replaced("kubernetes_role_binding", BINDING, role_ref=role("ClusterRole")),
    ),
    "a closer Vault path stops withholding": (
        "medium",
        edited("vault_policy", {"policy": ALL_OF_S + ONE_OF_S}, policy=ALL_OF_S),
    ),
    "a Vault path shrinks": (None, edited("vault_policy", {"policy": ALL_OF_S}, policy=ONE_OF_S)),
    "protection leaves the main branch": ("high", edited("github_branch_protection", PROTECTION, pattern="old")),
    "protection goes with its repository": (
        None,
        gone("github_branch_protection", PROTECTION) + gone("github_repository", {"name": "r", "node_id": "R_1"}),
    ),
    "more approvals": (None, edited("github_branch_protection", PROTECTION, required_pull_request_reviews=reviews(3))),
    "fewer approvals": (
        "high",
        edited("github_branch_protection", PROTECTION, required_pull_request_reviews=reviews(1)),
    ),
    "an Azure type without a rule": ("medium", new("azurerm_cosmosdb_sql_role_assignment", {"principal_id": "p"})),
    "a switch without a rule opens": (
        "medium",
        edited("azurerm_iothub", {"public_network_access_enabled": False}, public_network_access_enabled=True),
    ),
    "a switch without a rule closes": (
        None,
        edited("azurerm_iothub", {"public_network_access_enabled": True}, public_network_access_enabled=False),
    ),
    "a negated switch opens": (
        "medium",
        edited("google_notebooks_instance", {"no_public_ip": True}, no_public_ip=False),
    ),
    "a guard without a rule goes off": (
        "medium",
        edited("aws_sagemaker_model", {"enable_network_isolation": True}, enable_network_isolation=False),
    ),
    "a guard without a rule goes on": (
        None,
        edited("aws_sagemaker_model", {"enable_network_isolation": False}, enable_network_isolation=True),
    ),
    "a value without a rule is the internet": (
        "medium",
        edited("aws_workspaces_ip_group", {"rules": [{"source": "192.0.2.1/32"}]}, rules=[{"source": WORLD}]),
    ),
    "a name is public": (None, edited("aws_db_subnet_group", {"name": "a"}, name="public")),
}


@pytest.mark.parametrize("name", CASES)
def test_the_severity_of_a_plan(name):
    severity, changes = CASES[name]
    assert severity_of(plan(*changes)) == severity


@pytest.mark.parametrize(("region", "severity"), [("eu-west-1", None), ("us-east-1", "high")])
def test_a_region_counts_beside_several_providers(region, severity):
    rule = {"security_group_id": "sg-1", "cidr_ipv4": WORLD, "ip_protocol": "-1", "region": "eu-west-1"}
    closed, kind = {"cidr_ipv4": "10.0.0.0/8"}, "aws_vpc_security_group_ingress_rule"
    changes = [
        resource(f"{kind}.a", rule, rule | closed),
        resource(f"{kind}.b", rule | closed | {"region": region}, rule | {"region": region}),
    ]
    document = plan(*changes, code={f"{kind}.a": {}, f"{kind}.b": {}})
    document["configuration"]["provider_config"] = {"aws": {"name": "aws"}, "aws.prod": {"name": "aws"}}
    assert severity_of(document) == severity


@pytest.mark.parametrize(("module", "severity"), [(None, None), ("module.prod", None), ("", "high")])
def test_a_deny_does_not_go_with_a_role_whose_namesake_stays_beside_it(module, severity):
    deny = {"role": "app", "policy": policy(statement(Effect="Deny", Principal=None))}
    changes = gone("aws_iam_role", {"name": "app"}) + gone("aws_iam_role_policy", deny)
    if module is not None:
        address = f"{module}.aws_iam_role.prod".lstrip(".")
        changes.append(unchanged(address, {"name": "app"}, entry={"module_address": module}))
    assert severity_of(plan(*changes)) == severity


def test_a_deny_goes_with_its_repository_although_another_region_keeps_one():
    deny = {"repository": "app", "region": "eu-west-1", "policy": policy(statement(Effect="Deny"))}
    changes = gone("aws_ecr_repository", {"name": "app", "region": "eu-west-1"}) + gone(
        "aws_ecr_repository_policy", deny
    )
    stays = unchanged("aws_ecr_repository.east", {"name": "app", "region": "us-east-1"})
    assert severity_of(plan(*changes, stays)) is None


def test_a_subscription_does_not_make_the_topics_account_ours():
    subscribed = unchanged("aws_sns_topic_subscription.s", {"arn": "arn:aws:sns:eu-west-1:999900000009:t:1"})
    grant = {"bucket": "b", "policy": policy(statement(Principal={"AWS": STRANGER}, Action="s3:GetObject"))}
    assert severity_of(plan(subscribed, *new("aws_s3_bucket_policy", grant))) == "high"


def test_the_older_pulumi_name_of_a_bucket_acl_is_read():
    assert (
        severity_of(digest(step("aws:s3/bucketAclV2:BucketAclV2", {"acl": "private"}, {"acl": "public-read"})))
        == "high"
    )
