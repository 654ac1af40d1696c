"""Kubernetes' own API server and controllers, on loopback. There is no node."""

import json
import secrets
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import trustme

from tests.deploy.programs import attempt, free_port, get, run, serving
from tests.standins.bus import until

_CONTROLLERS = (
    "deployment,disruption,endpointslice,horizontalpodautoscaling,replicaset,serviceaccount"
)


@dataclass(frozen=True)
class ControlPlane:
    folder: Path
    address: str
    token: str

    @property
    def authority(self):
        return self.folder / "authority.pem"

    @property
    def config(self):
        return self.folder / "kubeconfig"

    def attempt(self, *arguments, **options):
        return attempt(*self._kubectl(), *arguments, **options)

    def kubectl(self, *arguments, **options):
        return run(*self._kubectl(), *arguments, **options)

    def list(self, kind, *arguments):
        return json.loads(self.kubectl("get", kind, *arguments, "--output=json"))["items"]

    def _kubectl(self):
        cache = f"--cache-dir={self.folder / 'cache'}"
        return "kubectl", f"--kubeconfig={self.config}", cache, "--warnings-as-errors"


@contextmanager
def control_plane(folder):
    store, peers, port = f"http://127.0.0.1:{free_port()}", free_port(), free_port()
    plane = ControlPlane(folder, f"https://127.0.0.1:{port}", secrets.token_hex())
    _write_credentials(plane)
    etcd = [
        *("etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}"),
        f"--listen-peer-urls=http://127.0.0.1:{peers}",
    ]
    server = [
        *("kube-apiserver", f"--etcd-servers={store}", f"--secure-port={port}"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
        *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=192.168.255.0/24"),
        *("--tls-cert-file=server.pem", "--tls-private-key-file=server.pem"),
        *("--token-auth-file=tokens.csv", "--authorization-mode=RBAC"),
        *("--service-account-key-file=server.pem", "--service-account-signing-key-file=server.pem"),
        f"--service-account-issuer={plane.address}",
    ]
    controllers = [
        *("kube-controller-manager", f"--kubeconfig={plane.config}", "--secure-port=0"),
        *("--leader-elect=false", f"--controllers={_CONTROLLERS}"),
        "--horizontal-pod-autoscaler-sync-period=2s",
    ]
    with ExitStack() as stack:
        stack.enter_context(serving(folder, *etcd))
        stack.enter_context(serving(folder, *server))
        until(lambda: get(f"{plane.address}/readyz", verify=plane.authority))
        stack.enter_context(serving(folder, *controllers))
        yield plane


def _write_credentials(plane):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(plane.authority)
    certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    certificate.write_to_path(plane.folder / "server.pem")
    (plane.folder / "tokens.csv").write_text(f"{plane.token},test,test,system:masters\n")
    cluster = {"server": plane.address, "certificate-authority": str(plane.authority)}
    context = {"cluster": "test", "user": "test", "namespace": "signwire"}
    config = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": plane.token}}],
        "contexts": [{"name": "test", "context": context}],
        "current-context": "test",
    }
    plane.config.write_text(json.dumps(config))
