"""How Terragrunt gives the values in an expression of its own. Nothing says which of them are secret."""

from analyzer.model.regex import regex
from analyzer.model.values import SENSITIVE, Value, embedded_json

_EVALUATED = regex(
    r"(?m)((?:^(?:[\d:.]* *(?:ERROR|WARN) +(?:\[[^\]\n]*\] )?)? *(?:with )?\w+|\b(?:local|dependency|include|values)\b)"
    r'(?:[.\[]\S*)? as )((?:\\?"|-?\d).*)'
)
_ECHOED = regex(r'(?m)\bERROR .*Call to function "\w+" failed: .*: ([^\s"]+)\.$')


def without_evaluated(text: str) -> str:
    return _EVALUATED.sub(rf"\1{SENSITIVE}", text)


def evaluated_in(text: str) -> list[Value]:
    """A function's error repeats its argument, often with no quotes."""
    written = (found[2].rstrip(".,") for found in _EVALUATED.finditer(text))
    return [*(embedded_json(f"[{each}]") for each in written), *_ECHOED.findall(text)]
