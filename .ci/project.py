"""Checks the Visual Studio files against the code, and the code against the project's layout rules.

Usage: project.py BUILD_DIR, a configured Ninja build.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
# From the bottom of the stack to its top. A file includes only from its own folder and those before it.
STACK = [
    "kernels/", "kernels/number/", "kernels/formula/", "kernels/iterate/", "kernels/shade/",
    "kernels/reference/",
    "render/base/", "render/view/", "render/device/", "render/reference/", "render/engine/", "render/colour/",
    "render/find/", "render/formats/", "render/tour/", "render/store/", "render/display/",
    "render/export/",
    "app/explorer/", "app/panels/", "app/window/", "app/commands/", "tests/",
]
SOURCE_FOLDERS = ("kernels", "render", "app")
PLATFORM_FOLDERS = ("render/base/posix/", "render/base/win32/")
PLATFORM_HEADER = re.compile(r"#include <(unistd|dirent|pthread|fcntl|strings|windows|io|sys/\w+)\.h>")
NOT_IN_MSVC = re.compile(r"\b(_Complex|long double|aligned_alloc)\b|<(stdatomic|threads)\.h>")
COMPILER_WRAPPERS = ("kernels/portable.h", "tests/visible_atomics.c")
GNU_ONLY = re.compile(r"\b(__attribute__|__int128|__builtin_\w+)")

Faults = Iterator[str]


def code_files(*folders: str) -> list[Path]:
    return [path for folder in folders for path in sorted((ROOT / folder).rglob("*"))
            if path.suffix in (".c", ".h", ".cpp", ".cu")]


def rank_of(name: str) -> int:
    """A folder that is not listed counts as above all others, so nothing may include from it."""
    holders = [folder for folder in STACK if name.startswith(folder)]
    return STACK.index(max(holders, key=len)) if holders else len(STACK)


def check_code() -> Faults:
    for path in code_files(*SOURCE_FOLDERS, "tests"):
        name = path.relative_to(ROOT).as_posix()
        code = re.sub(r"//.*", "", path.read_text())
        for header in re.findall(r'#include "([\w.]+/[^"]*)"', code):
            if not header.startswith("assets/") and rank_of(header) > rank_of(name):
                yield f"{name} includes {header}, which is up the stack"
        patterns = [] if name.startswith(PLATFORM_FOLDERS) else [PLATFORM_HEADER, NOT_IN_MSVC]
        if name not in COMPILER_WRAPPERS and not re.search(r"_MSC_VER|__GNUC__", code):
            patterns.append(GNU_ONLY)
        for pattern in patterns:
            if found := pattern.search(code):
                yield f"{name} uses {found[0]}, which is not portable"


def check_presets() -> Faults:
    options = (ROOT / "CMakeLists.txt").read_text()
    features = json.loads((ROOT / "vcpkg.json").read_text())["features"]
    for preset in json.loads((ROOT / "CMakePresets.json").read_text())["configurePresets"]:
        variables = preset.get("cacheVariables", {})
        for name in variables:
            if name.startswith("MANDELSCOPE_") and f"({name} " not in options:
                yield f"preset {preset['name']} sets {name}, which is no option"
        for feature in variables.get("VCPKG_MANIFEST_FEATURES", "").replace(";", " ").split():
            if feature not in features:
                yield f"preset {preset['name']} asks for {feature}, which vcpkg.json lacks"
        if not Path(preset.get("toolchainFile", "${sourceDir}").replace("${sourceDir}", str(ROOT))).exists():
            yield f"preset {preset['name']} names a missing toolchain file"


def check_launch_entries(build: Path) -> Faults:
    rules = (build / "build.ninja").read_text()
    options = (ROOT / "app/commands/options.c").read_text()
    for entry in json.loads((ROOT / "launch.vs.json").read_text())["configurations"]:
        if f"\nbuild {entry['projectTarget'].removesuffix('.exe')}: " not in rules:
            yield f"launch entry '{entry['name']}' names no program of ours"
        for word in entry.get("args", []):
            if word.startswith("--") and f'{{"{word[2:]}",' not in options:
                yield f"launch entry '{entry['name']}' passes {word}, which is no option"
            if word.startswith("assets/") and not (ROOT / word).exists():
                yield f"launch entry '{entry['name']}' opens {word}, which is missing"


def natvis_expressions(visualiser: ElementTree.Element) -> Iterator[str]:
    for element in visualiser.iter():
        tag, text = element.tag.split("}")[1], element.text or ""
        found = re.findall(r"{(.*?)}", text) if tag == "DisplayString" else [text.strip()]
        found += [element.get("Condition", ""), element.get("Expression", "")]
        yield from (re.sub(r",\w+$", "", expression) for expression in found if expression)


def natvis_as_c(visualiser: ElementTree.Element) -> str:
    """A C file that evaluates each expression on the type, with members spelt out and intrinsics as 1.0."""
    name = visualiser.attrib["Name"]
    headers = [path for path in code_files(*SOURCE_FOLDERS) if f"}} {name};" in path.read_text()]
    lines = ["#include <stdio.h>", "#include <mpfr.h>", *(f'#include "{path}"' for path in headers[:1])]
    lines.append(f"void show(const {name} *self) {{")
    for expression in natvis_expressions(visualiser):
        for intrinsic in visualiser.iterfind("{*}Intrinsic"):
            expression = expression.replace(intrinsic.attrib["Name"] + "()", "1.0")
        members = re.sub(r"(?<![\w.])(?!(?:int|double)\b)[A-Za-z_]\w*", r"self->\g<0>", expression)
        lines.append(f"(void)({members});")
    return "\n".join([*lines, "}"])


def check_natvis() -> Faults:
    command = ["cc", "-fsyntax-only", f"-I{ROOT}", "-I/usr/include/SDL2", "-DREAL_TYPE=REAL_PAIR", "-xc", "-"]
    for visualiser in ElementTree.parse(ROOT / "vs2022/mandelscope.natvis").getroot():
        source = natvis_as_c(visualiser)
        done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            yield f"the natvis entry for {visualiser.attrib['Name']} does not fit the code:\n{done.stderr}"


def main(build: str) -> int:
    ElementTree.parse(ROOT / "vs2022/mandelscope.manifest")
    faults = [*check_code(), *check_presets(), *check_launch_entries(Path(build)), *check_natvis()]
    print("\n".join(faults) or "The layout, presets, launch entries and natvis agree with the code.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
