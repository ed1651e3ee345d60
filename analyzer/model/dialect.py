"""How one tool names things and what it calls its remedies. No stage after the readers asks which tool it is."""

from collections.abc import Callable
from typing import Final

from analyzer.model import names
from analyzer.model.report import Action, Tool
from analyzer.model.text import Declared, Text, say


class Dialect(Declared, frozen=True, kw_only=True, eq=False):
    tool: Tool
    terraform_names: Callable[[str], tuple[str, ...]]
    """What an attribute may be called in Terraform, whose names the facts use."""
    block_of: Callable[[str], str]
    """The address of what the code declares, given that of one instance."""
    short_address: Callable[[str], str]
    has_hcl: bool
    """Whether there is source to trace and edit, and a record of it in the plan."""
    project_file: str
    """Marks the folder that the tool's own source positions are relative to."""
    omits_unset: bool
    """Planned values are only what the code gives, so null and absent are one, and no default is filled in."""
    makes_unknown: Action
    """The pending action that leaves unknown what depends on it."""
    suffixes_names: bool
    """The tool adds a random suffix to the names of objects."""

    # Advice. Fill the gaps of those that have any with `Text.fill`.
    ignore: Text
    ignored: Text
    """One of the paths in `ignore`."""
    wait_for: Text
    wait_snippet: Text
    one_at_a_time: Text
    rename: Text
    rename_snippet: Text
    drop_repeats: Text
    flatten: Text
    read_early: Text
    keep_stable: Text
    lambda_digest: Text

    def __reduce__(self) -> str:
        """Between processes it goes by the name of its constant."""
        return self.tool.upper()


TERRAFORM: Final = Dialect(
    tool="terraform",
    terraform_names=lambda name: (name,),
    block_of=names.without_keys,
    short_address=lambda address: address,
    has_hcl=True,
    project_file="",
    omits_unset=False,
    makes_unknown="read",
    suffixes_names=False,
    ignore=say("`ignore_changes = [{paths}]`"),
    ignored=say("{path:whole}"),
    wait_for=say("`depends_on`"),
    wait_snippet=say("{second:whole}: depends_on = [{first:whole}]"),
    one_at_a_time=say("`-parallelism=1`"),
    rename=say("Add a `moved` block, and nothing is destroyed."),
    rename_snippet=say("moved {{\n  from = {old:whole}\n  to   = {new:whole}\n}}"),
    drop_repeats=say("wrap the list in `distinct()`"),
    flatten=say("Remove the outer brackets, or wrap the list in `flatten()`."),
    read_early=say("give the data source a known value, such as a variable, in place of the reference"),
    keep_stable=say(
        "Use `time_static`, `random_uuid` or a hash of the content, and give tokens to the provider block."
    ),
    lambda_digest=say("Give the base64 form of the raw SHA-256 digest, as `filebase64sha256()` does."),
)

PULUMI: Final = Dialect(
    tool="pulumi",
    terraform_names=names.terraform_names,
    block_of=lambda urn: urn,
    short_address=lambda urn: urn.split("::", 3)[-1],
    has_hcl=False,
    project_file="Pulumi.y*ml",
    omits_unset=True,
    makes_unknown="update",
    suffixes_names=True,
    ignore=say("`ignoreChanges: [{paths}]`"),
    ignored=say("{path:quoted}"),
    wait_for=say("`dependsOn`"),
    wait_snippet=say("{second:whole}: dependsOn: [{first:whole}]"),
    one_at_a_time=say("`--parallel 1`"),
    rename=say("Give the new resource an alias, and nothing is destroyed."),
    rename_snippet=say("aliases: [{old:quoted}]"),
    drop_repeats=say("de-duplicate the list"),
    flatten=say("Flatten the list."),
    read_early=say("pass a value that is already known instead of an output"),
    keep_stable=say(
        "Keep the value in the stack's state (`random` or `time` resources), or derive it from the content."
    ),
    lambda_digest=say("Give the base64 form of the raw SHA-256 digest."),
)
