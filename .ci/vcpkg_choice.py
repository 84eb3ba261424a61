"""Configures a project with vs2022/vcpkg.cmake against mock vcpkgs, twice in each situation.

Usage: vcpkg_choice.py [unittest's options]. Git is confined to local files.
"""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Like vcpkg's, it caches its root, folders and options, and bootstraps only if the program is missing.
TOOLCHAIN = """
if(VCPKG_TOOLCHAIN)
  return()
endif()
set(VCPKG_TOOLCHAIN ON)
if(NOT DEFINED Z_VCPKG_ROOT_DIR)
  get_filename_component(mock_root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
  set(Z_VCPKG_ROOT_DIR "${mock_root}" CACHE INTERNAL "")
endif()
if(NOT DEFINED VCPKG_INSTALLED_DIR)
  set(VCPKG_INSTALLED_DIR "${CMAKE_BINARY_DIR}/vcpkg_installed")
endif()
set(VCPKG_INSTALLED_DIR "${VCPKG_INSTALLED_DIR}" CACHE PATH "" FORCE)
set(VCPKG_INSTALL_OPTIONS "${VCPKG_INSTALL_OPTIONS}" CACHE STRING "" FORCE)
if(NOT EXISTS "${Z_VCPKG_ROOT_DIR}/vcpkg")
  execute_process(COMMAND "${Z_VCPKG_ROOT_DIR}/bootstrap-vcpkg.sh")
endif()
execute_process(COMMAND "${Z_VCPKG_ROOT_DIR}/vcpkg" install --vcpkg-root "${Z_VCPKG_ROOT_DIR}"
                "--x-install-root=${VCPKG_INSTALLED_DIR}" ${VCPKG_INSTALL_OPTIONS})
"""
PROGRAM = """#!/bin/sh
if [ "$1" = version ]; then
    echo "vcpkg package management program version DATE-0123abc"
else
    printf '%s\\n' DATE "$@" >"$MOCK_LOG"
fi
"""
BOOTSTRAP = '#!/bin/sh\ncd "$(dirname "$0")" && cp program vcpkg\n'
PROJECT = "cmake_minimum_required(VERSION 3.22)\nproject(Mock NONE)\n"
DATES = ["2024-01-01", "2026-01-01", "2026-06-01"]  # of three commits; the second is the baseline


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


class Choice(unittest.TestCase):
    def setUp(self) -> None:
        self.top = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.top)
        self.upstream = self.top / "upstream"
        self.checkout = self.top / "First Last/mandelscope"
        self.private = self.top / "drive/mandelscope-vcpkg"
        self.environment = {
            "PATH": os.environ["PATH"], "MOCK_LOG": str(self.top / "log"),
            "LOCALAPPDATA": str(self.top / "First Last/Local"), "SystemDrive": str(self.top / "drive"),
            "GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"url.{self.upstream}.insteadOf",
            "GIT_CONFIG_VALUE_0": "https://github.com/microsoft/vcpkg"}
        self.git("init", str(self.upstream))
        write(self.upstream / ".vcpkg-root", "")
        write(self.upstream / "scripts/buildsystems/vcpkg.cmake", TOOLCHAIN)
        write(self.upstream / "bootstrap-vcpkg.sh", BOOTSTRAP)
        self.commits = [self.commit(date) for date in DATES]
        shutil.copytree(ROOT / "vs2022", self.checkout / "vs2022")
        write(self.checkout / "CMakeLists.txt", PROJECT)
        self.set_baseline(self.commits[1])

    def git(self, *words: str) -> str:
        command = ["git", "-c", "user.name=mock", "-c", "user.email=mock@invalid", *words]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def commit(self, date: str) -> str:
        write(self.upstream / "program", PROGRAM.replace("DATE", date))
        write(self.upstream / "scripts/vcpkg-tool-metadata.txt", f"VCPKG_TOOL_RELEASE_TAG={date}\n")
        self.git("-C", str(self.upstream), "add", ".")
        self.git("-C", str(self.upstream), "commit", "-m", date)
        return self.git("-C", str(self.upstream), "rev-parse", "HEAD")

    def set_baseline(self, commit: str) -> None:
        write(self.checkout / "vcpkg.json", json.dumps({"builtin-baseline": commit}))

    def users_clone(self, name: str, commit: str, *options: str) -> Path:
        root = self.top / name
        self.git("clone", *options, self.upstream.as_uri(), str(root))
        self.git("-C", str(root), "checkout", commit)
        self.environment["VCPKG_ROOT"] = str(root)
        return root

    def configure(self) -> "subprocess.CompletedProcess[str]":
        (self.top / "log").unlink(missing_ok=True)
        command = ["cmake", "-S", str(self.checkout), "-B", str(self.checkout / "out"), "-G", "Ninja",
                   "--toolchain", str(self.checkout / "vs2022/vcpkg.cmake")]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)

    def expect(self, root: Path, date: str = DATES[1]) -> dict[str, str]:
        """Checks which vcpkg installs the libraries, in two runs, and returns its --NAME=VALUE options."""
        logs = []
        for _ in range(2):
            done = self.configure()
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            logs.append((self.top / "log").read_text().splitlines())
        words = logs[0]
        self.assertEqual(words, logs[1])
        self.assertEqual((words[0], words[words.index("--vcpkg-root") + 1]), (date, str(root)))
        options = dict(word.split("=", 1) for word in words if "=" in word)
        self.assertNotIn(" ", options["--x-install-root"])
        return options

    def test_with_no_vcpkg_it_clones_one_and_then_needs_no_network(self) -> None:
        write(self.private / "vcpkg.partial/.git/HEAD", "left by an interrupted clone")
        self.expect(self.private / "vcpkg")
        shutil.rmtree(self.upstream)
        self.expect(self.private / "vcpkg")

    def test_visual_studios_copy_is_passed_over(self) -> None:
        shutil.rmtree(self.users_clone("bundled", self.commits[2]) / ".git")
        self.expect(self.private / "vcpkg")

    def test_a_clone_that_has_fetched_but_not_pulled_is_left_alone(self) -> None:
        root = self.users_clone("old", self.commits[0])
        self.expect(self.private / "vcpkg")
        self.assertEqual(self.git("-C", str(root), "rev-parse", "HEAD"), self.commits[0])

    def test_a_shallow_clone_is_passed_over(self) -> None:
        self.users_clone("shallow", self.commits[2], "--depth", "2")
        self.expect(self.private / "vcpkg")

    def test_a_users_clone_is_honoured_and_its_old_program_replaced(self) -> None:
        root = self.users_clone("own", self.commits[2])
        write(root / "vcpkg", PROGRAM.replace("DATE", DATES[0]))
        self.expect(root, DATES[2])
        self.assertFalse((self.private / "vcpkg").exists())

    def test_a_users_clone_under_a_space_builds_elsewhere(self) -> None:
        options = self.expect(self.users_clone("First Last/vcpkg", self.commits[1]))
        for name in ("--x-buildtrees-root", "--x-packages-root", "--downloads-root"):
            self.assertEqual(Path(options[name]).parent, self.private)

    def test_the_root_of_an_earlier_run_is_forgotten(self) -> None:
        self.expect(self.users_clone("own", self.commits[2]), DATES[2])
        del self.environment["VCPKG_ROOT"]
        self.expect(self.private / "vcpkg")

    def test_the_private_clone_follows_the_baseline(self) -> None:
        self.expect(self.private / "vcpkg")
        self.set_baseline(self.commit("2027-01-01"))
        self.expect(self.private / "vcpkg", "2027-01-01")

    def test_a_failed_clone_says_so_and_is_tried_again(self) -> None:
        away = self.upstream.rename(self.top / "away")
        self.assertIn("Cannot get vcpkg", self.configure().stderr)
        away.rename(self.upstream)
        self.expect(self.private / "vcpkg")

    def test_a_folder_that_cannot_be_made_is_passed_over(self) -> None:
        write(self.top / "drive", "a file")
        self.assertIn("MANDELSCOPE_VCPKG_DIR", self.configure().stderr)
        self.environment["MANDELSCOPE_VCPKG_DIR"] = str(self.top / "chosen")
        self.expect(self.top / "chosen/vcpkg")


if __name__ == "__main__":
    unittest.main()
