# The target scorecard.
