#!/usr/bin/env python3
"""Races `eprover --auto-ml` against E's schedule, prints the counts and draws the cactus plot.

The runs go into DB, so an interrupted race carries on. docs/benchmarks.md has the method.
"""

import argparse
import csv
import math
import shlex
import subprocess
from collections import Counter
from pathlib import Path

SOLVED = {"Theorem", "Unsatisfiable", "ContradictoryAxioms", "CounterSatisfiable", "Satisfiable"}
LIMIT, SHORTEST = 5, 0.01
PROVERS = {"auto-ml": ("eprover --auto-ml", "#0072b2"), "e": ("E 3.5.1 --auto-schedule", "#d55e00")}
WIDTH, HEIGHT = 460, 240


def race(args):
    """Returns the rows of the report for each prover."""
    common = [args.list, "--db", args.db, "--limit", str(LIMIT)]
    options = "--auto-schedule --free-numbers -s --cpu-limit={limit_ceil} {problem}"
    provers = ["--mode", "auto-ml=--auto-ml", "--prover", f"e={shlex.quote(args.e)} {options}"]
    subprocess.run([args.workbench, "batch", *common, *provers, "--strict"], check=True)
    report = [args.workbench, "report", *common, "--format", "csv"]
    rows = list(csv.DictReader(subprocess.check_output(report, text=True).splitlines()))
    runs = {name: [row for row in rows if row["prover"] == name] for name in PROVERS}
    if any(len({row["problem_digest"] for row in own}) < len(own) for own in runs.values()):
        raise SystemExit(f"{args.db} has runs of other builds or limits; name a new database")
    return runs


def times(rows):
    return sorted(float(row["cpu"]) for row in rows if row["status"] in SOLVED)


def table(runs):
    def source(row):
        return row["folder"].split("/")[0]

    print(f"\n{'':20}{'problems':>10}" + "".join(f"{name:>10}" for name in runs))
    for limit in (LIMIT, LIMIT / 2, 1):
        counts = [sum(time <= limit for time in times(rows)) for rows in runs.values()]
        print(f"{f'all, in {limit} s':20}{len(runs['e']):10}" + "".join(f"{n:10}" for n in counts))
    for name, size in Counter(map(source, runs["e"])).most_common():
        counts = [len(times(row for row in rows if source(row) == name)) for rows in runs.values()]
        print(f"{name:20}{size:10}" + "".join(f"{n:10}" for n in counts))


def cactus(runs):
    top = 50 * math.ceil(max(1, *(len(times(rows)) for rows in runs.values())) / 50)

    def x(seconds):
        return round(WIDTH * math.log(max(seconds / SHORTEST, 1), LIMIT / SHORTEST), 1)

    def y(count):
        return round(HEIGHT * (1 - count / top), 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-60 -20 {WIDTH + 100} {HEIGHT + 65}" '
        f'width="{WIDTH + 100}" font-family="sans-serif" font-size="12" text-anchor="middle">',
        '<rect x="-60" y="-20" width="100%" height="100%" fill="white"/>',
        f'<text x="{WIDTH / 2}" y="{HEIGHT + 36}">CPU seconds</text>',
        f'<text x="{-HEIGHT / 2}" y="-42" transform="rotate(-90)">problems solved</text>',
    ]
    for seconds in (SHORTEST, 0.1, 1, LIMIT):
        parts.append(f'<path d="M{x(seconds)} 0V{HEIGHT}" stroke="#ddd"/>')
        parts.append(f'<text x="{x(seconds)}" y="{HEIGHT + 17}">{seconds}</text>')
    for count in range(0, top + 1, top // 5 if top % 250 == 0 else 50):
        parts.append(f'<path d="M0 {y(count)}H{WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="-18" y="{y(count) + 4}">{count}</text>')
    for place, (name, (label, colour)) in enumerate(PROVERS.items()):
        solved = times(runs[name])
        steps = "".join(f"H{x(time)}V{y(count)}" for count, time in enumerate(solved, 1))
        line = f'fill="none" stroke="{colour}" stroke-width="2"'
        parts.append(f'<path d="M0 {HEIGHT}{steps}H{WIDTH}" {line}/>')
        words = f'fill="{colour}" text-anchor="start"'
        parts.append(f'<text x="8" y="{18 + 18 * place}" {words}>{label}</text>')
        parts.append(f'<text x="{WIDTH + 6}" y="{y(len(solved)) + 4}" {words}>{len(solved)}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", help="the problems")
    parser.add_argument("e", help="the binary of E 3.5.1")
    parser.add_argument("db")
    parser.add_argument("plot", type=Path, help="the SVG file to write")
    parser.add_argument("--workbench", default="target/release/eprover-ml")
    args = parser.parse_args()
    runs = race(args)
    table(runs)
    args.plot.write_text(cactus(runs))


if __name__ == "__main__":
    main()
