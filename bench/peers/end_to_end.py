#!/usr/bin/env python3
"""Measures a peer scheduler end to end on one node and prints one JSON line.

The workload is a series of single jobs on the idle cluster (submit to first instruction), then one
array of /bin/true tasks, a slot each (submit to last completion). `floor` runs the same commands
with no scheduler. Needs root, to create namespaces: the peer itself runs as `nobody` and sees only
loopback and its own processes. A missing peer is installed under ~/.cache/candor-peers.
"""

import argparse
import contextlib
import json
import os
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
from clusters import NOBODY, Cluster, Nomad, Slurm, wait_for  # noqa: E402

Figures = dict[str, object]

PEERS: dict[str, type[Cluster]] = {"nomad": Nomad, "slurm": Slurm}
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "candor-peers"
CALLS = 21
# It prints the microseconds of each.
STEPS = f"""#!/bin/bash
for _ in $(seq {CALLS}); do
  began=${{EPOCHREALTIME/[.,]}}; srun true || exit; echo $((${{EPOCHREALTIME/[.,]}} - began))
done
"""

# The shell stays as process 1 to reap orphans; when it ends, so does everything in the namespace.
# Slurm resolves addresses with AI_ADDRCONFIG, which fails if 127.0.0.1 is the only one.
ISOLATE = [
    "unshare",
    "--net",
    "--pid",
    "--mount-proc",
    "--kill-child",
    "sh",
    "-c",
    'ip link set lo up && ip address add 127.0.0.2/8 dev lo && "$@"; exit $?',
    "sh",
]


def milliseconds(action: Callable[[], object]) -> float:
    start = time.monotonic()
    action()
    return (time.monotonic() - start) * 1000


def spread(values: list[float]) -> dict[str, float]:
    return {"median": round(statistics.median(values), 1), "max": round(max(values), 1)}


def mebibytes(path: Path, field: str) -> float:
    try:
        return (
            next(
                int(line.split()[1])
                for line in path.read_text().splitlines()
                if line.startswith(field)
            )
            / 1024
        )
    except (OSError, StopIteration):  # The process has ended.
        return 0


def daemon_memory(cluster: Cluster, field: str) -> dict[str, float]:
    return {
        name: round(mebibytes(Path(f"/proc/{daemon.pid}/status"), field), 1)
        for name, daemon in cluster.daemons.items()
    }


def total_pss() -> float:
    """The daemons and their per-task processes together, with shared pages counted once."""
    return round(
        sum(
            mebibytes(process / "smaps_rollup", "Pss:")
            for process in Path("/proc").glob("[0-9]*")
            if int(process.name) not in (1, os.getpid())
        ),
        1,
    )


def cpu_seconds() -> float:
    """CPU time of the peer's processes, living and ended. Unlike a rate, it depends little on other load."""
    ticks = 0
    for process in Path("/proc").glob("[0-9]*"):
        if int(process.name) != os.getpid():
            with contextlib.suppress(OSError):  # The process has ended.
                ticks += sum(
                    map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:15])
                )
    return ticks / os.sysconf("SC_CLK_TCK")


def start_delay(stamp: Path, submit: Callable[[list[str]], object]) -> float:
    """Milliseconds from calling submit until the task reads the clock."""
    start = time.time_ns()
    submit(["/bin/sh", "-c", f"date +%s%N > {stamp}"])
    wait_for(lambda: stamp.exists() and stamp.read_text().endswith("\n"))
    return (int(stamp.read_text()) - start) / 1e6


def throughput(tasks: int, seconds: float) -> Figures:
    return {"seconds": round(seconds, 2), "tasks_per_second": round(tasks / seconds, 1)}


def measure_floor(args: argparse.Namespace) -> Figures:
    xargs = ["xargs", "-P", str(args.slots), "-n", "1", "/bin/true"]
    elapsed = milliseconds(lambda: subprocess.run(xargs, input=b"x\n" * args.tasks, check=True))
    delays = [start_delay(args.work / f"stamp{i}", subprocess.run) for i in range(args.singles)]
    return {**throughput(args.tasks, elapsed / 1000), "submit_to_start_ms": spread(delays)}


def calls(cluster: Cluster, *command: str) -> dict[str, float]:
    return spread([milliseconds(lambda: cluster.run(*command)) for _ in range(CALLS)])


def slurm_commands(cluster: Slurm) -> Figures:
    sbatch = calls(cluster, "sbatch", "--hold", "--wrap=true")
    cluster.run("sbatch", "--wait", "--output=steps", stdin=STEPS)
    steps = [int(line) / 1000 for line in (cluster.work / "steps").read_text().splitlines()]
    return {"sbatch_ms": sbatch, "srun_ms": spread(steps)}


def measure_peer(cluster: Cluster, tasks: int, singles: int) -> Figures:
    time.sleep(3)
    idle_rss, idle_pss = daemon_memory(cluster, "VmRSS:"), total_pss()

    delays = []
    for i in range(singles):
        time.sleep(i / singles)  # Varied pauses, so as not to fall in step with a peer's timer.
        delays.append(
            start_delay(cluster.work / f"stamp{i}", partial(cluster.submit, f"single{i}"))
        )
        wait_for(lambda: cluster.completed() > i)

    time.sleep(1)
    logged, cpu, peak_pss, start = cluster.log_lines(), cpu_seconds(), idle_pss, time.monotonic()
    cluster.submit("array", ["/bin/true"], tasks)
    next_sample = start
    while cluster.completed() < singles + tasks:
        if time.monotonic() >= next_sample:
            peak_pss, next_sample = max(peak_pss, total_pss()), time.monotonic() + 1
        time.sleep(0.2)
    seconds, cpu = time.monotonic() - start, cpu_seconds() - cpu

    return {
        "version": cluster.run(*cluster.VERSION).splitlines()[0],
        "profile": cluster.profile,
        **throughput(tasks, seconds),
        "cpu_ms_per_task": round(1000 * cpu / tasks, 1),
        "failed_tasks": cluster.failed(),
        "log_lines": cluster.log_lines() - logged,
        "submit_to_start_ms": spread(delays),
        "status_call_ms": calls(cluster, *cluster.STATUS),
        "idle_rss_mib": idle_rss,
        "peak_rss_mib": daemon_memory(cluster, "VmHWM:"),
        "idle_total_pss_mib": idle_pss,
        "peak_total_pss_mib": peak_pss,
        **(slurm_commands(cluster) if isinstance(cluster, Slurm) else {}),
    }


def run_isolated(args: argparse.Namespace) -> int:
    if [name for _, name in socket.if_nameindex()] != ["lo"] or os.getppid() != 1:
        sys.exit("refusing to run outside a namespace that holds only loopback")
    signal.signal(
        signal.SIGALRM, lambda *_: sys.exit(f"not finished within {args.timeout} seconds")
    )
    signal.alarm(args.timeout)
    load_before = os.getloadavg()[0]
    if args.peer == "floor":
        figures = measure_floor(args)
    else:
        cluster = PEERS[args.peer](args.work, args.slots, args.profile)
        try:
            cluster.start(args.tasks)
            figures = measure_peer(cluster, args.tasks, args.singles)
        finally:
            cluster.stop()
    print(
        json.dumps(
            {
                "peer": args.peer,
                "tasks": args.tasks,
                "slots": args.slots,
                "singles": args.singles,
                **figures,
                "cores": os.cpu_count(),
                "load_before": round(load_before, 2),
                "load_after": round(os.getloadavg()[0], 2),
            }
        )
    )
    return 0


def installed(peer: str) -> Path:
    if not (CACHE / peer).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as staging:
            target = Path(staging) / peer
            target.mkdir()
            PEERS[peer].install(target)
            target.rename(CACHE / peer)
    return CACHE / peer


def isolate(args: argparse.Namespace) -> int:
    # /var/tmp, because /tmp is often in memory and the peers' state must be on a real disk.
    with tempfile.TemporaryDirectory(prefix="peer-", dir="/var/tmp") as work:
        if args.peer in PEERS:  # Copied, because `nobody` may be unable to read the cache.
            shutil.copytree(installed(args.peer), f"{work}/install", symlinks=True)
            os.sync()
        os.chown(work, NOBODY, NOBODY)
        os.chmod(work, 0o755)
        command = [*ISOLATE, sys.executable, __file__, *sys.argv[1:], "--work", work]
        return subprocess.run(command, timeout=args.timeout + 60).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=[*PEERS, "floor"])
    parser.add_argument("--tasks", type=int, default=1000)
    parser.add_argument("--slots", type=int, default=16)
    parser.add_argument("--singles", type=int, default=20, help="how many single jobs to time")
    parser.add_argument(
        "--profile", default="tuned", help="default or tuned (the default); for slurm also guide"
    )
    parser.add_argument(
        "--timeout", type=int, default=600, help="seconds for the whole measurement"
    )
    parser.add_argument("--work", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if min(args.tasks, args.slots, args.singles, args.timeout) < 1:
        parser.error("--tasks, --slots, --singles and --timeout must be at least 1")
    if args.peer in PEERS and args.profile not in PEERS[args.peer].PROFILES:
        parser.error(f"{args.peer} has these profiles: {', '.join(PEERS[args.peer].PROFILES)}")
    if os.geteuid() != 0:
        parser.error("needs root, to create namespaces")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    os.umask(0o022)
    sys.exit(run_isolated(args) if args.work else isolate(args))


if __name__ == "__main__":
    main()
