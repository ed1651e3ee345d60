"""Pulumi's digest and events."""

import json

import pytest

import analyzer
from analyzer.providers.naming import kind_of_token
from analyzer.readers.pulumi.values import SECRET_SIGNATURE, parse_path
from tests.helpers import (
    OWN,
    UNKNOWN_IN_PULUMI,
    digest,
    events,
    everything_shown,
    policy,
    report_of,
    stack_of,
    statement,
    step,
    urn,
)

KEY = "aws:kms/key:Key"
STORED, REPEATED, PUBLIC = ({"policy": policy(statement(Principal={"AWS": each}))} for each in (OWN, [OWN, OWN], "*"))
SECRET = {"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "ciphertext": "[secret]"}
both_forms = pytest.mark.parametrize("form", [digest, events])


@both_forms
def test_old_outputs_are_compared_with_new_inputs(form):
    stack = stack_of(form(step(KEY, STORED | {"arn": "only an output"}, REPEATED, paths=["policy"])))
    assert (stack.name, stack.tool, stack.changes[0].verdict, stack.changes[0].type) == (
        "app/dev",
        "pulumi",
        "noise",
        KEY,
    )
    advice = " ".join(each.fix for each in stack.findings)
    assert "de-duplicate" in advice
    assert "distinct" not in advice


@both_forms
@pytest.mark.parametrize(
    "blocked",
    [
        step(KEY, STORED | {"note": SECRET}, REPEATED | {"note": SECRET}, paths=["policy", "note"]),
        step(KEY, STORED | {"note": "a"}, REPEATED | {"note": UNKNOWN_IN_PULUMI}),
        step(KEY, STORED | {"note": "a"}, REPEATED | {"note": "a"}, paths=["policy", "note"]),
        step(KEY, STORED, REPEATED, paths=["policy", "__meta"]),
        step(KEY, STORED, REPEATED, oldState={"initErrors": ["failed"]}),
        step(KEY, STORED, REPEATED, oldState={"protect": True}),
        step(KEY, STORED, REPEATED, "levitate"),
        step(
            KEY,
            *(
                {"policy": policy(statement(Principal={"AWS": each}))}
                for each in (["[secret]"], ["[secret]", "[secret]"])
            ),
        ),
        step(KEY, PUBLIC, REPEATED, inputs=STORED, detailedDiff=None),
    ],
)
def test_what_blocks_noise(form, blocked):
    assert stack_of(form(blocked)).changes[0].verdict != "noise"


def test_a_replacement_is_one_entry_with_the_reasons_of_its_first_half():
    halves = [
        step("a:b:C", {"n": 1}, {"n": 2}, op, paths=[]) for op in ("delete-replaced", "replace", "create-replacement")
    ]
    halves[2]["replaceReasons"] = ["n"]
    (change,) = stack_of(events(*halves)).changes
    assert (change.action, change.attributes[0].forces_replacement) == ("replace", True)
    assert stack_of(events(halves[0])).changes[0].action == "delete"


def test_a_refresh_is_drift():
    refreshed = step(KEY, STORED, STORED, paths=["policy"], newState={"outputs": PUBLIC})
    for stack in (stack_of(events(refreshed | {"first": "refresh"})), stack_of(digest(refreshed), refresh=True)):
        assert stack.changes == []
        assert [(each.access, each.fate) for each in stack.drift] == [("widens", "stays")]
    with pytest.raises(analyzer.PlandiffError, match="not a refresh"):
        report_of(digest(step(KEY, None, STORED, "create")), refresh=True)


@pytest.mark.parametrize(
    "failed",
    [
        {},
        {"steps": digest()["steps"]},
        digest(changeSummary={"delete": 3}),
        events().replace('"resourceChanges": {}', '"resourceChanges": {"delete": 3}'),
        digest(diagnostics=[{"severity": "error", "message": "<{%fg 1%}>boom<{%reset%}>"}]),
        events().rsplit("\n", 2)[0],
        events().replace('"resourceChanges": {}', '"result": "failed"'),
    ],
)
def test_a_failed_preview_is_errored(failed):
    report = report_of(failed)
    assert report.stacks[0].errored
    assert analyzer.render(report).splitlines()[0].count("ERRORED") == 1
    assert "<{%" not in analyzer.render(report)


def test_a_refresh_is_not_noise_when_an_unlisted_output_changed():
    refreshed = step(
        KEY, STORED | {"note": "a"}, STORED, paths=["policy"], newState={"outputs": REPEATED | {"note": "b"}}
    )
    assert stack_of(digest(refreshed), refresh=True).drift[0].verdict == "real"


def test_the_cloud_wrapper_reads_like_the_stream():
    stream = events(step(KEY, STORED, PUBLIC))
    assert stack_of({"events": [json.loads(line) for line in stream.splitlines()]}) == stack_of(stream)


def test_secrets_in_clear_are_masked_with_their_copies():
    steps = [
        step("a:b:C", {"x": "CANARY-other-side"}, {"x": "[secret]"}),
        step("a:b:C", {"y": "CANARY-additional"}, {"y": "new"}, name="y", newState={"additionalSecretOutputs": ["y"]}),
        step("a:b:C", {"z": "1"}, {"z": "CANARY-config CANARY-additional"}, name="z"),
    ]
    diagnostics = [{"severity": "warning", "message": "refused CANARY-config and CANARY-other-side, sorry"}]
    text = everything_shown(
        report_of(digest(*steps, config={"app:dbPassword": "CANARY-config"}, diagnostics=diagnostics))
    )
    assert "CANARY" not in text
    assert "sorry" in text


def test_a_protect_change_on_an_unchanged_resource_trips_the_gate():
    report = report_of(digest(step(KEY, STORED, STORED, "same", oldState={"protect": True})))
    assert analyzer.tripped(report, ["change"])


def test_locations_come_from_the_users_own_frame():
    frames = [{}, {"sourcePosition": "project:///index.ts#7,2"}]
    state = {"sourcePosition": "project:///node_modules/x/y.js#1", "stackTrace": frames}
    stack = stack_of(digest(step(KEY, STORED, REPEATED, newState=state)))
    assert {(each.location.file, each.location.line) for each in (*stack.changes, *stack.findings)} == {("index.ts", 7)}


def test_rules_apply_under_pulumis_names():
    def pod(memory):
        return {
            "spec": {"template": {"spec": {"containers": [{"name": "a", "resources": {"limits": {"memory": memory}}}]}}}
        }

    verdicts = [
        stack_of(digest(step("kubernetes:apps/v1:Deployment", pod("1Gi"), pod(each)))).changes[0]
        for each in ("1024Mi", "1024M")
    ]
    assert [each.verdict for each in verdicts] == ["noise", "real"]
    assert verdicts[1].attributes[0].path == "spec.template.spec.containers[0].resources.limits.memory"


def test_a_cascade_names_its_root():
    follower = step(
        "a:b:C", {"x": "1"}, {"x": UNKNOWN_IN_PULUMI}, name="f", newState={"propertyDependencies": {"x": [urn(KEY)]}}
    )
    stack = stack_of(digest(step(KEY, STORED, REPEATED), follower))
    assert [each.root for each in stack.findings if each.rule == "deferred-read"] == [urn(KEY)]


@pytest.mark.parametrize(
    ("token", "kind"),
    [
        ("aws:kms/keyPolicy:KeyPolicy", "aws_kms_key_policy"),
        ("aws:ec2/vpcEndpoint:VpcEndpoint", "aws_vpc_endpoint"),
        ("aws:s3/bucketV2:BucketV2", "aws_s3_bucket"),
        ("aws:rds/instance:Instance", "aws_db_instance"),
        ("aws-native:iam:ManagedPolicy", "awscc_iam_managed_policy"),
        ("gcp:projects/iAMBinding:IAMBinding", "google_project_iam_binding"),
        ("azure:authorization/assignment:Assignment", "azurerm_role_assignment"),
        ("kubernetes:rbac.authorization.k8s.io/v1:Role", "kubernetes_role"),
        ("kubernetes:iam.example.com/v1:Role", "kubernetes_iam.example.com_role"),
    ],
)
def test_types(token, kind):
    assert kind_of_token(token) == kind


@pytest.mark.parametrize(
    ("text", "path"),
    [("a.b[0]", ("a", "b", 0)), ('["a.b"].c-d/e', ("a.b", "c-d/e")), ('a.["x\\"y"]', ("a", 'x"y')), ("a[", ("a[",))],
)
def test_paths(text, path):
    assert parse_path(text) == path


def test_events_gathered_into_an_array_read_like_the_stream():
    stream = events(step("aws:s3/bucket:Bucket", {"acl": "private"}, {"acl": "public-read"}))
    assert stack_of(f"[\n{','.join(stream.splitlines())}]").changes == stack_of(stream).changes != []


def test_a_listed_property_that_neither_side_holds_is_not_called_computed():
    stack = stack_of(digest(step("pkg:index:Thing", {"a": 1}, {"a": 1}, paths=["prop"])))
    assert (stack.changes[0].verdict, stack.findings) == ("unknown", [])


def test_a_second_run_that_is_cut_off_is_errored():
    assert stack_of(f"{events()}\n{events().splitlines()[0]}").errored


@pytest.mark.parametrize(("was_external", "actions"), [(False, ["forget"]), (True, [])])
def test_a_managed_resource_that_is_only_read_from_now_on(was_external, actions):
    read = step(
        "aws:s3/bucket:Bucket", {}, {}, "read", oldState={"external": was_external}, newState={"external": True}
    )
    assert [each.action for each in stack_of(digest(read)).changes] == actions


def test_drift_that_is_only_counted_trips_the_gate():
    document = {"steps": [step("aws:sqs/queue:Queue", {"a": 1}, {"a": 1}, "refresh")], "changeSummary": {"update": 1}}
    assert analyzer.tripped(report_of(document), ["drift"])


def test_a_secret_that_only_the_old_inputs_of_an_unchanged_resource_have_is_masked():
    marked = {"4dabf18193072939515e22adb298388d": SECRET_SIGNATURE, "plaintext": '"made-up-harbour"'}
    holder = step("x:y:Holder", {"a": 1}, {"a": 1}, "same", oldState={"inputs": {"note": marked}})
    report = report_of(digest(holder, step("x:y:Z", {"b": "old"}, {"b": "use made-up-harbour here"})))
    assert ("harbour" in everything_shown(report), len(report.stacks[0].changes)) == (False, 1)
