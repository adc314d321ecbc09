name: XCFrameworks
description: Builds both XCFrameworks into dist/, on a Mac.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.12"
    - uses: actions/cache@v4
      with:
        path: target/apple/onnxruntime
        key: onnxruntime-${{ hashFiles('xtask/src/apple/runtime.rs', 'xtask/src/apple/platforms.rs') }}
    - shell: bash
      run: |
        rustup update stable
        rustup target add aarch64-apple-{ios,ios-sim,darwin} x86_64-apple-{ios,darwin}
        cargo xtask xcframework
