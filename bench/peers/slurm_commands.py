#!/usr/bin/env python3
"""Times srun and squeue under a real Slurm, and then under this checkout. It needs root."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(sys.argv[0]).resolve().parent
CANDOR = str(HERE.parent.parent / "candor")
STEPS = 200
JOBS = 10_000
BATCH = f"""#!/bin/bash
for _ in $(seq {STEPS}); do
  began=$EPOCHREALTIME; srun true || exit; echo "$began $EPOCHREALTIME"
done
"""


def run(*command: str, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, text=True, check=True, stdout=subprocess.PIPE
    ).stdout


def measure(system: str) -> None:
    """With the commands that are on the PATH."""
    os.chdir(Path.home())
    run("sbatch", "--wait", "--output=times", stdin=BATCH)
    times = [
        [float(word) for word in line.split()] for line in Path("times").read_text().splitlines()
    ]
    if system == "Slurm":
        run("xargs", "-P2", "-I@", "sbatch", "--hold", "--wrap=true", stdin="x\n" * JOBS)
    else:  # The same jobs, in one request.
        run(
            CANDOR,
            "submit",
            "-",
            stdin=json.dumps({"jobs": [{"command": ["true"], "hold": True}] * JOBS}),
        )
    listings = []
    for _ in range(9):
        began = time.monotonic()
        assert run("squeue", "--noheader").count("\n") == JOBS
        listings.append(time.monotonic() - began)
    print(
        f"{system}: srun true {1000 * statistics.median(end - start for start, end in times):.0f} ms;",
        f"{STEPS} of them {times[-1][1] - times[0][0]:.1f} s;",
        f"squeue of {JOBS} jobs {1000 * statistics.median(listings):.0f} ms",
    )


def candor() -> None:
    run(CANDOR, "--version")
    # The training of its cache is not measured.
    run("flock", str(HERE.parent.parent / "cli/target/cache"), "true")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            HOME=folder,
            XDG_DATA_HOME=folder,
            XDG_RUNTIME_DIR=folder,  # The warm JVM ends with it.
            PATH=f"{folder}/bin:{os.environ['PATH']}",
        )
        run(CANDOR, "slurm-commands", f"{folder}/bin")
        with subprocess.Popen([CANDOR, "up", "--listen=127.0.0.1:0", "--log-level=warn"]) as up:
            try:
                wait = f"until {CANDOR} nodes --json 2>&1 | grep -q not_enforced; do sleep 1; done"
                run("timeout", "120", "sh", "-c", wait)
                measure("Candor")
            finally:
                up.terminate()


if __name__ == "__main__":
    if sys.argv[1:] == ["--inside"]:
        measure("Slurm")
    else:
        # The oracle's user may not be able to read this checkout.
        source = Path(__file__).read_text()
        print(
            run(
                str(HERE / "slurm_oracle.py"),
                "--timeout=900",
                "--run",
                "python3",
                "-c",
                source,
                "--inside",
            ),
            end="",
        )
        candor()
