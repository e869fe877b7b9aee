"""One-node clusters of the peer schedulers, as driven by end_to_end.py."""

import json
import re
import shlex
import shutil
import socket
import subprocess
import time
import urllib.request
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

NOBODY = 65534  # Peers run unprivileged, so they cannot change the host's cgroups.


def wait_for(condition: Callable[[], bool], interval: float = 0.05) -> None:
    """Polls until the condition holds. The run's overall time limit bounds the wait."""
    while not condition():
        time.sleep(interval)


class Cluster(ABC):
    """A peer's daemons, with its programs under `work/install` and all state under `work`."""

    PROFILES: Collection[str]
    SEVERITY: str
    STATUS: tuple[str, ...]
    VERSION: tuple[str, ...]

    def __init__(self, work: Path, slots: int, profile: str) -> None:
        self.work, self.slots, self.profile = work, slots, profile
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(work)}
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}

    @staticmethod
    @abstractmethod
    def install(target: Path) -> None:
        """Puts the peer's programs in an empty folder."""

    @abstractmethod
    def start(self, tasks: int) -> None:
        """Returns once the node is ready for an array of this size."""

    @abstractmethod
    def submit(self, name: str, command: list[str], count: int = 1) -> None:
        """Submits through the peer's own command, and does not wait."""

    @abstractmethod
    def completed(self) -> int:
        """Tasks completed since the cluster started."""

    @abstractmethod
    def failed(self) -> int:
        """Tasks that ended in any other way."""

    def _as_nobody(self) -> dict[str, Any]:
        return dict(cwd=self.work, env=self.env, user=NOBODY, group=NOBODY, extra_groups=[])

    def run(self, *command: str, stdin: str = "") -> str:
        done: subprocess.CompletedProcess[str] = subprocess.run(
            command, input=stdin, text=True, capture_output=True, **self._as_nobody()
        )
        if done.returncode:
            raise RuntimeError(f"{command[0]} exited {done.returncode}: {done.stdout}{done.stderr}")
        return done.stdout

    def spawn(self, *command: str, name: str = "") -> None:
        name = name or command[0]
        with open(self.work / f"{name}.log", "w") as log:
            self.daemons[name] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._as_nobody()
            )

    def wait_until_up(self, condition: Callable[[], bool]) -> None:
        def up() -> bool:
            for name, daemon in self.daemons.items():
                if daemon.poll() is not None:
                    raise RuntimeError(
                        f"{name} exited: {(self.work / f'{name}.log').read_text()[-2000:]}"
                    )
            try:
                return condition()
            except (OSError, RuntimeError):
                return False

        wait_for(up, 0.2)

    def log_lines(self) -> Counter[str]:
        """Lines logged so far, by severity."""
        logs = "".join((self.work / f"{name}.log").read_text() for name in self.daemons)
        return Counter(
            match[1].lower() if (match := re.search(self.SEVERITY, line)) else "info"
            for line in logs.splitlines()
        )

    def stop(self) -> None:
        for daemon in reversed(self.daemons.values()):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()


class Nomad(Cluster):
    """One agent that is both server and client, with Raft on disk and the raw_exec driver."""

    PROFILES = ("default", "tuned")
    SEVERITY = r"\[(TRACE|DEBUG|INFO|WARN|ERROR)\]"
    STATUS = ("nomad", "job", "status")
    VERSION = ("nomad", "version")
    SLOT_MHZ = 1000

    @staticmethod
    def install(target: Path) -> None:
        subprocess.run(
            [
                "micromamba",
                "create",
                "-qy",
                "-p",
                target / "env",
                "-c",
                "conda-forge",
                "nomad=1.11.3",
            ],
            check=True,
            stdout=2,
            timeout=600,
        )
        shutil.copy(target / "env/bin/nomad", target)
        shutil.rmtree(target / "env")

    def config(self, tasks: int) -> str:
        # Everything that would look beyond this agent (clouds, Consul, Vault, Docker, updates) is off.
        return f"""
            data_dir = "{self.work}/data"
            bind_addr = "127.0.0.1"
            disable_update_check = true
            advertise {{
              http = "127.0.0.1"
              rpc = "127.0.0.1"
              serf = "127.0.0.1"
            }}
            consul {{
              auto_advertise = false
              server_auto_join = false
              client_auto_join = false
            }}
            server {{
              enabled = true
              bootstrap_expect = 1
            }}
            client {{
              enabled = true
              network_interface = "lo"
              cpu_total_compute = {self.slots * self.SLOT_MHZ}
              {f"gc_max_allocs = {tasks + 1000}" if self.profile == "tuned" else ""}
              options {{
                "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
                "driver.allowlist" = "raw_exec"
              }}
            }}
            plugin "raw_exec" {{
              config {{ enabled = true }}
            }}
            """

    def start(self, tasks: int) -> None:
        self.env["PATH"] = f"{self.work}/install:{self.env['PATH']}"
        (self.work / "nomad.hcl").write_text(self.config(tasks))
        self.spawn("nomad", "agent", "-config", "nomad.hcl")
        self.wait_until_up(lambda: any(node["Status"] == "ready" for node in self._get("nodes")))

    def _get(self, path: str) -> Any:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:4646/v1/{path}") as response:
            return json.load(response)

    def submit(self, name: str, command: list[str], count: int = 1) -> None:
        task = {
            "Name": "task",
            "Driver": "raw_exec",
            "Config": {"command": command[0], "args": command[1:]},
            "Resources": {"CPU": self.SLOT_MHZ, "MemoryMB": 32},
            "LogConfig": {"Disabled": self.profile == "tuned"},
        }  # Saves one logmon process a task.
        job = {
            "ID": name,
            "Type": "batch",
            "TaskGroups": [{"Name": "group", "Count": count, "Tasks": [task]}],
        }
        self.run("nomad", "job", "run", "-detach", "-json", "-", stdin=json.dumps({"Job": job}))

    def completed(self) -> int:
        groups = [job["JobSummary"]["Summary"]["group"] for job in self._get("jobs")]
        return sum(group["Complete"] for group in groups)

    def failed(self) -> int:
        groups = [job["JobSummary"]["Summary"]["group"] for job in self._get("jobs")]
        return sum(group["Failed"] + group["Lost"] for group in groups)


class Slurm(Cluster):
    """munged, slurmctld and one slurmd, without accounting or cgroups."""

    PROFILES: dict[str, str] = {
        "default": "",
        # The example in Slurm's High Throughput Computing Administration Guide, meant for large clusters.
        # A full run does not fit the time limit: try --tasks 64 --singles 3.
        "guide": "SchedulerParameters=batch_sched_delay=20,bf_continue,bf_interval=300,"
        "bf_min_age_reserve=10800,bf_resolution=600,bf_yield_interval=1000000,"
        "partition_job_depth=500,sched_max_job_start=200,sched_min_interval=2000000",
        # The guide's other advice, with the delays removed: on few slots they only leave slots empty.
        # With an epilog Slurm schedules as each job ends; without one it does so once a second.
        "tuned": "SchedulerType=sched/builtin\nMinJobAge=10\nEpilog=/bin/true\n"
        "SchedulerParameters=batch_sched_delay=0,sched_min_interval=0",
    }
    SEVERITY = r"\b(debug|warning|Warning|error|Error|fatal)\d?:"
    STATUS = ("squeue",)
    VERSION = ("sinfo", "--version")

    @staticmethod
    def install(target: Path, *more_packages: str) -> None:
        """Unpacks Debian's packages instead of installing them, so that no service is set up."""
        debs = target / "debs"
        (debs / "partial").mkdir(parents=True)
        subprocess.run(
            [
                "apt-get",
                "install",
                "-qqy",
                "--download-only",
                "--reinstall",
                "--no-install-recommends",
                "-o",
                f"Dir::Cache::archives={debs}",
                "-o",
                "DPkg::Lock::Timeout=300",
                "slurmctld",
                "slurmd",
                "slurm-client",
                "slurm-wlm-basic-plugins",
                "munge",
                *more_packages,
            ],
            check=True,
            stdout=2,
            timeout=600,
        )
        for deb in debs.glob("*.deb"):
            subprocess.run(["dpkg", "-x", deb, target], check=True)
        shutil.rmtree(debs)
        for daemon in list(
            target.glob("usr/sbin/*-wlm")
        ):  # Debian's "alternatives" would link these.
            daemon.rename(daemon.with_name(daemon.name.removesuffix("-wlm")))

    def config(self, tasks: int, plugins: Path) -> str:
        return f"""
            ClusterName=peer
            SlurmctldHost={socket.gethostname().split(".")[0]}(127.0.0.1)
            SlurmUser=nobody
            SlurmdUser=nobody
            AuthInfo=socket={self.work}/munge.socket
            PluginDir={plugins}
            StateSaveLocation={self.work}/state
            SlurmdSpoolDir={self.work}/spool
            SlurmctldPidFile={self.work}/slurmctld.pid
            SlurmdPidFile={self.work}/slurmd.pid
            SlurmctldLogFile=/dev/null
            SlurmdLogFile=/dev/null
            MailProg=/bin/true
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SlurmdParameters=config_overrides
            MaxArraySize={max(1001, tasks + 1)}
            MaxJobCount={max(10000, 2 * tasks)}
            NodeName=node1 NodeAddr=127.0.0.1 CPUs={self.slots}
            PartitionName=batch Nodes=node1 Default=YES
            {self.PROFILES[self.profile]}
            """

    def prepare(self, tasks: int) -> None:
        """Writes the settings and starts munged, which every other daemon needs."""
        usr = self.work / "install/usr"
        plugins = next(usr.glob("lib/*/slurm-wlm"))
        self.env.update(
            PATH=f"{usr}/bin:{usr}/sbin:{self.env['PATH']}",
            SLURM_CONF=f"{self.work}/slurm.conf",
            LD_LIBRARY_PATH=f"{plugins}:{plugins.parent}",
        )
        (self.work / "slurm.conf").write_text(self.config(tasks, plugins))
        self.run("mkdir", "state", "spool")
        self.run("mungekey", "--create", "--keyfile=munge.key")
        self.spawn(
            "munged",
            "--foreground",
            f"--num-threads={2 if self.profile == 'default' else 10}",
            *(
                f"--{option}={self.work}/munge.{option.split('-')[0]}"
                for option in ("socket", "key-file", "pid-file", "seed-file")
            ),
        )
        self.wait_until_up((self.work / "munge.socket").exists)

    def spawn_node(self, node: str, name: str = "") -> None:
        stepd = f"{self.work}/install/usr/sbin/slurmstepd"
        self.spawn("slurmd", "-D", "-N", node, "-d", stepd, name=name)

    def start(self, tasks: int) -> None:
        self.prepare(tasks)
        self.spawn("slurmctld", "-D")
        self.spawn_node("node1")
        self.wait_until_up(lambda: self.run("sinfo", "-ho", "%t").strip() == "idle")

    def submit(self, name: str, command: list[str], count: int = 1) -> None:
        array = [f"--array=1-{count}"] if count > 1 else []
        self.run(
            "sbatch",
            "-J",
            name,
            "-o",
            "/dev/null",
            *array,
            stdin=f"#!/bin/sh\nexec {shlex.join(command)}\n",
        )

    def completed(self) -> int:
        """Tasks completed since the cluster started (Slurm resets this counter at midnight UTC)."""
        return int(re.findall(r"Jobs completed: *(\d+)", self.run("sdiag"))[0])

    def failed(self) -> int:
        return len(
            self.run("squeue", "-hr", "-t", "FAILED,CANCELLED,TIMEOUT,NODE_FAIL").splitlines()
        )
