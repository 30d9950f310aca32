"""What the tests and the benchmarks both use: a real server, scripted participants and reference answers."""
