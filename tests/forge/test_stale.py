"""Whatever goes wrong in a run, an earlier green comment or label must not go on vouching for the request."""

import pytest

from tests.forge.plans import GREEN, WIDENING
from tests.forge.server import BOT, LABELLING, on_github
from tests.helpers import write


@pytest.fixture
def green(comment, server):
    comment(GREEN, "--labels")
    assert "### 🟢" in server.comments[0]["body"]
    return server


def assert_red(server):
    (only,) = server.comments
    assert ("### 🔴" in only["body"], "plandiff:noise-only" in server.labels) == (True, False)


@pytest.mark.parametrize("forge", [on_github])
@pytest.mark.parametrize("failed", [[], ["--failed", "plan"]])
@pytest.mark.parametrize(
    "options",
    [
        ["--expect", "@missing.txt"],
        ["--baseline", "broken.json"],
        ["--config", "history-gate.toml"],
        ["--save", "plan.json"],
        ["--page", "plan.json"],
        ["--log", "missing.log"],
    ],
)
def test_an_option_that_cannot_be_followed(options, failed, green, comment, tmp_path, monkeypatch):
    settings = '[defaults]\nfail_on = ["drift:new"]'
    plan = WIDENING.read_bytes()
    monkeypatch.chdir(write(tmp_path, {"plan.json": plan, "broken.json": "{", "history-gate.toml": settings}))
    comment("plan.json", *options, *failed)
    assert_red(green)
    assert (tmp_path / "plan.json").read_bytes() == plan


@pytest.mark.parametrize("forge", [on_github])
def test_a_list_of_plans_that_came_out_empty(green, comment):
    assert comment().returncode == 1
    assert_red(green)


@pytest.mark.parametrize("forge", [on_github])
@pytest.mark.parametrize("variable", ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"])
def test_a_file_of_the_runner_that_cannot_be_written(variable, green, comment, tmp_path):
    assert comment(WIDENING, **{variable: str(tmp_path / "no/such")}).returncode == 1
    assert_red(green)


@pytest.mark.parametrize("forge", [on_github])
@pytest.mark.parametrize(
    ("broken", "options"),
    [
        ("analyzer.api.Checker.check", []),
        ("analyzer.output.markdown.Writer._overview", []),
        ("analyzer.diagnose.place.OwnCode.__init__", ["--failed", "apply", "--log", __file__]),
    ],
)
def test_a_fault_of_plandiffs_own(broken, options, green, comment, monkeypatch):
    def crash(self, *_, **__):
        if not hasattr(self, "outline") or self.outline.report.stacks[0].changes:
            raise ValueError("CANARY")
        return []

    monkeypatch.setattr(broken, crash)
    with pytest.raises(ValueError, match="CANARY"):
        comment(WIDENING, *options)
    assert_red(green)
    assert "CANARY" not in green.comments[0]["body"]


@pytest.mark.parametrize("forge", LABELLING)
def test_the_label_goes_though_this_run_was_not_asked_to_label(green, comment):
    assert comment(WIDENING).returncode == 0
    assert_red(green)
    assert green.labels == set()


@pytest.mark.parametrize("forge", [on_github])
def test_a_run_that_was_not_asked_to_label_need_not_see_the_labels(comment, server):
    server.answers["/labels"] = (403, {})
    done = comment(WIDENING)
    assert (done.returncode, "label" in done.stderr) == (0, False)


@pytest.mark.parametrize("forge", LABELLING)
def test_the_label_goes_though_the_comment_cannot_be_written(green, comment):
    green.faults = [(400, {}, False)]
    assert (comment(WIDENING, "--labels").returncode, green.labels) == (1, set())


@pytest.mark.parametrize("forge", [on_github])
def test_two_first_runs_at_once_leave_one_comment(green, comment):
    green.answers["GET /api/v3/repos/o/r/issues/5/comments"] = [(200, [])]
    comment(WIDENING)
    assert ["### 🔴" in each["body"] for each in green.comments] == [True, False]
    assert "duplicate" in green.comments[1]["body"]


@pytest.mark.parametrize("forge", [on_github])
def test_a_late_run_keeps_the_duplicate_that_is_about_the_last_commit(green, comment):
    green.head = "bbb"
    green.add("<!-- plandiff id=default commit=bbb run=0 -->\n### 🔴 `app`: 1 real change\n", BOT)
    comment(GREEN)
    assert ("commit=bbb" in green.comments[0]["body"], "### 🔴 `app`" in green.comments[0]["body"]) == (True, True)
    assert "duplicate" in green.comments[1]["body"]
