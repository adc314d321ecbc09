from framescore_training.export.operators import CONFIG, config
from framescore_training.export.runtime import DEFAULT_MODEL


def test_the_operator_list_is_the_embedded_models() -> None:
    assert CONFIG.read_text() == config(DEFAULT_MODEL)
