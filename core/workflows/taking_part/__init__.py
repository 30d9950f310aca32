"""Taking part in a study, from its link to its ending. The server only turns the replies into HTTP."""
