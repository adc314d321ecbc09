"""Pictures of one source never land in two parts."""

from pathlib import Path

from framescore_training.data.sources import Part, photo_part, rated_part, screen_part


def test_an_apps_screens_stay_together() -> None:
    paths = [Path(f"callstack+react-native-paper__{index:08x}.webp") for index in range(50)]
    assert {screen_part(path) for path in paths} == {Part.TEST}


def test_shots_of_one_subject_stay_together() -> None:
    paths = [Path(f"dreambooth__backpack_{index:02}.webp") for index in range(50)]
    assert len({photo_part(path) for path in paths}) == 1


def test_about_a_sixth_of_the_ratings_is_kept_for_the_test() -> None:
    parts = [rated_part(Path(f"{index}.jpg")) for index in range(3000)]
    assert 0.14 < parts.count(Part.TEST) / len(parts) < 0.2
