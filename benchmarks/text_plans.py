"""A text plan of any size, grown from the text of every recorded scenario."""

import re
from collections import Counter

from benchmarks.plans import FIXTURES

_RECORDED = re.compile(r"(?s)will perform the following actions:\n(.*)\nPlan: ([^\n]*)")


def text_plan(kilobytes: int) -> str:
    """Each copy has its own module and outside accounts. Its other values repeat, as those of a module's calls do."""
    texts = (each.read_text(encoding="utf-8") for each in sorted(FIXTURES.glob("terraform/*/plan.txt")))
    recorded = [found for each in texts if (found := _RECORDED.search(each))]
    bodies: list[str] = []
    counts: Counter[str] = Counter()
    size = 0
    while size < kilobytes * 1000:
        copy = len(bodies)
        body, summary = recorded[copy % len(recorded)].groups()
        body = re.sub(r"(?m)^( {1,2}# )(?=[a-z]\w*\.)", rf"\1module.copy{copy}.", body)
        bodies.append(re.sub(r"(?<=iam::)(?!111122223333)\d{6}", f"{copy:06d}", body))
        counts.update({what: int(count) for count, what in re.findall(r"(\d+) to (\w+)", summary)})
        size += len(body)
    total = ", ".join(f"{counts[what]} to {what}" for what in ("import", "add", "change", "destroy"))
    return f"Terraform will perform the following actions:\n{''.join(bodies)}\nPlan: {total}.\n"
