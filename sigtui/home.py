"""Where sigtui keeps runs and downloaded corpora."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("SIGTUI_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("sigtui")
