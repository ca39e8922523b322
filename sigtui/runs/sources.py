"""What a user names to open or run: a preset, an experiment file or a stored run."""

from dataclasses import dataclass
from os.path import expanduser, isfile
from pathlib import Path

from engine.errors import InputError, suggestion
from sigtui.experiment.experiment import Experiment
from sigtui.experiment.files import preset, preset_names, read_file
from sigtui.runs import store
from sigtui.runs.folder import RunFolder


@dataclass(frozen=True)
class Source:
    name: str
    experiment: Experiment
    run: RunFolder | None = None

    @staticmethod
    def of_run(run: RunFolder) -> "Source":
        return Source(run.record().source, run.experiment(), run)

    def changes(self, edited: Experiment) -> str:
        """How `edited` differs from the preset or file that all this began as."""
        original = self.experiment
        if self.run and self.name in preset_names() and preset(self.name).model == edited.model:
            original = preset(self.name)
        names = [name for name in edited.declared if edited.typed(name) != original.typed(name)]
        return " ".join(f"{name}={edited.typed(name).rsplit('/', 1)[-1]}" for name in names)


def find_source(name: str) -> Source:
    if name in preset_names():
        return Source(name, preset(name))
    # Unlike pathlib's, these two never raise on a name that cannot be a path.
    path = Path(expanduser(name))  # noqa: PTH111
    if isfile(path) or path.suffix == ".toml":  # noqa: PTH113
        return Source(path.name, read_file(path))
    try:
        run = store.find(name)
    except InputError as error:
        if name == "last" or "whole id" in str(error):
            raise
        hint = suggestion(name, preset_names()) or " `sigtui presets` lists the presets."
        raise InputError(f"There is no preset, file or run {name!r}.{hint}") from None
    return Source.of_run(run)
