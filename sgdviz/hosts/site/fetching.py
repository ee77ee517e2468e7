"""Fetches what the site bundles from its makers, at pinned versions, and keeps it in a cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from sgdviz.common.errors import InputError

#: By npm package and version: the file's SHA-256.
_FROM_NPM = {
    "pyodide@314.0.8": "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "katex@0.19.9": "adcc3e23d36757482cd9ff7778458710938cac51a7d0c8991fbc643e2afe3cf4",
}
#: The same for wheels, which must suit that Pyodide.
_FROM_PIP = {
    "annotated_types==0.9.0": "aaec44242fa1ca64010f6ee8b9f5c19108ad9d0ffed1bdf51a6676c639261ed0",
    "cachetools==8.0.5": "bfde872a3964b249d4d8ff61a426010e44b2fa95c1984685831f84ceb678dca6",
    "chardet==7.8.0": "e3cb7e2dd1522269dc1ac66be97f7c15275d302d08038e43d1cf605fbc63bd11",
    "et_xmlfile==2.0.0": "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa",
    "numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "openpyxl==3.1.5": "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2",
    "pydantic==2.14.4": "653a2ad9f6d8858529c77c72717d0ea991d6c6837fe683246b2f4b2bbfc3fadc",
    "pydantic_core==2.50.5": "b2910ec0fa5aeb9bef70156f2b79f4783978fdcfaa7b2f1b5d1814458d2e79a1",
    "segno==1.6.6": "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7",
    "typing_extensions==4.16.0": "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
    "typing_inspection==0.4.5": "bc210535442b39e1bf2805e0c7a17dfd6a4ace760c84c7f7d16245d23a6b1c39",
}
_PIP_OPTIONS = "--only-binary :all: --platform pyemscripten_2026_0_wasm32 --python-version 3.14"


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sgdviz"


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise InputError("site", f"Building the site needs {name}; install Node.js, which brings it.")


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else ""


def _fetched(pins: Mapping[str, str], tool: str, command: Sequence[str]) -> dict[str, Path]:
    """Each file by its package's name. The cache names a file by its digest."""
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)

    def missing() -> list[str]:
        return [pin for pin, digest in pins.items() if _digest(cache / digest) != digest]

    if wanted := missing():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            arguments = [program(tool) if tool == "npm" else sys.executable, *command, *wanted]
            if subprocess.run(arguments, cwd=scratch, capture_output=True).returncode:
                message = (
                    f"{tool} could not fetch {wanted[0]}; check that it is installed and online."
                )
                raise InputError("site", message)
            for file in Path(scratch).iterdir():
                file.replace(cache / _digest(file))
    if wrong := missing():
        message = (
            f"{tool} gave a file for {wrong[0]} that is not the one pinned, so it was not used."
        )
        raise InputError("site", message)
    return {pin.replace("==", "@").split("@")[0]: cache / digest for pin, digest in pins.items()}


def npm_packages() -> dict[str, Path]:
    return _fetched(_FROM_NPM, "npm", ["pack", "--fetch-retries=1"])


def wheels() -> dict[str, Path]:
    download = ["-m", "pip", "download", "--no-deps", "--retries=1", *_PIP_OPTIONS.split()]
    return _fetched(_FROM_PIP, "pip", download)
