"""A small study taken by scripted participants on a real server: the data of the tests of exports."""

from core.store.database import Store
from core.store.files import add_file
from core.store.recordings import set_decision
from core.store.studies import create_study, save_design, set_rules
from core.store.tables import recordings_table
from core.studies.design import Design, Questions, Task
from core.studies.quality import Rules
from core.studies.questions import Question
from core.studies.stimuli.results import Listing, ResultPage
from harness.participant import Participant, batch, visit_events
from harness.server import Server, wait_for

COMMENT = '=SUM(A1), "so"\nnaïve'


def design(title):
    attention = Question(
        id="attention", text="Did you see it?", type="likert", options=tuple("abcde"), about="ad"
    )
    page = ResultPage(
        name="hats", query="hats", results=(Listing(title="Hats"),), ads=(Listing(title="Caps"),)
    )
    comment = Questions(questions=(Question(id="comment", text="Anything else?", type="text"),))
    return Design(
        title=title,
        consent="Agree?",
        stimuli=(page,),
        steps=(Task(text="Go", questions=(attention,)), comment),
    )


def run_study(folder):
    """Two finish, under two designs, and the first is excluded; one drops out mid-task; one previews."""
    with Server(folder) as server:
        store = server.store
        study = create_study(store, "live", design("First"), state="open", simulated=True)
        add_file(store, study, "page.html", b"<p>\xff</p>")
        set_rules(store, study, Rules(min_positions=7))

        def arrive(**link):
            return Participant(server.url, "live", **link).consent()

        people = [arrive(PROLIFIC_PID="one", STUDY_ID="x").finish(attention="5", comment=COMMENT)]
        save_design(store, study, design("Second"))
        people.append(arrive(PROLIFIC_PID="two").finish(attention="1"))
        preview = Participant(server.url, "live")
        preview.http.get("/", params={"token": server.token})
        preview._show(preview.http.get("/s/live", params={"preview": 1})).consent().finish()
        wait_for(lambda: len(recordings_table(store, study)) == 2)
        set_decision(store, study, recordings_table(store, study).recording[:1], "exclude")
        dropout, events = arrive(PROLIFIC_PID="three").to_stimulus(), visit_events()[:10]
        dropout.send(batch(events, stream=dropout.settings["stream"])).raise_for_status()
    return Store(folder), len(events) + sum(person.events_sent for person in people)
