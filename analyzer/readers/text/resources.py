"""One resource or output of a text plan."""

import re
from typing import Final

from msgspec import Struct

from analyzer.model.plan import Resource, SideEffect
from analyzer.model.report import Action
from analyzer.model.values import ABSENT, Path
from analyzer.providers.naming import kind_of_type
from analyzer.readers.text.body import Body
from analyzer.readers.text.headers import MOVED_FROM, OPENING, PHRASES, REMARK, SIGNS, Phrase, parts_of, reason_in

CUT: Final[SideEffect] = ("unknown", "part of its text is missing or could not be read")
_MASKED: Final[SideEffect] = ("unknown", "some of its values are blotted out, so those that read alike may differ")
_INVISIBLE: Final[SideEffect] = ("unknown", "something in it changes in a way that the text does not show")
_FORGOTTEN: Final[SideEffect] = ("real", "the old object is forgotten, not destroyed")
_ONE_SIDED: Final = ("create", "delete", "read")


class Entry(Struct, frozen=True, gc=False):
    resource: Resource
    phrase: str
    remarks: str
    end: int


def read_resource(lines: list[str], position: int, header: re.Match[str] | None) -> Entry:
    """From its header, or from its opening line if it has none."""
    remarks = ""
    if header:
        start = position = position + 1
        while position < len(lines) and REMARK.match(lines[position]):
            position += 1
        remarks = " ".join([header["rest"], *lines[start:position]])
    opening = OPENING.match(lines[position]) if position < len(lines) else None
    sign = (opening and opening["sign"]) or ""
    said = header["phrase"] if header else ""
    phrase = PHRASES.get(said) or Phrase(SIGNS.get(sign, "update"))
    action: Action = phrase.action or "update"

    body = Body(lines, position + 1 if opening else position)
    before, after = body.resource(opening["rest"] if opening else "", one_sided=action in _ONE_SIDED)
    body.is_cut = body.is_cut or not opening

    address, moved_from = _addresses(header, opening, remarks)
    module, mode, name = parts_of(address)
    if opening:
        mode, name = opening["mode"], opening["type"]
    # An address may have the same words as a remark.
    words = remarks.replace(moved_from, "") if moved_from else remarks
    forgets = action == "replace" and ("." in sign or "not be destroyed" in words)
    only_marks = action == "update" and body.marks_only and len(body.sensitive) == _count_changed(before, after)
    resource = Resource(
        address=address,
        type=name,
        kind=kind_of_type(name, "data" if mode == "data" else "managed"),
        action=action,
        before=None if action in ("create", "read") else before,
        after=None if action in ("delete", "forget") else after,
        module=module,
        sensitive=_distinct(body.sensitive),
        replace_paths=tuple(filter(None, _distinct(body.forcing))),
        create_first=sign.startswith("+/"),
        reason="sensitivity_changed" if only_marks else phrase.reason or reason_in(remarks),
        moved_from=moved_from,
        imported=action == "import" or "imported" in words.partition("(because")[0],
        deposed=header["deposed"] if header else None,
        side_effects=((_FORGOTTEN,) if forgets else ()) + _doubts(body, action),
        is_cut=body.is_cut,
        is_masked=body.is_masked,
        respaced=tuple(body.respaced),
        trimmed=tuple(body.trimmed),
    )
    return Entry(resource, said, remarks, body.position)


def _distinct(paths: list[Path]) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(paths) if len(paths) > 1 else paths)


def _doubts(body: Body, action: Action) -> tuple[SideEffect, ...]:
    found = [CUT] if body.is_cut else []
    if action == "update":
        found += [_MASKED] if body.is_masked else []
        found += [_INVISIBLE] if body.hides_a_change else []
    return tuple(found)


def _count_changed(before: dict[str, object], after: dict[str, object]) -> int:
    return sum(before.get(key) != value for key, value in after.items())


def _addresses(header: re.Match[str] | None, opening: re.Match[str] | None, remarks: str) -> tuple[str, str | None]:
    """Where it is, and where it was."""
    if header is None:
        assert opening
        return f"{'data.' if opening['mode'] == 'data' else ''}{opening['type']}.{opening['name']}", None
    if header["phrase"] == "has moved to" and header["target"]:
        return header["target"], header["address"]
    moved = MOVED_FROM.search(remarks) if "moved" in remarks else None
    return header["address"], moved and (moved[1] or moved[2])


def read_output(lines: list[str], position: int) -> tuple[Resource | None, int] | None:
    """The output that starts here, which is None if it does not change, and where it ends."""
    body = Body(lines, position)
    if (found := body.output()) is None:
        return None
    sign, name, before, after = found
    if not sign and before is after:
        return None, body.position
    output = Resource(
        address=f"output.{name}",
        type="output",
        kind="output",
        action=SIGNS.get(sign or "", "update"),
        before=None if before is ABSENT else {name: before},
        after=None if after is ABSENT else {name: after},
        sensitive=tuple(body.sensitive),
        side_effects=(CUT,) if body.is_cut else (),
        is_cut=body.is_cut,
        respaced=tuple(body.respaced),
    )
    return output, body.position
