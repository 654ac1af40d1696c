import json

import numpy as np
import pytest
from click.testing import CliRunner

from signwire.hands.rendering import handshape
from signwire.hands.rendering.handshapes import POSES_FILE
from signwire_training.pose_fitting import Sketch, fit
from signwire_training.poses import SKETCHES, main


def angles(path):
    poses = json.loads(path.read_text())["poses"]
    return {name: np.append(pose["joints"], pose["turn"]) for name, pose in poses.items()}


def test_the_command_derives_the_committed_poses_from_the_training_split(data, tmp_path):
    (tmp_path / "train").symlink_to(data / "train")

    result = CliRunner().invoke(main, [str(tmp_path), "-o", str(tmp_path / "poses.json")])

    assert result.exit_code == 0, result.output
    derived, committed = angles(tmp_path / "poses.json"), angles(POSES_FILE)
    assert derived.keys() == committed.keys()
    for name in committed:
        # Another processor's rounding may end a fit a step sooner.
        assert derived[name] == pytest.approx(committed[name], abs=2), name


def test_missing_data_is_one_line_and_writes_nothing(tmp_path):
    result = CliRunner().invoke(main, [str(tmp_path), "-o", str(tmp_path / "poses.json")])

    assert result.exit_code == 1
    assert result.output.startswith("Error: Cannot read")
    assert result.output.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_a_fit_follows_the_landmarks_and_restores_their_flattened_depth():
    truth = handshape("l").turned(0, 0, 25).landmarks()
    truth -= truth[0]

    fitted = fit(truth * (1, 1, 0.4), SKETCHES["l"]).landmarks()

    assert np.abs(fitted - truth)[:, :2].max() < 0.08
    assert np.ptp(fitted[:, 2]) == pytest.approx(np.ptp(truth[:, 2]), rel=0.2)


def test_a_fit_parts_fingers_that_the_tracker_put_in_one_place():
    merged = handshape("u").landmarks()
    merged[6:9] = merged[10:13]

    fitted = fit(merged, Sketch(SKETCHES["u"].digits)).landmarks()

    assert np.linalg.norm(fitted[7] - fitted[11]) > 0.14
