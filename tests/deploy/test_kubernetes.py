"""The manifests on a real control plane, with their pods in podman, behind Traefik.

The tests share one cluster, and the later ones change it.
"""

import json
import os
import re
import ssl
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import trustme
import yaml

from signwire_cli.commands.live import SERVICES
from tests.deploy.control_plane import ControlPlane, control_plane
from tests.deploy.node import Node, app, node
from tests.deploy.programs import DEPLOY, free_port, get, run, serving
from tests.deploy.signer import FPS, filming, spell, teach_and_sign, transcript
from tests.standins.bus import until
from tests.standins.cameras import Camera, RtspHandler, h264
from tests.standins.gateway import GREY, Guest, Site, hear

K8S, MONITORING = DEPLOY / "k8s", DEPLOY / "monitoring"
HOST = [
    {"op": "replace", "path": path, "value": "localhost"}
    for path in ("/spec/rules/0/host", "/spec/tls/0/hosts/0")
]
INGRESS_CLASS = """
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: nginx }
spec: { controller: k8s.io/ingress-nginx }
"""


@dataclass(frozen=True)
class Cluster:
    plane: ControlPlane
    node: Node
    site: Site
    keys: Path
    plain_address: str

    @property
    def token(self):
        return (self.keys / "token").read_text().strip()

    def guest(self):
        return self.site.guest(self.token)

    def pods(self, name):
        return [pod for pod in self.plane.list("pods") if app(pod) == name]


class IngressSite(Site):
    @property
    def tls(self):
        """On TLS 1.3, websockets' blocking client hangs in about one handshake in thirty."""
        context = super().tls
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        return context


class NearbyCamera(Camera):
    """On the pods' side of this machine, since they cannot reach its loopback."""

    def __init__(self, host, images, login):
        self._host = host
        super().__init__(RtspHandler, "rtsp", h264(images, FPS), FPS, login, None)
        self.url = f"rtsp://{login}@{host}:{self.server_address[1]}/live"

    def server_bind(self):
        self.server_address = (self._host, 0)
        super().server_bind()


def apply(plane, base, *options, components=()):
    """Through an overlay of the user's own, as the docs have it."""
    overlay = plane.folder / "overlay"
    overlay.mkdir(exist_ok=True)
    kustomization = {
        "resources": [os.path.relpath(K8S / base, overlay)],
        "components": [os.path.relpath(K8S / name, overlay) for name in components],
        "patches": [{"target": {"kind": "Ingress"}, "patch": json.dumps(HOST)}],
    }
    (overlay / "kustomization.yaml").write_text(yaml.dump(kustomization))
    return plane.kubectl("apply", "--validate=strict", "--kustomize", overlay, *options)


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("plane")) as plane:
        apply(plane, "base")
        yield plane


@pytest.fixture(scope="module")
def cluster(images, plane, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    run(sys.executable, "-m", "signwire_cli", "keys", folder / "keys", "--subscriber", "app")
    plane.kubectl("create", "secret", "generic", "keys", f"--from-file={folder / 'keys'}")
    authority = add_certificate(plane, folder)
    plane.kubectl("apply", "--filename=-", stdin=INGRESS_CLASS)
    plain, secure, provider = free_port(), free_port(), "--providers.kubernetesIngressNGINX"
    traefik = [
        *("traefik", "--global.checkNewVersion=false", "--accessLog"),
        f"--entryPoints.web.address=127.0.0.1:{plain}",
        f"--entryPoints.websecure.address=127.0.0.1:{secure}",
        *(f"{provider}.httpEntryPoint=web", f"{provider}.httpsEntryPoint=websecure"),
        *(f"{provider}.endpoint={plane.address}", f"{provider}.token={plane.token}"),
        f"{provider}.certAuthFilePath={plane.authority}",
    ]
    site = IngressSite(None, f"https://localhost:{secure}", authority, None)
    with node(plane, folder) as playing:
        playing.settle()
        with serving(plane.folder, *traefik):
            until(lambda: get(site.address, verify=authority))
            yield Cluster(plane, playing, site, folder / "keys", f"http://localhost:{plain}")


def add_certificate(plane, folder):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    both = folder / "page.pem"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(both)
    plane.kubectl("create", "secret", "tls", "tls", f"--cert={both}", f"--key={both}")
    return folder / "authority.pem"


@pytest.fixture(scope="module")
def ask(cluster, tmp_path_factory):
    """Asks a Prometheus that has the committed settings, and finds the pods by itself."""
    folder, port = tmp_path_factory.mktemp("prometheus"), free_port()
    settings = yaml.safe_load((MONITORING / "prometheus.yaml").read_text())
    settings["rule_files"] = [str(MONITORING / name) for name in settings["rule_files"]]
    (job,) = settings["scrape_configs"]
    job["scrape_interval"] = "1s"
    job["kubernetes_sd_configs"][0]["kubeconfig_file"] = str(cluster.plane.config)
    (folder / "prometheus.yml").write_text(yaml.dump(settings))

    def ask(query):
        answer = get(f"http://127.0.0.1:{port}/api/v1/query", params={"query": query})
        assert answer is None or answer.status_code != 400, answer.text
        return answer.json()["data"]["result"] if answer else []

    with serving(folder, "prometheus", f"--web.listen-address=127.0.0.1:{port}"):
        yield ask


@pytest.mark.parametrize("base", ["base", "fixed-camera"])
@pytest.mark.parametrize("components", [[], ["teaching"]])
def test_the_api_server_takes_the_manifests_with_no_warning(plane, base, components):
    taken = apply(plane, base, "--dry-run=server", components=components)
    assert ("persistentvolumeclaim/packs" in taken) == bool(components)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"hostPID": True}, "restricted"), ({"hostPid": True}, "unknown field")],
)
def test_it_would_refuse_an_unsafe_or_misspelled_pod(plane, change, complaint):
    patch = json.dumps({"spec": {"template": {"spec": change}}})
    refused = plane.attempt("patch", "deployment", "speech", "--dry-run=server", "--patch", patch)
    assert refused.returncode == 1
    assert complaint in refused.stderr


def test_a_clip_is_read_aloud_through_the_ingress(cluster, clip):
    guest = cluster.guest()
    assert spell(guest, clip)["text"] == "dog"
    until(lambda: "dog" in transcript(guest))


def test_plain_http_is_sent_to_https(cluster):
    answer = get(cluster.plain_address, allow_redirects=False)
    assert answer.headers["Location"].startswith("https://localhost")


def test_any_client_of_a_session_reaches_the_pod_that_has_its_camera(cluster, ask):
    """Twelve sessions, so that chance alone would pass once in thousands of runs."""
    for guest in [cluster.guest() for _ in range(12)]:
        with guest.stream("topics=") as camera, filming(camera, [GREY]):
            with guest.stream("topics=video") as viewer:
                assert hear(viewer, "video")["session"] == guest.session
            with guest.ask("GET", "/video.mjpeg", stream=True) as video:
                assert b"image/jpeg" in video.raw.read(64)
    frames = 'signwire_messages_total{service="censor", direction="out", topic="video"} > 0'
    until(lambda: len(ask(frames)) == 2)
    assert "token=" not in (cluster.plane.folder / "traefik.log").read_text()


def test_every_series_of_the_alerts_and_the_dashboard_exists(cluster, ask, clip):
    (group,) = yaml.safe_load((MONITORING / "alerts.yaml").read_text())["groups"]
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    drawn = [target["expr"] for panel in panels for target in panel["targets"]]
    queries = " ".join([*drawn, *(rule["expr"] for rule in group["rules"])])
    selectors = set(re.findall(r"\b(?:signwire_\w+|process_\w+|up)\b(?:{[^}]*})?", queries))
    assert len(selectors) > 15
    until(lambda: len(ask("up == 1")) == 13)
    spell(cluster.guest(), clip)
    for query in [*selectors, *(each.replace("$__rate_interval", "1m") for each in drawn)]:
        until(lambda query=query: ask(query), 10)
    assert {found["metric"]["service"] for found in ask("signwire_ready")} == {*SERVICES} - {
        "capture"
    }


def test_an_outside_subscriber_hears_words_with_a_key_that_the_secret_lists(
    cluster, clip, tmp_path
):
    (broker,) = cluster.pods("broker")
    bus, keys = f"tcp://{broker['status']['podIP']}:7470", cluster.keys / "subscribers/app"
    listen = ["-m", "signwire_cli", "listen", "word", "--bus", bus, "--keys", keys]
    with serving(tmp_path, sys.executable, *listen) as log:
        until(lambda: spell(cluster.guest(), clip) and '"dog"' in log.read_text())


def test_teaching_is_refused_until_its_component_is_rolled_out(cluster):
    assert "cannot be taught" in cluster.guest().ask("POST", "/takes", json={"label": "a"}).text
    apply(cluster.plane, "base", components=["teaching"])
    cluster.node.settle()
    assert teach_and_sign(cluster.guest(), "rock") == "rock"


def test_without_the_broker_pods_are_alive_but_not_ready_and_a_new_one_mends_that(cluster, clip):
    (broker,), others = cluster.pods("broker"), [*cluster.pods("edge"), *cluster.pods("classifier")]
    cluster.node.remove(broker["metadata"]["name"])
    until(lambda: not any(cluster.node.passes(pod, "readinessProbe") for pod in others))
    assert all(cluster.node.passes(pod, "livenessProbe") for pod in others)
    cluster.node.settle()
    everyone = cluster.plane.list("pods")
    until(lambda: all(cluster.node.passes(pod, "readinessProbe") for pod in everyone))
    assert spell(cluster.guest(), clip)["text"] == "dog"


def test_the_fixed_camera_overlay_reads_a_network_camera_aloud(cluster, clip, tmp_path):
    with NearbyCamera(cluster.node.address, clip, "me:secret").running() as camera:
        (saved := tmp_path / "camera.env").write_text(f"SIGNWIRE_SOURCE={camera.url}\n")
        cluster.plane.kubectl("create", "secret", "generic", "camera", "--from-env-file", saved)
        apply(cluster.plane, "fixed-camera", components=["teaching"])
        cluster.node.settle()
        viewer = Guest(cluster.site, "local", cluster.token)
        until(lambda: viewer.ask("GET").ok)
        with viewer.stream("topics=sound") as socket:
            hear(socket, "sound", lambda sound: sound["text"] == "dog")
