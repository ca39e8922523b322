"""Every model, by name. A new model is a module and an entry here."""

from engine.dyad.model import Dyad
from engine.games.lewis import Lewis
from engine.games.spillover import Spillover
from engine.model import AnyModel

MODELS: dict[str, type[AnyModel]] = {model.name: model for model in (Spillover, Lewis, Dyad)}
