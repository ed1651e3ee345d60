"""Read the plan that Terraform 0.12 and later and OpenTofu print for people, whole or in part."""

import re
from typing import Final

from msgspec.structs import replace

from analyzer.model.plan import Plan, Problem, Resource
from analyzer.model.regex import regex
from analyzer.readers.text.ahead import read_ahead
from analyzer.readers.text.draft import Draft, with_effect
from analyzer.readers.text.headers import HEADER, OPENING, PHRASES
from analyzer.readers.text.log import Unit, units_in
from analyzer.readers.text.mentions import unread_plan
from analyzer.readers.text.refusals import refuse_unreadable
from analyzer.readers.text.resources import CUT, Entry, read_output, read_resource

_TOOL: Final = "(?:Terraform|OpenTofu)"
_HARMLESS_EXIT: Final = (
    r"Process completed with|\w+ exited with code '?2\b|(?:Error: )?The process '[^']*' failed with exit code 2\b"
)
"""Any step of a job may end so, and with -detailed-exitcode a plan that has changes ends with status 2."""
_LANDMARK = regex(
    # The frame around an error may have been through a wrong code page.
    r"[\s*`]*+(?:[^\x00-\x7f]{1,3} ?|\| )?(?:"
    rf"(?P<actions>{_TOOL} (?:will perform|planned) the following actions)"
    rf"|(?P<legend>{_TOOL} used the selected providers|An execution plan has been generated)"
    rf"|(?P<drift>Note: Objects have changed outside|{_TOOL} detected the following changes made outside)"
    r"|(?P<drift_ends>Unless you have made equivalent changes)"
    r"|(?P<summary>Plan:\**+ \d+ to )"
    r"|(?P<outputs>Changes to Outputs:)"
    r"|(?P<no_changes>No changes\. (?:Your infrastructure|Infrastructure is up|No objects need)|No current changes\.)"
    r"|(?P<only_state>This is a refresh-only plan|You can apply this plan to save these new output)"
    r"|(?P<failed>Planning failed\.|Plan (?:Error|Failed)\*\*|!+ (?:TERRAFORM|OPENTOFU) CRASH)"
    rf"|(?P<problem>(?:Error|Warning): (?!{_HARMLESS_EXIT})\S)"
    rf"|(?P<step_failed>(?:##\[error\]|::error::)(?!{_HARMLESS_EXIT}))"
    r"|(?P<applying>\S.*: (?:Creating|Modifying|Destroying)\.\.\.)"
    r"|(?P<applied>(?:Apply|Destroy) complete!|Initializing the backend)"
    r"|(?P<refreshed>\S.*?: (?:Refreshing state\.\.\.|Read complete after \w+) \[id=)"
    r"|(?P<invocation>action \"[^\"]+\" \"[^\"]+\" \{)"
    r"|(?P<project>(?:#+ \d+\. |Ran Plan for )(?:project: `[^`]+` )?dir: `)"
    r"|(?P<stray>[-+~!]\s++(?:\S+\s++= |\w+ \{|\".*\",$)|# \(\d+ unchanged)"
    r")"
)
_COUNT = regex(r"(\d{1,9}) to (import|add|change|destroy|forget|invoke)")
_ABOUT = regex(r"\W*with ([\w.-]+(?:\[[^\]]*\][\w.-]*)*),\s*$")
_PROJECT = regex(r"(?:project: `([^`]+)` )?dir: `([^`]+)`(?: workspace: `(?!default`)([^`]+)`)?")
_NARROWED = regex(r"Resource targeting is in effect")


def read_text(data: bytes) -> list[Plan]:
    """Every plan in a log, and none if it holds no trace of one."""
    units = units_in(data)
    logs = [_Log(name or None, unit) for name, unit in units.items()]
    drafts = [each for log in logs for each in log.plans()]
    if not any(each.has_content for each in drafts):
        refuse_unreadable("\n".join(line for unit in units.values() for line in unit.lines))
        return []
    # Terragrunt repeats its units' errors at the end, with no prefix.
    repeated = any(each.plan.errored and each.plan.name for each in drafts)
    failed = (each for each in drafts if each.plan.errored and (each.plan.name or not repeated))
    kept = {id(each) for each in failed} | {id(each) for each in drafts if each.has_content or each.has_begun}
    drafts = [each for each in drafts if id(each) in kept]
    outside = "\n".join(line for log in logs for line in log.outside)
    missing = unread_plan(outside, drafts, sum(len(unit.queued) for unit in units.values()))
    if missing and not any(each.plan.errored for each in drafts):
        drafts[-1].is_cut = True
        drafts[-1].plan.problems.append(Problem("warning", missing))
    return [each.finished() for each in drafts]


class _Log:
    """The lines of one unit. They may hold several plans, one after another."""

    def __init__(self, name: str | None, unit: Unit) -> None:
        self.name, self.unit, self.lines = name, unit, unit.lines
        self.drafts = [Draft(name)]
        self.ahead = read_ahead(self.lines)
        self.position = 0
        self.section = ""
        self.latest: list[Resource] = []
        """The list that the last resource went into."""
        self.outside: list[str] = []
        """The lines that belong to no resource or output."""

    def plans(self) -> list[Draft]:
        while self.position < len(self.lines):
            line = self.lines[self.position]
            if not line or not (self._resource(line) or self._output()):
                self.position += 1
                self.outside.append(line)
                if found := _LANDMARK.match(line):
                    self._landmark(str(found.lastgroup), line[found.start(str(found.lastgroup)) :].rstrip())
        self.drafts[-1].plan.errored |= self.unit.failed
        return self.drafts

    def _unfinished(self) -> Draft:
        """The plan that is being read, or the next if that has ended."""
        if self.drafts[-1].has_end:
            self._begin()
        return self.drafts[-1]

    def _begin(self) -> None:
        self.drafts.append(Draft(self.name))
        self.section, self.latest = "", []

    def _resource(self, line: str) -> bool:
        if entry := self.ahead.get(self.position):
            self._add(entry)
            return True
        header = HEADER.match(line)
        if header and not header["hash"] and not self._opens_next():
            return False
        # Without a sign or a header it is a piece of configuration.
        if not header and not ((opening := OPENING.match(line)) and opening["sign"]):
            return False
        if header and header["phrase"] == "will be invoked":
            self.drafts[-1].plan.invocations.append(header["address"])
            self.section, self.position = "invocation", self.position + 1
            return True
        self._add(read_resource(self.lines, self.position, header))
        return True

    def _opens_next(self) -> bool:
        return any(map(OPENING.match, self.lines[self.position + 1 : self.position + 3]))

    def _add(self, entry: Entry) -> None:
        self.position = entry.end
        if entry.phrase == "was deferred":
            reason = entry.remarks.strip("#() ").removeprefix("because ")
            self.drafts[-1].plan.deferred.append((entry.resource.address, reason))
            return
        draft = self._unfinished()
        stated = PHRASES[entry.phrase].is_drift if entry.phrase not in ("", "has moved to") else None
        is_drift = self.section == "drift" if stated is None else stated
        self.latest = draft.plan.drift if is_drift else draft.plan.changes
        if is_drift and entry.resource.action == "update" and entry.phrase != "has been changed":
            draft.filtered_drift.append(len(self.latest))
        self.latest.append(entry.resource)

    def _output(self) -> bool:
        found = read_output(self.lines, self.position) if self.section == "outputs" else None
        if found is None:
            return False
        output, self.position = found
        self.drafts[-1].plan.outputs += [output] if output else []
        return True

    def _landmark(self, kind: str, text: str) -> None:
        draft = self.drafts[-1]
        match kind:
            case "legend" | "actions" | "drift":
                self._introduction(kind, text)
            case "summary":
                self._summary(draft, {what: int(count) for count, what in _COUNT.findall(text)})
            case "outputs":
                if draft.plan.outputs:
                    self._begin()
                self.section = kind
            case "no_changes" | "failed":
                self._nothing_planned(kind, text)
            case "only_state":
                draft.has_end, self.section = True, ""
                draft.refreshes_only |= "refresh-only" in text
            case "problem":
                self._problem(draft.plan, text)
            case "step_failed":
                # A pipeline may mark every line of an error so, and those quote source and values.
                draft.plan.errored |= self.section != "applying"
            case "applying" | "applied" | "drift_ends":
                self.section = kind
            case "refreshed":
                self._refreshed(text)
            case "invocation":
                self._invocation(draft.plan)
            case "project":
                self._project(text)
            case "stray":
                self._stray(draft)

    def _introduction(self, kind: str, text: str) -> None:
        draft = self.drafts[-1]
        if draft.has_end or draft.has_start or draft.plan.changes or kind == self.section == "legend":
            self._begin()
        draft, self.section = self.drafts[-1], kind
        draft.has_start, draft.has_begun = kind == "actions", True
        draft.plan.errored |= "encountered a problem" in text

    def _refreshed(self, text: str) -> None:
        # An apply reads the data sources that its plan put off.
        if not (self.drafts[-1].has_end and ": Read complete" in text):
            self._unfinished().note_refresh(text)

    def _summary(self, draft: Draft, counts: dict[str, int]) -> None:
        if draft.summary is None and (draft.has_start or draft.plan.changes):
            draft.summary, draft.has_end, self.section = counts, True, ""
            draft.is_stated |= not any(counts.values())

    def _nothing_planned(self, kind: str, text: str) -> None:
        if (self.drafts[-1].plan.changes or self.drafts[-1].has_start) and kind != "failed":
            self._begin()
        draft = self._unfinished()
        draft.has_end = draft.is_stated = True
        draft.plan.errored |= kind == "failed"
        draft.plan.partial |= "current" in text
        self.section = ""

    def _problem(self, plan: Plan, text: str) -> None:
        """Only the title is kept: the rest quotes source and values."""
        level, _, title = text.partition(": ")
        about = next(filter(None, map(_ABOUT.match, self.lines[self.position : self.position + 3])), None)
        # A deprecation is printed by every plan of that code, and says nothing of this one.
        if level == "Error" or "deprecat" not in title.lower():
            plan.problems.append(Problem("error" if level == "Error" else "warning", title, about and about[1]))
        plan.errored |= level == "Error" and self.section != "applying"
        plan.partial |= bool(_NARROWED.match(title))
        self.section = "" if self.section == "outputs" else self.section

    def _invocation(self, plan: Plan) -> None:
        address = self.lines[self.position - 2].strip(" #")
        if re.fullmatch(r"\S*action\.\S+", address):
            plan.invocations.append(address)
        self.section = "invocation"

    def _project(self, text: str) -> None:
        """Atlantis puts the plans of several projects into one comment."""
        if found := _PROJECT.search(text):
            folder = None if found[2] == "." else found[2]
            self.name = found[1] or "/".join(filter(None, (folder, found[3]))) or None
            self._begin()
            self.drafts[-1].has_begun = True

    def _stray(self, draft: Draft) -> None:
        """A line of a diff outside any resource: the last one has closed too early, or the next has lost its start."""
        if self.section in ("invocation", "applying") or (draft.has_end and self.section != "outputs"):
            return
        draft.is_cut |= bool(self.latest or draft.has_start)
        if self.latest:
            self.latest[-1] = replace(with_effect(self.latest[-1], CUT), is_cut=True)
