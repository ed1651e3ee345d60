"""Many paths at once."""

from collections.abc import Iterable

from analyzer.model.values import Path


class PathSet:
    """Answers `values.overlap` for all its paths in the time that one takes."""

    __slots__ = ("above", "paths")

    def __init__(self, paths: Iterable[Path]) -> None:
        self.paths = set(paths)
        self.above = {path[:length] for path in self.paths for length in range(len(path))}

    def overlaps(self, path: Path) -> bool:
        if path in self.above:
            return True
        while path and path not in self.paths:
            path = path[:-1]
        return path in self.paths
