"""What an analysis must know of the model behind the estimates that it reads."""

from dataclasses import dataclass

from core.recordings.model_error import ModelError

SIMULATED_MODEL = "The model learned from simulated data, so its estimates say nothing about people."


@dataclass(frozen=True, kw_only=True)
class Estimator:
    """A model's name and its known errors, without the model itself."""

    name: str
    version: str
    label: str  # the source of labels that it predicts, or "" if that is not known
    simulated: bool  # it was fitted or calibrated on simulated data
    errors: dict[str, ModelError]  # by the column of estimates
    error_is_measured: bool  # if not, `errors` are a wide allowance

    @property
    def title(self) -> str:
        """The name with the version, such as "shipped (version 80370f8e1282)"."""
        return f"{self.name} ({self._details})"

    @property
    def mention(self) -> str:
        """The title as part of a sentence."""
        return f"the model “{self.name}” ({self._details})"

    @property
    def columns(self) -> dict[str, str | bool]:
        """How a table or an answer for programs says which model gave its estimates."""
        return {"model": self.version, "model_name": self.name, "model_simulated": self.simulated}

    @property
    def _details(self) -> str:
        return f"version {self.version}{', fitted on simulated data' if self.simulated else ''}"

    @property
    def warning(self) -> str:
        """A sentence that goes wherever its estimates go, or "" if none is needed."""
        return SIMULATED_MODEL if self.simulated else ""
