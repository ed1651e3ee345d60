"""The comment above a resource, the line that opens it, and what they say."""

from typing import Final, NamedTuple

from analyzer.model.names import INSTANCE_KEY
from analyzer.model.regex import regex
from analyzer.model.report import Action


class Phrase(NamedTuple):
    action: Action | None
    reason: str | None = None
    is_drift: bool = False


PHRASES: Final = {
    "will be created": Phrase("create"),
    "will be read during apply": Phrase("read"),
    "will be updated in-place": Phrase("update"),
    "will be updated in place": Phrase("update"),
    "is tainted, so must be replaced": Phrase("replace", "replace_because_tainted"),
    "is tainted, so it must be replaced": Phrase("replace", "replace_because_tainted"),
    "will be replaced, as requested": Phrase("replace", "replace_by_request"),
    "will be replaced due to changes in replace_triggered_by": Phrase("replace", "replace_by_triggers"),
    "must be replaced": Phrase("replace"),
    "will be destroyed": Phrase("delete"),
    "will no longer be managed by": Phrase("forget"),
    "will be removed from": Phrase("forget"),
    "will be imported": Phrase("import"),
    "has moved to": Phrase("move"),
    "has changed": Phrase("update", is_drift=True),
    "has been changed": Phrase("update", is_drift=True),
    "has been deleted": Phrase("delete", is_drift=True),
    "was deferred": Phrase(None),
    "will be invoked": Phrase(None),
}
SIGNS: Final[dict[str, Action]] = {
    "+": "create",
    "-": "delete",
    "~": "update",
    "!": "update",
    "<=": "read",
    ".": "forget",
    **dict.fromkeys(("-/+", "+/-", "./+", "+/."), "replace"),
}
_REASONS: Final = (
    ("config refers to values", "read_because_config_unknown"),
    ("with changes pending", "read_because_dependency_pending"),
    ("to verify a check block", "read_because_check_nested"),
    ("was moved to", "delete_because_no_move_target"),
    ("because resource ", "delete_because_wrong_repetition"),
    ("out of range for count", "delete_because_count_index"),
    ("not in for_each map", "delete_because_each_key"),
    ("because module.", "delete_because_no_module"),
    ("is not in configuration", "delete_because_no_resource_config"),
)

# People put `<name>` or `***` where a name was, and their shells take the quotes off a key.
_STEP: Final = rf'(?:<[^<>]*+>|[^\s.\["`<#()]++)++(?:{INSTANCE_KEY}|\[[^\]]*+\])?+'
_ADDRESS: Final = rf"{_STEP}(?:\.++{_STEP})++"
HEADER = regex(
    rf"[\s`*]*+(?P<hash>#++\s*+)?(?P<address>{_ADDRESS})(?: \(deposed object (?P<deposed>\w+)\))?\s++"
    rf"(?P<phrase>{'|'.join(PHRASES)})(?: (?P<target>{_ADDRESS}))?(?P<rest>.*)"
)
OPENING = regex(
    r'[\s`]*+(?P<sign>[-+.]/[-+.]|<=|[-+~!.*])?[~\s]*+(?P<mode>resource|data)\s+"(?P<type>[^"]+)"\s+"(?P<name>[^"]*)"'
    r"\s*(?P<rest>\{.*|$)"
)
REMARK = regex(r"\s*+(?:$|# ?\(|\(because|# Warning: this will destroy|# imported using|# +[\"}])")
MOVED_FROM = regex(rf"\(moved from ({_ADDRESS})\)|because ({_ADDRESS}) was moved to")
_PARTS = regex(rf"((?:module\.{_STEP}\.)*+)(data\.)?(?:.*\.)??([^.\[]+)\.{_STEP}")


def reason_in(remarks: str) -> str | None:
    return next((reason for words, reason in _REASONS if words in remarks), None) if remarks else None


def parts_of(address: str) -> tuple[str, str, str]:
    """The module, the mode and the type."""
    found = _PARTS.fullmatch(address)
    return (found[1][:-1], "data" if found[2] else "resource", found[3]) if found else ("", "resource", "")
