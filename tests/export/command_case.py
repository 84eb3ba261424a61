"""What the tests of `render` and `video` share. The program's path is their first argument."""

import glob
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

try:
    import numpy
except ImportError:
    sys.exit(77)

PROGRAM = sys.argv.pop(1)


def needs(tool):
    return unittest.skipUnless(shutil.which(tool), f"{tool} is not installed")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class CommandCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)

    def run_program(self, *words, code=0, **options):
        result = subprocess.run([PROGRAM, *words], capture_output=True, text=True, check=False, **options)
        self.assertEqual(result.returncode, code, result.stderr)
        return result

    def assert_fails_cleanly(self, words, name, cause, code=1, **options):
        Path(name).write_text("earlier")
        before = sorted(os.listdir())
        (line,) = self.run_program(*words, "-o", name, code=code, **options).stderr.splitlines()
        self.assertIn(cause, line)
        self.assertEqual(Path(name).read_text(), "earlier")
        self.assertEqual(sorted(os.listdir()), before)

    def start_until(self, words, pattern, **options):
        process = subprocess.Popen([PROGRAM, *words], stderr=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.kill)
        while not glob.glob(pattern):
            self.assertIsNone(process.poll())
            time.sleep(0.001)
        return process

    def fake_ffmpeg(self, script):
        os.makedirs("bin", exist_ok=True)
        Path("bin/ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        Path("bin/ffmpeg").chmod(0o755)
        return {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}

    def pixels_of(self, path):
        words = ["ffmpeg", "-v", "error", "-xerror", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        pixels = subprocess.run(words, check=True, capture_output=True).stdout
        return numpy.frombuffer(pixels, "u1").astype(float)
