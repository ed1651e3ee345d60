"""Leave out the attributes that a grant has already put into words."""

from typing import Final

from analyzer.model.regex import regex
from analyzer.model.report import Attribute, Grant
from analyzer.model.values import decode, leaves

_BETWEEN_WORDS: Final = regex(r"[\s,]+|(?<=\d)-(?=\d)")
_SAYS_NOTHING: Final = ("-1", "all", "allow")


def without_raw_rules(attributes: list[Attribute], grants: list[Grant]) -> list[Attribute]:
    if not attributes:
        return []
    told = {
        side: {word for each in grants if each.change == side for word in _words(each)} for side in ("added", "removed")
    }
    return [
        each
        for each in attributes
        if each.forces_replacement
        or each.turns_off
        or each.note
        or not (each.before or each.after)
        or not (_is_told(each.before, told["removed"]) and _is_told(each.after, told["added"]))
    ]


def _words(grant: Grant) -> set[str]:
    texts = [grant.path, *grant.holders, *map(str, grant.conditions)]
    texts += [each for listed, _ in grant.elements for each in listed]
    return {word.lower() for text in texts for word in (text, *_BETWEEN_WORDS.split(text))}


def _is_told(shown: str | None, words: set[str]) -> bool:
    """A rule's description gives nothing. A switch is never told, since a grant does not say which way it stands."""
    if shown is None:
        return True
    try:
        value = decode(shown.encode())
    except ValueError:
        return False
    said = [str(leaf).lower() for path, leaf in leaves(value) if leaf and path[-1:] != ("description",)]
    return bool(words and said) and all(each in words or each in _SAYS_NOTHING for each in said)
