# Pushing the tag swift-release/1.2.3 publishes the Swift package under the tag 1.2.3. That is a second tag
# because it must hold the frameworks' checksums, and SwiftPM refuses a tag that has moved.
name: Swift release

on:
  push:
    tags: ["swift-release/*"]

permissions:
  contents: read

env:
  ORT_DISABLE_TELEMETRY: "1"

jobs:
  publish:
    runs-on: macos-15
    timeout-minutes: 360
    permissions:
      contents: write
    outputs:
      version: ${{ steps.version.outputs.version }}
    steps:
      - uses: actions/checkout@v4
      - name: Compare the tag with Cargo.toml
        id: version
        run: |
          version=${GITHUB_REF_NAME#*/}
          grep --fixed-strings --line-regexp "version = \"$version\"" Cargo.toml
          echo "version=$version" >>"$GITHUB_OUTPUT"
      - uses: ./.github/actions/xcframeworks
      - name: Test the package on macOS
        run: cargo xtask test swift
      - name: Tag and upload
        env:
          GH_TOKEN: ${{ github.token }}
          VERSION: ${{ steps.version.outputs.version }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          cargo xtask tag-swift "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$VERSION"
          git push origin "refs/tags/$VERSION"
          gh release create "$VERSION" --verify-tag --generate-notes dist/*.xcframework.zip
      - uses: actions/upload-artifact@v4
        with:
          name: vectors
          path: target/vectors
          if-no-files-found: error

  # On a machine that has built nothing, so that only what was published can be used.
  verify:
    needs: publish
    runs-on: macos-15
    timeout-minutes: 60
    env:
      VERSION: ${{ needs.publish.outputs.version }}
    steps:
      - name: Resolve the tag from an empty project
        run: |
          mkdir "$RUNNER_TEMP/empty" && cd "$RUNNER_TEMP/empty"
          mkdir Sources
          cat >Package.swift <<MANIFEST
          // swift-tools-version: 6.0
          import PackageDescription
          let product = Target.Dependency.product(name: "FrameScore", package: "${GITHUB_REPOSITORY#*/}")
          let package = Package(
              name: "Empty", platforms: [.macOS(.v14)],
              dependencies: [.package(url: "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY", exact: "$VERSION")],
              targets: [.executableTarget(name: "Empty", dependencies: [product], path: "Sources")])
          MANIFEST
          echo 'import FrameScore; print(try FrameScorer().info)' >Sources/main.swift
          swift run
      - uses: actions/checkout@v4
        with:
          ref: refs/tags/${{ needs.publish.outputs.version }}
      - uses: actions/download-artifact@v4
        with:
          name: vectors
          path: target/vectors
      - name: Run the tests on a simulator
        env:
          TEST_RUNNER_FRAMESCORE_VECTORS: ${{ github.workspace }}/target/vectors
        run: |
          scheme=$(xcodebuild -list -json | jq -r '.workspace.schemes | map(select(endswith("-Package")))[0] // .[0]')
          xcodebuild test -scheme "$scheme" -destination "platform=iOS Simulator,name=iPhone 16"
      - name: Archive the sample
        working-directory: ios-sample
        run: |
          brew install xcodegen
          xcodegen
          xcodebuild archive -project FrameScoreSample.xcodeproj -scheme FrameScoreSample \
            -destination generic/platform=iOS -archivePath "$RUNNER_TEMP/Sample.xcarchive" CODE_SIGNING_ALLOWED=NO
