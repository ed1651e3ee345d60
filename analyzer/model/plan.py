"""A plan as the readers deliver it, the same for every tool. It holds secrets in clear."""

from collections.abc import Callable, Iterable
from typing import Final, Literal

from msgspec import DecodeError, Struct, field

from analyzer.errors import PlandiffError
from analyzer.model import names
from analyzer.model.dialect import TERRAFORM, Dialect
from analyzer.model.report import Action, Location, TextForm
from analyzer.model.schema import Schemas
from analyzer.model.values import Object, Path, Value, as_list, identity, names_in, overlap

SideEffect = tuple[Literal["real", "unknown"], str]
SETTLED: Final = (None, "update", "move")
"""Actions of a resource that exists and will go on existing."""


class Resource(Struct, frozen=True, gc=False):
    address: str
    type: str
    """The tool's own type name."""
    kind: str
    """The Terraform type that rules are filed under."""
    action: Action | None
    """None when nothing is planned."""
    before: Object | None = None
    after: Object | None = None
    dialect: Dialect = TERRAFORM
    module: str = ""
    sensitive: tuple[Path, ...] = ()
    """Paths that either side marks."""
    replace_paths: tuple[Path, ...] = ()
    create_first: bool = False
    reason: str | None = None
    moved_from: str | None = None
    imported: bool = False
    deposed: str | None = None
    listed: tuple[Path, ...] | None = None
    """Where the provider says the sides differ. Pulumi's sides are not comparable elsewhere."""
    live: Object | None = None
    """Pulumi's old outputs, when `before` holds old inputs."""
    last_inputs: Object | None = None
    """What the Pulumi program said last time."""
    computed: tuple[str, ...] = ()
    """Outputs that Pulumi works out again."""
    defaulted: tuple[str, ...] = ()
    """Inputs that Pulumi's provider filled in."""
    side_effects: tuple[SideEffect, ...] = ()
    """What the step does beyond its values. Any of these rules out noise."""
    references: dict[str, list[str]] | None = None
    """Dependencies by attribute, where the plan has them resource by resource. The key "" has all of them."""
    provider: str = ""
    """The reference to Pulumi's provider resource."""
    location: Location | None = None
    is_cut: bool = False
    """Lines of its text are missing or cannot be read, so even what changes may not be here."""
    is_masked: bool = False
    """A log or a person has blotted out values in its text, so two that read alike may differ."""
    respaced: tuple[Path, ...] = ()
    """Strings whose sides differ in white space that the text does not show. The values have made-up spacing."""
    trimmed: tuple[Path, ...] = ()
    """Multi-line strings, which the text shows without the white space at their ends."""

    @property
    def block(self) -> str:
        """The address of what the code declares. Instances share it."""
        return self.dialect.block_of(self.address)

    @property
    def values(self) -> Object:
        return self.after or self.before or {}

    def is_trimmed(self, path: Path) -> bool:
        """Whether the value at a path is, holds or lies in a multi-line string of a text plan."""
        return any(overlap(names_in(path), names_in(each)) for each in self.trimmed)

    def get(self, name: str) -> Value:
        """A known, non-empty attribute by its Terraform name: the planned value, or else the current one."""
        for side in (self.after, self.before, self.live):
            if side and (value := names.field(side, name)) and isinstance(value, (str, int, list, dict)):
                return value
        return None

    def texts_at(self, path: str) -> list[str]:
        """The strings that an attribute is or lists. The path may go on into blocks, as in `action.target`."""
        first, *steps = path.split(".")
        found = as_list(self.get(first))
        for step in steps:
            found = [item for block in found for item in names.members(block, step)]
        return [each for each in found if type(each) is str and each]

    def is_named(self, step: str | int, *wanted: str) -> bool:
        """Whether a step of a path has one of these Terraform names."""
        return isinstance(step, str) and any(map(wanted.__contains__, self.dialect.terraform_names(step)))


class Block(Struct, kw_only=True):
    """What a Terraform plan records of a resource block."""

    expressions: Object = {}
    depends_on: list[str] = []
    provider: str = ""
    repetition: list[Object] = []
    """The `count` or `for_each` expression."""


class Module(Struct, kw_only=True):
    source: str = ""
    call: Block = field(default_factory=Block)
    """The `module` block in the parent."""
    outputs: Object = {}


class Configuration(Struct, kw_only=True):
    """Keys are addresses without instance keys; the root module's is ""."""

    blocks: dict[str, Block] = {}
    modules: dict[str, Module] = {}
    providers: dict[str, Object] = {}


class Problem(Struct):
    kind: Literal["error", "warning", "setting", "drift"]
    message: str
    address: str | None = None


class Stash(Struct, kw_only=True):
    """Secrets from outside a plan's `changes`, `drift` and `outputs`."""

    secrets: list[Value] = []
    """Marked values."""
    unmarked: list[tuple[str, Object]] = []
    """Kinds and values in which a name may reveal a secret."""


def damaged(error: Exception) -> PlandiffError:
    """Unchanged resources are decoded late, so that is when damage inside them shows."""
    return PlandiffError(f"the JSON is damaged ({error}). Write the plan again.")


class Plan(Stash, kw_only=True):
    dialect: Dialect = TERRAFORM
    name: str | None = None
    timestamp: str | None = None
    errored: bool = False
    partial: bool = False
    drift_unchecked: bool = False
    from_text: TextForm | None = None
    changes: list[Resource] = []
    drift: list[Resource] = []
    outputs: list[Resource] = []
    """Each has one attribute, named after the output."""
    invocations: list[str] = []
    deferred: list[tuple[str, str]] = []
    """Address and reason."""
    problems: list[Problem] = []
    unchanged_count: int = 0
    unchanged_kinds: list[str] = []
    unchanged: Callable[[str], list[Resource]] = lambda kind: []
    """The unchanged resources of one kind. Most are never asked for, so they are decoded on demand."""
    refreshed: Callable[[str], list[Resource]] = lambda kind: []
    """The resources of one kind, in a run that only refreshes and so has no entry for them among its changes."""
    unchanged_arns: Callable[[], Iterable[tuple[str, Value]]] = list
    """The kind and `arn` of each unchanged resource, without decoding the rest of it."""
    configuration: Configuration = field(default_factory=Configuration)
    schemas: Schemas = {}
    """The providers' schemas, where they are at hand."""
    variables: Object = {}
    provider_setting: Callable[[Resource, str], Value] = lambda resource, name: None
    """A setting of the provider that manages a resource, by its Terraform name."""
    unreported: list[Callable[[], Stash]] = []
    """These search the unchanged resources and the state for secrets, which takes long in a large plan."""
    by_kind: dict[str, list[Resource]] = {}
    by_value: dict[tuple[str, ...], dict[tuple[str, bytes], list[Resource]]] = {}

    def of_kind(self, kind: str) -> list[Resource]:
        """Every managed resource of one kind, changing or not."""
        if kind not in self.by_kind:
            changing = [each for each in self.changes if each.kind == kind and each.action != "read"]
            try:
                self.by_kind[kind] = changing + self.unchanged(kind)
            except (DecodeError, UnicodeError) as error:
                raise damaged(error) from None
        return self.by_kind[kind]

    def with_value(self, kind: str, attribute: str, value: Value, also: Object | None = None) -> list[Resource]:
        """The resources of one kind whose attribute is, or lists, this string, and that have the values of `also`."""
        if type(value) is not str:
            return []
        also = also or {}
        if (index := self.by_value.get((kind, attribute, *also))) is None:
            index = self.by_value[kind, attribute, *also] = {}
            for each in self.of_kind(kind):
                others = identity([each.get(name) for name in also])
                for own in dict.fromkeys(each.texts_at(attribute)):
                    index.setdefault((own, others), []).append(each)
        return index.get((value, identity(list(also.values()))), [])

    def block(self, resource: Resource) -> Block | None:
        blocks = self.configuration.blocks
        return blocks.get(resource.block) if blocks else None

    def configures(self, resource: Resource, attribute: str | int) -> bool | None:
        """Whether the user's code sets a top-level attribute; None if the plan does not say."""
        if attribute in resource.computed or attribute in resource.defaulted:
            return False
        if resource.references is not None:
            return attribute in resource.references or attribute in (resource.last_inputs or ()) or None
        block = self.block(resource)
        return None if block is None else attribute in block.expressions
