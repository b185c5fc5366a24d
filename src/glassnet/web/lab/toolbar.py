"""The bar that runs the training: Reset, Play, Step, the counter, and the settings that are changed most."""

from glassnet.service.live import edits
from glassnet.web.components.live import Counter
from glassnet.web.lab import settings
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button


def toolbar(lab: Lab) -> None:
    with box("card toolbar", "section", aria_label="Training"):
        with box("transport"):
            _reset(lab)
            _play(lab)
            _step(lab)
        Counter()
        with box("settings"):
            settings.pace(lab)
            settings.optimizer(lab)
            settings.rate(lab).classes("narrow")
            settings.momentum(lab).classes("narrow")
            settings.batch(lab).classes("narrow")
            settings.loss(lab)
            more = button(
                "Settings",
                lambda: settings.all_settings(lab),
                icon="settings",
                help="Penalties, stopping, first weights and more.",
            )
            lab.optional("settings", more)


def _reset(lab: Lab) -> None:
    with lab.optional("reset", box("split")):
        help = "Start again from the same first weights. This run is kept under Runs."
        button("Reset", lab.doing(edits.reset, lab.bench), "quiet", icon="reset", help=help)
        anew = lab.doing(lambda: edits.reset(lab.bench, edits.new_seed()))
        help = "Start again from new random weights."
        button("New weights", anew, "quiet", icon="shuffle", bare=True, help=help)


def _step(lab: Lab) -> None:
    with lab.optional("step", box("split")):
        button("Step", lab.doing(lab.bench.step), "quiet", icon="step", help="Train for one epoch.")
        one_batch = lab.doing(lab.bench.step, one_batch=True)
        help = "Train on one batch: a single update of the weights."
        button("One batch", one_batch, "quiet", icon="right", bare=True, help=help)


def _play(lab: Lab) -> None:
    bench = lab.bench
    play = button(
        "Play", lab.doing(lambda: bench.pause() if play.text == "Pause" else bench.play()), "primary play"
    )

    def show(playing: bool) -> None:
        play.set_text("Pause" if playing else "Play")
        play.classes(add=f"icon-{play.text.lower()}", remove="icon-play" if playing else "icon-pause")

    lab.watch(lambda: bench.playing, show, lab.optional("play", play))
