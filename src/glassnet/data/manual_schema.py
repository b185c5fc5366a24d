"""The keys of a dataset's JSON file. Their descriptions are the help that the editor shows."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from glassnet.data.options import Scaling
from glassnet.data.preparation import Task

FORMAT: Literal["glassnet-1"] = "glassnet-1"
Count = Annotated[int, Field(ge=1)]
Amount = Annotated[float, Field(ge=0)]
Range = tuple[float, float]


class Keys(BaseModel):
    """An object in the file. Its keys are written in camelCase."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        allow_inf_nan=False,
        str_max_length=100_000,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )


class ItemKeys(Keys):
    """One item."""

    data: list[float]
    """The inputs. A grid goes row by row, and 1 is a filled cell."""
    labels: list[float]
    """The right outputs. For classes: 1 for the item's class and 0 for the others."""
    part: Literal["train", "validation", "test"] = "train"
    """Only training items change the weights."""


class LayerKeys(Keys):
    """One layer. The input layer needs `neurons` only."""

    neurons: Count
    """How many neurons."""
    activation: str | None = None
    """relu, tanh, sigmoid, softmax, linear, prelu, sin, or a formula in x."""
    bias: bool = True
    """Whether each neuron has a bias."""
    slope: float = 0.1
    """PReLU's slope below zero."""


class InitKeys(Keys):
    """The first weights."""

    kind: str = "glorot"
    """glorot, he or uniform."""
    weights: Range = (-0.5, 0.5)
    """The range of uniform weights."""
    biases: Range = (0.0, 0.0)
    """The range of the biases."""


class TrainingKeys(Keys):
    """How to train."""

    optimizer: str = "adam"
    """sgd, sgdm, nesterov, rmsprop or adam."""
    loss: str = "mse"
    """mse, half-sse, sce (with a softmax output) or bce (with a sigmoid output)."""
    learning_rate: Amount = 0.001
    """The size of each step."""
    momentum: Amount = 0.0
    """For sgdm, nesterov and rmsprop: the share of the last step that carries on."""
    max_iterations: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """Training stops after so many epochs."""
    min_error: Amount = 0.0
    """Training stops once the loss is below this."""
    batch_size: Annotated[int, Field(ge=0)] = 32
    """Items per step. 0 means all."""
    shuffle: bool = True
    """Whether each epoch takes the items in a new order."""
    seed: Annotated[int, Field(ge=0)] = 0
    """The seed of that order."""
    l1: Amount = 0.0
    """The penalty on each weight's size."""
    l2: Amount = 0.0
    """The penalty on each weight's square."""
    shift: Amount = 0.0
    """Images are moved at random by up to so many pixels."""
    rotation: Amount = 0.0
    """Images are turned at random by up to so many degrees."""


class PresetKeys(Keys):
    """A recipe that works on the data."""

    preset_name: str = "Recommended"
    """What the recipe is called."""
    layers: list[LayerKeys] = []
    """The architecture: the input layer first and the output layer last."""
    init: InitKeys | None = None
    """The first weights."""
    training_settings: TrainingKeys | None = None
    """How to train."""


class FileKeys(PresetKeys):
    """A Glassnet dataset."""

    model_config = ConfigDict(title="Glassnet dataset")

    format: Literal["glassnet-1"] | None = None
    """Marks a file whose settings are to be taken literally."""
    description: str = ""
    """What the data is."""
    credit: str = ""
    """Who made the data, and its licence."""
    is_validationset: bool = False
    """If true, the items may be used to check a network, but not to train one."""
    problem_type: Task | None = None
    """Whether the labels are classes or quantities."""
    matrix: tuple[Count, Count] | None = None
    """The rows and columns of the drawing grid."""
    is_image: bool = False
    """If true, the grid holds shades from 0 to 1 and is drawn on freehand."""
    output_description: list[str] = []
    """A name for each output neuron."""
    other_class: str | None = None
    """With a single output neuron: the name of the class at its low value."""
    label_values: Range | None = None
    """With a single output neuron: its low and its high value, such as 0 and 1."""
    input_description: list[str] = []
    """A name for each input."""
    input_units: list[str] = []
    """A unit for each input."""
    step_size: Amount | None = None
    """The step of the number fields for predicting by hand."""
    extent: Range | None = None
    """The range that the map shows on each axis."""
    features: list[str] = []
    """Inputs computed from one or two given ones: x, y, xSquared, ySquared, xTimesY, sinX, sinY."""
    scaling: Scaling | None = None
    """How the inputs are prepared."""
    shifts: list[float] = []
    """Under the scaling "shifts": what is subtracted from each input."""
    more_presets: list[PresetKeys] = []
    """Further recipes."""
    items: list[ItemKeys]
    """The items."""


SCHEMA = FileKeys.model_json_schema()
KEYS = {
    field.alias or name
    for keys in (FileKeys, ItemKeys, LayerKeys, InitKeys, TrainingKeys)
    for name, field in keys.model_fields.items()
}
