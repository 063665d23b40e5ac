#!/usr/bin/python3
"""Compares mipfs's decoders with Pillow's and OpenImageIO's, in megapixels per second of CPU time.

Each figure is the median of several runs on one thread, on the pictures that pixels_bench tiles from the given files.
The other programs decode a whole file into memory, which their figures include, less the time to start.
The first file, tiled to 4096x4096, is then turned into an uncompressed PNG by each program, against the clock.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from mounts import Mounter, Results, adopt_daemons, run

RUNS = 5
MEGAPIXELS = 4096 * 1024 / 1e6


def run_benchmark(program: Path, files: list[Path], tiled: Path) -> dict[str, dict[str, float]]:
    """For each file's stem, the speed of each decoder in pixels_bench."""
    options = [
        f"--save={tiled}",
        "--benchmark_format=json",
        "--benchmark_min_time=0.05",
        f"--benchmark_repetitions={RUNS}",
        "--benchmark_enable_random_interleaving",
    ]
    report = subprocess.run([program.absolute(), *options, *files], check=True, stdout=subprocess.PIPE).stdout
    speeds: dict[str, dict[str, float]] = {file.stem: {} for file in files}
    for row in json.loads(report)["benchmarks"]:
        if row.get("aggregate_name") == "median":
            stem, decoder = row["run_name"].split("/")
            speeds[stem][decoder] = row["items_per_second"] / 1e6
    return speeds


def pillow_seconds(file: Path) -> float:
    start = time.process_time()
    with Image.open(file) as image:
        image.load()
    return time.process_time() - start


def oiiotool_seconds(*arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["oiiotool", "--threads", "1", "--native", *arguments], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def openimageio_seconds(file: Path) -> float:
    reads = 16  # so that they outweigh the noise in the time to start
    arguments = ["-i:now=1", str(file), "--pop"] * reads
    return (oiiotool_seconds("--no-autopremult", *arguments) - oiiotool_seconds("--info", file)) / reads


def speed_of(seconds: Callable[[Path], float], file: Path) -> str:
    try:
        return f"{MEGAPIXELS / statistics.median(seconds(file) for _ in range(RUNS)):.0f}"
    except (NotImplementedError, UnidentifiedImageError, subprocess.CalledProcessError):
        return "refuses"


def race_to_png(mipfs: Path, tiled: Path, scratch: Path) -> None:
    """`cp` reads from a new mount each time."""
    file = tiled.read_bytes()
    pixels_at = 148 if file[84:88] == b"DX10" else 128
    square, out = scratch / "source/square.dds", scratch / "out.png"
    square.parent.mkdir()
    square.write_bytes(file[:12] + (4096).to_bytes(4, "little") + file[16:pixels_at] + 4 * file[pixels_at:])
    pillow = "import sys; from PIL import Image; Image.open(sys.argv[1]).save(sys.argv[2], compress_level=0)"
    commands: dict[str, list[str | Path]] = {
        "cp": ["cp", scratch / "mount/png/square.png", out],
        "Pillow": [sys.executable, "-c", pillow, square, out],
        "oiiotool": ["oiiotool", "--no-autopremult", square, "--attrib", "png:compressionLevel", "0", "-o", out],
    }
    adopt_daemons()
    results = Results()
    for _ in range(RUNS):
        with Mounter("mipfs", mipfs, scratch).mounted(square):
            for name, words in commands.items():
                results.add("png", name, run(words))
                out.unlink()
    print("\nto PNG (s)", *(f"{name} {results.median('png', name).seconds:.3f}" for name in commands), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pixels_bench", type=Path, help="the program, as in build/bench/pixels_bench")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE.dds")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as tiled:
        speeds = run_benchmark(arguments.pixels_bench, arguments.files, Path(tiled))
        decoders = sorted({decoder for row in speeds.values() for decoder in row})
        print("file", *decoders, "Pillow", "OpenImageIO", sep="\t")
        for stem, row in speeds.items():
            file = Path(tiled, f"{stem}.dds")
            ours = (f"{row[decoder]:.0f}" if decoder in row else "-" for decoder in decoders)
            print(stem, *ours, speed_of(pillow_seconds, file), speed_of(openimageio_seconds, file), sep="\t")
        mipfs = arguments.pixels_bench.absolute().parent.parent / "mipfs"
        race_to_png(mipfs, Path(tiled, f"{arguments.files[0].stem}.dds"), Path(tiled))


if __name__ == "__main__":
    main()
