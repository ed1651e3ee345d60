"""Formats, escaping, and the command's behaviour at its edges."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

import analyzer
from analyzer.model.report import json_schema
from tests.conftest import TOOLS, need
from tests.helpers import (
    COMMAND,
    FIXTURES,
    SCENARIOS,
    clean_environment,
    cli,
    plan,
    policy,
    report_of,
    resource,
    statement,
    write,
)

HOSTILE = (
    "\x1b[2J\u202e @team #1 <img src=x> [a](http://b) ``` | \\| `\n```\n/merge\r\n::error::x "
    "##[error]y ##vso[z]\n</details><!-- plandiff id=default -->"
)
DUPLICATE = SCENARIOS / "duplicate-principal/plan.json"
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal or device")


def hostile_report():
    key = {
        "policy": policy(
            statement(
                Sid=HOSTILE,
                Principal={"AWS": [HOSTILE] * 2},
                Resource=HOSTILE,
                Condition={"StringEquals": {HOSTILE: HOSTILE}},
            )
        )
    }
    changes = [
        resource(f"aws_kms_key.k[{HOSTILE}]", None, key),
        resource(
            f"x_y.z[{HOSTILE}]",
            {HOSTILE: "a\nb\nc", "t": HOSTILE},
            {HOSTILE: f"a\n{HOSTILE}\nc", "t": f"{HOSTILE} "},
            entry={"previous_address": HOSTILE},
        ),
        resource(f"x_y.old[{HOSTILE}]", {"name": "n"}, None, entry={"deposed": HOSTILE}),
        resource(f"x_y.older[{HOSTILE}]", {"name": "n"}, None),
        resource(f"x_y.new[{HOSTILE}]", None, {"name": "n"}),
        resource(f"aws_vpc.v[{HOSTILE}]", {"tags": None}, {"tags": {}}),
    ]
    checks = [{"status": "fail", "address": {"to_display": HOSTILE}, "problems": [{"message": HOSTILE}]}]
    return report_of(plan(*changes, checks=checks, errored=True), stack=f"::{HOSTILE}", after_apply=True)


def tokens_of(markdown):
    found = MarkdownIt("commonmark").enable("table").parse(markdown)
    return [each for token in found for each in (token, *(token.children or ()))]


@pytest.mark.parametrize("form", list(analyzer.Format))
def test_no_escape_or_workflow_command_takes_effect(form):
    text = analyzer.render(hostile_report(), form, analyzer.Style(verbose=True, show_noise=True))
    assert not re.search(r"[\x1b\r\u202e]|^\s*::|##\w*\[|^/", text, re.MULTILINE)


def test_escaping_leaves_the_meaning_of_json_alone():
    report = hostile_report()
    assert analyzer.load_report(analyzer.render(report, "json").encode()) == report


@pytest.mark.parametrize("html", [True, False])
def test_values_stay_text_in_markdown(html):
    tokens = tokens_of(analyzer.render(hostile_report(), "markdown", analyzer.Style(html=html)))
    markup = [
        each.content.strip() for each in tokens if each.type in ("html_block", "html_inline", "link_open", "image")
    ]
    assert all(re.fullmatch(r"<details><summary>[\w ()]+</summary>|</details>", each) for each in markup)
    assert bool(markup) == html
    assert not re.search(r"@\w|#\d|://", " ".join(each.content for each in tokens if each.type == "text"))


@pytest.mark.parametrize("size", [2000, 6000, 30_000])
def test_markdown_fits_a_limit_with_every_count(size):
    changes = [resource(f"x_y.r{each}", {"a": "x"}, {"a": f"é{each}" * 20}) for each in range(2000)]
    report = report_of(
        plan(*changes, resource("x_y.gone", {}, None), resource("aws_vpc.v", {"tags": None}, {"tags": {}}))
    )
    text = analyzer.render(report, "markdown", analyzer.Style(max_size=size, full_report="https://ci.example/1"))
    assert size * 0.7 < len(text.encode()) <= size
    assert [
        each
        for each in (
            "2,001 real changes",
            "x_y.gone",
            "Changes (2,000)",
            "Noise (1)",
            "not shown",
            "https://ci.example/1",
        )
        if each not in text
    ] == []
    assert text.count("```") % 2 == 0
    assert text.count("<details>") == text.count("</details>")


def test_a_change_repeated_across_stacks_is_said_once(tmp_path):
    write(tmp_path, {f"s{each}/plan.json": plan(resource("x_y.z", {"a": 1}, {"a": 12345})) for each in range(60)})
    text = analyzer.render(analyzer.check(tmp_path), "markdown")
    assert text.partition("####")[2].count("12345") == 1
    assert "in 60 stacks" in text


def test_reports_follow_their_schema():
    jsonschema.validate(
        json.loads(analyzer.render(analyzer.check(SCENARIOS, FIXTURES / "pulumi"), "json")), json_schema()
    )


def test_sarif_follows_its_schema():
    schema = TOOLS / "sarif-schema.json"
    need(schema.exists(), "the SARIF schema")
    sarif = json.loads(analyzer.render(analyzer.check(SCENARIOS, FIXTURES / "pulumi"), "sarif"))
    jsonschema.validate(sarif, json.loads(schema.read_text(encoding="utf-8")))
    assert {"apply-hangs", "destroys", "widens-access"} <= {each["ruleId"] for each in sarif["runs"][0]["results"]}


def test_a_version_1_report_opens_whole():
    saved = (FIXTURES / "reports/version-1.json").read_bytes()
    opened, stored = json.loads(analyzer.render(analyzer.check_bytes(saved), "json")), json.loads(saved)
    for now, then in zip(opened.pop("stacks"), stored.pop("stacks"), strict=True):
        assert {key: now[key] for key in then} == then
    assert opened == stored


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("check", DUPLICATE, "--fail-on", "change"), 0),
        (("check", DUPLICATE, "--fail-on", "hazard"), 2),
        (("check", SCENARIOS / "errored/plan.json", "--fail-on", "change"), 1),
        (("check", DUPLICATE, "--fail-on", "typo"), 1),
        (("check", DUPLICATE, "--no-such-option"), 1),
        (("nonsense",), 1),
        (("rules", "two-owners"), 0),
        (("rules", "two-ownres"), 1),
        (("--version",), 0),
        (("--help",), 0),
    ],
)
def test_exit_status(arguments, status):
    done = cli(*arguments)
    assert done.returncode == status
    assert done.stdout if status != 1 else done.stderr


def test_output_is_the_same_from_run_to_run():
    assert (
        len(
            {
                cli(
                    "check", SCENARIOS, FIXTURES / "pulumi", "-f", "json", "--after-apply", env={"PYTHONHASHSEED": seed}
                ).stdout
                for seed in "123"
            }
        )
        == 1
    )


def test_an_exception_is_an_error_and_quotes_nothing(monkeypatch, capsys):
    from analyzer.cli import run_command

    monkeypatch.delenv("PLANDIFF_DEBUG", raising=False)
    monkeypatch.setattr("analyzer.compare.walk.read_change", lambda *_: {}["CANARY"])
    assert run_command(["check", str(DUPLICATE)]) == 1
    out, err = capsys.readouterr()
    assert (out, "KeyError" in err, "CANARY" in err) == ("", True, False)


@on_posix
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(env, coloured):
    reader, writer = os.openpty()
    with subprocess.Popen([*COMMAND, "check", DUPLICATE], stdout=writer, env=clean_environment(TERM="xterm", **env)):
        os.close(writer)
        assert os.read(reader, 65536).startswith(b"\x1b[") == coloured
    os.close(reader)


def test_a_closed_pipe_keeps_the_gates_status():
    command = [*COMMAND, "check", DUPLICATE, "--fail-on", "hazard"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read().splitlines() == [b"plandiff: tripped --fail-on hazard."]
    assert process.returncode == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, "check", DUPLICATE], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (1, b"plandiff: cannot write the output: No space left on device.\n")


@on_posix
def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = write(tmp_path, {"report": "old"}) / "report"
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 1; exec "$@"', "-", *COMMAND, "check", DUPLICATE, "-f", "json", "-o", target],
        capture_output=True,
        check=False,
        env=clean_environment(PYTHONDONTWRITEBYTECODE="1"),
    )
    assert (done.returncode, target.read_text(), list(tmp_path.iterdir())) == (1, "old", [target])


def test_a_console_that_is_not_utf8():
    document = json.dumps(plan(resource("x_y.z", {"a": "é"}, {"a": "雪"}))).encode()
    assert "\\u96ea" in cli("check", "-", stdin=document, env={"PYTHONIOENCODING": "ascii"}).stdout
    assert "雪" in cli("check", "-", "-f", "json", stdin=document, env={"PYTHONIOENCODING": "ascii"}).stdout


def test_a_shared_cause_names_every_place(tmp_path):
    unversioned = {"policy": policy(statement(), version=None)}
    source = "".join(f'resource "aws_kms_key" "{each}" {{\n  policy = "x"\n}}\n' for each in "ab")
    write(
        tmp_path,
        {"main.tf": source, "plan.json": plan(*(resource(f"aws_kms_key.{each}", None, unversioned) for each in "ab"))},
    )
    for form in ("text", "markdown"):
        shown = cli("check", "plan.json", "-f", form, cwd=tmp_path).stdout
        assert ("main.tf:2" in shown, "main.tf:5" in shown) == (True, True)


def test_a_version_1_list_of_exceptions_opens_as_one():
    saved = json.loads((FIXTURES / "reports/version-1.json").read_bytes())
    grant = {"path": "policy", "change": "added", "effect": "allow", "actions": ["all except", "iam:*"]}
    saved["stacks"][0]["changes"][0] |= {"access": "widens", "grants": [grant]}
    report = analyzer.check_bytes(json.dumps(saved).encode())
    (opened,) = report.stacks[0].changes[0].grants
    assert (opened.actions, opened.not_actions) == ((), ("iam:*",))
    assert "gains all except iam:*" in analyzer.render(report)
    assert analyzer.tripped(report, ["widen:high"])
