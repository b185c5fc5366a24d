"""An experiment as a PyTorch program that builds the same network and trains it with the same settings."""

from collections.abc import Iterator

from glassnet.data.dataset import Dataset
from glassnet.engine.activations import activation_of
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import RMSPROP_DECAY
from glassnet.engine.session import in_effect
from glassnet.engine.settings import Init, Layer, Settings
from glassnet.experiment.model import Model
from glassnet.experiment.setup import Setup
from glassnet.export.python_text import READ_TABLE, Dialect, body, call, function_names, script, table_code

MOST_NUMBERS = 200_000  # more data than this stays in the experiment file
OPEN_ENDED_EPOCHS = 1000  # for a setup that trains until it is stopped

PYTORCH = Dialect(
    "torch",
    {
        "softplus": call("F.softplus({})"),
        "min": call("smaller({}, {})"),
        "max": call("larger({}, {})"),
        "step": call("passing_step({})"),
    },
    constant="torch.as_tensor({}).float()",
)
# At a tie, torch.minimum and torch.maximum would share the gradient between their two arguments.
HELPERS = {
    "min": "def smaller(a, b):\n    return torch.where(a < b, a, b)",
    "max": "def larger(a, b):\n    return torch.where(a > b, a, b)",
    "step": '''\
def passing_step(x):
    """A step that lets the error through unchanged, which makes SGD the perceptron rule."""
    return (x >= 0).float() + (x - x.detach())''',
}
OWN_MODULES = {
    "linear": "",
    "sigmoid": "nn.Sigmoid()",
    "tanh": "nn.Tanh()",
    "relu": "nn.ReLU()",
    "prelu": "nn.LeakyReLU({slope!r})",
    "softmax": "nn.Softmax(dim=1)",
}
LOSS_CALLS = {
    "mse": "F.mse_loss(network(inputs), targets)",
    "half-sse": "0.5 * ((network(inputs) - targets) ** 2).sum(dim=1).mean()",
    "sce": "F.cross_entropy(network[:-1](inputs), targets)",
    "bce": "F.binary_cross_entropy_with_logits(network[:-1](inputs), targets)",
}
OPTIMIZER_CALLS = {
    "sgd": "SGD({common})",
    "sgdm": "SGD({common}, momentum={momentum!r})",
    "nesterov": "SGD({common}, momentum={momentum!r}, nesterov={nesterov})",
    "rmsprop": f"RMSprop({{common}}, alpha={RMSPROP_DECAY}, momentum={{momentum!r}})",
    "adam": "Adam({common})",
}
VARY_IMAGES = '''\
def vary(inputs, height={height}, width={width}, pixels={shift!r}, degrees={rotation!r}):
    """Shift and turn each image by chance."""
    across, down, turn = 2 * torch.rand(3, len(inputs)) - 1
    cos, sin = (turn * degrees).deg2rad().cos(), (turn * degrees).deg2rad().sin()
    moves = [cos, -sin * height / width, across * 2 * pixels / width]
    moves += [sin * width / height, cos, down * 2 * pixels / height]
    images = inputs.reshape(-1, 1, height, width)
    grid = F.affine_grid(torch.stack(moves, dim=1).reshape(-1, 2, 3), images.shape, align_corners=False)
    return F.grid_sample(images, grid, align_corners=False).flatten(1)'''


def pytorch_script(model: Model, setup: Setup, data: Dataset, file: str, brief: bool = False) -> str:
    """`file` is the experiment file, where large data is read from. A `brief` script shows little of the data."""
    setup = setup.but(settings=in_effect(setup.settings, model.network))
    if model.network.is_perceptron and setup.settings.loss != "half-sse":  # whose slope is the rule's y - t
        setup = setup.with_settings(loss="half-sse", min_error=setup.settings.min_error / 2)
    if data.validation is None:
        setup = setup.but(patience=None)
    settings = setup.settings
    matrix = data.preparation.matrix if settings.shift or settings.rotation else None
    return script(
        [
            '"""The network of a Glassnet experiment, built and trained anew in PyTorch."""\n\n'
            "import numpy as np\nimport torch\nimport torch.nn.functional as F\nfrom torch import nn",
            *_own_activations(setup.layers),
            "\n".join(_network(data.n_inputs, setup)),
            _loss(settings.loss),
            body(
                f"def train(data, epochs={setup.epochs or OPEN_ENDED_EPOCHS}):", _train(setup, bool(matrix))
            ),
            VARY_IMAGES.format(height=matrix[0], width=matrix[1], **vars(settings)) if matrix else "",
            *_data(data, file, brief),
            body('if __name__ == "__main__":', _main(data)),
        ]
    )


def _own_activations(layers: tuple[Layer, ...]) -> list[str]:
    """Modules for the activations that PyTorch lacks, after the helpers that those need."""
    expressions = {
        name: expression
        for name, layer in zip(function_names(layers), layers, strict=True)
        if layer.activation not in OWN_MODULES and (expression := activation_of(layer).expression)
    }
    helpers = [code for op, code in HELPERS.items() if any(e.uses(op) for e in expressions.values())]
    return helpers + [
        f"class {name.title()}(nn.Module):\n    def forward(self, x):\n        return {PYTORCH.write(expression)}"
        for name, expression in expressions.items()
    ]


def _network(n_inputs: int, setup: Setup) -> Iterator[str]:
    yield f"torch.manual_seed({setup.settings.seed})"
    yield "network = nn.Sequential("
    for layer, name in zip(setup.layers, function_names(setup.layers), strict=True):
        yield f"    nn.Linear({n_inputs}, {layer.neurons}{'' if layer.bias else ', bias=False'}),"
        if module := OWN_MODULES.get(layer.activation, f"{name.title()}()"):
            yield f"    {module.format(slope=float(layer.slope))},"
        n_inputs = layer.neurons
    yield ")"
    yield "layers = [module for module in network if isinstance(module, nn.Linear)]"
    yield "for layer in layers:"
    yield f"    nn.init.{_first_weights(setup.init)}"
    yield "    if layer.bias is not None:"
    yield "        nn.init.uniform_(layer.bias, {:g}, {:g})".format(*setup.init.biases)


def _first_weights(init: Init) -> str:
    return {
        "glorot": "xavier_uniform_(layer.weight)",
        "he": 'kaiming_uniform_(layer.weight, nonlinearity="relu")',
        "uniform": "uniform_(layer.weight, {:g}, {:g})".format(*init.weights),
    }[init.kind]


def _loss(name: str) -> str:
    remark = " It works from the last layer's sums." if LOSSES[name].output else ""
    lines = [f'"""{LOSSES[name].title}.{remark}"""', f"return {LOSS_CALLS[name]}"]
    return body("def loss_of(inputs, targets):", lines)


def _train(setup: Setup, varied: bool) -> Iterator[str]:
    settings = setup.settings
    common = f"network.parameters(), lr={float(settings.learning_rate)!r}"
    optimizer = OPTIMIZER_CALLS[settings.optimizer].format(
        common=common, momentum=float(settings.momentum), nesterov=settings.momentum > 0
    )
    yield 'inputs, targets = data["train"]'
    yield f"optimizer = torch.optim.{optimizer}"
    if setup.patience:
        yield 'best_loss, best_epoch, best_weights = float("inf"), 0, None'
    yield "for epoch in range(1, epochs + 1):"
    yield f"    order, losses = torch.{'randperm' if settings.shuffle else 'arange'}(len(inputs)), []"
    yield f"    for batch in order.split({settings.batch_size or 'len(inputs)'}):"
    yield f"        loss = loss_of({'vary(inputs[batch])' if varied else 'inputs[batch]'}, targets[batch])"
    yield "        losses.append(loss.item())"
    yield from (f"        {line}" for line in _penalties(settings))
    yield "        optimizer.zero_grad()"
    yield "        loss.backward()"
    yield "        optimizer.step()"
    yield "    if epoch % max(1, epochs // 20) == 0:"
    yield '        print(f"epoch {epoch}: loss {np.mean(losses):.4g}")'
    yield from _stopping(setup)


def _penalties(settings: Settings) -> Iterator[str]:
    if settings.l1:
        yield f"loss = loss + {float(settings.l1)!r} * sum(layer.weight.abs().sum() for layer in layers)"
    if settings.l2:
        yield f"loss = loss + {float(settings.l2)!r} / 2 * sum(layer.weight.square().sum() for layer in layers)"


def _stopping(setup: Setup) -> Iterator[str]:
    if setup.settings.min_error:
        yield f"    if np.mean(losses) < {float(setup.settings.min_error)!r}:"
        yield "        break"
    if setup.patience:
        yield '    if (validation_loss := loss_of(*data["validation"]).item()) < best_loss:'
        yield "        best_loss, best_epoch = validation_loss, epoch"
        yield "        best_weights = {name: value.clone() for name, value in network.state_dict().items()}"
        yield f"    elif epoch >= best_epoch + {setup.patience}:"
        yield "        break"
        yield "if best_weights:"
        yield "    network.load_state_dict(best_weights)"


def _data(data: Dataset, file: str, brief: bool) -> list[str]:
    """`load_data`, which gives each part's inputs and targets, with the numbers themselves if they are few."""
    heading = 'def load_data():\n    """Inputs and targets by part, as the network sees them."""'
    if sum(part.inputs.size + part.targets.size for part in data.parts.values()) > MOST_NUMBERS:
        lines = [
            "import glassnet\n",
            f"parts = glassnet.Experiment.open({file!r}).data.parts",
            "return {name: (torch.tensor(p.inputs), torch.tensor(p.targets)) for name, p in parts.items()}",
        ]
        return [body(heading, lines)]
    entries = [
        f'    "{name}": (torch.tensor({name}_inputs), torch.tensor({name}_targets)),' for name in data.parts
    ]
    tables = [
        table_code(f"{name}_{side}", getattr(part, side), brief)
        for name, part in data.parts.items()
        for side in ("inputs", "targets")
    ]
    return [body(heading, ["return {", *entries, "}"]), READ_TABLE, "\n".join(tables)]


def _main(data: Dataset) -> Iterator[str]:
    yield "data = load_data()"
    yield "train(data)"
    yield "for name, (inputs, targets) in data.items():"
    if not data.preparation.class_names:
        yield '    print(f"{name}: loss {loss_of(inputs, targets):.4g}")'
        return
    if data.n_outputs == 1:
        cut = data.preparation.cut
        yield f"    right = (network(inputs) >= {cut!r}) == (targets >= {cut!r})"
    else:
        yield "    right = network(inputs).argmax(dim=1) == targets.argmax(dim=1)"
    yield '    print(f"{name}: loss {loss_of(inputs, targets):.4g}, {right.float().mean():.1%} right")'
