"""The setup: everything chosen about a network and its training, apart from the data."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from glassnet.data.options import Preset
from glassnet.engine.losses import LOSSES
from glassnet.engine.settings import Init, Layer, Settings
from glassnet.records import Record

Epochs = Annotated[int, Field(ge=1, le=10**9)]


class Setup(Record):
    """`settings.seed` seeds the first weights as well as the shuffling."""

    layers: Annotated[tuple[Layer, ...], Field(min_length=1)]  # the hidden layers, then the output layer
    init: Init = Init()
    settings: Settings = Settings()
    epochs: Epochs | None = None  # the maximum; None trains until stopped
    patience: Epochs | None = None  # how long to wait for a better validation loss

    @property
    def hidden(self) -> tuple[Layer, ...]:
        return self.layers[:-1]

    @property
    def output(self) -> Layer:
        return self.layers[-1]

    def with_settings(self, **changes: Any) -> "Setup":
        return self.but(settings=replace(self.settings, **changes))

    def with_layer(self, index: int, **changes: Any) -> "Setup":
        layers = list(self.layers)
        layers[index] = replace(layers[index], **changes)
        return self.but(layers=tuple(layers))

    def with_preset(self, preset: Preset, architecture: bool = True, settings: bool = True) -> "Setup":
        """Adopt what the preset has of the chosen halves. The seed stays."""
        setup = self
        if architecture and preset.layers:
            setup = setup.but(layers=preset.layers, init=preset.init or Init())
        if settings and preset.settings:
            seeded = replace(preset.settings, seed=self.settings.seed)
            setup = setup.but(settings=seeded, epochs=preset.epochs or self.epochs, patience=None)
        return setup

    def output_suited_to_loss(self) -> "Setup":
        """Give the output layer the activation that the loss needs, if it needs one."""
        needed = LOSSES[self.settings.loss].output
        return self.with_layer(-1, activation=needed) if needed else self

    def loss_suited_to_output(self) -> "Setup":
        """Leave a loss that cannot work with the output layer for the one made for it, else for `mse`."""
        if LOSSES[self.settings.loss].output in (None, self.output.activation):
            return self
        partners = {loss.output: name for name, loss in LOSSES.items()}
        return self.with_settings(loss=partners.get(self.output.activation, "mse"))
