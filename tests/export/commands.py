"""`render` and `video` as a user runs them, judged by other programs.

Usage: commands.py MANDELSCOPE with-exr|without-exr
"""

import filecmp
import json
import os
import resource
import select
import shutil
import signal
import sys
import unittest
from pathlib import Path

from command_case import PROGRAM, CommandCase, needs, numpy, output_of

HAS_EXR = sys.argv.pop(1) == "with-exr"
VIEW = ["--re", "0", "--im", "1", "--zoom", "1e12", "--iterations", "200", "--devices", "cpu"]
POSTER = ["render", *VIEW, "--size", "4100x390"]  # seven bands
VIDEO = ["video", *VIEW, "--zoom", "99", "--size", "48x32", "--fps", "7", "--seconds", "9"]  # two segments
VIDEO += ["--samples", "1", "--encoder", "software"]
PATIENCE = 120  # seconds, after which a process counts as hung

needs_exr = unittest.skipUnless(HAS_EXR, "this build has no OpenEXR")


def heed_hangup():
    """Undoes a nohup that the tests may run under."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


class Commands(CommandCase):
    def test_numpy_reads_the_counts(self):
        for limit, kind in ("100", "<u4"), ("5000000000", "<u8"):
            view = ["--re", "1", "--im", "0", "--zoom", "2", "--escape-radius", "2", "--iterations", limit]
            self.run_program("render", *view, "--devices", "cpu", "--size", "3x1", "-o", "counts.npy")
            counts = numpy.load("counts.npy")
            self.assertEqual(counts.dtype, kind)
            self.assertEqual(counts.tolist(), [[0, 3, 1]])  # c = -1, 1 and 3

    @needs("pngcheck")
    def test_pngcheck_accepts_the_pictures(self):
        for size, bits in ("1x1", 8), ("131x70", 8), ("131x70", 16):
            self.run_program("render", *VIEW, "--size", size, "--bits", str(bits), "-o", "picture.png")
            self.assertIn(f"{size}, {3 * bits}-bit RGB", output_of("pngcheck", "picture.png"))

    @needs_exr
    @needs("exrheader")
    def test_openexr_reads_the_raw_channels(self):
        # The first limit is the greatest whose biased count is not the mark of the interior.
        for limit, channel in (2**32 - 1026, "N, 32-bit"), (2**32 - 1025, "N1, 32-bit"):
            self.run_program("render", *VIEW, "--iterations", str(limit), "--size", "71x50", "-o", "raw.exr")
            header = output_of("exrheader", "raw.exr")
            for text in channel, "NF, 32", "DEX, 32", "IterationsBias (type int): 1024", f'"{limit}"':
                self.assertIn(text, header)
            # The C++ library decodes every pixel, and writes them again.
            output_of("exrstdattr", "-owner", "test", "raw.exr", "copy.exr")
            self.run_program("render", "copy.exr", "-o", "copy.npy")
            self.run_program("render", "raw.exr", "--size", "71x50", "--devices", "cpu", "-o", "fresh.npy")
            numpy.testing.assert_array_equal(numpy.load("copy.npy"), numpy.load("fresh.npy"))

    @needs("ffmpeg")
    @needs_exr
    @needs("exrstdattr")
    def test_an_exr_shows_the_colours_of_the_png(self):
        def pixels_of(*source):
            output_of("ffmpeg", "-y", *source, "-f", "rawvideo", "-pix_fmt", "rgb24", "pixels")
            return numpy.fromfile("pixels", numpy.uint8).astype(int)

        for name in "picture.png", "picture.exr":
            self.run_program("render", *VIEW, "--size", "71x50", "--samples", "3", "-o", name)
        # ffmpeg 5.1 cannot read past a long attribute.
        output_of("exrstdattr", "-string", "KallesFraktaler2+", "none", "picture.exr", "short.exr")
        light = pixels_of("-apply_trc", "iec61966_2_1", "-i", "short.exr")
        numpy.testing.assert_allclose(light, pixels_of("-i", "picture.png"), atol=2)

    @unittest.skipIf(HAS_EXR, "this build has OpenEXR")
    def test_a_build_without_openexr_says_so(self):
        self.assert_fails_cleanly(["render", *VIEW], "out.exr", "install OpenEXR", code=2)

    @needs_exr
    @needs("exrmaketiled")
    def test_a_tiled_exr_reads_as_its_scan_lines_do(self):
        self.run_program("render", *VIEW, "--size", "71x150", "-o", "lines.exr")
        output_of("exrmaketiled", "-t", "32", "24", "lines.exr", "tiles.exr")
        for name in "lines", "tiles":
            self.run_program("render", f"{name}.exr", "-o", f"{name}.npy")
        self.assertEqual(Path("tiles.npy").read_bytes(), Path("lines.npy").read_bytes())

    @needs_exr
    def test_a_damaged_exr_is_bad_input(self):
        self.run_program("render", *VIEW, "--size", "71x50", "-o", "raw.exr")
        whole = Path("raw.exr").read_bytes()
        for size in 0, 50, len(whole) - 100:
            Path("raw.exr").write_bytes(whole[:size])
            self.assert_fails_cleanly(["render", "raw.exr"], "out.png", "raw.exr", code=2)

    def test_frames_get_their_folder(self):
        self.run_program(*VIDEO, "--seconds", "0.3", "-o", "new/frames/zoom%02d.png")
        self.assertEqual(sorted(os.listdir("new/frames")), ["zoom00.png", "zoom01.png"])

    @needs("mpirun")
    @needs("ffmpeg")
    def test_mpirun_shares_the_work(self):
        mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", PROGRAM]
        for words, extension in (POSTER, "npy"), (VIDEO, "mp4"):
            output_of(*mpirun, *words, "--shard", "auto", "-o", f"shared.{extension}")
            report = json.loads(self.run_program(*words, "--json", "-o", f"shared.{extension}").stdout)
            self.assertEqual(report["samples"], 0)
            self.run_program(*words, "-o", f"whole.{extension}")
            self.assertTrue(filecmp.cmp(f"shared.{extension}", f"whole.{extension}", shallow=False))

    def test_a_killed_render_resumes(self):
        words = [*POSTER, "--work-dir", "work", "-o", "resumed.npy"]
        process = self.start_until(words, "work/*-000000.part")
        process.kill()
        process.communicate()
        report = json.loads(self.run_program(*words, "--json").stdout)
        self.run_program(*POSTER, "-o", "whole.npy")
        self.assertTrue(filecmp.cmp("resumed.npy", "whole.npy", shallow=False))
        self.assertEqual(sorted(os.listdir()), ["resumed.npy", "whole.npy"])
        if process.returncode != 0:  # on a busy machine it may have finished first
            self.assertLess(report["samples"], 4100 * 390)

    @needs("ffmpeg")
    def test_ctrl_c_leaves_nothing(self):
        endless = (["render", *VIEW, "--size", "4100x1000000"], "png"), ([*VIDEO, "--seconds", "9999"], "mp4")
        for words, extension in endless:
            out = Path(f"out.{extension}")
            out.write_text("earlier")
            aside = "out.mp4.parts/*0.part" if extension == "mp4" else "*-part-*"
            process = self.start_until([*words, "-o", out], aside)
            process.send_signal(signal.SIGINT)
            self.assertIn("cancelled", process.communicate()[1])
            self.assertEqual(process.returncode, 1)
            self.assertEqual((os.listdir(), out.read_text()), ([out.name], "earlier"))
            out.unlink()

    def test_a_hung_ffmpeg_is_ended_with_its_children(self):
        # The pipe that the child and its own child hold comes to its end only when both have ended.
        hang = "exec 3>alive; sleep 1000 & touch hung; wait"
        encode = 'for last; do :; done; cat >"${last#file:}"'
        os.mkfifo("alive")
        for number, script in (
            (signal.SIGINT, hang),
            (signal.SIGTERM, f"cat >/dev/null; {hang}"),
            (signal.SIGHUP, f'case "$*" in *rawvideo*) {encode};; *) {hang};; esac'),
            (signal.SIGTERM, f'case "$*" in *rawvideo*) {encode};; *) cat >/dev/null; {hang};; esac'),
        ):
            with open(os.open("alive", os.O_RDONLY | os.O_NONBLOCK), "rb") as alive:
                words = [*VIDEO, "--size", "128x72", "-o", "out.mp4"]
                env = self.fake_ffmpeg(script)
                process = self.start_until(words, "hung", env=env, preexec_fn=heed_hangup)
                process.send_signal(number)
                (line,) = process.communicate(timeout=PATIENCE)[1].splitlines()
                self.assertIn("cancelled", line)
                self.assertEqual(process.returncode, 1)
                self.assertTrue(select.select([alive], [], [], PATIENCE)[0])
            os.remove("hung")
            self.assertEqual(sorted(os.listdir()), ["alive", "bin"])

    def test_a_full_disk_spares_the_earlier_file(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

        for name in ["out.png", "out.npy"] + ["out.exr"] * HAS_EXR:
            words = ["render", *VIEW, "--size", "200x100"]
            self.assert_fails_cleanly(words, name, "File too large", preexec_fn=limit_files)

    def test_trouble_with_ffmpeg_is_named(self):
        self.assert_fails_cleanly(VIDEO, "out.mp4", "needs ffmpeg", env={**os.environ, "PATH": ""})
        large = [*VIDEO, "--size", "128x72"]  # more than a pipe holds
        for script, cause in (
            ("echo No space left >&2; exit 1", "No space left"),
            ("exit 0", "ffmpeg"),
            ("cat >/dev/null", "wrote nothing"),
        ):
            self.assert_fails_cleanly(large, "out.mp4", cause, env=self.fake_ffmpeg(script))

    @needs("ffmpeg")
    def test_a_jpeg_is_the_png_opens_again_and_joins_from_shards(self):
        still = ["render", *VIEW, "--size", "4100x140"]  # three bands
        for words in ["-o", "a.png"], ["-o", "a.jpg"], ["--shard", "1/2", "-o", "b.jpg"], ["-o", "b.jpg"]:
            self.run_program(*still, *words)
        self.assertLess(numpy.std(self.pixels_of("a.jpg") - self.pixels_of("a.png")), 2)
        self.assertTrue(filecmp.cmp("a.jpg", "b.jpg", shallow=False))
        self.assertEqual(self.run_program("info", "a.jpg").stdout, self.run_program("info", "a.png").stdout)
        self.assert_fails_cleanly([*still, "--size", "65501x1"], "out.jpg", "65500", code=2)
        self.assert_fails_cleanly([*still, "--quality", "9"], "out.png", ".jpg only", code=2)

    @needs("pngcheck")
    def test_a_size_on_paper_is_recorded(self):
        for size in "2.54x1,27cm", "25.4 mm x 0.5 in", '1X.5"':
            self.run_program("render", *VIEW, "--size", size, "--dpi", "72", "-o", "a.png")
            self.assertRegex(output_of("pngcheck", "-v", "a.png"), r"(?s)72 x 36 image.*\(72 dpi\)")
        self.run_program("render", *VIEW, "--size", "0.1x0.1in", "-o", "a.jpg")
        self.assertEqual(Path("a.jpg").read_bytes()[13:18], bytes([1, 1, 44, 1, 44]))  # 300 to an inch
        if HAS_EXR and shutil.which("exrheader"):
            self.run_program("render", *VIEW, "--size", "8x8", "--dpi", "600", "-o", "a.exr")
            self.assertIn("xDensity (type float): 600", output_of("exrheader", "a.exr"))
        self.assert_fails_cleanly(["render", "--size", "9000x1in"], "out.png", "at 300 DPI", code=2)
        self.assert_fails_cleanly([*VIDEO, "--size", "9x9cm"], "out.mp4", "only render", code=2)

    def test_stored_samples_never_serve_another_formula(self):
        view = ["render", "--re", "-0.5", "--iterations", "30", "--devices", "cpu", "--size", "24x16"]
        self.run_program(*view, "--formula", "ship", "--shard", "0/1", "-o", "a.npy")
        for other in ["--formula", "celtic"], ["--formula", "ship", "--seed", "0.5,0"]:
            self.run_program(*view, *other, "-o", "a.npy")
            self.run_program(*view, *other, "-o", "b.npy")
            self.assertTrue(filecmp.cmp("a.npy", "b.npy", shallow=False))
        if HAS_EXR:
            self.run_program(*view, "-o", "a.exr")
            cubic = ["--power", "3", "--devices", "cpu", "--json"]
            result = self.run_program("render", "a.exr", *cubic, "-o", "c.npy")
            self.assertGreater(json.loads(result.stdout)["samples"], 0)

    def test_many_files_go_to_a_folder_and_spare_each_other(self):
        small = ["--size", "8x8", "--devices", "cpu"]
        for name, zoom in ("a.kfr", "2"), ("a.f3.toml", "3"):
            self.run_program("convert", "--zoom", zoom, "--iterations", "9", "-o", name)
        result = self.run_program("render", "a.kfr", "gone.kfr", "a.f3.toml", *small, "-o", "out/", code=2)
        self.assertRegex(result.stderr, "gone.kfr.*\n.*1 of 3")
        self.assertEqual(sorted(os.listdir("out")), ["a-2.png", "a.png"])
        self.assertEqual(json.loads(self.run_program("info", "out/a-2.png").stdout)["zoom"], "3")
        self.run_program("render", "out/a-2.png", *small, "-o", "./out/")
        self.run_program("render", "a.kfr", *small, "--format", "jpg", "-o", "out")
        self.assertEqual(sorted(os.listdir("out")), ["a-2-2.png", "a-2.png", "a.jpg", "a.png"])
        self.assert_fails_cleanly(["render", "a.kfr", "a.f3.toml"], "one.png", "need a folder", code=2)

    def test_bad_input_is_refused(self):
        self.assert_fails_cleanly([*VIDEO, "--size", "49x32"], "out.mp4", "even", code=2)
        self.assert_fails_cleanly([*VIDEO, "--seconds", "0.01"], "out.mp4", "frames", code=2)
        self.assert_fails_cleanly([*VIDEO, "--size", "30000x30000"], "out.mp4", "diagonal", code=2)
        self.assert_fails_cleanly([*VIDEO, "--size", "16386x2"], "out.mp4", "16384", code=2)
        self.assert_fails_cleanly(VIDEO, "out.gif", ".mp4", code=2)
        self.assert_fails_cleanly([*POSTER, "--shard", "auto"], "out.png", "mpirun", code=2, env={})

    def test_discarding_writes_nothing(self):
        report = json.loads(self.run_program(*VIDEO, "--discard", "-o", "out.mp4").stdout)
        self.assertEqual((report["frames"], os.listdir()), (63, []))


unittest.main()
