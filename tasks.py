"""Sets Signwire up in .venv and runs a task. It needs nothing but Python 3.11 or newer.

python3 tasks.py demo [OPTIONS]     the demo
python3 tasks.py test [OPTIONS]     the tests; options go to pytest
python3 tasks.py deploy [OPTIONS]   builds the images and runs them; see docs/deploying.md
python3 tasks.py lint               ruff, mypy and import-linter
python3 tasks.py install [EXTRAS]   the set-up alone, such as `install train`
"""

from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path
from shutil import which

ROOT = Path(__file__).resolve().parent
DEPLOY_TESTS = ROOT / "tests/deploy"
AXE = "axe-core@4.14.1"  # Checks the page for accessibility.
CLUSTER = [  # From conda-forge, for the deployment's tests.
    "docker-compose=5.5.1",
    "etcd=3.4.16",
    "kubernetes-client=1.34.3",
    "kubernetes-server=1.34.3",
    "prometheus=2.34.0",  # Debian's has promtool, but cannot find pods.
    "traefik=3.7.1",
]


def install(*extras: str, name: str = ".venv") -> Path:
    """Returns the environment's folder of programs."""
    programs = ROOT / name / "bin"
    if not (programs / "pip").exists():
        print(f"Setting up {name}. This takes a minute, once.", file=sys.stderr)
        venv.create(ROOT / name, symlinks=True, with_pip=True)
    project = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
    run(programs / "pip", "install", "-qq", "-c", ROOT / "constraints.txt", "-e", project)
    return programs


def demo(*options: str) -> None:
    signwire = install() / "signwire"
    os.execv(signwire, [signwire, "demo", *options])


def test(*options: str) -> None:
    # mediapipe brings its own cv2, and is only tested where it can be cut off from the network.
    if sys.platform == "linux":
        python = install("mediapipe", name=".venv-mediapipe") / "python"
        os.environ.setdefault("SIGNWIRE_TEST_MEDIAPIPE", str(python))
    programs = install("test")
    if which("npm"):
        axe = ROOT / ".venv/axe"
        run("npm", "install", "--silent", "--no-audit", "--no-save", "--prefix", axe, AXE)
        os.environ.setdefault("SIGNWIRE_TEST_AXE", str(axe / "node_modules/axe-core/axe.min.js"))
    spread = ["-n", "3", "--dist", "loadgroup"]
    run(programs / "pytest", *spread, "--ignore", DEPLOY_TESTS, *(options or [ROOT / "tests"]))


def deploy(*options: str) -> None:
    if lacking := [x for x in ("debootstrap", "micromamba", "podman", "promtool") if not which(x)]:
        sys.exit(f"This needs {' and '.join(lacking)}: see docs/deploying.md.")
    if os.geteuid():
        sys.exit("This needs root, for debootstrap and podman's networks.")
    cluster = ROOT / ".venv-cluster"
    channel = ["--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--quiet", "--yes", "--prefix", cluster, *channel, *CLUSTER)
    os.environ["SIGNWIRE_TEST_DEPLOY"] = str(cluster / "bin")
    run(install("test") / "pytest", DEPLOY_TESTS, *options)


def lint() -> None:
    programs = install("lint", "train")
    os.chdir(ROOT)
    run(programs / "ruff", "check")
    run(programs / "ruff", "format", "--check")
    run(programs / "mypy")
    run(programs / "lint-imports")


def run(*command: str | Path) -> None:
    if status := subprocess.call(command):
        sys.exit(status)


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (demo, test, deploy, lint, install)}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may run this file.
        sys.exit("Signwire needs Python 3.11 or newer.")
    tasks[sys.argv[1]](*sys.argv[2:])
