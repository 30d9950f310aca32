"""What a page keeps when Streamlit draws it again. Every input is of one of two kinds.

- A choice of what to look at lives in the address: `tab`, `choice`, `choices`, `switch` and `number`. A
  reload, a copied link, Back and Forward then give the same view.
- Work that was typed or uploaded lives in the session. A text, a number or any other field of it takes a
  `key` and Streamlit's own `persist_state="session"`. Files take `upload` or `uploads`, and a table takes
  `table`. Put the study's id in the key if the work belongs to one study. A reload carries all of
  it into the new session, and also whatever a page stores under a `kept_key`.

Neither kind goes inside `st.form`, whose fields reach the server only when it is submitted.
An action ends with `announce`.
"""

from dashboard.state.address import put
from dashboard.state.inputs import choice, choices, chosen, number, say_missing, switch, tab
from dashboard.state.outcomes import announce
from dashboard.state.work import forget, kept_key, table, upload, uploads

__all__ = [
    "announce",
    "choice",
    "choices",
    "chosen",
    "forget",
    "kept_key",
    "number",
    "put",
    "say_missing",
    "switch",
    "tab",
    "table",
    "upload",
    "uploads",
]
