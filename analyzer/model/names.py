"""Addresses, and attribute names in both spellings.

Facts are written with Terraform's names. Values keep the spelling of the tool that made the plan,
so reports need no translation back and map keys are never rewritten.
"""

from functools import lru_cache
from typing import Final

from analyzer.model.regex import regex
from analyzer.model.values import ABSENT, Value, as_list, hides_entries

INSTANCE_KEY = r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]'
"""A `count` or `for_each` key, as an address spells it."""
_INSTANCE_KEY = regex(INSTANCE_KEY)
_LAST_KEY = regex(f"{INSTANCE_KEY}$")
_WORD_START = regex(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ASCII_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")

COPIES: Final = {
    "tags_all": "tags",
    "tagsAll": "tags",
    "effective_labels": "labels",
    "terraform_labels": "labels",
    "effectiveLabels": "labels",
    "pulumiLabels": "labels",
    "effective_annotations": "annotations",
    "output": "input",
}
"""Attributes that providers fill from another one."""


@lru_cache(maxsize=1 << 16)
def without_keys(address: str) -> str:
    """A Terraform address as the configuration spells it, with no `count` or `for_each` keys."""
    return _INSTANCE_KEY.sub("", address) if "[" in address else address


def without_last_key(address: str) -> str:
    """The address of all instances of one block in one instance of its module."""
    return _LAST_KEY.sub("", address) if address.endswith("]") else address


def fold(text: str) -> str:
    """Lower-case ASCII letters only: `str.lower` also maps the Kelvin sign to k."""
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


@lru_cache(maxsize=8192)
def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


@lru_cache(maxsize=8192)
def terraform_names(name: str) -> tuple[str, ...]:
    """What a Pulumi property may be called in Terraform, where a repeated block has a singular name."""
    snake = snake_case(name)
    singulars = [snake[: -len(end)] + new for end, new in (("ies", "y"), ("s", ""), ("es", "")) if snake.endswith(end)]
    return (name, snake, *singulars)


@lru_cache(maxsize=1024)
def spellings(name: str) -> tuple[str, ...]:
    """A Terraform name, then the forms that Pulumi gives it."""
    first, *rest = name.split("_")
    camel = first + "".join(word.capitalize() for word in rest)
    plural = camel[:-1] + "ies" if camel.endswith("y") else camel + "s"
    return tuple(dict.fromkeys((name, camel, plural)))


def key_for(block: Value, name: str) -> str | None:
    """The key under which a block holds the attribute with this Terraform name."""
    if isinstance(block, dict):
        for key in spellings(name):
            if key in block:
                return key
    return None


def field(block: Value, name: str) -> Value:
    """An attribute by its Terraform name, or None."""
    key = key_for(block, name)
    return None if key is None or (value := block[key]) is ABSENT else value


def is_hidden(block: Value, name: str) -> bool:
    """Whether a text plan may be hiding the attribute, so that `field` gives None although it has a value."""
    return type(block) is dict and hides_entries(block) and key_for(block, name) is None


def members(block: Value, name: str) -> list[Value]:
    """The members of a list attribute. Pulumi writes a block that can occur only once as a bare object."""
    key = key_for(block, name)
    return [] if key is None else as_list(block[key])
