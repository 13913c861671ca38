"""How well `analyse` and its peers recover networks. See docs/guides/networks-benchmark.md."""
