"""How well `analyse` and its peers recover known networks. See docs/networks-benchmark.md."""
