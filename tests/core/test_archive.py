import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from nmftopics.core.archive import MANIFEST, kind_of, read_archive, storable, write_archive
from nmftopics.core.text.tokenizer import Tokenizer


def written(content):
    write_archive(file := io.BytesIO(), "thing", content)
    return file.getvalue()


def read(folder, data):
    (folder / "file").write_bytes(data)
    return read_archive(folder / "file", "thing")


def with_member(data, name, replacement):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for member in old.namelist():
            new.writestr(member, replacement if member == name else old.read(member))
    return out.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("archive")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.dictionaries(st.sampled_from(["array", "dict", "é"]), inner)
    ),
    max_leaves=8,
)


@given(VALUES)
def test_plain_values_come_back(folder, value):
    assert repr(read(folder, written({"value": value}))["value"]) == repr(value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_keep_their_bits_and_layout(folder, array):
    back = read(folder, written({"a": array.T}))["a"]
    assert (back.dtype, back.shape, back.tobytes()) == (
        array.dtype,
        array.T.shape,
        array.T.tobytes(),
    )
    assert back.flags.f_contiguous
    assert back.flags.writeable


def test_tokenisers_labels_and_shared_arrays(folder):
    big, tokenizer = np.zeros(1000), Tokenizer(["und"], 2)
    content = {"a": big, "b": big, "t": tokenizer, "labels": np.array(["x", None])}
    data = written(content)
    assert len(data) < 1.2 * big.nbytes
    assert data == written(content)
    back = read(folder, data)
    assert (back["t"], back["labels"].tolist()) == (tokenizer, ["x", None])


@pytest.mark.parametrize("value", [len, [np.random.default_rng(0)], {1: 2}, np.array([len])])
def test_what_needs_pickle_is_refused(value):
    assert not storable(value)
    with pytest.raises(ValueError, match="cannot be stored"):
        written({"value": value})


def test_every_cut_is_refused(folder):
    data = written({"a": np.arange(5)})
    for size in range(len(data)):
        with pytest.raises(ValueError, match="cut off" if size >= 44 else "is not a thing"):
            read(folder, data[:size])


def test_a_changed_byte_is_refused_or_harmless(folder):
    data, outcomes = written({"a": np.arange(5), "b": "text"}), set()
    for at in range(len(data)):
        try:
            back = read(folder, data[:at] + bytes([data[at] ^ 0x15]) + data[at + 1 :])
            outcomes.add((*back["a"], back["b"]))
        except ValueError as error:
            outcomes.add(str(error).split()[0])
    assert outcomes == {(0, 1, 2, 3, 4, "text"), str(folder / "file")}


def test_a_pickled_or_absurd_array_is_refused(folder):
    np.save(pickled := io.BytesIO(), np.array([{}]))
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**15,)}
    np.lib.format.write_array_header_1_0(absurd := io.BytesIO(), header)
    for member in (pickled, absurd):
        with pytest.raises(ValueError, match="damaged"):
            read(folder, with_member(written({"a": np.ones(1)}), "0.npy", member.getvalue()))


def test_another_version_kind_or_file_is_named(folder):
    with pytest.raises(ValueError, match=r"format version 99.*upgrade"):
        read(folder, with_member(written({}), MANIFEST, json.dumps({"version": 99})))
    read(folder, written({}))
    with pytest.raises(ValueError, match=r"not a model.*holds a thing"):
        read_archive(folder / "file", "model")
    with pytest.raises(FileNotFoundError):
        read_archive(folder / "missing", "model")
    np.savez(folder / "other.npz", a=1)
    assert kind_of(folder / "other.npz") is kind_of(folder) is None
