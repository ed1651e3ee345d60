"""Settings that make something public, share it with other accounts, or switch off a guard."""

from collections.abc import Iterator
from itertools import product
from typing import Final

from analyzer.model.names import field, members
from analyzer.model.values import UNKNOWN, Object, as_list, embedded_json
from analyzer.providers.openings import Admits, Grantees, Guard, Holds, Switch
from analyzer.providers.permits import (
    HTTPS,
    INTERNET,
    Grantee,
    PartOf,
    Permit,
    Reads,
    Rights,
    found_at,
    from_network,
    guard,
    own_kind,
    phrase,
    settings,
    texts,
    texts_at,
)
from analyzer.providers.sorts import Fact

_ANYONE: Final = Grantee.ANYONE
_ACCOUNT: Final = Grantee.ACCOUNT
PUBLIC_ACCESS_BLOCKS: Final = {
    "block_public_acls": "setting a public ACL",
    "block_public_policy": "setting a public policy",
    "ignore_public_acls": "access through a public ACL",
    "restrict_public_buckets": "access through a public policy",
}
_PUBLIC_ACLS: Final = "public-read public-read-write authenticated-read"
_PUBLIC_READS: Final = "reads through a public ACL"
_COUNTRIES: Final = "restrictions.geo_restriction.restriction_type"
_LAKE_OBJECT: Final = """
    catalog_resource database.name table.database_name table.name table.wildcard
    table_with_columns.name table_with_columns.column_names data_location.arn
"""
_NO_SIGN_IN: Final = "calls without signing in"
_EKS_LADDER: Final = ("View", "Edit", "Admin", "ClusterAdmin")


def _bucket_grants(values: Object) -> Iterator[Permit]:
    owner = texts_at(values, "access_control_policy.owner.id")
    for grant in found_at(values, "access_control_policy.grant") + members(values, "grant"):
        grantees = texts_at(grant, "grantee.uri", "grantee.id", "grantee.email_address", "uri", "id")
        for who, permission in product(grantees, texts(grant, "permission", "permissions")):
            if who not in owner:
                public = who.endswith(("/AllUsers", "/AuthenticatedUsers"))
                yield Permit("grant", who, permission, grantee=_ANYONE if public else Grantee.OTHER)


def _cluster_policy(values: Object) -> Iterator[Permit]:
    cluster = phrase(values, "cluster_name")
    scopes = [f"{cluster}/{each}" for each in texts_at(values, "access_scope.namespaces")] or [cluster]
    for principal, policy, scope in product(texts(values, "principal_arn"), texts(values, "policy_arn"), scopes):
        start, _, name = policy.rpartition("/AmazonEKS")
        level = name.removesuffix("Policy")
        higher = _EKS_LADDER[_EKS_LADDER.index(level) :] if level in _EKS_LADDER else ()
        yield Permit(
            "cluster policy",
            principal,
            policy,
            scope,
            grantee=_ACCOUNT,
            rights=Rights.ADMIN if level == "ClusterAdmin" and scope == cluster else Rights.OTHER,
            implied_by=tuple(f"{start}/AmazonEKS{each}Policy" for each in higher),
            inside=(cluster,),
        )


def _event_permission(values: Object) -> Iterator[Permit]:
    limits = tuple(test for each in members(values, "condition") for test in settings(each, "value"))
    for principal in texts(values, "principal"):
        grantee = _ANYONE if principal == "*" and not limits else _ACCOUNT
        action = phrase(values, "action") or "events:PutEvents"
        yield Permit("permission", principal, action, phrase(values, "event_bus_name"), limits, grantee=grantee)


def _key_grant(values: Object) -> Iterator[Permit]:
    names = ("encryption_context_equals", "encryption_context_subset")
    limits = tuple(test for each in members(values, "constraints") for test in settings(each, *names))
    for principal, operation in product(texts(values, "grantee_principal"), texts(values, "operations")):
        yield Permit("grantee_principal", principal, operation, phrase(values, "key_id"), limits, grantee=_ACCOUNT)


def _privileged_containers(values: Object) -> Iterator[Permit]:
    for text in texts(values, "container_definitions"):
        for container in as_list(embedded_json(text)):
            if field(container, "privileged") is True:
                yield Permit("container_definitions", "", "access to the host", phrase(container, "name"))


def _web_acl_actions(values: Object) -> Iterator[Permit]:
    """Its blocks say what they do by being there, even when empty."""
    if found_at(values, "default_action.block"):
        yield guard("default_action", "requests that no rule allows", "medium")
    for rule in members(values, "rule"):
        if found_at(rule, "action.allow"):
            yield Permit("rule", "", f"requests that match the rule {phrase(rule, 'name')}")
        elif not found_at(rule, "action.count") + found_at(rule, "override_action.count"):
            yield guard("rule", f"requests that are blocked by the rule {phrase(rule, 'name')}", "medium")


def _data_access(values: Object) -> Iterator[Permit]:
    """OpenSearch Serverless has a policy language of its own."""
    for text in texts(values, "policy"):
        blocks = embedded_json(text)
        if blocks is None:
            yield Permit("policy", "", UNKNOWN.label)
        for block in as_list(blocks):
            if isinstance(block, dict):
                yield from _data_rules(block)


def _data_rules(block: Object) -> Iterator[Permit]:
    for rule in members(block, "Rules"):
        for resource in texts(rule, "Resource"):
            if block.get("AllowFromPublic") is True:
                yield from_network("policy", INTERNET, HTTPS, resource)
            for principal, action in product(texts(block, "Principal"), texts(rule, "Permission")):
                yield Permit("policy", principal, action, resource, grantee=_ACCOUNT, implied_by=("aoss:*",))


def _open_route(values: Object) -> Iterator[Permit]:
    """A WebSocket API signs in on `$connect` alone, and browsers send OPTIONS without credentials."""
    route = phrase(values, "route_key")
    needs_sign_in = route in ("$connect", "$default", "") or (" " in route and not route.startswith("OPTIONS"))
    if values and needs_sign_in and phrase(values, "authorization_type") in ("", "NONE"):
        yield Permit("authorization_type", "anyone", _NO_SIGN_IN, route, grantee=_ANYONE)


def _scopes(values: Object) -> Iterator[Permit]:
    """Any one of them is enough, and with none, any valid token is."""
    any_token = "calls with any valid token"
    scopes = [f"calls with the scope {each}" for each in texts(values, "authorization_scopes")]
    return (Permit("authorization_scopes", "", each, implied_by=(any_token,)) for each in scopes or [any_token])


def _delivers(attributes: str, what: str) -> Grantees:
    return Grantees(attributes, what, who=_ACCOUNT, only_outside=True)


FACTS: list[Fact] = [
    # Buckets
    *(
        Guard(f"aws_s3_bucket_public_access_block.{name}", what, "true", by_default=True)
        for name, what in PUBLIC_ACCESS_BLOCKS.items()
    ),
    *(
        Guard(f"aws_s3_account_public_access_block.{name}", what, "true", limits_others=True)
        for name, what in PUBLIC_ACCESS_BLOCKS.items()
    ),
    *(
        Guard(f"aws_s3_access_point.public_access_block_configuration.{name}", what, "true unset", by_default=True)
        for name, what in PUBLIC_ACCESS_BLOCKS.items()
    ),
    Switch("aws_s3_{bucket,bucket_acl}.acl", _PUBLIC_ACLS, _PUBLIC_READS, _ANYONE),
    Switch("aws_s3_{object,bucket_object,object_copy}.acl", _PUBLIC_ACLS, _PUBLIC_READS, _ANYONE, target="bucket key"),
    Guard(
        "aws_s3_bucket_ownership_controls.rule.object_ownership",
        "access through ACLs",
        "BucketOwnerEnforced",
        "medium",
        only_changes=True,
    ),
    Holds(
        "aws_s3_bucket_cors_configuration.cors_rule.allowed_origins",
        "requests from pages of {}",
        widest="*",
        only_changes=True,
    ),
    Switch("aws_s3_{bucket,bucket_acl}.acl", "public-read-write", "writes through a public ACL", _ANYONE),
    Reads("aws_s3_bucket.grant", _bucket_grants, computed=("grant", "acl")),
    Reads("aws_s3_bucket_acl.access_control_policy", _bucket_grants, computed=("access_control_policy",)),
    PartOf("aws_s3_bucket_{acl,policy,public_access_block}.bucket", "aws_s3_bucket"),
    # Other policies that are a setting of something
    PartOf("aws_sqs_queue_policy.queue_url", "aws_sqs_queue"),
    PartOf("aws_sns_topic_policy.arn", "aws_sns_topic"),
    PartOf("aws_kms_key_policy.key_id", "aws_kms_key"),
    PartOf("aws_secretsmanager_secret_policy.secret_arn", "aws_secretsmanager_secret"),
    PartOf("aws_ecr_repository_policy.repository", "aws_ecr_repository"),
    PartOf("aws_efs_file_system_policy.file_system_id", "aws_efs_file_system"),
    PartOf("aws_dynamodb_resource_policy.resource_arn", "aws_dynamodb_table"),
    PartOf("aws_backup_vault_policy.backup_vault_name", "aws_backup_vault"),
    PartOf("aws_api_gateway_rest_api_policy.rest_api_id", "aws_api_gateway_rest_api"),
    PartOf("aws_opensearch_domain_policy.domain_name", "aws_opensearch_domain"),
    PartOf("aws_vpc_endpoint_policy.vpc_endpoint_id", "aws_vpc_endpoint"),
    PartOf("aws_cloudwatch_event_bus_policy.event_bus_name", "aws_cloudwatch_event_bus"),
    # Public addresses
    Switch(
        """
        aws_{db_instance,rds_cluster_instance,redshift_cluster,redshiftserverless_workgroup}.publicly_accessible
        aws_{rds_shard_group,timestreaminfluxdb_db_instance}.publicly_accessible
        aws_{dms_replication_instance,mq_broker,neptune_cluster_instance,lightsail_database}.publicly_accessible
        aws_{instance,launch_configuration}.associate_public_ip_address
        aws_launch_template.network_interfaces.associate_public_ip_address
        aws_ecs_service.network_configuration.assign_public_ip
        aws_{subnet,default_subnet}.map_public_ip_on_launch
        """,
        "true",
        "a public address",
    ),
    Switch("aws_{lb,elb}.internal", "false unset", "a public address"),
    Switch(
        "aws_msk_cluster.broker_node_group_info.connectivity_info.public_access.type",
        "SERVICE_PROVIDED_EIPS",
        "a public address",
    ),
    Switch("aws_api_gateway_rest_api.endpoint_configuration.types", "EDGE REGIONAL unset", "a public address"),
    Switch("aws_transfer_server.endpoint_type", "PUBLIC unset", "a public address"),
    Switch(
        "aws_apprunner_service.network_configuration.ingress_configuration.is_publicly_accessible",
        "true unset",
        "a public address",
    ),
    Switch("aws_mwaa_environment.webserver_access_mode", "PUBLIC_ONLY", "a public address"),
    Switch("aws_sagemaker_notebook_instance.direct_internet_access", "Enabled unset", "a way to the internet"),
    Holds(
        "aws_eip_association.{instance_id,network_interface_id} aws_eip.{instance,network_interface}",
        "a public address for {}",
    ),
    Guard("aws_{opensearch,elasticsearch}_domain.vpc_options", "access from outside the VPC", at_most="medium"),
    # Clusters
    Admits(
        "aws_eks_cluster.vpc_config.public_access_cidrs",
        "the cluster's API",
        open_if_empty=True,
        unless=("vpc_config.endpoint_public_access", "false"),
    ),
    Grantees(
        "aws_eks_access_entry.principal_arn",
        rights="kubernetes_groups",
        gives="sign-in",
        target="cluster_name",
        who=_ACCOUNT,
        admin="^system:masters$",
        pool=own_kind,
    ),
    Reads("aws_eks_access_policy_association", _cluster_policy, pool=own_kind),
    Grantees(
        "aws_eks_pod_identity_association.service_account",
        rights="role_arn",
        target="cluster_name namespace",
        pool=own_kind,
    ),
    # Signing in
    Switch(
        "aws_lambda_function_url.authorization_type", "NONE", _NO_SIGN_IN, _ANYONE, target="function_name qualifier"
    ),
    Switch(
        "aws_api_gateway_method.authorization",
        "NONE",
        _NO_SIGN_IN,
        _ANYONE,
        unless=("http_method", "OPTIONS"),
        target="http_method resource_id",
    ),
    Guard("aws_{api_gateway_method,apigatewayv2_route}.api_key_required", "calls without an API key", "true", "medium"),
    Guard(
        "aws_{api_gateway_method,apigatewayv2_route}.authorizer_id",
        "calls that are refused by",
        at_most="medium",
        by_value=True,
    ),
    Reads("aws_{api_gateway_method,apigatewayv2_route}.authorization_scopes", _scopes, only_changes=True),
    Reads("aws_apigatewayv2_route.authorization_type", _open_route),
    Switch(
        "aws_cognito_identity_pool.allow_unauthenticated_identities", "true", "credentials without signing in", _ANYONE
    ),
    Switch(
        "aws_cognito_user_pool.admin_create_user_config.allow_admin_create_user_only",
        "false unset",
        "signing themselves up",
    ),
    Guard("aws_cognito_user_pool.mfa_configuration", "signing in without a second factor", "ON", "medium"),
    Switch("aws_appsync_graphql_api.authentication_type", "API_KEY", "calls with only an API key"),
    Switch("aws_msk_cluster.client_authentication.unauthenticated", "true", _NO_SIGN_IN, _ANYONE),
    Switch("aws_opensearch_domain.advanced_security_options.anonymous_auth_enabled", "true", _NO_SIGN_IN, _ANYONE),
    Guard(
        "aws_{opensearch,elasticsearch}_domain.advanced_security_options.enabled",
        "access without a role mapping",
        "true",
    ),
    Guard(
        "aws_cloudfront_distribution.{default,ordered}_cache_behavior.{trusted_key_groups,trusted_signers}",
        "requests that are not signed",
    ),
    Guard(
        "aws_lb_listener.default_action.type aws_lb_listener_rule.action.type",
        _NO_SIGN_IN,
        "authenticate-oidc authenticate-cognito",
    ),
    Guard(
        "aws_{instance,launch_template}.metadata_options.http_tokens",
        "reading its credentials without a session",
        "required",
        "medium",
    ),
    # Sharing
    Reads("aws_kms_grant", _key_grant, pool=own_kind),
    Grantees(
        "aws_ami_launch_permission.{account_id,group,organization_arn,organizational_unit_arn}",
        "launches",
        target="image_id",
        who=_ACCOUNT,
        pool=own_kind,
    ),
    Grantees(
        "aws_snapshot_create_volume_permission.account_id", "copies", target="snapshot_id", who=_ACCOUNT, pool=own_kind
    ),
    Grantees(
        "aws_{db_snapshot,db_cluster_snapshot,db_snapshot_copy}.shared_accounts", "copies of the snapshot", who=_ACCOUNT
    ),
    Grantees(
        "aws_ram_principal_association.principal",
        "what is shared",
        target="resource_share_arn",
        who=_ACCOUNT,
        pool=own_kind,
    ),
    Switch("aws_ram_resource_share.allow_external_principals", "true", "sharing outside the organization"),
    Grantees("aws_ram_resource_association.resource_share_arn", rights="resource_arn", pool=own_kind),
    Grantees("aws_lakeformation_permissions.principal", rights="permissions", target=_LAKE_OBJECT, who=_ACCOUNT),
    Holds("aws_lakeformation_permissions.permissions_with_grant_option", "passing on {}", target="principal"),
    Grantees("aws_config_aggregate_authorization.account_id", "reads of the account's inventory", who=_ACCOUNT),
    Grantees(
        "aws_imagebuilder_distribution_configuration.distribution.ami_distribution_configuration"
        ".launch_permission.{user_groups,user_ids}",
        "launches",
        who=_ACCOUNT,
    ),
    _delivers("aws_oam_link.sink_identifier", "the account's logs and metrics"),
    Grantees("aws_lakeformation_data_lake_settings.admins", "administration of the data lake", who=_ACCOUNT),
    Grantees("aws_redshift_endpoint_authorization.account", "connections", who=_ACCOUNT),
    Grantees(
        "aws_redshift_data_share_authorization.consumer_identifier", "reads", target="data_share_arn", who=_ACCOUNT
    ),
    Grantees("aws_route53_vpc_association_authorization.vpc_id", "use of the zone", target="zone_id"),
    Grantees("aws_ssm_document.permissions.account_ids", "use of the document", who=_ACCOUNT),
    Reads("aws_cloudwatch_event_permission", _event_permission, pool=own_kind),
    Reads("aws_opensearchserverless_{access,security}_policy", _data_access),
    Switch("aws_codebuild_project.project_visibility", "PUBLIC_READ", "reads of its builds and logs", _ANYONE),
    Grantees("aws_ecrpublic_repository.repository_name", "publication to everyone"),
    # Data that is sent to another account
    _delivers("aws_sns_topic_subscription.endpoint", "every message of the topic"),
    _delivers("aws_cloudwatch_event_target.arn", "the matching events"),
    _delivers("aws_cloudwatch_log_subscription_filter.destination_arn", "the log's events"),
    _delivers("aws_s3_bucket_replication_configuration.rule.destination.account", "copies of the bucket's objects"),
    _delivers("aws_s3_bucket.replication_configuration.rules.destination.account_id", "copies of the bucket's objects"),
    _delivers(
        "aws_s3_bucket_notification.{queue.queue_arn,topic.topic_arn,lambda_function.lambda_function_arn}",
        "the bucket's events",
    ),
    _delivers(
        "aws_ecr_replication_configuration.replication_configuration.rule.destination.registry_id",
        "copies of the images",
    ),
    _delivers("aws_backup_plan.rule.copy_action.destination_vault_arn", "copies of the backups"),
    _delivers("aws_dlm_lifecycle_policy.policy_details.schedule.share_rule.target_accounts", "copies of the snapshots"),
    # A bucket's ARN does not say whose it is.
    Holds("aws_s3_bucket_replication_configuration.rule.destination.bucket", "replication to {}"),
    # Guards
    Guard("aws_wafv2_web_acl_association.web_acl_arn", "requests that are blocked by", at_most="medium", by_value=True),
    *(
        PartOf("aws_wafv2_web_acl_association.resource_arn", f"aws_{each}")
        for each in ("lb", "api_gateway_stage", "appsync_graphql_api", "cognito_user_pool", "apprunner_service")
    ),
    Holds(
        "aws_cloudfront_distribution.restrictions.geo_restriction.locations",
        "requests from {}",
        when=(_COUNTRIES, "whitelist"),
        only_changes=True,
    ),
    Guard(
        "aws_cloudfront_distribution.restrictions.geo_restriction.locations",
        "requests from",
        at_most="medium",
        by_value=True,
        when=(_COUNTRIES, "blacklist"),
    ),
    Guard("aws_cloudfront_distribution.web_acl_id", "requests that are blocked by", at_most="medium", by_value=True),
    Reads("aws_wafv2_web_acl.{default_action,rule}", _web_acl_actions, only_changes=True),
    Guard(
        "aws_wafregional_web_acl_association.web_acl_id",
        "requests that are blocked by",
        at_most="medium",
        by_value=True,
        limits_others=True,
    ),
    Guard(
        "aws_cloudfront_distribution.restrictions.geo_restriction.restriction_type",
        "requests from some countries",
        "whitelist blacklist",
        "medium",
    ),
    Guard("aws_neptune_cluster.iam_database_authentication_enabled", _NO_SIGN_IN, "true"),
    Guard("aws_elasticache_replication_group.user_group_ids", _NO_SIGN_IN),
    Switch("aws_elasticache_user.no_password_required", "true", _NO_SIGN_IN, _ANYONE),
    Reads("aws_ecs_task_definition.container_definitions", _privileged_containers),
    Switch(
        "aws_ecs_task_definition.{pid_mode,ipc_mode,network_mode}",
        "host",
        "access to the host",
        computed=("network_mode",),
    ),
    Switch("aws_ecs_service.enable_execute_command", "true", "a shell in its containers", only_changes=True),
    Switch("aws_codebuild_project.environment.privileged_mode", "true", "access to the host", only_changes=True),
    Holds("aws_instance.key_name", "sign-in with the key {}", only_changes=True),
    Holds("aws_wafv2_ip_set.addresses", "what the rules that use the set do for {}", only_changes=True),
    Guard(
        "aws_ebs_snapshot_block_public_access.state",
        "making snapshots public",
        "block-all-sharing block-new-sharing",
        limits_others=True,
    ),
    Guard("aws_ec2_image_block_public_access.state", "making images public", "block-new-sharing", limits_others=True),
    Guard(
        "aws_emr_block_public_access_configuration.block_public_security_group_rules",
        "public clusters",
        "true",
        limits_others=True,
    ),
    Guard("aws_secretsmanager_secret_policy.block_public_policy", "setting a public policy", "true", "medium"),
]
