# The jobs are ranked by priority already, which leaves the ILP scheduler nothing to solve.
scheduler: greedy
# Files are written whole or not at all, so an interrupted run can simply go on.
rerun-incomplete: true
# Digests and records decide what runs again. The other triggers would add the scripts' times.
rerun-triggers: mtime
# One simulation feeds many estimates. More at once would only fill the disk.
resources:
  simulations: 2
