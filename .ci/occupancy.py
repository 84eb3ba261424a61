"""Checks that the display's kernels fit beside the iteration kernel, on each architecture that we build for.

Usage: occupancy.py NVCC

Priorities do not preempt, so a kernel that does not fit would make each frame wait for a launch to end.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DISPLAY_KERNELS = "kernels/shade/cuda_tiles.cu"
MULTIPROCESSOR_THREADS = {75: 1024, 80: 2048, 86: 1536, 89: 1536, 90: 2048, 120: 1536}


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          check=False)
    if done.returncode != 0:
        sys.exit(done.stdout)
    return done.stdout


def architectures(nvcc: Path) -> list[int]:
    """Those in CMakeLists.txt that this toolkit knows."""
    lists = re.findall(r"CMAKE_CUDA_ARCHITECTURES (\d.*)\)", (ROOT / "CMakeLists.txt").read_text())
    known = output_of(nvcc, "--list-gpu-code").split()
    return [int(number) for number in re.findall(r"\d+", " ".join(lists)) if f"sm_{number}" in known]


def kernel_needs(nvcc: Path, ptx: Path, architecture: int) -> dict[str, list[str]]:
    """Each kernel's threads in a block, registers and shared bytes."""
    report = output_of(nvcc.with_name("ptxas"), "-v", f"-arch=sm_{architecture}", ptx, "-o", f"{ptx}.cubin")
    needs = {}
    for name, heading in re.findall(r"\.entry (\w+)(.*?)\n{", ptx.read_text(), re.DOTALL):
        threads = re.search(r"\.maxntid (\d+)", heading)
        usage = re.search(rf"'{name}'.*?Used (\d+) registers([^\n]*)", report, re.DOTALL)
        if not threads or not usage:
            sys.exit(f"{name} needs __launch_bounds__")
        shared = re.search(r"(\d+) bytes smem", usage[2])
        needs[name] = [threads[1], usage[1], shared[1] if shared else "0"]
    return needs


def main(compiler: str) -> int:
    nvcc = Path(compiler).resolve()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        calculator, ptx = Path(folder, "occupancy"), Path(folder, "kernels.ptx")
        output_of(nvcc, "-I.", "-cudart=none", ".ci/occupancy.c", "-o", calculator)
        output_of(nvcc, "--ptx", "--fmad=false", "-std=c++17", "-arch=sm_75", "-I.", DISPLAY_KERNELS,
                  "-o", ptx)
        for architecture in architectures(nvcc):
            card = [str(architecture), str(MULTIPROCESSOR_THREADS[architecture])]
            for name, needs in kernel_needs(nvcc, ptx, architecture).items():
                print(f"sm_{architecture} {name}, {needs[0]} threads of {needs[1]} registers: ",
                      end="", flush=True)
                results.append(subprocess.run([calculator, *card, *needs], check=False).returncode == 0)
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
