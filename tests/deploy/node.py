"""Stands in for a kubelet: plays the control plane's pods with podman, and runs their probes.

Podman 4.3 has no Secret volumes and no Services. So each volume is a folder, with the owner and
modes that a kubelet gives it, and a Service's name is an alias of its pod.
"""

import base64
import json
import os
import secrets
import socket
import time
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.deploy.images import inspect
from tests.deploy.programs import attempt, get, run
from tests.standins.bus import until

PROBES = ("startupProbe", "livenessProbe", "readinessProbe")


class Node:
    def __init__(self, plane, disk, memory, network):
        self._plane, self._disk, self._memory, self._network = plane, disk, memory, network
        self.addresses = {}  # Of each pod that is playing.
        self._create("Node", network)

    @property
    def address(self):
        """Where the pods find this machine."""
        (network,) = json.loads(run("podman", "network", "inspect", self._network))
        return network["subnets"][0]["gateway"]

    def settle(self):
        """Returns when every Deployment has all its pods, and they pass all their probes."""
        until(lambda: self._turn() or time.sleep(0.5), 300)

    def passes(self, pod, probe):
        name = pod["metadata"]["name"]
        return all(self._probe(name, box, box[probe]) for box in containers(pod) if probe in box)

    def remove(self, name):
        _kill(name)
        self._plane.kubectl("delete", "pod", name, "--force", "--grace-period=0")
        del self.addresses[name]

    def _turn(self):
        rolled_out, pods = self._is_rolled_out(), self._plane.list("pods")
        leaving = [pod for pod in pods if "deletionTimestamp" in pod["metadata"]]
        for pod in leaving:
            if time.time() > _stops_at(pod):
                self.remove(pod["metadata"]["name"])
        new = [pod for pod in pods if "nodeName" not in pod["spec"]]
        for pod in sorted(new, key=lambda pod: app(pod) not in ("broker", "redis")):
            self._play(pod)
        for pod in new:
            until(lambda pod=pod: self._has_started(pod), 90)
            self._report_ready(pod["metadata"]["name"])
        return rolled_out and not (new or leaving)

    def _is_rolled_out(self):
        least = {
            scaler["spec"]["scaleTargetRef"]["name"]: scaler["spec"]["minReplicas"]
            for scaler in self._plane.list("horizontalpodautoscalers")
        }
        return all(
            each["status"].get("observedGeneration") == each["metadata"]["generation"]
            and each["status"].get("updatedReplicas")
            == each["status"].get("replicas")
            == each["status"].get("readyReplicas")
            == least.get(each["metadata"]["name"], each["spec"]["replicas"])
            for each in self._plane.list("deployments")
        )

    def _has_started(self, pod):
        if all(self.passes(pod, probe) for probe in PROBES):
            return True
        name = pod["metadata"]["name"]
        state = run("podman", "pod", "inspect", "--format={{.State}}", name)
        assert state == "Running", attempt("podman", "pod", "logs", name)
        return False

    def _play(self, pod):
        name, spec = pod["metadata"]["name"], pod["spec"]
        adapted = {
            "containers": [self._container(box) for box in spec["containers"]],
            "volumes": [self._volume(pod, volume) for volume in spec["volumes"]],
        }
        aliases = [
            f"alias={service['metadata']['name']}"
            for service in self._plane.list("services")
            if service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
        ]
        network = f"{self._network}:{','.join(aliases)}".rstrip(":")
        self._create("Binding", name, target={"name": self._network})
        self.addresses[name] = None
        played = _manifest("Pod", name, spec=spec | adapted)
        run("podman", "kube", "play", f"--network={network}", "-", stdin=played)
        networks = inspect(f"{name}-{spec['containers'][0]['name']}")["NetworkSettings"]["Networks"]
        self.addresses[name] = networks[self._network]["IPAddress"]

    def _create(self, kind, name, **fields):
        self._plane.kubectl("create", "--filename=-", stdin=_manifest(kind, name, **fields))

    def _container(self, box):
        """Podman would probe with curl, publish the ports, and let `envFrom` overrule `env`."""
        variables = {}
        for source in box.get("envFrom", []):
            variables |= self._data("configmap", source["configMapRef"]["name"])
        for variable in box.get("env", []):
            secret = variable.get("valueFrom", {}).get("secretKeyRef")
            value = self._secret(secret["name"])[secret["key"]] if secret else variable["value"]
            variables[variable["name"]] = value
        kept = {key: box[key] for key in box.keys() - {*PROBES, "ports", "envFrom"}}
        listed = [{"name": name, "value": value} for name, value in variables.items()]
        return kept | {"env": listed, "imagePullPolicy": "Never"}

    def _volume(self, pod, volume):
        claim = volume.get("persistentVolumeClaim", {}).get("claimName")
        medium = self._memory if volume.get("emptyDir", {}).get("medium") else self._disk
        folder = medium / (claim or f"{pod['metadata']['name']}-{volume['name']}")
        folder.mkdir(exist_ok=True)
        os.chown(folder, 0, pod["spec"]["securityContext"]["fsGroup"])
        folder.chmod(0o2775)
        if source := volume.get("secret"):
            files = self._secret(source["secretName"])
            for item in source.get("items") or [{"key": key, "path": key} for key in files]:
                (folder / item["path"]).write_text(files[item["key"]])
                (folder / item["path"]).chmod(source["defaultMode"])
        return {"name": volume["name"], "hostPath": {"path": str(folder)}}

    def _secret(self, name):
        return {key: base64.b64decode(x).decode() for key, x in self._data("secret", name).items()}

    def _data(self, kind, name):
        return json.loads(self._plane.kubectl("get", kind, name, "--output=json"))["data"]

    def _probe(self, name, box, probe):
        if "exec" in probe:
            command = probe["exec"]["command"]
            return attempt("podman", "exec", f"{name}-{box['name']}", *command).returncode == 0
        target = probe.get("httpGet") or probe["tcpSocket"]
        (port,) = (each["containerPort"] for each in box["ports"] if each["name"] == target["port"])
        if "path" in target:
            return bool(get(f"http://{self.addresses[name]}:{port}{target['path']}"))
        with socket.socket() as link:
            return link.connect_ex((self.addresses[name], port)) == 0

    def _report_ready(self, name):
        address = self.addresses[name]
        status = {
            "phase": "Running",
            "podIP": address,
            "podIPs": [{"ip": address}],
            "conditions": [{"type": "Ready", "status": "True"}],
        }
        patch = json.dumps({"status": status})
        self._plane.kubectl("patch", "pod", name, "--subresource=status", "--patch", patch)


def app(pod):
    return pod["metadata"]["labels"]["app"]


def containers(pod):
    return pod["spec"]["containers"]


def _manifest(kind, name, **fields):
    return yaml.dump({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields})


def _stops_at(pod):
    deadline = datetime.fromisoformat(pod["metadata"]["deletionTimestamp"]).timestamp()
    hooks = [box["lifecycle"]["preStop"] for box in containers(pod) if "lifecycle" in box]
    asleep_s = min((hook["sleep"]["seconds"] for hook in hooks), default=0)
    return deadline - pod["metadata"]["deletionGracePeriodSeconds"] + asleep_s


def _kill(*pods):
    attempt("podman", "pod", "kill", *pods)
    run("podman", "pod", "rm", "--force", "--ignore", *pods)


@contextmanager
def node(plane, folder):
    network = f"signwire-{secrets.token_hex(3)}"
    run("podman", "network", "create", "--internal", network)
    with ExitStack() as stack:
        stack.callback(run, "podman", "network", "rm", network)
        memory = Path(stack.enter_context(TemporaryDirectory(dir="/dev/shm")))
        playing = Node(plane, folder, memory, network)
        stack.callback(lambda: playing.addresses and _kill(*playing.addresses))
        yield playing
