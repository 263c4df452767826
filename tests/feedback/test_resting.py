from boardctl.feedback.presenter import REST_AFTER_MS, Presenter
from tests.feedback.face import Face


def test_a_resting_display_never_asks_to_be_woken_at_once():
    presenter, view = Presenter(), Face().view
    stirred = 4_096_220.1  # the five minutes from here round to a little less
    presenter.render(view, stirred)
    now = stirred + REST_AFTER_MS
    assert presenter.render(view, now).wake > now
