"""An uploaded file is matched with the model once, and anew only when the model reads its inputs differently."""

import numpy as np

import glassnet as gn
from glassnet.data.tables import Table, matching, new_rows
from glassnet.web.lab.panels.predict_offers import offer_of_files


def test_a_file_is_read_once_for_each_preparation(monkeypatch):
    table = Table.from_rows("cars", [("weight", "price"), *((n % 17, 1000.5 + 37 * n) for n in range(40))])
    scaled, plain = (
        gn.Experiment(table.dataset(table.default_options.but(scaling=scaling))).model
        for scaling in ("standardise", "none")
    )
    readings, read_inputs = [], matching.read_inputs
    for module in (matching, new_rows):
        monkeypatch.setattr(
            module, "read_inputs", lambda *given: readings.append(given) or read_inputs(*given)
        )
    offer = offer_of_files({"new.csv": b"price,weight\n1100,3\n1300,12\n"}, table)
    for _ in range(3):
        assert offer.questions(scaled).labelled
    assert len(readings) == 1
    assert np.array_equal(offer.questions(plain).part.inputs, [[3], [12]])
