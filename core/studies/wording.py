"""The sentences that Heedlab itself says to participants. The rest are in the templates of their pages."""

# The heading and the text of each way of leaving. The design's own text for it, if any, replaces the text.
ENDINGS = {
    "finished": ("Thank you", "You have finished, and everything is saved."),
    "declined": ("Thank you all the same", "Nothing has been recorded. You can close this page."),
    "screened_out": (
        "Sorry, not this time",
        "This study cannot run in this browser. Thank you for your time.",
    ),
    "withdrawn": ("You have withdrawn", "Your data has been erased. You can close this page."),
    "full": ("Sorry, this study is full", "Every place in this study is taken. One may come free later."),
    "paused": ("Sorry, not just now", "This study is not open at the moment."),
    "closed": ("Sorry, this study is over", "This study is closed."),
}
# For one who finished with a full recording: the text, and a note that also stands under a design's own text.
PARTLY_SAVED = "You have finished, and your answers are saved."
PARTLY_SAVED_NOTE = "One page's recording grew too long, so only part of it was kept."
SCREENED_OUT = {
    "pointer": "This study needs a computer with a mouse or a touchpad, so it cannot run on this device. "
    "Thank you for your time.",
    "window": "This study needs a larger browser window than this one. Thank you for your time.",
    "ad_blocker": "A content blocker hides part of this study, so it cannot run in this browser. "
    "Thank you for your time.",
}
GO_BACK = "If a recruiting site sent you, please go back there and return the study, to free your place."

NO_SUCH_STUDY = "There is no study at this address. Please check the link."
NO_SUCH_PARTICIPANT = "Nothing is held under this link. If you withdrew, your data has been erased."
NO_ID = "This link lacks your participant ID. Please use the link you were given."
ID_IN_USE = (
    "This participant ID has been used here already. To carry on, please use the browser in which you "
    "began, or open the study again from the site that sent you."
)
NO_JAVASCRIPT = "This study needs JavaScript. Please turn it on and open the link again."
CONSENT_CHANGED = "This text was changed while you had the page open. Please read it again before you agree."

INSTRUCTIONS = "Instructions"
ONE_QUESTION = "One question"
SEVERAL_QUESTIONS = "A few questions"
CHOOSE = "Choose one"
TASK = "Your task"
PRACTICE = "Practice"
PRACTICE_NOTE = "This one is for practice, and does not count."
SAVING = "Saving…"
SAVING_TEXT = "Please keep this page open for a moment."
START = "Start"
CONTINUE = "Continue"

ANSWER_NEEDED = "Please answer this question."
NUMBER_NEEDED = "Please enter a number."
OPTION_NEEDED = "Please pick one of the options."
EVERY_PICTURE = "Please answer for every picture."
TOO_LONG = "Please use at most {limit} characters."
# By the question's type.
TOO_FEW = {
    "number": "Please enter at least {limit}.",
    "text": "Please enter at least {limit} words.",
    "several": "Please choose at least {limit}.",
}
TOO_MANY = {
    "number": "Please enter at most {limit}.",
    "text": "Please enter at most {limit} words.",
    "several": "Please choose at most {limit}.",
}


def time_limit(seconds: int) -> str:
    if seconds == 1:
        return "You have one second once you start."
    if seconds == 60:
        return "You have one minute once you start."
    if seconds % 60:
        return f"You have {seconds} seconds once you start."
    return f"You have {seconds // 60} minutes once you start."
