"""Runs clang-tidy, or clang-cl's syntax check for Windows, on the sources of a configured build.

Usage: clang_checks.py tidy|clang-cl BUILD_DIR WINE_HEADERS [FILE...]

Wine's headers stand in for Microsoft's.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WINDOWS_ONLY = sorted([*ROOT.glob("render/base/win32/*.c"), *ROOT.glob("vs2022/*.c")])
LIBRARY_HEADERS = ["GL", "KHR", "SDL2", "cmocka.h", "mpfr.h", "libpng16", "zlib.h", "zconf.h",
                   "utf8proc.h", "jpeglib.h", "jerror.h", "jmorecfg.h"]
SDL_CONFIG = """#include "SDL_platform.h"
#define HAVE_STDINT_H 1
#define HAVE_STDDEF_H 1
#define HAVE_STDARG_H 1
#define STDC_HEADERS 1
"""
# What Microsoft's math.h has and Wine's lacks. Since SDK 26100 its NAN is a call, so no constant.
MATH_H = """#include_next <math.h>
double fma(double, double, double);
float fmaf(float, float, float);
float _sdk_nan(void);
#undef NAN
#define NAN (_sdk_nan())
"""
# Compiled only by GCC and Clang, for ThreadSanitizer.
NOT_FOR_WINDOWS = ["render/base/posix/", "tests/visible_atomics.c"]

Flags = dict[Path, list[str]]


def flags_by_source(build: Path) -> Flags:
    """The compiler's arguments for each C and C++ file. One that is compiled several ways gets the first."""
    result: Flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.suffix in (".c", ".cpp") and not source.is_relative_to(build):
            words = shlex.split(entry["command"])
            result.setdefault(source, words[1:words.index("-o")])
    # What only other builds compile, such as the fuzzers and the code for no CUDA, borrows these.
    library = [*result[ROOT / "render/base/error.c"], "-DFUZZ_TARGET=fuzz_kfr"]
    for folder in ("app", "kernels", "render", "tests"):
        for source in sorted((ROOT / folder).rglob("*.c")):
            if source not in WINDOWS_ONLY:
                result.setdefault(source, library)
    return result


def stage_headers(folder: Path) -> None:
    """Copies the libraries' headers away from those of Linux."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    system = Path("/usr/include")
    for header in [*(system / name for name in LIBRARY_HEADERS), *system.glob("*-linux-gnu/gmp.h"),
                   *system.glob("*-linux-gnu/jconfig.h")]:
        if header.is_dir():
            shutil.copytree(header, folder / header.name)
        else:
            shutil.copy(header, folder)
    (folder / "SDL2/SDL_config.h").write_text(SDL_CONFIG)
    (folder / "math.h").write_text(MATH_H)


def windows_flags(linux_flags: list[str], staged: Path, wine: Path) -> list[str]:
    flags = ["/std:c17", "/W4", "/WX", "-Wvla", "-Wgnu", "-Wshorten-64-to-32", "-Wformat", "-D_UCRT",
             "-Wno-missing-field-initializers",  # valid C, which MSVC takes in silence
             "-D_CRT_SECURE_NO_WARNINGS", "-D_LONG_LONG_LIMB", "-DZ_HAVE_UNISTD_H=0",
             "-D_Scanf_format_string_impl_=", "-D_InterlockedCompareExchange128=wine_cas128"]
    flags += [flag for flag in linux_flags if flag.startswith(("-D", "-m", f"-I{ROOT}"))
              and not flag.endswith("/msvc")]  # emulated intrinsics, for other compilers
    folders = [staged, staged / "SDL2", staged / "libpng16", wine / "msvcrt", wine / "windows"]
    folders += [Path(after) for flag, after in zip(linux_flags, linux_flags[1:]) if flag == "-isystem"]
    return flags + [f"/imsvc{folder}" for folder in folders]


def make_commands(mode: str, build: Path, wine: Path) -> dict[Path, list[str]]:
    linux = flags_by_source(build)
    staged = build / "windows-headers"
    stage_headers(staged)
    portable = {source: flags for source, flags in linux.items()
                if source.suffix == ".c" and not any(part in str(source) for part in NOT_FOR_WINDOWS)}
    portable.update({source: linux[ROOT / "render/base/error.c"] for source in WINDOWS_ONLY})
    windows = {source: windows_flags(flags, staged, wine) for source, flags in portable.items()}
    if mode == "clang-cl":
        return {source: ["clang-cl-14", "/Zs", *flags, "--", str(source)]
                for source, flags in windows.items()}
    tidied = {source: [*flags, "-Wno-error"] for source, flags in linux.items()}
    # Without the "--", clang-cl takes a path that starts with /w or /U for an option.
    tidied |= {source: ["--driver-mode=cl", *windows[source], "-Wno-error", "--"] for source in WINDOWS_ONLY}
    return {source: ["clang-tidy-14", "--quiet", str(source), "--", *flags]
            for source, flags in tidied.items()}


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, end="", flush=True)
    return done.returncode == 0


def main(mode: str, build: str, wine: str, *only: str) -> int:
    commands = make_commands(mode, Path(build).resolve(), Path(wine))
    wanted = [Path(name).resolve() for name in only]
    chosen = [command for source, command in commands.items() if not wanted or source in wanted]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, chosen))
    print(f"{mode}: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
