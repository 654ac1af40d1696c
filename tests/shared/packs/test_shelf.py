import os
import shutil

import pytest

from signwire.errors import SignwireError
from signwire.packs.pack import built_in_packs
from signwire.packs.shelf import Shelf
from signwire.settings import Settings


def test_a_pack_of_one_s_own_is_found_and_is_loaded_again_only_when_it_changes(tmp_path):
    shelf, mine = Shelf(Settings(data=tmp_path)), tmp_path / "packs/mine"
    shutil.copytree(built_in_packs()["asl-digits"], mine)
    assert shelf.load("mine") is shelf.load("mine")
    shutil.copytree(built_in_packs()["isl"], mine, dirs_exist_ok=True)
    os.utime(mine / "pack.json", (1, 1))
    assert "a" in shelf.load("mine").letters


def test_a_name_is_never_taken_as_a_path(tmp_path):
    with pytest.raises(SignwireError, match="no alphabet"):
        Shelf(Settings(data=tmp_path)).load(str(built_in_packs()["isl"]))


def test_a_fixed_box_needs_a_picture_pack():
    with pytest.raises(SignwireError, match="cnn or hog-svm"):
        Shelf(Settings(roi="0,0,1,1"))
