"""The benchmarks. `scripts/benchmark --help` lists their parts."""
