from core.studies.scripts import tracker_script, tracker_stamp


def test_the_minified_tracker_was_made_from_the_present_source():
    assert tracker_script().startswith(tracker_stamp()), "Run python assets/tracker/build.py"
