version: "2"
run:
  timeout: 20m
  build-tags: [full, gaps, commands]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, intrange, misspell, nolintlint, unconvert, usestdlibvars, wastedassign]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true # staticcheck does not report a deprecation in every run
    misspell:
      mode: restricted
    depguard:
      rules:
        cdk-only-in-infra:
          files: ["**/cmd/**", "**/functions/**", "**/shared/**", "**/infra/workflow/**"]
          deny:
            - {pkg: github.com/aws/aws-cdk-go, desc: only infra builds the stack}
        functions-use-shared:
          files: ["**/functions/**", "!$test"]
          deny:
            - {pkg: tribunal/cmd, desc: a handler does not know its host}
            - {pkg: tribunal/infra, desc: a handler does not know the stack}
        sdk-only-in-adapters:
          files: ["**/shared/**", "**/functions/**", "!**/shared/store/*/**", "!**/shared/model/*/**", "!**/shared/cloud/**", "!$test"]
          deny:
            - {pkg: github.com/aws/aws-sdk-go-v2, desc: "only the adapters in store, model and cloud use the SDK"}
            - {pkg: github.com/openai/openai-go, desc: "only the adapter in model uses the SDK"}
  exclusions:
    presets: [std-error-handling]
    rules:
      # The CDK still returns a stack's messages as a type that it calls deprecated.
      - {path: infra/stack/stack.go, linters: [staticcheck], text: "SA1019: message"}
formatters:
  enable: [gofmt]
