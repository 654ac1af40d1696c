import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from signwire.errors import USER_ERROR_STATUS, SignwireError
from signwire.hands.rendering import Timeline, draw_hand
from signwire_cli.main import signwire
from tests.standins.hands import moments, still


def invoke(*arguments):
    return CliRunner().invoke(signwire, list(map(str, arguments)), catch_exceptions=False)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "two words.mp4"
    assert invoke("spell", "Hi, Zoë", "-o", path, "--pace", 3, "--left-handed").exit_code == 0
    return path


@pytest.fixture
def recording(tmp_path):
    """A word, a mislabelled word, a J, nothing at all, and a still B that is labelled A."""
    timelines = [Timeline().spell(word).drop() for word in ("cat", "dog", "j")] + [
        Timeline().drop()
    ]
    absent = np.full((21, 3), np.nan)
    takes = [[found[:1] or [absent] for _, found in moments(line)] for line in timelines]
    takes += [[[still("b")]], [[still("b")]]]
    np.savez(
        tmp_path / "set.npz",
        xyz=np.concatenate(takes),
        offsets=np.cumsum([0, *map(len, takes)]),
        label=["cat", "dot", "j", "", "a", "b"],
        signer=list("xyxxxx"),
        fps=[30, 30, 30, 30, 0, 0],
    )
    return tmp_path / "set.npz"


def test_what_is_spelled_is_transcribed(video):
    (line,) = lines(invoke("transcribe", video, "--json"))
    assert (line["file"], line["text"]) == (str(video), "hi zoe")
    assert line["words"][0].keys() >= {"text", "spelled", "start", "end", "confidence"}


@pytest.mark.parametrize(("form", "opening"), [("srt", "1\n00:00:00,"), ("vtt", "WEBVTT\n\n1\n")])
def test_subtitles_have_a_cue_for_each_word(video, form, opening):
    text = invoke("transcribe", video, "--subtitles", form).stdout
    assert text.startswith(opening)
    assert [cue.split("\n")[2] for cue in text.split("\n\n") if "-->" in cue] == ["hi", "zoe"]


def test_a_recording_gives_a_line_a_take(recording):
    texts = [line["text"] for line in lines(invoke("transcribe", recording, "--json"))]
    assert texts[:4] == ["cat", "dog", "j", ""]


def test_one_bad_file_is_reported_and_the_rest_go_on(video, caplog):
    result = invoke("transcribe", "absent.mp4", video)
    assert (result.exit_code, result.stdout) == (USER_ERROR_STATUS, f"{video}: hi zoe\n")
    assert "absent.mp4" in caplog.text


def test_pictures_are_classified_and_no_hand_is_null(tmp_path):
    picture = np.full((480, 640, 3), 70, np.uint8)
    cv2.imwrite(tmp_path / "empty.png", picture)
    draw_hand(picture, still("y", x=320, y=280))
    cv2.imwrite(tmp_path / "y.jpg", picture)
    y, empty = lines(invoke("classify", tmp_path / "y.jpg", tmp_path / "empty.png", "--json"))
    assert (y["label"], empty["label"]) == ("y", None)
    assert y["confidence"] > 0.8


def test_evaluate_counts_errors_by_signer_and_draws_the_confusion(recording, tmp_path):
    picture = tmp_path / "confusion.png"
    rows = lines(invoke("evaluate", tmp_path, "--json", "--by", "signer", "--confusion", picture))
    values = {(row["measure"], row["group"]): row["value"] for row in rows}
    assert [values["Character error", who] for who in ("x", "y", "all")] == [0, 1 / 3, 1 / 6]
    assert values["Still letters right", "x"] == 0.5
    assert values["J and Z takes found", "x"] == 1
    assert values["Words spoken when idle", "x"] == 0
    assert 0.2 < values["Drop to word, slowest", "all"] < 0.6
    assert cv2.imread(picture).std() > 0


def test_evaluate_reads_a_list_of_clips_as_a_spreadsheet_saves_it(video):
    listing = video.with_name("clips.csv")
    table = f'File,Text\r\n"{video.name}",Hi Zoë \r\n,\r\n'.replace(",", ";")
    listing.write_text(table, encoding="utf-8-sig")
    assert lines(invoke("evaluate", listing, "--json"))[0]["value"] == 0


def test_evaluate_refuses_a_folder_with_nothing_in_it(tmp_path):
    with pytest.raises(SignwireError, match="Found nothing"):
        invoke("evaluate", tmp_path)


def test_help_loads_no_heavy_library():
    program = "import sys, signwire_cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "cv2", "openvino", "zmq", "av"} & set(loaded)
