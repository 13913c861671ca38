# What `whichway batch` starts from. Your own config adds the files; see docs/guides/batch.md.
#
# batch:
#   groups:
#     controls: data/controls/*.csv
#     patients: data/patients/*.csv
study: recordings
