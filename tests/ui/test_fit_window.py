"""The Fit page and the pages that it leads to, in the real window with a stand-in camera."""

import numpy as np
import pytest

from window_driver import differ, wait_for

CAMERA = """
import cv2
from tryon.media import camera
from tryon.session import activities, fitting_assistant
fitting_assistant.COUNTDOWN_SECONDS = fitting_assistant._SECONDS_BEFORE_ASKING = 0.1
fitting_assistant._FRAMES_OF_OWN_GLASSES = 4
camera.PATIENCE_SECONDS, camera.SLOW_RATE = 1e6, 1e-3
bare, pupils = portrait.moved((240, 190), size=(480, 360))
# A card that is 1.5 times as wide as the pupils are apart.
half = 0.75 * np.linalg.norm(pupils[1] - pupils[0])
outline = cv2.boxPoints(((242, 178 - 0.63 * half), (2 * half, 1.26 * half), 3))
with_card = cv2.fillPoly(bare.copy(), [np.int32(outline * 16)], (200, 90, 20), cv2.LINE_AA, 4)
picture = bare
cameras.plug(0, "Front camera", lambda n: picture, rate=10)
"""


@pytest.fixture(scope="module")
def shared(launch):
    with launch(screen="1100x1100", before=CAMERA) as window:
        window.resize(1000, 1000)
        yield window


@pytest.fixture
def window(shared):
    shared.run("picture = bare; session.start_again()")
    shared.until("session.fitting.face and session.shown.wearer and session.shown.wearer.pd.source != 'card'")
    shared.press("2")
    return shared


def type_into(window, field, text):
    window.click(field)
    window.press("ctrl+a")
    window.enter(text)


def test_a_typed_pd_resizes_the_glasses_and_typing_is_not_taken_for_keys(window):
    before = window.around_eyes()
    type_into(window, "pd", "q1")
    assert "40 to 85" in window.ask("session.message.text")
    type_into(window, "pd", "26,5/26")
    window.until("session.fitting.face.each_eye_mm == (26.5, 26)")
    assert differ(before, window.around_eyes())
    assert window.ask("selection.verdict(selection.choice).label") == "Wide"


def test_the_advised_size_is_put_on(window):
    window.run("selection.wear('rectangle'); selection.choose_size(min(selection.entry.sizes))")
    type_into(window, "pd", "68")
    window.until("'56' in selection.advice().line and session.fitting.face.pd.mm == 68")
    window.click("best size")
    assert window.ask("selection.choice.size.lens_width_mm") == 56


def test_sliders_by_mouse_and_by_keyboard(window):
    before = window.around_eyes()
    window.act("mousemove", *window.place("pd"), "click", "--repeat", 12, "--delay", 0, 5)
    x, y = window.place("Height")
    window.drag((x, y), (x + 100, y))
    assert window.ask("selection.look(0).adjustments.height_mm") > 3
    assert differ(before, window.around_eyes())
    for _ in range(30):
        window.press("Tab")
        if window.ask("focused()") == "Tilt more":
            break
    window.press("Return", "Escape")
    assert window.ask("selection.look(0).adjustments.tilt_degrees") == 1


def test_a_childlike_face_is_asked_about_and_then_sized_by_age(window):
    assert "for an adult" in window.ask("selection.verdict(selection.choice).label")
    window.run(
        "import tryon.fit.sizes as sizes; usual, sizes._CHILDLIKE_FACE_MM = sizes._CHILDLIKE_FACE_MM, 200"
    )
    window.until("session.message and 'Who is trying on' in session.message.text")
    window.run("sizes._CHILDLIKE_FACE_MM = usual; session.answer(True)")
    window.click("Age less")
    window.click("done")
    window.until("session.fitting.face.age == 6 and session.shown.wearer.pd.mm < 60")
    assert "adult" not in window.ask("selection.verdict(selection.choice).label")
    assert window.ask("view.page.name") == "Fit"


def test_the_card_freezes_by_itself_and_can_be_corrected(window):
    window.click("measure")
    window.run("picture = with_card")
    window.until("session.activity.frozen")
    found = window.ask("session.activity.card.reading.mm")
    assert found == pytest.approx(85.6 / 1.5 * 1.05, abs=1.5)
    window.act("keydown", "shift")
    window.press("Left")
    window.act("keyup", "shift")
    assert window.ask("session.activity.card.reading.mm") > found + 1
    window.click("accept")
    window.until("session.shown.wearer.pd.source == 'card'")


def test_a_card_that_is_not_found_is_marked_by_dragging(window):
    window.click("measure")
    window.click("freeze")
    window.until("session.activity.frozen and settled()")
    assert window.ask("session.activity.card.reading") is None
    pupils = np.array(window.ask("view.video_view.places(session.shown.wearer.pupils)"))
    half_card = np.linalg.norm(pupils[1] - pupils[0]) / 2 * 85.6 / 55
    for handle, side in enumerate((1, -1)):
        x, y = window.place(f"handle {handle}")
        window.drag((x, y), (pupils[:, 0].mean() + side * half_card, y))
    assert 55 < window.ask("session.activity.card.reading.mm") < 59


def test_their_own_glasses_measure_the_pd(window):
    window.run("selection.wear('rectangle')")
    type_into(window, "pd", "58")
    window.until("session.fitting.face.pd.mm == 58")
    window.around_eyes()
    window.run("picture = session.pictures[0].copy(); session.fitting.set_pd(None)")
    type_into(window, "liked", window.ask("'%g-%g-%g' % tuple(vars(selection.choice.size).values())"))
    window.until("session.assistant.can_measure_own_glasses")
    window.click("own glasses")
    window.until("session.fitting.pd")
    assert window.ask("session.fitting.pd.source, session.fitting.pd.mm") == (
        "glasses",
        pytest.approx(58, abs=3),
    )


def test_a_prescription_shows_and_reaches_the_sheet(window):
    before = window.around_eyes()
    window.click("prescription")
    type_into(window, "power 0", " -7,5 / -1,25 x 85")
    window.click("index 2")
    window.click("close")
    assert differ(before, window.around_eyes())
    window.click("sheet")
    (sheet,) = wait_for(lambda: list((window.folder / "Documents" / "Try-on").glob("[!.]*.html")))
    window.until("session.message and 'Saved as' in session.message.text")
    assert all(
        words in sheet.read_text() for words in ("1.25", "85°", "Index 1.67", "An optician must check")
    )
