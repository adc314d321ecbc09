# Builds what needs Xcode or the Android SDK.
name: Mobile

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  ORT_DISABLE_TELEMETRY: "1"

jobs:
  apple:
    runs-on: macos-15
    # The first run builds ONNX Runtime five times.
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/xcframeworks
      - name: Build the sample and its extension
        working-directory: ios-sample
        run: |
          brew install xcodegen
          xcodegen
          for platform in iOS "iOS Simulator"; do
            xcodebuild build -project FrameScoreSample.xcodeproj -scheme FrameScoreSample \
              -destination "generic/platform=$platform" CODE_SIGNING_ALLOWED=NO
          done
      - name: Test the package on macOS
        run: cargo xtask test swift
      - uses: actions/upload-artifact@v4
        with:
          name: xcframeworks
          path: dist/*.xcframework.zip
          if-no-files-found: error

  android:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: gradle/actions/setup-gradle@v4
        with:
          gradle-version: "9.3.1"
      - name: Install the Rust targets
        run: |
          rustup update stable
          rustup target add aarch64-linux-android armv7-linux-androideabi x86_64-linux-android
      - name: Build the AAR with the runner's NDK
        run: |
          test -d "$ANDROID_NDK_HOME"
          cargo xtask aar
      - name: Build the sample with R8, and lint it
        run: gradle -p android-sample assembleRelease lintRelease
      - uses: actions/upload-artifact@v4
        with:
          name: android-sample
          path: android-sample/**/build/outputs/apk/release/*.apk
          if-no-files-found: error
