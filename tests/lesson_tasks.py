"""What a student does in each step of the bundled lessons, by the words of its task and never with Show me."""

from playwright.sync_api import expect

from glassnet.lessons.shelf import read_shelf
from tests.visiting import button

LESSONS = read_shelf().lessons
TABLE = "hours\tsleep\tmark\n" + "".join(
    f"{n % 9}\t{4 + n % 5}\t{30 + 6 * (n % 9) + n % 7}\n" for n in range(60)
)
ALL_LAYERS = "Use this activation in all hidden layers"
MORE, FEWER = "Add a neuron to Hidden layer 1", "Remove a neuron from Hidden layer 1"

# A task is its actions, each the name of a Hand's method and its arguments.
PLAY, START, RESET, CLOSE = ("play",), ("press", "Play"), ("reset",), ("press", "Close")
COMPARE = [("press", "Compare"), ("see", "Finished:")]
NEW_WEIGHTS = ("reset", "New weights")

TASKS = {
    "Is it a red ball?": [("type", "Weight of red", 0.5), ("type", "Weight of round", 0.6)],
    "OR, by hand": [("drag", "Shift the line", -0.35, 0.35)],
    "What the bias does": [("type", "Bias", -1.2)],
    "Let it learn": [("press", *["Next item"] * 4, *["Whole epoch"] * 3)],
    "A problem it cannot solve": [("press", *["Whole epoch"] * 6)],
    "A softer step": [("type", "Weight of x₁", 8), ("type", "Weight of x₂", 8), ("type", "Bias", -4)],
    "XOR, with help": [START, ("watch", 10), RESET, ("press", "Add a hidden layer"), START],
    "Layers without a bend": [
        *[START, ("watch", 30), ("press", "Hidden layer 1: Linear"), ("choose", "Activation", "Tanh")],
        *[("press", ALL_LAYERS), CLOSE],
    ],
    "A fence of lines": [START, ("watch", 30), ("press", MORE), ("watch", 120), ("press", MORE)],
    "Better inputs": [("pick", ".network", "Feature x₁²"), ("pick", ".network", "Feature x₂²"), START],
    "The spiral": [
        *[START, ("watch", 30), ("press", *[MORE] * 9, "Add a hidden layer")],
        ("press", *["Add a neuron to Hidden layer 2"] * 2),
    ],
    "A number, not a class": [
        *[START, ("watch", 30), ("press", "Output: Sigmoid"), ("choose", "Activation", "Linear"), CLOSE],
    ],
    "Forward to the loss": [
        ("press", *["Next stage"] * 5),
        ("see", "0.226"),
        ("type", "Alice's loss", 0.227),
    ],
    "Back to one weight": [
        ("press", "Check by nudging"),
        ("see", "0.0214"),
        ("type", "The gradient", 0.0215),
    ],
    "Shifting by the mean": [("press", "Data settings"), ("choose", "Scaling", "Subtract the mean"), CLOSE],
    "A thousand epochs": [
        *[PLAY, ("type", "weight (lb)", 155), ("type", "height (in)", 68)],
        *[("type", "weight (lb)", 128), ("type", "height (in)", 63)],
    ],
    "Starting from zeros": [
        *[START, ("watch", 30), ("press", "Settings"), ("choose", "Drawn by", "Glorot"), CLOSE, START],
    ],
    "The vanishing gradient": [
        *[
            START,
            ("watch", 30),
            RESET,
            ("press", "Hidden layer 1: Sigmoid"),
            ("choose", "Activation", "ReLU"),
        ],
        *[("press", ALL_LAYERS), CLOSE, START],
    ],
    "One pattern by heart": [("press", "Step", "Step"), START, ("watch", 100), ("type", "x₁", 0.9)],
    "Six patterns, too few neurons": [
        *[PLAY, RESET, ("press", *[FEWER] * 3), PLAY, RESET, ("press", FEWER), PLAY],
        *[RESET, ("press", FEWER), PLAY],
    ],
    "Too small to fit": [PLAY, ("press", *[MORE] * 5, "Add a hidden layer"), RESET, START],
    "Too large for its data": [START],
    "A price on large weights": [
        *[
            ("press", "Settings"),
            ("see", "Training settings"),
            ("choose", "Regularisation", "L2"),
            ("type", "Its rate", 0.03),
            CLOSE,
        ],
        *[RESET, START],
    ],
    "How much data?": COMPARE,
    "The case it never met": [
        *[("press", "Try"), ("type", "a", 0.2), ("type", "b", 0.2), ("tick", "Add pairs with a = b"), START],
    ],
    "Out of range": [("tick", "Zoom out"), ("open", "Data"), ("tick", "Rescale the test pairs")],
    "Test a claim": COMPARE,
    "Steps too small": [PLAY, ("type", "Learning rate", 0.1), RESET, START],
    "Steps too large": [START, ("see", "iverged"), ("type", "Learning rate", 0.03), RESET, START],
    "Many rough steps": [PLAY, ("type", "Batch size", 1), RESET, START],
    "Momentum": [
        *[PLAY, ("choose", "Optimizer", "SGD with momentum"), ("type", "Learning rate", 0.003), RESET, START],
    ],
    "A race": COMPARE,
    "The wrong valley": [PLAY, ("point", ".landscape-picture .surface", 0.3)],
    "Try, try again": [START, ("watch", 100), NEW_WEIGHTS, ("until_reached", PLAY, NEW_WEIGHTS)],
    "One output for each class": [
        START,
        *[
            ("pick", ".cell-grid", f"Row {row}, column {column}")
            for row, column in ("11", "13", "22", "31", "33")
        ],
    ],
    "Softmax and cross-entropy": [("press", "Step", "Step"), START],
    "Uneven classes": [START, ("pick", ".cell-grid", "Row 1, column 1"), ("press", "Predict")],
    "Same data, another score": [PLAY, NEW_WEIGHTS, PLAY, NEW_WEIGHTS, PLAY],
    "Ten thousand digits": [("press", "Step"), ("watch", 1), START],
    "Your own handwriting": [("draw", [(1, 8), (5, 8), (4, 10), (3, 13)]), ("tick", "Centre")],
    "From columns to inputs": [("open", "Data"), ("press", "About this data"), CLOSE, ("type", "Inputs", 9)],
    "Large and small columns": [
        *[PLAY, ("press", "Data settings"), ("choose", "Scaling", "Standardise"), CLOSE, START],
    ],
    "Bring a table": [
        *[("follow", "Data"), ("press", "Paste from a spreadsheet"), ("type", "Pasted table", TABLE)],
        ("press", "Preview", "Save and train"),
    ],
    "Does it need a network?": COMPARE,
    "Train it, and use it": [PLAY, ("press", "Predict"), ("see", "Always guessing"), ("type", "hours", 2.5)],
}


def take_step(hand, step):
    """From the guess to the explanation. The goal must not hold before the task is done."""
    page = hand.page
    expect(page.get_by_role("heading", name=step.title)).to_be_visible()
    hand.press(step.answer)
    expect(page.get_by_role("table", name="Goal")).to_contain_text(step.goal[0].label)
    expect(button(page, "Hint")).to_be_visible()
    for action, *arguments in TASKS[step.title]:
        if action == "until_reached":
            _until_reached(hand, *arguments)
        else:
            getattr(hand, action)(*arguments)
    hand.see("you guessed right")


def _until_reached(hand, *actions):
    """For a task that takes luck."""
    for action, *arguments in actions * 12:
        if hand.page.get_by_text("Goal reached").count():
            return
        getattr(hand, action)(*arguments)
