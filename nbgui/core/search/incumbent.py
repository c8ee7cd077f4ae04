"""The model that the user has, which a search must beat."""

from dataclasses import dataclass, field

from nbgui.core.contract.settings import Settings, Validation


@dataclass(frozen=True)
class Incumbent:
    settings: Settings | None = None
    """None before the first training. The search must then beat Auto."""
    validation: Validation = field(default_factory=Validation)
    """How it is tested. The search follows the same order in time, or none."""
