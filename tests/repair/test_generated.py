"""Generated layouts, many to a project: lists that travel by every route, written in every awkward way."""

import os
import random

import pytest

from tests.repair.oracle import A, B, C, D, Run, fix_and_compare, is_cured

VARIABLES = {"one": (A, C), "two": (B, A), "on": ("true", "false"), "some": (f"[{B}, {A}]", f"[{D}, {D}, {C}]")}
"""Each one's value in the planned environment, and in the other."""
GAPS = ("", " ", " ", "\n", " /* a, ] */ ", " # b, )\n", " // c }\n", " /* two\n lines */ ", "\n\n")
AROUND = (
    *("({})", "concat({}, var.some)", "concat(var.some, {})", "flatten([{}, var.one])", "compact({})", "sort({})"),
    *(
        "(var.on ? {} : [var.two])",
        "[for a in {} : a]",
        '[for a in {} : "${{a}}" if var.on || a != var.two]',
        "tolist({})",
    ),
    *("[for i, a in {} : a if i != 1]", 'formatlist("%s", {})', "reverse({})", "{{ l = {} }}.l", "try({}, [])"),
)
OTHER_USES = ("{}", "length({})", "{}[0]", 'join(",", {})')


class Layout:
    def __init__(self, rng, name):
        self.rng, self.name, self.blocks, self.files = rng, name, [], {}

    def gap(self):
        return self.rng.choice(GAPS)

    def entry(self):
        text = self.rng.choice((A, A, A, B, C, "var.one", "var.two", '"${var.one}"', f"var.on ? {A} : {D}"))
        return self.rng.choice((text, text, text, f"({text})", f"(({self.gap()}{text}))"))

    def members(self, depth):
        if depth == 0:
            entries = ",".join(self.gap() + self.entry() + self.gap() for _ in range(self.rng.randint(3, 4)))
            return f"[{entries}{self.rng.choice(('', ',' + self.gap()))}]"
        inner = self.members(depth - 1)
        return self.named(inner) if self.rng.random() < 0.4 else self.rng.choice(AROUND).format(inner)

    def named(self, value):
        name = f"{self.name}_{len(self.blocks)}"
        self.blocks.append(f"locals {{\n  {name} = {value}\n}}")
        if self.rng.random() < 0.4:
            use = self.rng.choice(OTHER_USES).format(f"local.{name}")
            self.blocks.append(f'output "{name}" {{ value = {use} }}')
        return f"local.{name}"

    def document(self, members):
        form, has_version = self.rng.choice(("hcl", "hcl", "heredoc", "template")), self.rng.random() < 0.7
        version = '"Version": "2012-10-17", ' if has_version else ""
        grant = '"Effect": "Allow", "Action": "kms:*", "Resource": "*", "Principal": {"AWS": LIST}'
        text = f'{{GAP{version}"Statement": [{{{grant}}}]}}'
        if form == "hcl":
            key = self.rng.choice(('"Statement":', "Statement =", '("Statement") ='))
            text = text.replace("GAP", self.gap() + self.gap()).replace('"Statement":', key)
            return f"jsonencode({self.gap()}{text.replace('LIST', members)})"
        text = text.replace("GAP", self.rng.choice(("", "\n  ")))
        if form == "heredoc":
            return "<<-EOT\n" + text.replace("LIST", f"${{jsonencode({self.named(members)})}}") + "\n  EOT"
        self.files[f"{self.name}.tftpl"] = text.replace("LIST", "${jsonencode(arns)}")
        return f'templatefile("{self.name}.tftpl", {{ arns = {members} }})'

    def written(self):
        policy = self.document(self.members(self.rng.randint(0, 4)))
        body = f"\n  policy = {policy}\n" if "<<" in policy or self.rng.random() < 0.7 else f" policy = {policy} "
        text = "\n".join([*self.blocks, f'resource "aws_kms_key" "{self.name}" {{{body}}}\n'])
        files = self.files | {f"{self.name}.tf": self.rng.choice(("", "", "\ufeff")) + text}
        line_end = self.rng.choice(("\n", "\n", "\r\n"))
        return {name: each.replace("\n", line_end) for name, each in files.items()}


@pytest.mark.parametrize("seed", range(int(os.environ.get("PLANDIFF_FUZZ", "0")) // 60 or 3))
def test_every_generated_layout_is_cured_without_harm(seed, terraform, tmp_path):
    outcome = fix_and_compare(terraform, tmp_path, *generated(seed))
    assert sum(not is_cured(each) for each in outcome.before.values()) > 30
    assert ([address for address, each in outcome.after.items() if not is_cured(each)], outcome.reasons) == ([], [])


def test_a_text_plan_cures_most_of_them_without_harm(terraform, tmp_path):
    outcome = fix_and_compare(terraform, tmp_path, *generated(0), as_text=True)
    assert sum(not is_cured(each) for each in outcome.after.values()) < 10


def generated(seed):
    rng = random.Random(seed)
    files = {"variables.tf": "".join(f'variable "{name}" {{}}\n' for name in VARIABLES)}
    for index, environment in enumerate(("prod", "dev")):
        files[f"{environment}.tfvars"] = "".join(f"{name} = {each[index]}\n" for name, each in VARIABLES.items())
    for number in range(60):
        files |= Layout(rng, f"k{number}").written()
    return files, [Run(variables="prod.tfvars"), Run(variables="dev.tfvars")]
