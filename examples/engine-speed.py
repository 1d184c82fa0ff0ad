#!/usr/bin/env python3
"""Compares the CPU time and peak memory of two builds of E. docs/engine.md has the method.

Each measurement is appended to LOG, and one that is there already is not made again.
"""

import argparse
import json
import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

GOAL = "ConjectureRelativeSymbolWeight({},100,100,100,100,1.5,1.5,1)".format
KBO = "-tKBO6 -winvfreqrank -c1 -Ginvfreq"
STRATEGIES = {
    "KBO": f"{KBO} -WSelectMaxLComplexAvoidPosPred --simul-paramod --forward-context-sr "
    f"-H(1*{GOAL('SimulateSOS,0.5')},4*{GOAL('ConstPrio,0.1')},1*FIFOWeight(PreferProcessed),"
    f"1*{GOAL('PreferNonGoals,0.5')},4*Refinedweight(SimulateSOS,3,2,2,1.5,2))",
    "LPO": "-tLPO4 -Garity -WSelectComplexExceptUniqMaxHorn --oriented-simul-paramod "
    "-H(4*Refinedweight(PreferGoals,1,2,2,2,2),4*Clauseweight(ConstPrio,2,1,1),"
    "1*FIFOWeight(ConstPrio))",
    "splitting": f"{KBO} -WSelectNewComplexAHP --simul-paramod --split-clauses=4 "
    "--split-aggressive --split-reuse-defs "
    f"-H(10*{GOAL('ConstPrio,0.1')},1*FIFOWeight(ConstPrio))",
}


def run(prover, options, corpus, problem):
    command = [prover, "-s", "--free-numbers", "--print-statistics", *options, corpus / problem]
    environment = {"TPTP": corpus / Path(problem).parts[0]}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as child:
        output = "".join(line.decode("latin-1") for line in child.stdout if line[:2] == b"# ")
        _, child.returncode, usage = os.wait4(child.pid, 0)

    def statistic(label):
        found = re.search(rf"^# {label} *: (\d+)", output, re.MULTILINE)
        return found and int(found[1])

    return {
        "seconds": usage.ru_utime + usage.ru_stime,
        "kilobytes": usage.ru_maxrss,
        "stopped": "SZS status ResourceOut" in output,
        "given": statistic("Processed clauses"),
        "generated": statistic("Generated clauses"),
    }


def measure(args, problem, task):
    """Returns the two runs, or None for a problem that is of no use."""
    hard_limit = f"--cpu-limit={args.seconds * (1 if task == 'clausify' else 3)}"
    if task == "clausify":
        options = ["--cnf", hard_limit]
        return [run(prover, options, args.corpus, problem) for prover in (args.stock, args.ours)]
    options = [*STRATEGIES[task].split(), hard_limit]
    stock = run(args.stock, [*options, f"--soft-cpu-limit={args.seconds}"], args.corpus, problem)
    if not (stock["stopped"] and stock["given"]):
        return None
    return [stock, run(args.ours, [*options, f"-C{stock['given']}"], args.corpus, problem)]


def agree(task, stock, ours):
    if task == "clausify":
        return ours["given"] is not None
    return abs((ours["generated"] or 0) - stock["generated"]) <= 0.05 * stock["generated"]


def report(records):
    groups = defaultdict(list)
    for (problem, task), runs in records.items():
        if runs:
            for name in ("all", task, Path(problem).parts[0]):
                groups[name].append(runs if agree(task, *runs) else None)
    print(f"{'':18}compared  left out  speed-up  least  memory  most")
    for name, group in sorted(groups.items()):
        pairs = list(filter(None, group))
        row = f"{name:18}{len(pairs):8}{len(group) - len(pairs):10}"
        speed = [stock["seconds"] / ours["seconds"] for stock, ours in pairs]
        if speed:
            row += f"{geometric_mean(speed):10.2f}{min(speed):7.2f}"
        # Where stock ran out of time while clausifying, its time and memory are lower bounds.
        memory = [
            ours["kilobytes"] / stock["kilobytes"]
            for stock, ours in pairs
            if stock["given"] is not None
        ]
        if memory:
            row += f"{geometric_mean(memory):8.2f}{max(memory):6.2f}"
        print(row)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stock", help="the prover to compare with")
    parser.add_argument("ours")
    parser.add_argument("corpus", type=Path, help="a problem's first folder is its TPTP root")
    parser.add_argument("list", type=Path, help="problems below CORPUS, one a line")
    parser.add_argument("log", type=Path)
    parser.add_argument("--first", type=int, help="use only so many problems")
    parser.add_argument("--seconds", type=int, default=2, help="stock's time (default: 2)")
    parser.add_argument("--task", action="append", choices=[*STRATEGIES, "clausify"])
    parser.add_argument("--rotate", action="store_true", help="give each problem one task, in turn")
    args = parser.parse_args()
    tasks = args.task or list(STRATEGIES)

    records = {}
    with args.log.open("a+") as log:
        log.seek(0)
        known = {tuple(key): runs for key, runs in map(json.loads, log)}
        for place, problem in enumerate(args.list.read_text().split()[: args.first]):
            for task in [tasks[place % len(tasks)]] if args.rotate else tasks:
                key = (problem, task, args.seconds)
                if key not in known:
                    known[key] = measure(args, problem, task)
                    print(json.dumps([key, known[key]]), file=log, flush=True)
                records[problem, task] = known[key]
    report(records)


if __name__ == "__main__":
    main()
