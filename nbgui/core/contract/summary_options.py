"""What the user asks of the summary by class."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SummaryOptions:
    file: str | None = None
    """The file to summarise: None for the one being classified or else the latest, and "" for all of the table's."""
    total_of: str | None = None
    """The column to add up: None to guess, and "" for no column."""
    split_by: str | None = None
    model_only: bool = False
    """Count the model's answers also for the rows whose class a person gave."""
