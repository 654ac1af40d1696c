"""Builds the images with podman, on a Debian from debootstrap, so that no registry is needed."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from signwire_cli.commands.live import SERVICES
from tests.deploy.programs import DEPLOY, ROOT, attempt, run

BASE = "localhost/signwire-debootstrap"
# Podman's default limits are more than some virtual machines will grant.
ENGINE_SETTINGS = """
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[engine]
runtime = "runc"
[network]
network_backend = "netavark"
"""
_OWN_CERTIFICATES = "usr/local/share/ca-certificates"


def image(target):
    return f"localhost/signwire/{target}"


def build(folder):
    if attempt("podman", "image", "exists", BASE).returncode:
        _bootstrap(folder / "debian")
    with ThreadPoolExecutor(2) as pool:
        for targets in (["base", "redis"], SERVICES):
            list(pool.map(_build, targets))


def inspect(name):
    return json.loads(run("podman", "inspect", name))[0]


def _build(target):
    run(
        *("podman", "build", "--network=host", "--pull=never", "--format=docker"),
        f"--build-arg=BASE_IMAGE={BASE}",
        *("-f", DEPLOY / "Dockerfile", "--target", target, "--tag", image(target), ROOT),
    )


def _bootstrap(root):
    """With this machine's Debian mirror, Python index and certificates."""
    mirrors = run("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian").split()
    options = ["--variant=minbase", "--include=ca-certificates"]
    run("debootstrap", *options, "bookworm", root, *mirrors[:1])
    shutil.rmtree(root / "var/cache/apt")
    shutil.copytree(Path("/", _OWN_CERTIFICATES), root / _OWN_CERTIFICATES, dirs_exist_ok=True)
    run("chroot", root, "update-ca-certificates")
    configured = attempt(
        sys.executable, "-m", "pip", "config", "get", "global.index-url"
    ).stdout.strip()
    if index := os.getenv("PIP_INDEX_URL") or configured:
        (root / "etc/pip.conf").write_text(f"[global]\nindex-url = {index}\n")
    run("tar", "-C", root, "-cf", root.with_suffix(".tar"), ".")
    run("podman", "import", root.with_suffix(".tar"), BASE)
    root.with_suffix(".tar").unlink()
    shutil.rmtree(root)
