packages:
  - packages/*

# It needs tslib without declaring it.
packageExtensions:
  "@openfeature/ofrep-provider":
    dependencies:
      tslib: ^2.8.0
