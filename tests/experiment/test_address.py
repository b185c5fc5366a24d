import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet as gn
from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.experiment.address import Address, read_address, write_address
from glassnet.experiment.setup import Setup

activations = st.sampled_from([*(set(ACTIVATIONS) - {"step"}), "x * sigmoid(x)", "max(x, 0.5*x) + 1e-3"])
layers = st.builds(gn.Layer, st.integers(1, 9), activations, st.booleans(), st.sampled_from([0.1, -0.25]))
settings = st.builds(
    gn.Settings,
    optimizer=st.sampled_from(list(OPTIMIZERS)),
    learning_rate=st.floats(0, 10),
    batch_size=st.integers(0, 50),
    shuffle=st.booleans(),
    seed=st.integers(0, 2**40),
    l2=st.floats(0, 1),
)
setups = st.builds(
    Setup,
    layers=st.lists(layers, min_size=1, max_size=4).map(tuple),
    init=st.sampled_from([gn.Init(), gn.Init("uniform", (1, 1), (-0.5, 0.25))]),
    settings=settings,
    epochs=st.none() | st.integers(1, 10**6),
)
datasets = st.sampled_from(
    [
        ("spiral", {"noise": 12.5, "features": ("x", "sinY"), "seed": 7, "train_share": 0.3}),
        ("height-weight", {"scaling": "mean"}),
        ("height-weight", {"shifts": (1.5, -2)}),
        ("greater-than", {"size": 50, "equal_pairs": True}),
        ("penguins", {"target": "sex", "columns": {"island": "ignore"}, "items": (3, 90)}),
    ]
)


@given(datasets, setups)
def test_an_address_gives_back_the_same_data_and_setup(named, setup):
    data = gn.load(named[0], **named[1])
    written = write_address(Address(data, setup, frozenset({"log"}), frozenset({"rate", "noise"})))
    read = read_address(f"http://localhost:8080/#{written}")
    assert (read.setup, read.shown, read.hidden) == (setup, {"log"}, {"rate", "noise"})
    assert np.array_equal(read.data.train.inputs, data.train.inputs)


def test_an_address_says_nothing_of_ones_own_data(tmp_path):
    rows = "\n".join(f"{i % 7},{i * i % 11},{i * 1.5}" for i in range(30))
    (tmp_path / "secret.csv").write_text(f"age,illness,salary\n{rows}")
    experiment = gn.Experiment(gn.load(tmp_path / "secret.csv", target="illness"))
    written = write_address(Address(experiment.data, experiment.setup))
    assert "secret" not in written and "illness" not in written
    with pytest.raises(gn.InputError, match="Share link"):
        read_address(written)


def test_a_playground_link_brings_its_whole_setup():
    address = read_address(
        "https://playground.tensorflow.org/#activation=relu&regularization=L2&batchSize=40&dataset=xor"
        "&regDataset=reg-gauss&learningRate=0.3&regularizationRate=0.001&noise=35&networkShape=12,3&seed=0.12345"
        "&showTestData=true&discretize=false&percTrainData=70&x=false&y=true&xTimesY=true&cosX=false&sinY=true"
        "&collectStats=false&problem=classification&initZero=false&noise_hide=true&playButton_hide=false"
    )
    data, setup = address.data, address.setup
    assert (data.name, data.options.noise, len(data.train)) == ("quadrants", 35, 350)
    assert data.preparation.input_names == ["x₂", "x₁x₂", "sin x₂"]
    assert setup.layers == (gn.Layer(12, "relu"), gn.Layer(3, "relu"), gn.Layer(1, "tanh"))
    assert setup.init == gn.Init("uniform", (-0.5, 0.5), (0.1, 0.1))
    chosen = setup.settings
    assert (chosen.optimizer, chosen.loss, chosen.learning_rate) == ("sgd", "half-sse", 0.3)
    assert (chosen.batch_size, chosen.l1, chosen.l2) == (40, 0, 0.001)
    assert (address.shown, address.hidden) == ({"test-points"}, {"noise"})


def test_a_playground_regression_link_with_no_hidden_layer_and_zero_weights():
    address = read_address("#problem=regression&networkShape=&initZero=true")
    assert (address.data.name, address.setup.layers) == ("reg-plane", (gn.Layer(1, "linear"),))
    assert not gn.Experiment(address.data, address.setup).network.get_parameters().any()


@pytest.mark.parametrize(
    ("link", "named"),
    [
        ("#learningRate=fast", "learningRate=fast"),
        ("#dataset=cats", "'cats'"),
        ("#x=false&y=false", "every input off"),
        ("#networkShape=4,0", "neurons is 0"),
        ("#data=circle&layer=four:tanh", "'four'"),
        ("#data=circle&data.noise=lots", "'lots'"),
        ("#data=circle&init.weights=1", r"^init, weights, value 2 is missing\. Add it\.$"),
        ("#data=circle&init.weights=1,2,3", r"^init, weights is .*\. Give 2 values at most\.$"),
        ("#data=circle&init.colour=1", r"^init, colour is unknown\."),
        ("#data=circle&layer=4:tanh&layer=x", r"^layer 2, neurons is 'x'\. Use a whole number\.$"),
        ("#data=circle&data.train_share=2", r"^train share is '2'\. Use 1 or less\.$"),
        ("#data=circle&data.scaling=log", r"^scaling is 'log'\. Use 'none', 'mean', .* or 'shifts'\.$"),
        ("#data=circle&shuffle=perhaps", r"^settings, shuffle is 'perhaps'\. Use true or false\.$"),
        ("#chapter-2", "neither a Glassnet nor a Playground link"),
    ],
)
def test_a_bad_link_is_refused_by_its_cause(link, named):
    with pytest.raises(gn.InputError, match=named):
        read_address(link)


KEYS = [
    "layer",
    "data.features",
    "data.items",
    "init.weights",
    "seed",
    "epochs",
    "noise",
    "networkShape",
    "batchSize",
]


@given(st.booleans(), st.dictionaries(st.sampled_from(KEYS), st.text("019,.:-xe", max_size=6), min_size=1))
def test_any_link_opens_or_is_refused_plainly(ours, values):
    link = "&".join(
        f"{key}={value}" for key, value in ({"data": "circle"} if ours else {}).items() | values.items()
    )
    try:
        address = read_address(link)
    except gn.InputError as refusal:
        assert "\n" not in str(refusal)
    else:
        assert address.data.name == "circle"


def test_an_address_without_layers_changes_the_preset_and_an_empty_playground_value_is_the_default():
    preset = read_address("#data=spiral").setup
    changed = read_address("#data=spiral&learning_rate=0.5&epochs=7").setup
    assert changed == preset.with_settings(learning_rate=0.5).but(epochs=7) != preset
    assert read_address("#learningRate=&networkShape=").setup.settings.learning_rate == 0.03
