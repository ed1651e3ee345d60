"""Turn the remedy that a finding advises into edits, with a line on what they give up."""

from collections.abc import Sequence
from typing import Any, Final

from analyzer.compare.model import Difference, Judged
from analyzer.model.text import NOTHING, Count, Excerpt, Text, joined, say
from analyzer.model.values import Path, is_unset, names_in, overlap
from analyzer.repair import from_text
from analyzer.repair.guards import SECRET, Guards
from analyzer.rules.advice import and_more
from analyzer.rules.parts import After, Before, PathOf
from analyzer.rules.remedies import Ignore, MatchLive, Remedy
from analyzer.rules.rule import Group, Lead, Offer, Workshop
from analyzer.source.downloads import is_downloaded
from analyzer.source.edits import NO_EDIT, STALE, CannotFixError
from analyzer.source.ignoring import ignore, is_in_lone_blocks
from analyzer.source.live import LiveValues
from analyzer.source.live.wish import Wish

_MAX_NAMED: Final = 3


def paths_of(remedy: Remedy) -> tuple[Path, ...]:
    return remedy.paths if isinstance(remedy, Ignore) else tuple(each.path for each in remedy.differences)


class Remedies:
    def __init__(self, workshop: Workshop, guards: Guards) -> None:
        self.workshop, self.guards, self.code = workshop, guards, workshop.code
        self.live = LiveValues(self.code, workshop.context.changes)
        self._planned = {each.resource.address: each for each in workshop.context.changes if not each.resource.deposed}
        self._hidden: dict[tuple[object, ...], list[Wish]] = {}

    def offer(self, lead: Lead[Any], remedy: Remedy) -> Offer:
        resource = lead.judged.resource
        # The sides of a drift entry are the old state and the live one, not the live one and the code.
        if lead.judged.fate or resource.before is None or resource.after is None or not paths_of(remedy):
            raise CannotFixError(NO_EDIT)
        return self._match(lead, remedy) if isinstance(remedy, MatchLive) else self._ignore(lead, remedy)

    def _accepted(self, lead: Lead[Any], wishes: Sequence[Wish]) -> Text:
        for each in wishes:
            self.guards.check_intent(each.resource, each.differences)
        respells = lead.rule.group == Group.VALUES
        dangers = [self.guards.check_access(each, respells=respells) for each in wishes]
        danger = next(filter(None, dangers), None)
        if danger:
            return say(" You named it, although {danger}.", danger=Excerpt(danger))
        return say(" If someone made that change by hand, it now stays.") if lead.assumed == "drift" else NOTHING

    def _match(self, lead: Lead[Any], remedy: MatchLive) -> Offer:
        judged = lead.judged
        self.guards.check_secrets(Wish(judged, remedy.differences))
        if self.code.project.plan.from_text:
            from_text.check_live_values(lead, remedy.differences)
            from_text.check_variables(self.code, judged.resource, paths_of(remedy))
        rewrite = self.live.rewrite(judged, remedy.differences)
        for wish in rewrite.wishes:
            self.guards.check_secrets(wish)
        if any(map(self.guards.redactor.mask_for(judged.resource).hides_part_of, rewrite.copied)):
            raise CannotFixError(SECRET)
        differences = rewrite.wishes[0].differences
        gives_up = say(
            "{changes}{more}.{unlinks}{danger}",
            changes=joined((_given_up(judged, each) for each in differences[:_MAX_NAMED]), say("; ")),
            more=and_more(differences, _MAX_NAMED),
            unlinks=say(" It stops following a shared value.") if rewrite.unlinks else NOTHING,
            danger=self._accepted(lead, rewrite.wishes),
        )
        return Offer(rewrite.edits, gives_up)

    def _ignore(self, lead: Lead[Any], remedy: Ignore) -> Offer:
        judged, paths = lead.judged, remedy.paths
        resource, project = judged.resource, self.code.project
        body = project.body(resource.address)
        if project.download_call(resource.module) or (body and is_downloaded(body.file.path)):
            raise CannotFixError("it is in a downloaded module, and a call cannot add `ignore_changes`")
        if body is None:
            raise CannotFixError(STALE)
        if any(self.guards.redactor.mask_for(resource).steps(each) != each for each in paths):
            raise CannotFixError(SECRET)
        indexed = (path[:end] for path in paths for end, step in enumerate(path) if isinstance(step, int))
        if not all(self.workshop.context.is_list(judged, each) for each in indexed):
            raise CannotFixError("the path may lead into a set, whose members `ignore_changes` cannot name")
        if project.plan.from_text and not all(is_in_lone_blocks(body, each) for each in paths):
            raise CannotFixError("a text plan leaves out unchanged blocks, so it does not give the index")
        if (users := self.code.users.unseen(body.file)) and not self.guards.choice.names(resource):
            raise CannotFixError(f"{users} would ignore it too; to accept that, name the resource after the plan")
        instances = self.code.users.instances(resource)
        if (body, paths) not in self._hidden:
            own = (self._planned[each.address] for each in instances if each.address in self._planned)
            self._hidden[body, paths] = [self._hidden_in(each, paths) for each in own if each.resource.before]
        gives_up = say(
            "later edits to {paths}{more} are not applied{where}, and changes made outside are not undone.{danger}",
            paths=joined(say("`{path}`", path=PathOf(judged, each)) for each in paths[:_MAX_NAMED]),
            more=and_more(paths, _MAX_NAMED),
            where=say(" in any of {count}", count=Count(instances, say("instance"))) if instances[1:] else NOTHING,
            danger=self._accepted(lead, [each for each in self._hidden[body, paths] if each.differences]),
        )
        return Offer(ignore(resource, body, paths), gives_up)

    def _hidden_in(self, judged: Judged, paths: Sequence[Path]) -> Wish:
        """What an instance would no longer change. All of that must be what some finding says to ignore."""
        hidden = [
            each
            for each in judged.differences
            if any(overlap(path, own) for path in paths for own in (each.path, each.old_path))
        ]
        advised = self.workshop.once(_advised_to_ignore).get(id(judged), [])
        for each in hidden:
            is_minor = each.verdict == "noise" or each.incidental or each.is_blank
            if not is_minor and not any(overlap(names_in(path), names_in(each.path)) for path in advised):
                raise CannotFixError("that would also hide a change of another instance")
        return Wish(judged, hidden)


def _advised_to_ignore(workshop: Workshop) -> dict[int, list[Path]]:
    found: dict[int, list[Path]] = {}
    for lead in workshop.leads:
        for remedy in (each for each in lead.remedies if isinstance(each, Ignore)):
            found.setdefault(id(lead.judged), []).extend(remedy.paths)
    return found


def _given_up(judged: Judged, difference: Difference) -> Text:
    if is_unset(difference.after) and isinstance(difference.before, (list, dict)):
        text = say("`{path}` is pinned to what is live, and no longer left to the service")
    elif is_unset(difference.after):
        text = say("`{path}` is pinned to `{live}`, and no longer left to the service")
    elif is_unset(difference.before) or (difference.before == "" and not difference.document):
        text = say("the code no longer asks for `{path}`")
    else:
        text = say("`{path}` stays `{live}`, and is never set to `{wanted}`")
    return text.fill(
        path=PathOf(judged, difference.path), live=Before(judged, difference), wanted=After(judged, difference)
    )
