"""The questions that follow a link: at which frequency, when, in whom, and in which state."""
