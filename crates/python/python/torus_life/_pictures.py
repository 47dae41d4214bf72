"""Pictures and animations, for notebooks and files."""

import base64
import numbers
import os
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from . import _native
from ._pickling import Record
from ._progress import Report
from ._slices import Area

STILLS = ("png", "svg")
FILMS = ("gif", "mp4", "webm")


def one_of(format: str, formats: tuple[str, ...]) -> str:
    if format not in formats:
        raise ValueError(f"format is one of {', '.join(map(repr, formats))}, not {format!r:.60}")
    return format


@dataclass(frozen=True, kw_only=True)
class Picture(Record):
    """What a notebook shows as an image or a film. `format` is such as "png", and `data` is the file."""

    format: str
    data: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, whose name ends in the picture's format."""
        if Path(path).suffix.lower() != f".{self.format}":
            raise ValueError(
                f"{os.fspath(path)!r} does not end in .{self.format}, which is this picture's format"
            )
        Path(path).write_bytes(self.data)

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        if self.format not in FILMS:
            return None
        encoded = base64.b64encode(self.data).decode()
        # Every notebook plays a GIF in HTML, and only some as image/gif.
        if self.format == "gif":
            return f'<img alt="an animation" src="data:image/gif;base64,{encoded}">'
        return f'<video controls loop src="data:video/{self.format};base64,{encoded}"></video>'


@dataclass(frozen=True, kw_only=True)
class Shot:
    """What to draw, and how. The library reads these attributes."""

    format: str
    scale: float | None
    region: Area | None
    theme: str | None
    grid_lines: bool
    hexagons: bool
    zoom_to: Area | None = None
    generations: int = 0
    every: int = 1
    fps: int = 10

    def __post_init__(self) -> None:
        if not isinstance(self.scale, numbers.Real | None):
            raise TypeError(f"scale is a number of pixels, not {self.scale!r:.60}")
        if not isinstance(self.theme, str | None):
            raise TypeError(f"theme is a name such as 'paper', not {self.theme!r:.60}")

    def take(self, blueprint: _native.Blueprint, report: Report | None = None) -> Picture:
        with TemporaryDirectory() as folder:
            path = Path(folder, f"picture.{self.format}")
            _native.draw(blueprint, self, path, report)
            return Picture(format=self.format, data=path.read_bytes())
