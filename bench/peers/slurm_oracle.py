#!/usr/bin/env python3
"""Starts a real Slurm of three nodes, and records what it does with the scripts in slurm/scripts.

Needs root, to create namespaces: Slurm, the scripts and the command of --run all run as `nobody`,
and see only loopback and their own processes. So several oracles can run at once. A missing Slurm
is installed under ~/.cache/candor-peers.
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
from clusters import NOBODY, Slurm  # noqa: E402
from end_to_end import CACHE, ISOLATE  # noqa: E402

SCRIPTS = Path(__file__).resolve().parents[2] / "slurm/scripts"
NODES = ("n1", "n2", "n3")
AT_ONCE = 3
SECONDS_PER_SCRIPT = 90


class Oracle(Slurm):
    """The cluster that the scripts assume, with accounting."""

    @staticmethod
    def install(target: Path, *more_packages: str) -> None:
        accounting = ("slurmdbd", "mariadb-server-core", "mariadb-client-core")
        Slurm.install(target, *accounting, *more_packages)

    def config(self, tasks: int, plugins: Path) -> str:
        node = "NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000"
        # With an epilog Slurm schedules as each job ends; without one it does so once a second.
        # A requeued job waits until its credential has expired.
        return f"""
            ClusterName=candor
            SlurmctldHost=login(127.0.0.1)
            SlurmUser=nobody
            SlurmdUser=nobody
            AuthInfo=socket={self.work}/munge.socket,cred_expire=5
            PluginDir={plugins}
            StateSaveLocation={self.work}/state
            SlurmdSpoolDir={self.work}/spool/%n
            SlurmctldPidFile={self.work}/slurmctld.pid
            SlurmdPidFile={self.work}/%n.pid
            SlurmctldLogFile=/dev/null
            SlurmdLogFile=/dev/null
            MailProg=/bin/true
            AccountingStorageType=accounting_storage/slurmdbd
            AccountingStorageHost=127.0.0.1
            AccountingStoragePass={self.work}/munge.socket
            AccountingStorageTRES=gres/gpu
            AccountingStoreFlags=job_comment
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU_Memory
            DefMemPerCPU=100
            DependencyParameters=kill_invalid_depend
            MaxJobCount=20000
            SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
            Epilog=/bin/true
            SlurmdParameters=config_overrides
            GresTypes=gpu
            NodeName=n1 Port=7001 {node} Feature=fast Gres=gpu:a100:2
            NodeName=n2 Port=7002 {node} Feature=fast Gres=gpu:a100:2
            NodeName=n3 Port=7003 {node} Feature=big
            PartitionName=main Nodes=n[1-3] Default=YES
            PartitionName=short Nodes=n[1-3] MaxTime=60
            """

    def start(self, tasks: int = 0) -> None:
        self.env.update(USER="nobody", LOGNAME="nobody", SHELL="/bin/bash")
        self.prepare(tasks)
        self._start_accounting()
        # Slurm sets CUDA_VISIBLE_DEVICES only for real devices, but any will do.
        (self.work / "gpu0").symlink_to("/dev/null")
        (self.work / "gpu1").symlink_to("/dev/zero")
        (self.work / "gres.conf").write_text(
            f"NodeName=n[1-2] Name=gpu Type=a100 File={self.work}/gpu[0-1]\n"
        )
        self.spawn("slurmctld", "-D")
        for node in NODES:
            self.run("mkdir", f"spool/{node}")
            self.spawn_node(node, name=node)
        self.wait_until_up(lambda: self.run("sinfo", "-ho", "%t").strip() == "idle")

    def _start_accounting(self) -> None:
        usr = self.work / "install/usr"
        database = ("--no-defaults", f"--basedir={usr}", f"--datadir={self.work}/database")
        self.run("mariadb-install-db", *database, "--force", "--skip-test-db")
        self.spawn(
            "mariadbd",
            *database,
            "--bind-address=127.0.0.1",
            "--skip-grant-tables",
            f"--socket={self.work}/database.socket",
        )
        self.wait_until_up((self.work / "database.socket").exists)
        settings = self.work / "slurmdbd.conf"
        settings.write_text(
            f"""
            DbdHost=login
            DbdAddr=127.0.0.1
            SlurmUser=nobody
            AuthInfo=socket={self.work}/munge.socket
            PluginDir={next(usr.glob("lib/*/slurm-wlm"))}
            PidFile={self.work}/slurmdbd.pid
            LogFile=/dev/null
            StorageType=accounting_storage/mysql
            StorageHost=127.0.0.1
            StorageUser=slurm
            """
        )
        settings.chmod(0o600)
        os.chown(settings, NOBODY, NOBODY)
        self.spawn("slurmdbd", "-D")
        self.wait_until_up(lambda: "normal" in self.run("sacctmgr", "-n", "list", "qos"))
        self.run("sacctmgr", "-i", "add", "cluster", "candor")
        self.run("sacctmgr", "-i", "add", "account", "default")
        self.run("sacctmgr", "-i", "add", "user", "nobody", "account=default")

    def attach(self, command: list[str]) -> int:
        """Runs a command in the caller's folder, with the caller's streams."""
        options = self._as_nobody()
        del options["cwd"]
        return subprocess.call(command, **options)

    def result(self, name: str) -> str:
        limit = ("timeout", str(SECONDS_PER_SCRIPT))
        return self.run(*limit, "scripts/run", f"scripts/{name}.sh")


def installed() -> Path:
    place = CACHE / "slurm-oracle"
    if not place.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as staging:
            target = Path(staging) / "install"
            target.mkdir()
            Oracle.install(target)
            target.rename(place)
    return place


def furnish(work: Path) -> None:
    """Gives the namespaces their host names, and a folder in memory that holds the programs."""
    subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "oracle", work], check=True)
    os.chown(work, NOBODY, NOBODY)
    socket.sethostname("login")
    (work / "hosts").write_text(f"127.0.0.1 localhost login {' '.join(NODES)}\n")
    subprocess.run(["mount", "--bind", work / "hosts", "/etc/hosts"], check=True)
    (work / "install").mkdir()  # Mounted, because `nobody` may be unable to reach the cache.
    subprocess.run(["mount", "--bind", installed(), work / "install"], check=True)


def record(oracle: Oracle, name: str) -> bool:
    """Records one script's result, and says if it is new or has changed."""
    try:
        result = oracle.result(name)
    except RuntimeError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return False
    recorded = SCRIPTS / f"{name}.out"
    if not recorded.exists() or recorded.read_text() != result:
        print(f"{name}: {'changed' if recorded.exists() else 'new'}")
        recorded.write_text(result)
    return True


def run_isolated(args: argparse.Namespace) -> int:
    furnish(args.work)
    oracle = Oracle(args.work, slots=4, profile="default")
    oracle.start()  # Never stopped: the daemons and their state end with the namespaces.
    if args.run:
        return oracle.attach(args.run)
    shutil.copytree(SCRIPTS, args.work / "scripts")
    names = args.names or sorted(script.stem for script in SCRIPTS.glob("*.sh"))
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return 0 if all(list(pool.map(partial(record, oracle), names))) else 1


def isolate(seconds: int) -> int:
    installed()
    with tempfile.TemporaryDirectory(prefix="oracle-") as work:
        unshare = [ISOLATE[0], "--uts", *ISOLATE[1:]]
        command = [*unshare, sys.executable, __file__, "--work", work, *sys.argv[1:]]
        try:
            return subprocess.run(command, timeout=seconds).returncode
        except subprocess.TimeoutExpired:
            sys.exit(f"not done after {seconds} s: raise --timeout")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="scripts to record, without .sh (default: all)")
    parser.add_argument("--timeout", type=int, default=600, help="seconds for the cluster's life")
    parser.add_argument(
        "--run",
        nargs=argparse.REMAINDER,
        help="record nothing, and run the rest of the line as a command; it can write in $HOME",
    )
    parser.add_argument("--work", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.run is not None and (args.names or not args.run):
        parser.error("--run takes a command, and no names of scripts")
    for name in args.names:
        if not (SCRIPTS / f"{name}.sh").exists():
            parser.error(f"there is no {name}.sh in {SCRIPTS}")
    if os.geteuid() != 0:
        parser.error("needs root, to create namespaces")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    os.umask(0o022)
    sys.exit(run_isolated(args) if args.work else isolate(args.timeout))


if __name__ == "__main__":
    main()
