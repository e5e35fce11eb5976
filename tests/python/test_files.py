"""Datasets that pyarrow and polars write, as `learn` reads them; and ours, as they do."""

import datetime
from decimal import Decimal

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import feather

import endlore

RESULTS = ["win", "win", "draw", "draw"]
NUMBERS = [1, 2, 5, 6]
DAYS = [datetime.datetime(2024, 1, day) for day in NUMBERS]
WORDS = ["red", "red", "blue", "blue"]
COLUMNS = [
    *((pa.array(NUMBERS, kind), "x >= 5") for kind in (pa.int8(), pa.uint16(), pa.uint64())),
    *((pa.array([0.25, 0.5, 0.75, 1.5]).cast(kind), "x >= 0.75") for kind in (pa.float16(), pa.float32())),
    (pa.array([Decimal(number) / 4 for number in NUMBERS], pa.decimal256(40, 2)), "x >= 1.25"),
    *(
        (pa.array(DAYS).cast(kind), 'x >= "2024-01-05"')
        for kind in (pa.date32(), pa.date64(), pa.timestamp("ns", "UTC"))
    ),
    (pa.array(NUMBERS, pa.time32("s")), "x >= 5"),
    (pa.array(NUMBERS, pa.duration("s")), "x >= 5"),
    *((pa.array(WORDS, kind), "not x_is_red") for kind in (pa.large_string(), pa.string_view(), pa.binary())),
    (pa.array(WORDS).dictionary_encode(), "not x_is_red"),
    (pa.array([False, False, True, True]), "x"),
    (pa.array([1, 2, None, None]), "missing(x)"),
]


def learned(path):
    return endlore.run("learn", source=path, exact=True)[0]


@pytest.mark.parametrize("write", [pq.write_table, feather.write_feather])
@pytest.mark.parametrize(("column", "condition"), COLUMNS, ids=[str(column.type) for column, _ in COLUMNS])
def test_every_type_is_learned_from(write, column, condition, tmp_path):
    write(pa.table({"x": column, "result": RESULTS}), tmp_path / "rows")
    assert f"when {condition} then draw" in learned(tmp_path / "rows").text


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_every_codec_is_read_from_a_partitioned_folder(codec, tmp_path):
    table = pa.table({"x": NUMBERS, "result": RESULTS})
    pq.write_to_dataset(table, tmp_path / "rows", partition_cols=["x"], compression=codec)
    assert "when x >= 5 then draw" in learned(tmp_path / "rows").text


@pytest.mark.filterwarnings("ignore:left out")
def test_our_files_open_elsewhere_and_a_copy_is_not_taken_for_damage(tmp_path):
    dataset = endlore.Ending("KRvK", board="4x4").dataset()
    for name, read, write, scan in [
        ("rows.parquet", pq.read_table, pq.write_table, pl.read_parquet),
        ("rows.arrow", feather.read_table, feather.write_feather, pl.read_ipc),
    ]:
        dataset.write(tmp_path / name)
        assert scan(tmp_path / name).equals(dataset.frame())
        write(read(tmp_path / name), tmp_path / "copy")
        assert learned(tmp_path / "copy").figures == learned(tmp_path / name).figures
