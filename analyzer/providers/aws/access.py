"""Attachments, memberships and Lambda permissions."""

from collections.abc import Iterator
from itertools import product
from typing import Final

from analyzer.model.names import field
from analyzer.model.plan import Plan, Resource
from analyzer.model.report import Severity
from analyzer.model.values import Object, embedded_json
from analyzer.providers.managed_policies import is_managed, managed_policy
from analyzer.providers.openings import AtLeast, Grantees, Guard, Holds, acts_as
from analyzer.providers.permits import (
    Attached,
    Grantee,
    PartOf,
    Permit,
    Reads,
    Rights,
    guard,
    own_kind,
    settings,
    texts,
)
from analyzer.providers.sorts import Fact, Is, Trait

_HOLDERS: Final = {"role": Grantee.WORKLOAD, "user": Grantee.OTHER, "group": Grantee.OTHER}
_LIMIT_CALLERS: Final = ("source_arn", "source_account", "principal_org_id", "organization_id")
_FULL_CONTAINS_READ_ONLY: Final = ("AmazonS3", "AmazonSQS")
_PASSWORDS: Final = "aws_iam_account_password_policy"
_PERMISSION_SET: Final = "aws_ssoadmin_permission_set"


def _policy(holder: str, policy: str, grantee: Grantee) -> Permit:
    start = policy.partition(":iam:")[0] + ":iam::aws:policy/"
    whole = [start + "AdministratorAccess"]
    if (service := policy.removeprefix(start).removesuffix("ReadOnlyAccess")) in _FULL_CONTAINS_READ_ONLY:
        whole.append(f"{start}{service}FullAccess")
    return Permit(
        "attachment", holder, policy, attached=Attached("policy", policy), grantee=grantee, implied_by=tuple(whole)
    )


def _member(holder: str, group: str) -> Permit:
    return Permit("attachment", holder, f"member of {group}", attached=Attached("group", group))


def _attachment(kinds: str, holders: dict[str, Grantee], policies: str) -> Reads:
    def read(values: Object) -> Iterator[Permit]:
        for name, grantee in holders.items():
            for holder, policy in product(texts(values, name), texts(values, policies)):
                yield _policy(holder, policy, grantee)

    return Reads(kinds, read, also=_other_effect, limits_others=True)


def _membership(kinds: str, members: str, groups: str) -> Reads:
    def read(values: Object) -> Iterator[Permit]:
        return (_member(holder, group) for holder, group in product(texts(values, members), texts(values, groups)))

    return Reads(kinds, read, also=_other_effect, limits_others=True, pool=lambda _: "IAM group")


def identity(kinds: str, grantee: Grantee) -> Reads:
    def read(values: Object) -> Iterator[Permit]:
        return _held_by_identity(values, grantee)

    return Reads(kinds, read, computed=("managed_policy_arns",), also=_other_effect)


def _held_by_identity(values: Object, grantee: Grantee) -> Iterator[Permit]:
    for policy in texts(values, "managed_policy_arns", "managed_policies", "customer_managed_policy_references"):
        yield _policy("", policy, grantee)
    for group in texts(values, "groups"):
        yield _member("", group)
    for boundary in texts(values, "permissions_boundary"):
        yield guard("permissions boundary", f"anything outside {boundary}")


def _organization_attachment(values: Object) -> Iterator[Permit]:
    for target, policy in product(texts(values, "target_id"), texts(values, "policy_id")):
        if policy == "p-FullAWSAccess":
            yield Permit("attachment", target, policy)
        else:
            guardrail = Attached("guardrail", policy)
            yield Permit("attachment", target, f"what {policy} restricts", allows=False, attached=guardrail)


def _other_effect(plan: Plan, permit: Permit) -> Iterator[Permit]:
    """A Deny in an attached policy also restricts, and an Allow in an SCP also grants."""
    if permit.attached is None:
        return
    sort, name = permit.attached
    if sort == "guardrail":
        if _says("Allow", plan.with_value("aws_organizations_policy", "id", name), "content"):
            yield Permit("attachment", permit.principal, f"what {name} allows")
        return
    denies = _policy_denies(plan, name) if sort == "policy" else _group_denies(plan, name)
    if denies is not False:
        known = managed_policy(name)
        # The Deny in a managed policy that also allows is there to trim that Allow.
        at_most: Severity = "medium" if known and known.allows else "high"
        action = f"what {permit.action} denies"
        yield Permit("attachment", permit.principal, action, allows=False, at_most=at_most, possible=denies is None)


def _says(effect: str, policies: list[Resource], attribute: str = "policy") -> bool:
    return any(f'"{effect}"' in str(each.get(attribute)) for each in policies)


def _policy_denies(plan: Plan, policy: str) -> bool | None:
    """None if its text is not at hand."""
    if is_managed(policy):
        known = managed_policy(policy)
        return known.denies if known else None
    key, value = ("name", field(reference, "name")) if (reference := embedded_json(policy)) else ("arn", policy)
    found = [each for each in plan.with_value("aws_iam_policy", key, value) if each.get("policy")]
    return _says("Deny", found) if found else None


def _group_denies(plan: Plan, group: str) -> bool | None:
    inline = plan.with_value("aws_iam_group_policy", "group", group)
    attachments = plan.with_value("aws_iam_group_policy_attachment", "group", group)
    answers = [_says("Deny", inline), *(_policy_denies(plan, str(each.get("policy_arn"))) for each in attachments)]
    if True in answers:
        return True
    shown = inline or attachments or plan.with_value("aws_iam_group", "name", group)
    return False if shown and None not in answers else None


def lambda_permission(values: Object) -> Iterator[Permit]:
    limits = settings(
        values,
        "source_arn",
        "source_account",
        "principal_org_id",
        "organization_id",
        "function_url_auth_type",
        "invoked_via_function_url",
        "event_source_token",
    )
    target = ":".join(texts(values, "function_name", "function", "layer_name", "qualifier", "version_number"))
    limited = any(each.key in _LIMIT_CALLERS for each in limits)
    for principal, action in product(texts(values, "principal"), texts(values, "action")):
        grantee = Grantee.ANYONE if principal == "*" and not limited else Grantee.ACCOUNT
        yield Permit("permission", principal, action, target, limits, grantee=grantee, rights=Rights.NARROW)


FACTS: list[Fact] = [
    *(
        fact
        for who, grantee in _HOLDERS.items()
        for fact in (
            _attachment(f"aws_iam_{who}_policy_attachment", {who: grantee}, "policy_arn"),
            _attachment(f"aws_iam_{who}_policy_attachments_exclusive", {f"{who}_name": grantee}, "policy_arns"),
            PartOf(f"aws_iam_{who}_{{policy,policy_attachment}}.{who}", f"aws_iam_{who}"),
            PartOf(f"aws_iam_{who}_policy_attachments_exclusive.{who}_name", f"aws_iam_{who}"),
        )
    ),
    _attachment("aws_iam_policy_attachment", {f"{who}s": each for who, each in _HOLDERS.items()}, "policy_arn"),
    identity("aws_iam_role", Grantee.WORKLOAD),
    identity("aws_iam_user", Grantee.OTHER),
    _membership("aws_iam_group_membership", "users", "group"),
    _membership("aws_iam_user_group_membership", "user", "groups"),
    Is("aws_iam_role", Trait.WORKLOAD),
    Is("aws_iam_policy", Trait.SHARED_POLICY),
    Is(
        "aws_iam_{role,role_policy,user_policy,group_policy} aws_ssoadmin_permission_set_inline_policy",
        Trait.INLINE_POLICY,
    ),
    Is(
        """
        aws_iam_{role,user,group}_policy_{attachment,attachments_exclusive}
        aws_iam_{role,policy_attachment,group_membership,user_group_membership}
        aws_ssoadmin_managed_policy_attachment
        """,
        Trait.ATTACHES_POLICIES,
    ),
    # Credentials
    Grantees("aws_iam_access_key.user", "a long-lived access key", unless=("status", "Inactive")),
    Grantees("aws_iam_user_login_profile.user", "a console password"),
    Grantees("aws_iam_user_ssh_key.username aws_iam_service_specific_credential.user_name", "a long-lived credential"),
    Grantees("aws_iam_signing_certificate.user_name", "a long-lived certificate", unless=("status", "Inactive")),
    AtLeast(f"{_PASSWORDS}.minimum_password_length", "passwords shorter than {}", "medium", limits_others=True),
    AtLeast(f"{_PASSWORDS}.password_reuse_prevention", "using the last {} passwords", "medium", limits_others=True),
    Guard(
        f"{_PASSWORDS}.require_{{symbols,numbers,lowercase_characters,uppercase_characters}}",
        "simple passwords",
        "true",
        "medium",
        limits_others=True,
    ),
    Holds("aws_iam_openid_connect_provider.thumbprint_list", "trust in the certificate {}", only_changes=True),
    Holds("aws_iam_saml_provider.saml_metadata_document", "sign-in through {}", only_changes=True),
    Holds("aws_iam_openid_connect_provider.client_id_list", "sign-in with tokens for the audience {}"),
    Holds("aws_iam_openid_connect_provider.url", "sign-in with tokens from {}", only_changes=True),
    Holds("aws_iam_saml_provider.name", "sign-in through the SAML provider {}"),
    Holds("aws_rolesanywhere_profile.role_arns", "sign-in by certificate as {}"),
    acts_as(
        """
        aws_instance.iam_instance_profile aws_launch_configuration.iam_instance_profile
        aws_launch_template.iam_instance_profile.{arn,name} aws_iam_instance_profile.role aws_lambda_function.role
        aws_ecs_task_definition.{task_role_arn,execution_role_arn} aws_codebuild_project.service_role
        aws_{sfn_state_machine,glue_job,codepipeline,sagemaker_notebook_instance}.role_arn
        aws_eks_node_group.node_role_arn aws_eks_addon.service_account_role_arn aws_cloudformation_stack.iam_role_arn
        aws_cognito_identity_pool_roles_attachment.roles
        """
    ),
    # Identity Center. A Deny in one permission set does not reach into another.
    _attachment("aws_ssoadmin_managed_policy_attachment", {"permission_set_arn": Grantee.OTHER}, "managed_policy_arn"),
    _attachment(
        "aws_ssoadmin_customer_managed_policy_attachment",
        {"permission_set_arn": Grantee.OTHER},
        "customer_managed_policy_reference",
    ),
    Guard("aws_ssoadmin_permissions_boundary_attachment.permissions_boundary", "anything outside", by_value=True),
    PartOf(
        "aws_ssoadmin_{managed_policy,customer_managed_policy,permissions_boundary}_attachment.permission_set_arn"
        " aws_ssoadmin_permission_set_inline_policy.permission_set_arn",
        _PERMISSION_SET,
    ),
    Grantees(
        "aws_ssoadmin_account_assignment.principal_id", rights="permission_set_arn", target="target_id", pool=own_kind
    ),
    Grantees("aws_ssoadmin_application_assignment.principal_id", "sign-in", target="application_arn", pool=own_kind),
    Grantees("aws_identitystore_group_membership.member_id", "membership", target="group_id", pool=own_kind),
    # Organizations
    Reads("aws_organizations_policy_attachment", _organization_attachment, also=_other_effect),
    PartOf("aws_organizations_policy_attachment.target_id", "aws_organizations_organizational_unit"),
    Guard("aws_organizations_account.parent_id", "what is forbidden under", by_value=True, only_changes=True),
    Guard("aws_organizations_organization.enabled_policy_types", "what is forbidden by each", by_value=True),
    Guard("aws_controltower_control.control_identifier", "what is forbidden by", by_value=True, limits_others=True),
    Grantees("aws_organizations_delegated_administrator.account_id", rights="service_principal"),
    # Functions
    Reads("aws_lambda_{permission,layer_version_permission}", lambda_permission, pool=own_kind),
    Is(
        """
        aws_iam_{group,account_alias,server_certificate,service_linked_role,virtual_mfa_device}
        aws_iam_{role,user,group}_policies_exclusive aws_ssoadmin_permission_set aws_identitystore_{user,group}
        aws_cloudfront_{origin_access_control,origin_access_identity,origin_request_policy,response_headers_policy}
        aws_sqs_queue_redrive_policy aws_efs_access_point aws_route53_traffic_policy*
        aws_lb_{cookie_stickiness,ssl_negotiation}_policy
        aws_{app_cookie_stickiness,proxy_protocol,fms,batch_scheduling,resiliencehub_resiliency}_policy
        aws_accessanalyzer_* aws_wafv2_web_acl_logging_configuration aws_cloudwatch_log_index_policy
        """,
        Trait.GIVES_NO_ACCESS,
    ),
    Is(
        "aws_{cloudwatch_event_target,lakeformation_resource} "
        "aws_sns_topic_{policy,data_protection_policy,subscription}",
        Trait.FOREIGN_ARN,
    ),
    Is(
        """
        aws_iam_{policy,openid_connect_provider,saml_provider,service_linked_role} aws_sns_topic aws_sqs_queue
        aws_lb aws_lb_{listener,listener_rule,target_group} aws_ecs_{cluster,service} aws_secretsmanager_secret
        aws_acm_certificate aws_sfn_state_machine aws_kinesis_stream aws_codebuild_project aws_ram_resource_share
        """,
        Trait.ID_HAS_ACCOUNT,
    ),
]
