"""What the benchmarks and the trials share: paths, a server, a cluster and a client."""
