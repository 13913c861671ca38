"""The paper's study: from a config to experiments, and from their cubes to tables and checks."""
