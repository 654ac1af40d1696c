"""Works out what the network policies allow. Nothing here can enforce them."""

from ipaddress import ip_address, ip_network
from itertools import product
from typing import NamedTuple

import pytest
import yaml

from tests.deploy.programs import DEPLOY, run


class Peer(NamedTuple):
    app: str | None = None
    namespace: dict | None = None
    address: str | None = None


PODS = ["edge", "broker", "classifier", "assembler", "speech", "redis"]
PEERS = {
    **{app: Peer(app, {"kubernetes.io/metadata.name": "signwire"}) for app in PODS},
    **{
        role: Peer(namespace={f"signwire/{role}": "true"})
        for role in ("ingress", "monitoring", "subscriber")
    },
    "dns": Peer(namespace={"kubernetes.io/metadata.name": "kube-system"}),
    "stranger": Peer(namespace={}),
    "camera": Peer(address="192.168.1.20"),
    "internet": Peer(address="203.0.113.1"),
}
BUS, METRICS = [7470, 7471, 7472], [9100, 9101, 9102, 9103]
PORTS = [22, 53, 554, 6379, 7473, *BUS, *METRICS]
NEEDED = {
    *product(["edge", "classifier", "assembler", "speech"], ["broker"], BUS),
    *product(["edge", "assembler"], ["redis"], [6379]),
    *product(["monitoring"], PODS, METRICS),
    *product(PODS, ["dns"], [53]),
    ("ingress", "edge", 7473),
    ("subscriber", "broker", 7470),
}


def selects(selector, labels):
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        term["operator"] == "In" and labels.get(term["key"]) in term["values"]
        for term in selector.get("matchExpressions", [])
    )


def names(entry, peer):
    ((kind, selector),) = entry.items()
    if kind == "ipBlock":
        return peer.address and ip_address(peer.address) in ip_network(selector["cidr"])
    if kind == "podSelector":
        return peer.app and selects(selector, {"app": peer.app})
    return peer.namespace is not None and selects(selector, peer.namespace)


def lets(policies, pod, way, peer, port):
    """Whether the policies of `pod` let it be reached by, or reach, `peer`."""
    governing = [
        policy
        for policy in policies
        if pod.app
        and selects(policy["podSelector"], {"app": pod.app})
        and way.title() in policy.get("policyTypes", ["Ingress"])
    ]
    return not governing or any(
        any(names(entry, peer) for entry in rule["from" if way == "ingress" else "to"])
        and any(
            span["port"] <= port <= span.get("endPort", span["port"])
            for span in rule.get("ports", [{"port": port}])
        )
        for policy in governing
        for rule in policy.get(way, [])
    )


@pytest.mark.parametrize(
    ("folder", "more"), [("base", set()), ("fixed-camera", {("edge", "camera", 554)})]
)
def test_the_policies_allow_what_the_services_need_and_nothing_else(folder, more):
    manifests = yaml.safe_load_all(run("kubectl", "kustomize", DEPLOY / "k8s" / folder))
    policies = [each["spec"] for each in manifests if each["kind"] == "NetworkPolicy"]
    allowed = {
        (source, target, port)
        for source, target, port in product(PEERS, PEERS, PORTS)
        if (source in PODS or target in PODS)
        and lets(policies, PEERS[source], "egress", PEERS[target], port)
        and lets(policies, PEERS[target], "ingress", PEERS[source], port)
    }
    assert allowed == NEEDED | more
