"""What may be claimed from a text plan, each with the look-alike that the text cannot tell from it."""

import json

import pytest

import analyzer
from analyzer.errors import PlandiffError
from analyzer.publish.gates import tripped
from tests.helpers import (
    FIXTURES,
    OTHER,
    OWN,
    SCENARIOS,
    STRANGER,
    cli,
    everything_shown,
    plan,
    policy,
    report_of,
    resource,
    rules_of,
    stack_of,
    statement,
    write,
)
from tests.readers.drawing import draw, whole

MANY = [f"arn:aws:iam::22220000000{each}:root" for each in range(4)]
SECRET = "madeup" + "Xq7Zk2Vw9Lp4"


def text_of(address, before, after, actions=None, **change):
    return draw(
        plan(resource(address, {"id": "x", "size": 1} | before, {"id": "x", "size": 1} | after, actions, **change))
    )


def of_policies(old, new, address="aws_kms_key.k", **versions):
    return text_of(address, {"policy": policy(*old, **versions)}, {"policy": policy(*new)})


def granting(*principals, **elements):
    return statement(Principal={"AWS": list(principals)}, **elements)


REORDER = of_policies([granting(OWN, OTHER, *MANY)], [granting(OTHER, OWN, *MANY)])


def test_a_reorder_is_noise_although_most_of_the_policy_is_hidden():
    stack = stack_of(REORDER)
    assert "unchanged elements hidden" in REORDER
    assert (stack.changes[0].verdict, rules_of(stack)) == ("noise", ["policy-order"])


@pytest.mark.parametrize(
    "text",
    [
        REORDER.replace("111122223333", "***"),
        REORDER.replace("111122223333", "XXXXXXXXXXXX"),
        REORDER.replace("        )\n", "        )\n        ...\n"),
        REORDER.replace("        )\n", '        )\n      ~ description = "a" -> "a"\n'),
        REORDER.replace("        )\n", "        )\n      ~ rule {\n# (1 unchanged attribute hidden)\n}\n"),
        REORDER.replace("        )\n", "        )\n      - rule {\n- a = 1 -> null\n}\n+ rule {\n+ a = 1\n}\n"),
        REORDER.partition("        )\n")[0],
    ],
    ids=["masked", "blotted out", "elided", "reads alike", "hidden edit", "comes back", "cut"],
)
def test_the_same_reorder_is_not_noise_where_more_may_change(text):
    stack = stack_of(text)
    assert (stack.changes[0].verdict, rules_of(stack, "hazard")) == ("unknown", [])


@pytest.mark.parametrize(
    ("old", "new", "versions"),
    [
        (
            [statement(Action="kms:Sign"), statement(Effect="Deny", Action="kms:Decrypt")],
            [statement(Action="kms:Decrypt"), statement(Effect="Deny", Action="kms:Sign")],
            {},
        ),
        ([statement(Effect="Deny", Principal={"AWS": "*"})], [statement(Effect="Deny", Principal="*")], {}),
        ([statement(Resource="${aws:userid}")], [statement(Resource="${aws:userid}")], {"version": "2008-10-17"}),
        (
            [statement(), statement(Effect="Deny", Action=["a:b", "a:c"])],
            [statement(), statement(Effect="Deny", Action=["a:b"])],
            {},
        ),
    ],
    ids=["swap between hidden effects", "star under a Deny", "hidden variable", "Deny under an Allow"],
)
def test_hidden_parts_that_could_matter_trip_every_widen_gate(old, new, versions):
    report = report_of(of_policies(old, new, **versions))
    assert report.stacks[0].changes[0].verdict == "real"
    assert tripped(report, ["widen", "widen:high"]) == ["widen", "widen:high"]


def test_a_hidden_principal_may_be_a_not_principal():
    spared = {"Effect": "Deny", "NotPrincipal": {"AWS": OWN}, "Resource": "*"}
    text = of_policies([spared | {"Action": ["kms:*"]}], [spared | {"Action": ["kms:*", "kms:Decrypt"]}])
    assert stack_of(text).changes[0].verdict == "real"


def test_a_blotted_out_value_that_does_not_change_hinders_nothing():
    text = REORDER.replace('id = "x"', 'id = "***"\n        tags = {\n"a" = "xxxx"\n}')
    assert (text != REORDER, stack_of(text).changes[0].verdict) == (True, "noise")


def test_a_hidden_statement_causes_no_lockout_and_a_hidden_version_no_hang():
    others = [granting(each, Action="kms:Decrypt") for each in MANY]
    stack = stack_of(of_policies([statement(), *others], [statement(), *others[:-1]]))
    assert (rules_of(stack), stack.changes[0].access) == ([], None)


def test_a_lockout_that_is_shown_whole_is_found():
    text = draw(plan(resource("aws_kms_key.k", None, {"policy": policy(statement(Action="kms:Decrypt"))})))
    assert rules_of(stack_of(text)) == ["lockout"]
    assert rules_of(stack_of(text.partition("+ Principal")[0])) == []


def test_an_added_principal_is_a_repeat_only_with_evidence():
    text = of_policies([granting(*MANY)], [granting(*MANY, MANY[0])])
    assert rules_of(stack_of(text)) == []
    dropped = of_policies([granting(*MANY, MANY[0])], [granting(*MANY)]).partition("actions:")[2].partition("Plan:")[0]
    for stack in (
        stack_of(text, after_apply=True),
        stack_of(dropped.replace("will be updated in-place", "has changed") + text),
    ):
        assert [(each.rule, each.confidence) for each in stack.findings][:1] == [("duplicate-principal", "likely")]
        assert stack.changes[0].verdict == "real"
        assert [each.access for each in stack.drift if each.access == "narrows"] == []


def test_white_space_is_noise_only_where_the_service_parses_the_text():
    sides = json.dumps(json.loads(policy(statement())), indent=2), policy(statement())
    verdicts = [
        stack_of(text_of(address, *({name: each} for each in sides))).changes[0]
        for address, name in (("aws_kms_key.k", "policy"), ("aws_s3_object.o", "content"))
    ]
    assert [each.verdict for each in verdicts] == ["noise", "real"]
    assert (verdicts[1].attributes[0].before, verdicts[1].attributes[0].after) == (None, None)


@pytest.mark.parametrize(("between", "verdict"), [(0, "noise"), (4, "real")])
def test_a_variable_that_passes_hidden_ones_may_pass_its_namesake(between, verdict):
    first, *rest = ({"name": f"V{each}", "value": "1"} for each in range(between + 2))
    sides = (
        {"container_definitions": json.dumps([{"environment": each}])} for each in ([first, *rest], [*rest, first])
    )
    assert stack_of(text_of("aws_ecs_task_definition.t", *sides)).changes[0].verdict == verdict


def test_a_hidden_switch_may_make_an_update_do_something():
    sides = ({"definition": each, "publish": True} for each in ('{"StartAt": "a"}', '{"StartAt":"a"}'))
    assert stack_of(text_of("aws_sfn_state_machine.m", *sides)).changes[0].verdict == "unknown"


@pytest.mark.parametrize(("header", "verdict"), [("has changed", "unknown"), ("has been changed", "noise")])
def test_drift_is_noise_only_where_all_of_it_is_shown(header, verdict):
    (drift,) = stack_of(
        REORDER.replace("will be updated in-place", header).partition("actions:")[2].partition("Plan:")[0] + REORDER
    ).drift
    assert (drift.verdict, drift.fate) == (verdict, None)


@pytest.mark.parametrize(
    ("address", "kept", "old", "new", "trips"),
    [
        (
            "google_compute_firewall.f",
            {"allow": [{"protocol": "tcp"}]},
            {"source_ranges": ["10.0.0.0/8"]},
            {"source_ranges": ["0.0.0.0/0"]},
            True,
        ),
        (
            "google_compute_firewall.f",
            {"allow": [{"protocol": "tcp"}]},
            {"description": "a"},
            {"description": "b"},
            False,
        ),
        ("aws_security_group_rule.r", {"cidr_blocks": ["0.0.0.0/0"]}, {"to_port": 443}, {"to_port": 9000}, True),
        (
            "aws_vpc_security_group_ingress_rule.r",
            {"cidr_ipv4": "0.0.0.0/0"},
            {"ip_protocol": "tcp"},
            {"ip_protocol": "-1"},
            True,
        ),
        ("aws_vpc_security_group_ingress_rule.r", {}, {"description": "a"}, {"description": "b"}, False),
        ("aws_network_acl_rule.r", {"rule_action": "deny"}, {"from_port": 22}, {"from_port": 23}, True),
        (
            "azurerm_storage_account.s",
            {},
            *({"network_rules": [{"default_action": "Deny", "ip_rules": [each]}]} for each in ("8.8.8.8", "9.9.9.9")),
            True,
        ),
        (
            "kubernetes_cluster_role_binding.b",
            {"role_ref": [{"name": "cluster-admin"}]},
            *({"subject": [{"kind": "ServiceAccount", "name": "a", "namespace": each}]} for each in ("ops", "web")),
            True,
        ),
        (
            "kubernetes_service.s",
            {"spec": [{"type": "LoadBalancer"}]},
            *({"metadata": [{"annotations": {"load-balancer-internal": each}}]} for each in ("true", "false")),
            True,
        ),
        (
            "kubernetes_cluster_role.r",
            {},
            {"rule": [{"resources": ["secrets"], "verbs": ["get"]}, {"resources": ["pods"], "verbs": ["*"]}]},
            {"rule": [{"resources": ["pods"], "verbs": ["get"]}, {"resources": ["secrets"], "verbs": ["*"]}]},
            True,
        ),
        ("aws_iam_role_policy.p", {"policy": policy(statement(Principal=None))}, {"role": "a"}, {"role": "b"}, True),
        (
            "kubernetes_config_map.c",
            {"metadata": [{"name": "aws-auth"}]},
            {"data": {"mapAccounts": "- 1"}},
            {"data": {"mapAccounts": "- 2"}},
            True,
        ),
        (
            "kubernetes_manifest.m",
            {},
            {"manifest": {"kind": "ClusterRoleBinding", "roleRef": {"name": "view"}, "subjects": [{"name": "a"}]}},
            {
                "manifest": {
                    "kind": "ClusterRoleBinding",
                    "roleRef": {"name": "cluster-admin"},
                    "subjects": [{"name": "a"}],
                }
            },
            True,
        ),
        (
            "helm_release.h",
            {},
            {"set": [{"name": "tag", "value": "1"}]},
            {"set": [{"name": "tag", "value": "2"}]},
            False,
        ),
        (
            "aws_ecs_task_definition.t",
            {},
            {"container_definitions": '[{"cpu":1,"image":"a"}]'},
            {"container_definitions": '[{"cpu":1,"image":"b"}]'},
            False,
        ),
    ],
)
def test_widen_trips_where_hidden_attributes_could_matter(address, kept, old, new, trips):
    report = report_of(text_of(address, kept | old, kept | new, "delete create" if "role" in old else None))
    assert bool(tripped(report, ["widen:high"])) == bool(tripped(report, ["widen"])) == trips


@pytest.mark.parametrize(
    ("argument", "is_alone", "trips"),
    [("policy = local.made", False, True), ("", False, False), (None, False, True), (None, True, False)],
    ids=["the code sets it", "the provider does", "no source", "nothing to wait for"],
)
def test_the_unknown_policy_of_a_new_queue(argument, is_alone, trips, tmp_path):
    queue = resource("aws_sqs_queue.q", None, {"name": "q"}, after_unknown={"policy": True})
    write(tmp_path, {"plan.txt": draw(plan(queue) if is_alone else plan(queue, resource("a_b.c", None, {})))})
    if argument is not None:
        write(tmp_path, {"main.tf": f'resource "aws_sqs_queue" "q" {{\n{argument}\n}}\nresource "a_b" "c" {{}}\n'})
    assert bool(tripped(analyzer.check(tmp_path / "plan.txt"), ["widen"])) == trips


@pytest.mark.parametrize(
    ("address", "after", "unknown", "trips"),
    [
        ("aws_organizations_policy_attachment.a", {"target_id": "ou-1", "policy_id": "p-1"}, {}, True),
        ("aws_organizations_policy_attachment.a", {"target_id": "ou-1"}, {"policy_id": True}, False),
        ("aws_eks_cluster.c", {"vpc_config": [{"a": 1}]}, {"vpc_config": [{"public_access_cidrs": True}]}, True),
        ("aws_eks_cluster.c", {"vpc_config": [{"public_access_cidrs": ["10.0.0.0/8"]}]}, {}, False),
        (
            "aws_eks_cluster.c",
            {"vpc_config": [{"endpoint_public_access": False}]},
            {"vpc_config": [{"public_access_cidrs": True}]},
            False,
        ),
    ],
)
def test_what_a_new_resource_gives_may_be_hidden_too(address, after, unknown, trips):
    report = report_of(draw(plan(resource(address, None, after, after_unknown=unknown))))
    assert bool(tripped(report, ["widen:high"])) == trips


def test_access_that_seems_to_move_may_go_to_another_account():
    held = {"role": "deploy", "policy_arn": "arn:aws:iam::aws:policy/AdministratorAccess"}
    kind = "aws_iam_role_policy_attachment"
    document = plan(resource(f"{kind}.dev", held, None), resource(f"{kind}.prod", None, held))
    assert [bool(tripped(report_of(each), ["widen:high"])) for each in (document, draw(document))] == [False, True]


@pytest.mark.parametrize(
    ("action", "is_new", "gates"),
    [
        ("iam:PassRole", False, ["widen:medium", "widen:high"]),
        ("iam:PassRole", True, ["widen:medium"]),
        ("sqs:SendMessage", False, ["widen:medium"]),
        ("sqs:SendMessage", True, []),
    ],
)
def test_a_role_that_exists_may_have_more_than_is_shown(action, is_new, gates):
    target = "*" if action == "iam:PassRole" else "arn:aws:sqs:eu-west-1:111122223333:q"
    given = {"role": "app", "policy": policy(statement(Principal=None, Action=action, Resource=target))}
    role = [resource("aws_iam_role.r", None, {"name": "app"})] if is_new else []
    report = report_of(draw(plan(resource("aws_iam_role_policy.p", None, given), *role)))
    assert tripped(report, ["widen:medium", "widen:high"]) == gates


@pytest.mark.parametrize(
    ("kind", "severity"),
    [("aws_sns_topic", "medium"), ("aws_sns_topic_subscription", "high"), ("aws_ram_resource_share_accepter", "high")],
)
def test_an_id_may_be_another_accounts_arn(kind, severity):
    text = of_policies([statement()], [statement(), granting(STRANGER, Action="kms:Sign")])
    refreshed = f"{kind}.x: Refreshing state... [id=arn:aws:x:eu-west-1:999900000009:y]\n"
    assert stack_of(refreshed + text).changes[0].severity == severity


def identity(**elements):
    return statement(Principal=None, **elements)


@pytest.mark.parametrize(
    ("address", "old", "new", "is_noise"),
    [
        ("aws_iam_policy.p", [identity(Sid="C")], [identity(Sid="A")], False),
        ("aws_iam_policy.p", [identity(Sid="C")], [identity(Sid="")], True),
        ("aws_iam_policy.p", [identity(Resource="a/${aws:userid}")], [identity(Resource="a/${aws:UserId}")], False),
        ("aws_iam_policy.p", [identity(Resource=["${a}", "b"])], [identity(Resource=["b", "${a}"])], True),
        ("aws_kms_key.k", [granting("999900000009")], [granting(STRANGER)], False),
        ("aws_kms_key.k", [granting(STRANGER)], [granting("999900000009")], True),
    ],
    ids=["a Sid may be taken", "no Sid", "the old Version", "any Version", "another partition", "the stored one"],
)
def test_noise_holds_whatever_is_hidden_around_a_statement(address, old, new, is_noise):
    assert (stack_of(of_policies(old, new, address)).changes[0].verdict == "noise") == is_noise


@pytest.mark.parametrize(("added", "verdict"), [({}, "noise"), ({"...": ["z"]}, "unknown")])
def test_a_key_may_read_like_the_hidden_ones(added, verdict):
    old, new = {"a": ["x", "y"], "b": [1]}, {"a": ["y", "x"], "b": [1]} | added
    sides = ({"filter_policy": json.dumps(each)} for each in (old, new))
    assert stack_of(text_of("aws_sns_topic_subscription.s", *sides)).changes[0].verdict == verdict


@pytest.mark.parametrize("form", [draw, dict])
@pytest.mark.parametrize("after_apply", [False, True])
def test_a_repeat_that_goes_is_not_blamed_on_the_code(form, after_apply, tmp_path):
    old, new = ({"policy": policy(granting(*each))} for each in ([OWN, OWN, OTHER], [OWN, OTHER]))
    source = f'resource "aws_kms_key" "k" {{\n  policy = jsonencode({new["policy"]})\n}}\n'
    write(tmp_path, {"main.tf": source, "plan": form(plan(resource("aws_kms_key.k", old, new)))})
    (stack,) = analyzer.check(tmp_path / "plan", options=analyzer.Options(after_apply=after_apply)).stacks
    assert (stack.changes[0].verdict, "duplicate-principal" in rules_of(stack)) == ("noise", False)


@pytest.mark.parametrize(("names", "verdict"), [(["c", "a b"], "noise"), (["c", "a\nb\n"], "unknown")])
def test_multi_line_members_may_do_more_than_move(names, verdict):
    old = [names[1].strip(), "c"]
    sides = ({"rule": [{"verbs": ["get"], "resource_names": each}]} for each in (old, names))
    assert stack_of(text_of("kubernetes_cluster_role.r", *sides)).changes[0].verdict == verdict


def test_a_key_may_be_in_another_region_than_the_hidden_one():
    key = "1234abcd-12ab-34cd-56ef-1234567890ab"
    sides = [{"region": "eu-west-1", "key_id": each} for each in (key, f"arn:aws:kms:eu-west-1:111122223333:key/{key}")]
    document = plan(resource("aws_kms_key_policy.p", *sides))
    assert [stack_of(each).changes[0].verdict for each in (document, draw(document))] == ["noise", "real"]


@pytest.mark.parametrize(("unknown", "trips"), [("network_mode", False), ("pid_mode", True)])
def test_a_new_revision_of_a_task_leaves_its_network_mode_to_the_provider(unknown, trips):
    sides = ({"family": "f", "cpu": each} for each in ("256", "512"))
    text = text_of("aws_ecs_task_definition.t", *sides, "delete create", after_unknown={unknown: True})
    assert bool(tripped(report_of(text), ["widen"])) == trips


def test_ids_tell_whose_account_it_is():
    text = of_policies([statement()], [statement(), granting(STRANGER, Action="kms:Sign")])
    caller = "data.aws_caller_identity.me: Read complete after 0s [id=999900000009]\n"
    assert [stack_of(each).changes[0].severity for each in (text, caller + text)] == ["high", "medium"]


@pytest.mark.parametrize(
    ("address", "side"),
    [
        ("a_db.d", lambda value: {"password": value}),
        ("a_variable.v", lambda value: {"key": "DB_PASSWORD", "value": value}),
        ("a_stack.s", lambda value: {"body": json.dumps([{"ParameterKey": "DbPassword", "ParameterValue": value}])}),
        ("kubernetes_manifest.m", lambda value: {"manifest": {"kind": "Secret", "data": {"a": value}}}),
        ("a_vm.v", lambda value: {"script": f"#!/bin/sh\nexport TOKEN={value}\nrun"}),
        ("helm_release.h", lambda value: {"metadata": [{"values": json.dumps({"a": value})}]}),
    ],
)
@pytest.mark.parametrize("new", [SECRET[::-1], "plain"])
def test_secrets_are_masked_without_marks_and_without_their_labels(address, side, new):
    shown = everything_shown(report_of(text_of(address, side(SECRET), side(new))))
    assert SECRET not in shown
    assert SECRET[::-1] not in shown


@pytest.mark.parametrize(
    ("beside", "value", "is_shown"),
    [
        ({"name": "conn", "type": "SecureString"}, "Wint3r!31xq", False),
        ({"key": "db_password"}, "48151552342", False),
        ({"name": "level", "type": "String"}, "debug", True),
    ],
)
def test_a_hidden_neighbour_may_flag_a_secret(beside, value, is_shown):
    text = text_of("a_app.a", *({"setting": [beside | {"value": each}]} for each in ("old", value)))
    assert (value in everything_shown(report_of(text))) == is_shown


def test_a_line_that_cannot_be_read_is_not_printed():
    text = f'~ resource "a_b" "c" {{\n~ x = {SECRET} -> "cut {SECRET}\n{SECRET}\n}}'
    assert SECRET not in everything_shown(report_of(text))


@pytest.mark.parametrize(
    ("text", "gates", "status"),
    [
        (REORDER, ["change", "destroy", "widen"], 0),
        (REORDER, ["drift"], 1),
        (REORDER.partition("Plan:")[0], [], 0),
        (REORDER.partition("Plan:")[0], ["destroy"], 1),
        (whole('  # a_b.c will be destroyed\n  - resource "a_b" "c" {}', destroy=1), ["destroy"], 2),
        (REORDER, ["hazard"], 0),
        (of_policies([granting(OWN, Action="kms:*")], [granting(OWN, Action="kms:Decrypt")]), ["hazard"], 1),
        (of_policies([granting(OWN)], [granting(OWN, OWN)]), ["hazard"], 2),
        (of_policies([granting(OWN)], [granting(OTHER)], "aws_s3_bucket_policy.b"), ["hazard"], 0),
    ],
    ids=["whole", "drift", "no gate", "partial", "destroy", "noise", "hidden lockout", "shown hang", "no waiter"],
)
def test_gates(text, gates, status):
    done = cli("check", "-", *(f"--fail-on={each}" for each in gates), stdin=text.encode())
    assert (done.returncode, done.stdout.count("Read from a text plan")) == (status, 1)


@pytest.mark.parametrize(("text", "says_so"), [(text_of("a_b.c", {"n": 1}, {"n": 2}), True), (REORDER, False)])
def test_a_hazard_gate_that_passes_says_what_it_could_not_see(text, says_so):
    done = cli("check", "-", "--fail-on=hazard", stdin=text.encode())
    assert (done.returncode, "could not judge" in done.stdout) == (0, says_so)


def test_a_saved_report_of_partial_text_passes_no_gate_either():
    saved = analyzer.render(report_of(REORDER.partition("Plan:")[0]), analyzer.Format.JSON)
    assert cli("check", "-", "--fail-on", "destroy", stdin=saved.encode()).returncode == 1


def test_text_is_no_baseline_and_no_side_of_verify():
    text, full = (SCENARIOS / "two-owners" / each for each in ("plan.txt", "plan.json"))
    (stack,) = analyzer.check(full, options=analyzer.Options(baseline=text)).stacks
    assert {each.origin for each in stack.changes} == {None}
    assert any("text plan" in each.message for each in stack.notices)
    for sides in ((text, full), (full, text)):
        with pytest.raises(PlandiffError, match="text plan"):
            analyzer.verify(*sides)


@pytest.mark.parametrize("name", ["duplicate-principal", "kms-no-version-second-plan"])
def test_fix_makes_the_same_patch_from_text(name):
    text, full = (cli("fix", each, cwd=SCENARIOS / name).stdout for each in ("plan.txt", "plan.json"))
    assert "\n+" in text
    assert text == full


@pytest.mark.parametrize(("written", "fixes"), [([*MANY, MANY[0]], True), ([*MANY, STRANGER], False)])
def test_fix_takes_a_hidden_repeat_only_if_the_source_has_it(written, fixes, tmp_path):
    source = f'resource "aws_kms_key" "k" {{\n  policy = jsonencode({policy(granting(*written))})\n}}\n'
    write(tmp_path, {"main.tf": source, "plan.txt": of_policies([granting(*MANY)], [granting(*MANY, MANY[0])])})
    cli("fix", "plan.txt", "--write", "--after-apply", cwd=tmp_path)
    assert ((tmp_path / "main.tf").read_text() != source) == fixes


def test_diagnose_finds_the_reason_in_text():
    folder = SCENARIOS / "kms-waiter-timeout"
    done = cli("diagnose", FIXTURES / "logs/kms-timeout.txt", "--plan", folder / "plan.txt")
    assert "no Version" in done.stdout
