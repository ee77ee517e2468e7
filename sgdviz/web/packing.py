"""A scene as bytes: the length of a JSON header, the header, then the arrays that it refers to."""

import dataclasses
import json
import math
import struct
import weakref
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sgdviz.drawing.layers import Dots
from sgdviz.drawing.palette import DARK, INK, MUTED, PAPER
from sgdviz.drawing.scene import Scene

_HIDDEN = 65535  # The code for a dot that is outside its window, or has diverged.
_PLAIN, _ROWS = (str, int, type(None)), (list, tuple)
_PACKED: weakref.WeakKeyDictionary[Scene, bytes] = weakref.WeakKeyDictionary()


class _Packer:
    def __init__(self) -> None:
        self.body = bytearray()
        #: Named by content, so equal arrays travel once and an unchanged backdrop can be told.
        self.offsets: dict[str, int] = {}

    def _array(self, values: NDArray[Any], **more: Any) -> dict[str, Any]:
        raw = values.tobytes()
        name = f"{zlib.crc32(raw):x}-{len(raw)}-{zlib.adler32(raw):x}"
        if name not in self.offsets:
            self.offsets[name] = len(self.body)
            self.body += raw + bytes(-len(raw) % 8)
        return {"$": name, "type": values.dtype.type.__name__, "shape": values.shape, **more}

    def _numbers(self, values: NDArray[Any]) -> dict[str, Any]:
        if values.dtype == np.uint8:
            return self._array(values)
        if values.dtype.kind != "f":
            return self._array(values.astype(np.int32))
        # float32 is finer than any screen, unless the numbers lie close together far from zero.
        low, high = (f.reduce(values, None, initial=np.nan) for f in (np.fmin, np.fmax))
        size = max(abs(low), abs(high))
        is_fine = not values.size or (high - low > 1e-3 * size and 1e-25 < size < 1e35)
        return self._array(values.astype(np.float32 if is_fine else np.float64))

    def _codes(self, values: NDArray[Any], low: float, high: float) -> dict[str, Any]:
        unit = (high - low) / (_HIDDEN - 1)
        codes = (values - low) / unit + 0.5
        codes[~((codes >= 0) & (codes < _HIDDEN))] = _HIDDEN
        return self._array(codes.astype(np.uint16), low=low, unit=unit)

    def pack(self, value: Any, is_top: bool = False) -> Any:
        # A page has some two thousand parts, so the commonest kinds come first.
        if isinstance(value, _PLAIN):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if isinstance(value, _ROWS):
            return [self.pack(part) for part in value]
        if isinstance(value, Mapping):
            return {key: self.pack(part) for key, part in value.items()}
        if isinstance(value, np.generic):
            return self.pack(value.item())
        if isinstance(value, Scene) and not is_top:
            value = pack_scene(value)
        if isinstance(value, bytes):
            value = np.frombuffer(value, np.uint8)
        if callable(value):  # What makes a file stays with the host.
            return None
        if isinstance(value, np.ndarray):
            return self._numbers(value)
        if not dataclasses.is_dataclass(value):
            return self.pack(list(value))
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, Dots) and value.window:
            for name, (low, high) in zip("xyz", value.window, strict=False):
                fields[name] = self._codes(fields[name], low, high)
        return self.pack(fields | {"kind": type(value).__name__})


@np.errstate(all="ignore")
def pack(content: object) -> bytes:
    """A scene, or any nest of dataclasses, dictionaries, lists and arrays."""
    packer = _Packer()
    theme = {"dark": DARK, "ink": INK, "muted": MUTED, "paper": PAPER}
    packed = {
        "content": packer.pack(content, is_top=True),
        "offsets": packer.offsets,
        "theme": theme,
    }
    header = json.dumps(packed, separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-(len(header) + 4) % 8)
    return struct.pack("<I", len(header)) + header + packer.body


def pack_scene(scene: Scene) -> bytes:
    """Visitors who share a scene share its bytes too."""
    if scene not in _PACKED:
        _PACKED[scene] = pack(scene)
    return _PACKED[scene]
