import threading

from dashboard.server.repeating import Faults, repeat


def test_a_job_outlives_its_faults_and_each_is_logged_once(caplog):
    stop, faults = threading.Event(), ["disk", "disk", "lock", "disk"]

    def job():
        if faults:
            raise OSError(faults.pop())
        stop.set()

    repeat(job, 0, Faults("Scoring"), stop)
    assert caplog.messages == [
        f"Scoring failed and will be tried again: {cause}" for cause in ("disk", "lock")
    ]
