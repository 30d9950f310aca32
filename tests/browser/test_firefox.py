"""The tests of what participants and visitors meet, once more in Firefox.

Pytest runs the tests that are imported here with this file's `browser`, so they share one Firefox.
Playwright cannot touch, pinch or use Chromium's own protocol in it.
"""

# ruff: noqa: F401

import os

import pytest

from harness.browser import launch_firefox
from harness.screen import virtual_screen
from tests.browser.test_gallery import (
    open_page,
    test_the_tracker_agrees_with_the_screen,
    test_the_tracker_agrees_with_the_screen_on_a_random_layout,
)
from tests.browser.test_losing_nothing import assert_stored, start, study, test_closing_the_tab
from tests.browser.test_page_views import test_each_route_is_a_page_view
from tests.browser.test_reading import read, test_words_stay_right_across_wraps_hyphens_markup_and_accents
from tests.browser.test_sight import test_sticky_and_fixed_ads_stay_in_view_through_brisk_scrolling
from tests.browser.test_spotlight import (
    test_every_kind_of_page_is_blurred_and_a_text_gives_reading_times,
    test_the_spotlight_follows_the_pointer_and_its_times_are_measured,
)
from tests.browser.test_tracker import (
    test_a_site_with_a_frame_and_attributes_of_its_own,
    test_the_whole_study_by_keyboard_records_no_key,
)
from tests.browser.test_two_origins import origins, test_a_site_and_a_study_record_across_two_https_origins

FIREFOX = os.environ.get("HEEDLAB_FIREFOX")

pytestmark = pytest.mark.skipif(not FIREFOX, reason="set HEEDLAB_FIREFOX to Firefox's program")


@pytest.fixture(scope="module")
def browser(playwright):
    with (
        virtual_screen() as display,
        launch_firefox(playwright, FIREFOX, display) as firefox,
    ):
        yield firefox
