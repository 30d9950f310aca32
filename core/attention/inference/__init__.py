"""Running a model: from recordings to estimates, on a CPU, a GPU or a cluster."""
