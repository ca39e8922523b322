import csv

import numpy as np
import pytest

import sigtui
from sigtui.export import bundle
from sigtui.export.tables import _entry
from tests.helpers import QUICK, numbers, write_talks


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_an_export_is_tidy_complete_and_runs_again_to_the_same_numbers(tmp_path):
    result = sigtui.run("franke-figure2", **QUICK)
    bundle.export(result, tmp_path)
    assert numbers(sigtui.run(tmp_path / "experiment.toml")) == numbers(result)
    last = result.cells[-1]
    metrics = {row["metric"]: row for row in rows(tmp_path / "metrics.csv") if row["cell"] == "9"}
    assert float(metrics["code_rate"]["low"]) == last.metrics["code_rate"].low
    assert (metrics["mean_field"]["similarity"], metrics["mean_field"]["low"]) == ("0.5", "")
    assert len(rows(tmp_path / "runs.csv")) == 9 * QUICK["runs"]
    assert {row["curve"] for row in rows(tmp_path / "curves.csv")} == set(last.curves)
    with np.load(tmp_path / "weights.npz") as weights:
        assert all(np.array_equal(weights[f"cell-9/{k}"], v) for k, v in last.weights.items())
    report = (tmp_path / "report.md").read_text()
    assert all(text in report for text in ("Seed: 1", f"numpy {np.__version__}", "reconstruction"))
    assert (tmp_path / "figure-1.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "figure-1.pdf").read_bytes().startswith(b"%PDF")


def test_export_overwrites_nothing_unless_told_to(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "can_draw_pictures", lambda: False)
    sigtui.run("lewis", runs=5, rounds=50)
    (tmp_path / "report.md").write_text("mine")
    status, _, err = cli("export", "last", "--to", tmp_path)
    assert (status, [path.name for path in tmp_path.iterdir()]) == (2, ["report.md"])
    assert "--overwrite" in err
    assert "not a folder" in cli("export", "last", "--to", tmp_path / "report.md")[2]
    status, _, err = cli("export", "last", "--to", tmp_path, "--overwrite")
    assert "rounds=50" in (tmp_path / "report.md").read_text()
    assert (status, len(list(tmp_path.iterdir()))) == (0, 6)
    assert "figures extra" in err


def test_an_export_has_the_fingerprint_and_none_of_the_talk(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "can_draw_pictures", lambda: False)
    result = sigtui.run("dyad", corpus=write_talks(tmp_path / "talks", word="confidential"))
    written = bundle.export(result, tmp_path / "out")
    assert result.record.corpora[0]["fingerprint"] in (tmp_path / "out" / "report.md").read_text()
    assert not any(b"confidential" in path.read_bytes() for path in written)
    with np.load(tmp_path / "out" / "weights.npz") as weights:
        assert not any("confidential" in str(array) for array in weights.values())


@pytest.mark.parametrize("text", ["=1+1", "+1", "-cmd", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_no_text_can_be_a_formula(text):
    assert _entry(text)[0] in "'\\"
    assert _entry(-0.5) == -0.5
