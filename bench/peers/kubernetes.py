#!/usr/bin/env python3
"""Times a scheduler that binds a backlog of pods on a real etcd and kube-apiserver, on loopback.

There is no kubelet. Needs Linux, openssl and, the first time, micromamba.
"""
import argparse
import contextlib
import http.client
import json
import os
import secrets
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

VERSION = "1.34.3"
BIN = Path.home() / ".cache/candor-peers/kubernetes/bin"
CANDOR = Path(__file__).resolve().parents[2] / "candor"
HOST = "127.0.0.1"
PODS = "/api/v1/namespaces/default/pods"
NODE_CPUS = 32
HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
ZONES = 10
# The pods of one application, which their rules are about.
REPLICAS = 50
PATIENCE = 300


class Plane:
    """An empty cluster, and its administrator's client. Leaving `ending` kills its processes."""

    def __init__(self, home: Path, ending: contextlib.ExitStack) -> None:
        self.home, self.ending = home, ending
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.token = secrets.token_hex(16)
        self.local = threading.local()
        with contextlib.ExitStack() as held:
            sockets = [held.enter_context(socket.create_server((HOST, 0))) for _ in range(3)]
            self.port, client, peer = (each.getsockname()[1] for each in sockets)
        self.write_credentials()
        self.tls = ssl.create_default_context(cafile=home / "tls.crt")
        self.serve(f"http://{HOST}:{client}", f"http://{HOST}:{peer}")

    def write_credentials(self) -> None:
        request = f"""openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=bench
            -addext subjectAltName=IP:{HOST} -keyout tls.key -out tls.crt"""
        subprocess.run(request.split(), cwd=self.home, check=True, capture_output=True)
        cluster = {"server": f"https://{HOST}:{self.port}", "certificate-authority": "tls.crt"}
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "bench",
            "clusters": [{"name": "bench", "cluster": cluster}],
            "users": [{"name": "admin", "user": {"token": self.token}}],
            "contexts": [{"name": "bench", "context": {"cluster": "bench", "user": "admin"}}],
        }
        (self.home / "kubeconfig").write_text(json.dumps(kubeconfig))
        (self.home / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")

    def serve(self, client: str, peer: str) -> None:
        etcd = f"""--data-dir=etcd --initial-cluster=default={peer}
            --listen-client-urls={client} --advertise-client-urls={client}
            --listen-peer-urls={peer} --initial-advertise-peer-urls={peer}"""
        # No controller would ever lift the taint that the plugin puts on each new node.
        apiserver = f"""--etcd-servers={client} --bind-address={HOST} --secure-port={self.port}
            --advertise-address={HOST} --endpoint-reconciler-type=none
            --service-cluster-ip-range=192.0.2.0/24 --token-auth-file=tokens.csv
            --tls-cert-file=tls.crt --tls-private-key-file=tls.key --authorization-mode=RBAC
            --anonymous-auth=false --profiling=false --service-account-issuer=bench
            --service-account-key-file=tls.crt --service-account-signing-key-file=tls.key
            --disable-admission-plugins=TaintNodesByCondition"""
        self.spawn(BIN / "etcd", etcd)
        self.spawn(BIN / "kube-apiserver", apiserver)
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                self.call("GET", "/readyz")
                account = {"metadata": {"name": "default"}}
                self.call("POST", "/api/v1/namespaces/default/serviceaccounts", account)
                return
            except OSError:
                del self.local.link
                self.check(deadline)
                time.sleep(0.2)

    def spawn(self, program: Path, arguments: str) -> None:
        with open(self.home / f"{program.name}.log", "w") as log:
            process = subprocess.Popen(
                [str(program), *arguments.split()],
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.ending.callback(process.wait)
        self.ending.callback(process.kill)
        self.processes[program.name] = process

    def check(self, deadline: float) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                sys.exit(f"{name} exited: {(self.home / f'{name}.log').read_text()[-2000:]}")
        if time.monotonic() > deadline:
            sys.exit(f"not done after {PATIENCE} s")

    def cpu_seconds(self) -> dict[str, float]:
        def of(pid: int) -> float:
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

        return {name: of(process.pid) for name, process in self.processes.items()}

    def open(
        self, method: str, path: str, body: Any = None, accept: str = "application/json"
    ) -> http.client.HTTPResponse:
        if not hasattr(self.local, "link"):
            self.local.link = http.client.HTTPSConnection(
                HOST, self.port, context=self.tls, timeout=PATIENCE
            )
        link: http.client.HTTPSConnection = self.local.link
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "Accept": accept,
        }
        link.request(method, path, body and json.dumps(body).encode(), headers)
        reply = link.getresponse()
        if reply.status >= 300:
            raise OSError(f"{method} {path}: {reply.status} {reply.read()[:300]!r}")
        return reply

    def call(self, method: str, path: str, body: Any = None) -> bytes:
        return self.open(method, path, body).read()

    def post_all(self, requests: Iterable[tuple[str, Any]], clients: int = 16) -> None:
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(lambda request: self.call("POST", *request), requests))


def node(number: int) -> tuple[str, Any]:
    """It has no address, so nothing can dial it."""
    name = f"node-{number}"
    size = {"cpu": str(NODE_CPUS), "memory": "128Gi", "pods": "110"}
    ready = [{"type": "Ready", "status": "True"}]
    return "/api/v1/nodes", {
        "metadata": {"name": name, "labels": {HOSTNAME: name, ZONE: f"zone-{number % ZONES}"}},
        "status": {"capacity": size, "allocatable": size, "conditions": ready},
    }


def rules(kind: str, labels: dict[str, str]) -> dict[str, Any]:
    peers: dict[str, Any] = {"labelSelector": {"matchLabels": labels}}
    if kind == "anti-affinity":
        term = {"topologyKey": HOSTNAME, **peers}
        required = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
        return {"affinity": {"podAntiAffinity": required}}
    if kind == "spread":
        spread = {"topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", **peers}
        return {"topologySpreadConstraints": [spread]}
    return {}


def breaks_rules(kind: str, pods: list[Any]) -> bool:
    places = [(each["metadata"]["labels"]["app"], each["spec"]["nodeName"]) for each in pods]
    if kind == "anti-affinity":
        return len(set(places)) < len(places)
    by_zone = Counter((app, int(name.removeprefix("node-")) % ZONES) for app, name in places)
    counts = [[by_zone[app, zone] for zone in range(ZONES)] for app in dict(places)]
    return kind == "spread" and any(max(each) - min(each) > 1 for each in counts)


def pod(number: int, scheduler: str, kind: str) -> tuple[str, Any]:
    labels = {"app": f"app-{number // REPLICAS}"}
    resources = {"requests": {"cpu": "1", "memory": "1Gi"}}
    return PODS, {
        "metadata": {"name": f"pod-{number}", "labels": labels},
        "spec": {
            **rules(kind, labels),
            "schedulerName": scheduler,
            "automountServiceAccountToken": False,
            "containers": [{"name": "main", "image": "none", "resources": resources}],
        },
    }


def binding(number: int, nodes: int) -> tuple[str, Any]:
    return f"{PODS}/pod-{number}/binding", {
        "metadata": {"name": f"pod-{number}"},
        "target": {"name": f"node-{number % nodes}"},
    }


def watch_binds(plane: Plane) -> list[float]:
    """Gives a list that grows by the moment of each bind. It parses little, to stay cheap."""
    moments: list[float] = []

    def read(version: str) -> None:
        with contextlib.suppress(OSError, http.client.HTTPException):
            while version:  # A busy API server closes watches that lag.
                path = f"{PODS}?watch=1&fieldSelector=spec.nodeName!%3D&resourceVersion={version}"
                lean = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
                line = b""
                for line in plane.open("GET", path, accept=lean):
                    if line.startswith(b'{"type":"ADDED"'):
                        moments.append(time.monotonic())
                if line:
                    version = json.loads(line)["object"]["metadata"].get("resourceVersion")

    version = json.loads(plane.call("GET", PODS + "?limit=1"))["metadata"]["resourceVersion"]
    threading.Thread(target=read, args=(version,), daemon=True).start()
    return moments


def start(plane: Plane, args: argparse.Namespace) -> None:
    if args.scheduler == "candor":
        plane.spawn(CANDOR, f"server --data data --listen {HOST}:0 --kubeconfig kubeconfig")
    elif args.scheduler == "ceiling":
        plane.post_all((binding(number, args.nodes) for number in range(args.pods)), clients=32)
    else:
        settings = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": "kubeconfig", "qps": 100_000, "burst": 200_000},
            "leaderElection": {"leaderElect": False},
            "enableProfiling": False,
            "enableContentionProfiling": False,
            "profiles": [{"schedulerName": args.scheduler}],
        }
        (plane.home / "scheduler.json").write_text(json.dumps(settings))
        plane.spawn(BIN / "kube-scheduler", "--config=scheduler.json --secure-port=0")


def measure(plane: Plane, args: argparse.Namespace) -> dict[str, Any]:
    plane.post_all(node(number) for number in range(args.nodes))
    plane.post_all(pod(number, args.scheduler, args.rules) for number in range(args.pods))
    binds = watch_binds(plane)
    before, began = plane.cpu_seconds(), time.monotonic()
    start(plane, args)
    while len(binds) < args.pods:
        plane.check(began + PATIENCE)
        time.sleep(0.05)
    spent = {name: round(cpu - before.get(name, 0), 2) for name, cpu in plane.cpu_seconds().items()}

    # The API server accepts any binding, so the placement has to be checked here.
    pods = json.loads(plane.call("GET", PODS))["items"]
    placed = Counter(each["spec"]["nodeName"] for each in pods)
    known = {f"node-{number}" for number in range(args.nodes)}
    if not placed.keys() <= known or max(placed.values()) > NODE_CPUS:
        sys.exit("a pod is on a node that is unknown or overbooked, so the time is void")
    if breaks_rules(args.rules, pods):
        sys.exit("a pod is where its rules forbid, so the time is void")
    return {
        "scheduler": args.scheduler,
        "rules": args.rules,
        "seconds_to_last_bind": round(binds[-1] - began, 2),
        "pods_per_second": round((args.pods - 1) / (binds[-1] - binds[0]), 1),
        "seconds_to_first_bind": round(binds[0] - began, 2),
        "cpu_seconds": spent,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scheduler",
        choices=["candor", "kube-scheduler", "ceiling"],
        help="the last only posts bindings, and decides nothing",
    )
    parser.add_argument("--rules", choices=["none", "anti-affinity", "spread"], default="none")
    parser.add_argument("--nodes", type=int, default=500)
    parser.add_argument("--pods", type=int, default=5000)
    args = parser.parse_args()
    if not 2 <= args.pods <= args.nodes * NODE_CPUS:
        parser.error(f"--pods must be at least 2 and at most {NODE_CPUS} per node")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    if not (BIN / "kubectl").exists():
        packages = ["etcd", f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}"]
        create = ["micromamba", "create", "-y", "-q", "-p", str(BIN.parent), "-c", "conda-forge"]
        subprocess.run(create + packages, check=True, stdout=sys.stderr)
    if args.scheduler == "candor":
        subprocess.run(
            [CANDOR, "--version"], check=True, stdout=sys.stderr
        )  # It may have to build.
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as ending:
        print(json.dumps(measure(Plane(Path(home), ending), args)))


if __name__ == "__main__":
    main()
