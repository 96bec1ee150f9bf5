import errno
import os
from pathlib import Path

import pytest

from callsift.core.errors import CallsiftError
from callsift.store import check_destination, write_folder

OLD = {"a.csv": b"old", "model/m.json": b"old", "gone.csv": b"old"}
NEW = {"a.csv": b"new", "model/m.json": b"new"}


def content(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != "manifest.json"
    }


@pytest.fixture
def out(tmp_path):
    return write_folder(tmp_path / "out", OLD)


def test_replaces_its_own_result_despite_litter_and_deleted_files(out):
    (out / "model/.DS_Store").touch()
    (out / "~$report.xlsx").touch()
    (out / "a.csv").unlink()
    assert content(write_folder(out, NEW)) == NEW
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.csv", "a.csv was changed"),
        ("notes.txt", "notes.txt was not written by callsift"),
        ("model/mine.txt", "model/mine.txt was not written by callsift"),
        ("mine/notes.txt", "mine was not written by callsift"),
        ("manifest.json", "a.csv was not written by callsift"),
    ],
)
def test_keeps_a_users_files_and_edits(out, name, message):
    (out / name).parent.mkdir(exist_ok=True)
    (out / name).write_text("mine")
    before = content(out)
    with pytest.raises(CallsiftError, match=message):
        check_destination(out)
    with pytest.raises(CallsiftError, match=message):
        write_folder(out, NEW)
    assert content(out) == before


def test_keeps_another_programs_manifest(tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "my app"}')
    with pytest.raises(CallsiftError, match=r"manifest\.json was not written"):
        write_folder(tmp_path, NEW)


@pytest.mark.parametrize("path", ["a.csv", "a.csv/below"])
def test_a_file_is_not_a_folder(out, path):
    with pytest.raises(CallsiftError, match=r"a\.csv is not a folder"):
        check_destination(out / path)


def test_missing_parents_are_made_only_on_saving(tmp_path):
    check_destination(tmp_path / "a/b/out")
    assert not list(tmp_path.iterdir())
    assert content(write_folder(tmp_path / "a/b/out", NEW)) == NEW


def test_the_current_folder_stays_current(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(".", OLD)
    write_folder(".", NEW)
    assert content(Path()) == NEW
    assert tmp_path.samefile(".")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_a_link_stays_a_link_and_an_empty_private_folder_stays_private(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.mkdir(mode=0o700)
    link.symlink_to(real)
    write_folder(link, NEW)
    assert (link.is_symlink(), content(real), real.stat().st_mode & 0o777) == (True, NEW, 0o700)


def test_a_read_only_place_is_refused_early(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # modes do not stop root
    with pytest.raises(CallsiftError, match="read-only"):
        check_destination(tmp_path / "out")


def test_a_full_disk_leaves_the_earlier_result(out, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(CallsiftError, match="No space left"):
        write_folder(out, NEW)
    assert (content(out), list(out.parent.iterdir())) == (OLD, [out])


@pytest.mark.parametrize(
    ("inside", "renames"), [(False, 1), (False, 2), *((True, count) for count in range(1, 8))]
)
def test_ctrl_c_after_any_rename_leaves_the_earlier_result(out, monkeypatch, inside, renames):
    rename, done = Path.rename, []

    def interrupted(source, destination):
        done.append(rename(source, destination))
        if len(done) == renames:
            raise KeyboardInterrupt

    monkeypatch.chdir(out if inside else out.parent)
    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_folder(out, NEW)
    assert (content(out), list(out.parent.iterdir())) == (OLD, [out])
    check_destination(out)
