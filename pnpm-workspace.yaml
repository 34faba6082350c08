packages:
  - packages/*

packageExtensions:
  # npm reads the root package.json when it installs from git, and refuses `workspace:` there.
  keyfall:
    dependencies:
      "@keyfall/agent": workspace:*
      "@keyfall/sdk": workspace:*
  # It needs tslib without declaring it.
  "@openfeature/ofrep-provider":
    dependencies:
      tslib: ^2.8.0
