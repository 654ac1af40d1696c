import pytest

from signwire_cli.commands.live import SERVICES
from tests.deploy.images import image, inspect
from tests.deploy.programs import attempt, run

pytestmark = pytest.mark.usefixtures("images")
ALONE = ("podman", "run", "--rm", "--pull=never", "--network=none", "--read-only")


def test_each_service_has_an_image_that_adds_no_layer_to_the_base():
    base = inspect(image("base"))["RootFS"]["Layers"]
    for service in SERVICES:
        found = inspect(image(service))
        assert found["RootFS"]["Layers"] == base
        assert found["Config"]["Cmd"] == ["serve", service]
        assert found["Config"]["User"] == "10001:10001"


def test_the_images_have_one_opencv_and_no_torch():
    listed = run(*ALONE, "--entrypoint=pip", image("base"), "list", "--format=freeze")
    names = [line.partition("==")[0].lower() for line in listed.split()]
    assert [name for name in names if "opencv" in name] == ["opencv-python-headless"]
    assert "torch" not in names


def test_a_broker_without_keys_refuses_to_start():
    refused = attempt(*ALONE, image("broker"))
    assert refused.returncode != 0
    assert "signwire keys" in refused.stderr


@pytest.mark.parametrize("password", [None, "\n"])
def test_redis_without_a_password_refuses_to_start(tmp_path, password):
    tmp_path.chmod(0o755)
    if password:
        (tmp_path / "redis-password").write_text(password)
    refused = attempt(*ALONE, "--timeout=20", f"--volume={tmp_path}:/keys", image("redis"))
    assert refused.returncode != 0
    assert "password" in refused.stderr
