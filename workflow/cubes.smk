# From a config to its cubes. The audit loads this again, as a module, for its other study.


include: "rules/common.smk"
include: "rules/freshness.smk"
include: "rules/simulate.smk"
include: "rules/estimate.smk"
