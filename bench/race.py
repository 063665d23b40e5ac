#!/usr/bin/python3
"""Races mipfs against the archive mounters on PATH, and times each of its views and commands.

Rounds are interleaved, archives are in the page cache, and every figure is a median.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mounts import PEERS, Cost, Mount, Mounter, Results, adopt_daemons, peers_on_path, run, shell

LIST = 'ls -lR "$1"'
CAT = 'find "$1" -type f -print0 | xargs -0 cat'
# Each reader takes every other file.
CAT_TWICE = r"""
half() { find "$2" -type f -print0 | sed -zn "$1~2p" | xargs -0 cat; }
half 1 "$1" & half 2 "$1"; wait $!"""
HEADS = 'find "$1" -type f -print0 | xargs -0 head -qc 4096'

FULL_OVER_MANY = 318_129 / 100_000


@dataclass
class Bench:
    build: Path
    inputs: Path
    scratch: Path
    mipfs: Mounter
    peers: list[Mounter]

    def input(self, kind: str, scale: float = 1) -> Path:
        """Written on first use, and then brought into the page cache."""
        folder = self.inputs / (kind if scale == 1 else f"{kind}-{scale:g}")
        if not folder.exists():
            print(f"writing {folder}", file=sys.stderr)
            unfinished = folder.with_name("unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            subprocess.run([self.build / "bench/make_inputs", kind, str(scale), unfinished], check=True)
            unfinished.rename(folder)
            os.sync()
        shell(CAT, folder.resolve())()
        return folder.resolve()

    def command(self, *words: str | Path) -> Cost:
        return run([self.mipfs.program, *words, "-o", f"index_dir={self.mipfs.index}"])


def race_many(bench: Bench, results: Results) -> None:
    source = bench.input("many") / "media/Textures.zip"
    for mounter in (bench.mipfs, *bench.peers):
        mounter.forget()
        for which in ("first", "second"):
            with mounter.mounted(source) as mount:
                results.add(f"many: {which} mount", mounter.name, mount.cost)
                results.add(f"many: {which} mount, ls -lR", mounter.name, mount.cost + mount.run(LIST))
                if which == "second":
                    results.add("many: cat all, after listing", mounter.name, mount.run(CAT))


def race_heavy(bench: Bench, results: Results) -> None:
    deflated, stored = (bench.input("heavy") / f"media/zip_{kind}/Textures.zip" for kind in ("deflate", "stored"))
    for row, source, script in (
        ("heavy: mount, cat deflated", deflated, CAT),
        ("heavy: mount, cat deflated, 2 readers", deflated, CAT_TWICE),
        ("heavy: mount, cat stored", stored, CAT),
        ("heavy: mount, first 4 KB of all", deflated, HEADS),
    ):
        for mounter in (bench.mipfs, *bench.peers):
            mounter.forget()
            with mounter.mounted(source) as mount:
                results.add(row, mounter.name, mount.cost + mount.run(script))
                if source == deflated and script == CAT:
                    results.add("heavy: cat deflated again", mounter.name, mount.run(script))

    out = bench.scratch / "out"
    bench.mipfs.forget()
    results.add("heavy: extract deflated", "mipfs", bench.command("extract", deflated, out))
    shutil.rmtree(out)
    if shutil.which("unzip"):
        results.add("heavy: extract deflated", "unzip", run(["unzip", "-q", deflated, "-d", out]))
        shutil.rmtree(out)


def race_scale(bench: Bench, results: Results) -> None:
    for peer in (peer for peer in bench.peers if peer.name == "mount-zip"):
        with peer.mounted(bench.input("many") / "media/Textures.zip") as mount:
            as_many = Cost(mount.cost.seconds * FULL_OVER_MANY, mount.cost.cpu * FULL_OVER_MANY, 0)
            results.add("full x1: first mount", "mount-zip, pro rata", as_many)
    for scale in (0.1, 1, 3):
        source, name = bench.input("full", scale), f"full x{scale:g}"
        bench.mipfs.forget()
        for row in ("first mount", "second mount", "mount with one zip changed"):
            if "changed" in row:
                min((source / "media/Cars").glob("*.zip")).touch()
            with bench.mipfs.mounted(source, descriptors=256) as mount:
                results.add(f"{name}: {row}", "mipfs", mount.cost)
        results.add(f"{name}: second mount", "find", run(["find", source, "-type", "f", "-printf", "%s"]))


def random_reads(mount: Mount) -> Cost:
    largest = max((path for path in mount.textures.rglob("*") if path.is_file()), key=lambda path: path.stat().st_size)
    offsets = random.Random(1).choices(range(largest.stat().st_size - 4096), k=2000)
    start, cpu = time.perf_counter(), time.process_time()
    with largest.open("rb", buffering=0) as file:
        for offset in offsets:
            os.pread(file.fileno(), 4096, offset)
    return Cost(time.perf_counter() - start, time.process_time() - cpu, 0)


def race_wide(bench: Bench, results: Results) -> None:
    heavy, full, flat = bench.input("heavy"), bench.input("full"), bench.input("flat", 0.5)
    deflated = heavy / "media/zip_deflate/Textures.zip"
    largest = 'f=$(sort -t "\t" -nk9 "$2/catalog.tsv" | tail -n1 | cut -f1); m=${f%.dds}; '
    work: list[tuple[str, Path, str, str]] = [
        ("heavy: cat LZ4 GeoChunk", heavy / "media/Tracks/Brio/GeoChunk0.minizip", "ro", CAT),
        ("heavy: cat stored GeoChunk", heavy / "media/Tracks/Brio/GeoChunk1.minizip", "ro", CAT),
        ("heavy: grep -r", deflated, "ro", 'grep -rlF mipfs-absent "$1" || [ $? = 1 ]'),
        ("heavy: file", deflated, "ro", 'find "$1" -type f -print0 | xargs -0 file'),
        ("heavy: cat, cache_size=4M", deflated, "cache_size=4M", CAT),
        ("heavy: all mips of a 22 MB texture", deflated, "ro", largest + 'cat "$2/mips/${m#dds/}"/*'),
        ("heavy: 8 readers of it", deflated, "ro", largest + 'seq 8 | xargs -P8 -I{} cat "$2/$f"'),
        ("heavy: its PNG", deflated, "ro", largest + 'cat "$2/png/${m#dds/}.png"'),
        *((f"heavy: cat {v}/", deflated, "ro", CAT.replace("$1", f"$2/{v}")) for v in ("mips", "png", "thumbs")),
        ("flat: ls -l of 50,000 files", flat, "ro", LIST),
        ("full: grep catalog.tsv", full, "ro", 'grep -c BC6H "$2/catalog.tsv"'),
        ("full: ls -lR dds/", full, "ro", LIST),
        *(
            (f"full: cat {view}/, cache_size=16M", full, "cache_size=16M", CAT.replace("$1", f"$2/{view}"))
            for view in ("dds", "mips", "png", "exr", "thumbs")
        ),
    ]
    for row, source, options, script in work:
        print(f"  {row}", file=sys.stderr)
        with bench.mipfs.mounted(source, options, descriptors=256) as mount:
            results.add(row, "mipfs", mount.run(script))
    for mounter in (bench.mipfs, *(peer for peer in bench.peers if peer.name != "ratarmount")):
        with mounter.mounted(deflated) as mount:
            results.add("heavy: 2,000 random 4 KB reads", mounter.name, mount.measure(lambda: random_reads(mount)))

    out = bench.scratch / "out"
    for row, words in {
        "list": ["list", full],
        "list --json": ["list", full, "--json"],
        "list GLOB": ["list", full, "*neon*"],
        "check": ["check", full],
        "extract": ["extract", full, out],
    }.items():
        results.add(f"full: {row}", "mipfs", bench.command(*map(str, words)))
    shell('rm -r "$1"', out)()


SECTIONS = {"many": race_many, "heavy": race_heavy, "scale": race_scale, "wide": race_wide}


def print_table(results: Results) -> None:
    def cells(cost: Cost) -> str:
        return f"{cost.seconds:.3f} | {cost.cpu:.2f} | {cost.peak_mb:.0f}"

    print("| Work | mipfs s | CPU s | MB | Best other | s | CPU s | MB | Ratio | The rest |")
    print("|---|--:|--:|--:|---|--:|--:|--:|--:|---|")
    for row, programs in results.rows.items():
        ours = results.median(row, "mipfs")
        others = sorted((results.median(row, name).seconds, name) for name in programs if name != "mipfs")
        against = " | | | | |"
        if others:
            seconds, best = others[0]
            rest = ", ".join(f"{name} {slower / ours.seconds:.1f}x" for slower, name in others[1:])
            against = f"{best} | {cells(results.median(row, best))} | {seconds / ours.seconds:.1f}x | {rest}"
        print(f"| {row} | {cells(ours)} | {against} |")
    print(flush=True)


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--inputs", type=Path, help="where inputs are written and kept (default: BUILD/bench/inputs)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", default=",".join(PEERS), help="those to look for on PATH (default: %(default)s)")
    options = parser.parse_args(arguments)
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"unknown section: {', '.join(unknown)}")

    adopt_daemons()
    with tempfile.TemporaryDirectory(prefix="mipfs-bench-") as folder:
        scratch, build = Path(folder), options.build.resolve()
        peers = peers_on_path(scratch, [name for name in options.peers.split(",") if name in PEERS])
        inputs = (options.inputs or build / "bench/inputs").resolve()
        bench = Bench(build, inputs, scratch, Mounter("mipfs", build / "mipfs", scratch), peers)
        for section in options.sections or SECTIONS:
            results = Results()
            for number in range(options.rounds):
                print(f"{section}: round {number + 1} of {options.rounds}", file=sys.stderr)
                SECTIONS[section](bench, results)
            print_table(results)


if __name__ == "__main__":
    main(sys.argv[1:])
