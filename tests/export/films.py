"""The files that `video` writes, judged by ffprobe and ffmpeg.

Usage: films.py MANDELSCOPE
"""

import filecmp
import glob
import json
import os
import unittest
import wave
from pathlib import Path

from command_case import CommandCase, needs, numpy, output_of

SIDE, FPS, FRAMES = 64, 2, 18  # two segments, of the least size that SVT-AV1 takes
SMALL = ["--size", f"{SIDE}x{SIDE}", "--fps", str(FPS), "--samples", "1", "--devices", "cpu"]
FILM = ["video", "a.tour.toml", *SMALL, "--encoder", "software"]
TOUR = """pace = "even"
[[keyframe]]
zoom = 0.5
iterations = 8
[[keyframe]]
zoom = 0.6
seconds = 7
hold = 2
"""
VIDEO_TAGS = {"color_range": "tv", "color_space": "bt709"}
LIGHT_TAGS = {"color_transfer": "iec61966-2-1", "color_primaries": "bt709"}

# It notes its arguments, and writes something for a file. $REFUSED is a pattern of those that it fails on.
MOCK = """echo "$*" >>calls
case "$*" in $REFUSED) echo Unknown encoder >&2; exit 1;; esac
for last; do :; done
cksum >"${last#file:}"
"""


def write_sound(name, seconds):
    with wave.open(name, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((9000 * numpy.sin(numpy.arange(8000 * seconds) / 3)).astype("<i2").tobytes())


def probe(name):
    words = ["-of", "json", "-show_streams", "-show_format", "-show_entries", "frame", "-v", "error"]
    facts = json.loads(output_of("ffprobe", *words, f"file:{name}"))
    frames = {kind: [f for f in facts["frames"] if f["media_type"] == kind] for kind in ("video", "audio")}
    return facts["format"], facts["streams"], frames


class Films(CommandCase):
    def setUp(self):
        super().setUp()
        Path("a.tour.toml").write_text(TOUR)

    def report_of(self, *words, **options):
        return json.loads(self.run_program(*words, "--json", **options).stdout)

    def frames_of(self, path):
        return self.pixels_of(path).reshape(-1, SIDE, SIDE, 3)

    def assert_sound_lasts(self, stream, frames, seconds):
        samples = sum(frame["nb_samples"] for frame in frames["audio"])
        self.assertAlmostEqual(samples / int(stream["sample_rate"]), seconds, delta=0.2)

    @needs("ffprobe")
    def test_each_format_has_its_codec_depth_tags_frames_and_sound(self):
        write_sound("-a b.wav", 3)
        self.run_program(*FILM, "-o", "frames/%d.png")
        frames_made = self.frames_of("frames/%d.png")
        for extension, codec, bits, pixels, sound in (
            ("mp4", "h264", "8", "yuv420p", "aac"),
            ("mp4", "hevc", "10", "yuv420p10le", "aac"),
            ("webm", "av1", "10", "yuv420p10le", "opus"),
            ("mov", "prores", "10", "yuv422p10le", "aac"),
            ("mkv", "ffv1", "16", "gbrp16le", "flac"),
        ):
            with self.subTest(codec):
                name = f"{codec}:a #1 ?%d.{extension}"
                self.run_program(*FILM, "--codec", codec, "--bits", bits, "--audio=-a b.wav", "-o", name)
                whole, (video, audio), frames = probe(name)
                self.assertEqual((video["codec_name"], audio["codec_name"]), (codec, sound))
                tags = {"pix_fmt": pixels, "width": SIDE, "height": SIDE, **LIGHT_TAGS}
                tags |= {"color_range": "pc", "color_space": "gbr"} if codec == "ffv1" else VIDEO_TAGS
                for found in video, frames["video"][0], frames["video"][-1]:
                    self.assertEqual({tag: found.get(tag) for tag in tags}, tags)
                times = [float(frame["best_effort_timestamp_time"]) for frame in frames["video"]]
                numpy.testing.assert_allclose(times, numpy.arange(FRAMES) / FPS, atol=0.01)
                self.assert_sound_lasts(audio, frames, FRAMES / FPS)
                os.rename(name, "film")
                error = numpy.sqrt(numpy.mean((self.frames_of("film") - frames_made) ** 2))
                self.assertLess(error, 1 if codec == "ffv1" else 12)
                (comment,) = (text for tag, text in whole["tags"].items() if tag.lower() == "comment")
                self.assertRegex(comment, r'(?s)audio = "-a b.wav".*hold = 2.*Zoom: 0\.6')

    @needs("ffprobe")
    def test_the_length_is_fitted_to_the_sound_and_a_range_takes_its_share(self):
        write_sound("a.wav", 5)
        self.run_program(*FILM, "--audio", "a.wav", "--fit-audio", "--from", "2", "-o", "a.mp4")
        _, (_, audio), frames = probe("a.mp4")
        self.assertEqual(len(frames["video"]), 3 * FPS)
        self.assert_sound_lasts(audio, frames, 3)
        self.assert_fails_cleanly([*FILM, "--audio", "a.tour.toml"], "b.mp4", "no sound", code=2)

    @needs("ffmpeg")
    def test_text_and_fades_are_drawn_at_their_times(self):
        words = [*FILM, "--codec", "ffv1"]
        self.run_program(*FILM, "-o", "plain.png")
        # If it were taken for markup, it would hide itself.
        Path("a.tour.toml").write_text(TOUR + "caption = '{\\alpha&HFF&}'\n")
        self.run_program(*words, "--show-depth", "--fade-in", "1", "-o", "it's [a], b;.mkv")
        film = self.frames_of("it's [a], b;.mkv")
        changed = (film != self.frames_of("plain-%05d.png")).any(axis=(2, 3))
        self.assertEqual(film[0].max(), 0)
        self.assertTrue(changed[2:, :SIDE // 4].any(axis=1).all())
        self.assertEqual(numpy.flatnonzero(changed[2:, SIDE // 2:].any(axis=1))[0] + 2, 11)

    @needs("ffmpeg")
    def test_a_killed_film_resumes_to_the_same_file_and_a_damaged_part_is_made_again(self):
        words = [*FILM, "--seconds", "13", "--work-dir", "work"]
        process = self.start_until([*words, "-o", "resumed.mp4"], "work/*-000001.part")
        process.kill()
        process.communicate()
        if process.returncode != 0:  # on a busy machine it may have finished first
            os.truncate(*glob.glob("work/*-000000.part"), 500)
            self.assertIn(self.report_of(*words, "-o", "resumed.mp4")["frames"], (8, 18))
        self.run_program(*words, "-o", "whole.mp4")
        self.assertTrue(filecmp.cmp("resumed.mp4", "whole.mp4", shallow=False))

    def run_mock(self, refused, *words, **options):
        Path("calls").write_text("")
        env = {**self.fake_ffmpeg(MOCK), "REFUSED": refused}
        return self.run_program("video", "a.tour.toml", *SMALL, "--json", *words, env=env, **options)

    def test_nvenc_is_used_where_it_works(self):
        for refused, words, encoder, options in (
            ("none", [], "h264_nvenc", "-cq 18"),
            ("none", ["--codec", "hevc", "--bits", "10"], "hevc_nvenc", "p010le"),
            ("none", ["--encoder", "software"], "libx264", "-crf 18"),
            ("*nvenc*", ["--codec", "hevc", "--bits", "10"], "libx265", "+yuv420p10le"),
            ("*av1_nvenc*", ["--codec", "av1"], "libsvtav1", "-crf 22"),
            ("*[ct] -preset*", ["--codec", "av1", "--encoder", "nvenc"], None, None),
            ("*-preset*", ["--codec", "av1"], "libaom-av1", "-crf 22"),
        ):
            result = self.run_mock(refused, *words, "-o", "a.mp4", code=0 if encoder else 1)
            if not encoder:
                self.assertRegex(result.stderr, "av1_nvenc.*Unknown encoder")
                continue
            self.assertEqual(json.loads(result.stdout)["encoder"], encoder)
            for segment in Path("calls").read_text().splitlines()[-3:-1]:
                self.assertIn(f"-c:v {encoder} ", segment)
                self.assertIn(options, segment)

    def test_a_film_keeps_the_encoder_of_its_first_parts(self):
        self.run_mock("none", "--shard", "0/2", "-o", "a.mp4")
        self.assertIn("which made the finished parts", self.run_mock("*nvenc*", "-o", "a.mp4", code=1).stderr)

    def test_a_missing_encoder_is_named_before_any_work(self):
        endless = ["--zoom", "1e99999", "--re", "-1.9", "--iterations", "1e15", "--codec", "hevc"]
        self.assertIn("hevc_nvenc or libx265", self.run_mock("*", *endless, "-o", "a.mp4", code=1).stderr)
        self.assertEqual(sorted(os.listdir()), ["a.tour.toml", "bin", "calls"])

    def test_several_places_make_a_tour_and_one_a_zoom_from_home(self):
        for name, zoom in ("a", "2"), ("b", "3"), ("c", "4"):
            self.run_program("convert", "--zoom", zoom, "--iterations", "9", "-o", f"{name}.kfr")
        for places, first in (["a.kfr", "b.kfr", "c.kfr"], 2), (["c.kfr"], 1.6):
            report = self.report_of("video", *places, *SMALL, "--size", "8x8", "-o", "f%d.png")
            self.assertEqual(report["frames"], 30 * FPS)
            for frame, zoom in (0, first), (30 * FPS - 1, 4):
                self.assertAlmostEqual(float(self.report_of("info", f"f{frame}.png")["zoom"]), zoom)

    def test_another_formula_keeps_a_tours_places(self):
        Path("a.tour.toml").write_text(TOUR.replace("zoom = 0.5", 're = "0.25"\nzoom = 0.5'))
        self.run_program(*FILM, "--power", "3", "--size", "8x8", "--to", "1", "-o", "f%d.png")
        first = self.report_of("info", "f0.png")
        self.assertEqual((float(first["re"]), float(first["zoom"])), (0.25, 0.5))

    def test_what_cannot_be_made_is_refused(self):
        for words, name, cause in (
            (["--codec", "prores"], "a.mp4", "use .mov"),
            (["--codec", "vp9"], "a.mkv", "hevc"),
            (["--bits", "16"], "a.mp4", "8 or 10"),
            (["--fit-audio"], "a.mp4", "no sound"),
            (["--from", "9"], "a.mp4", "lasts 9 s"),
            (["a.tour.toml"], "a.mp4", "whole tour"),
        ):
            self.assert_fails_cleanly([*FILM, *words], name, cause, code=2, env=self.fake_ffmpeg(MOCK))


unittest.main()
