"""weights.json: an MLP student, as perception/runtime/sandbox/mlp.js runs it."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ibgamer.games.record import Document, Number, Record

_Path = list[str | Annotated[int, Field(ge=0)]]


class Feature(Record):
    """One fact about the value at `path`. A number in the path reads a list's item or a text's character."""

    path: _Path
    minus: _Path | None = Field(None, description="For a number: another, which is taken from it.")
    kind: Literal["present", "flag", "number", "length", "category"]
    edges: list[Number] | None = Field(None, description="An input for each span, from 0 to 1 across it.")
    values: list[str] | None = Field(None, description="An input for each.")

    @property
    def width(self) -> int:
        return len(self.edges) - 1 if self.edges else len(self.values) if self.values else 1

    @model_validator(mode="after")
    def _complete(self) -> Self:
        rising = self.edges and len(self.edges) > 1 and all(low < high for low, high in pairwise(self.edges))
        if not rising if self.kind in ("number", "length") else self.edges is not None:
            raise ValueError("a number or a length, and nothing else, has two or more rising edges")
        if self.minus is not None and not (self.minus and self.kind == "number"):
            raise ValueError("only a number has `minus`, and that is not empty")
        if not self.values if self.kind == "category" else self.values is not None:
            raise ValueError("a category, and nothing else, has values")
        return self


class Layer(Record):
    weights: list[list[Number]] = Field(description="A row for each input.")
    biases: list[Number]


class Weights(Document):
    """A network with a ReLU between its layers, and a logit for each action."""

    actions: list[str]
    features: list[Feature]
    layers: Annotated[list[Layer], Field(min_length=1)]

    @model_validator(mode="after")
    def _layers_meet(self) -> Self:
        width = sum(feature.width for feature in self.features)
        for index, layer in enumerate(self.layers):
            if len(layer.weights) != width or any(len(row) != len(layer.biases) for row in layer.weights):
                raise ValueError(f"layers[{index}] should have {width} rows, each as long as its biases")
            width = len(layer.biases)
        if width != len(self.actions):
            raise ValueError(f"the last layer has {width} outputs for {len(self.actions)} actions")
        return self
