packages:
  - packages/*
  - examples

confirmModulesPurge: false
updateNotifier: false

# The command finds this optional package without depending on it.
publicHoistPattern:
  - "@covey/temporal"

# Temporal works without their install scripts.
ignoredBuiltDependencies:
  - "@swc/core"
  - protobufjs
