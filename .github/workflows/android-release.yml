# Pushing the tag android-release/1.2.3 builds both AARs, tests them on an emulator and publishes them. They go to
# this repository's GitHub Packages, unless the variable MAVEN_URL names another Maven repository, whose credentials
# are then the secrets MAVEN_USERNAME and MAVEN_PASSWORD. With the secrets SIGNING_KEY and SIGNING_PASSWORD, what goes
# there is signed.
#
# An app needs a token to read GitHub Packages. For Maven Central, see `cargo xtask upload-aar --help`.
#
# On the emulator, each artifact must load its own engine and score the test vectors as Rust does. A recording through
# the tap and MediaRecorder, with pauses, must have its black stretch where the stream reported it. The sample's
# benchmark must finish after R8. mobile.yml runs the same steps without publishing.
name: Android release

on:
  push:
    tags: ["android-release/*"]

permissions:
  contents: read

env:
  ORT_DISABLE_TELEMETRY: "1"
  ORG_GRADLE_PROJECT_projectUrl: ${{ github.server_url }}/${{ github.repository }}

jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
      - name: Compare the tag with Cargo.toml, and with what the sample and the device tests depend on
        run: |
          version=${GITHUB_REF_NAME#*/}
          grep --fixed-strings --line-regexp "version = \"$version\"" Cargo.toml
          for script in android-sample/*/build.gradle.kts; do
            grep --fixed-strings "framescore-android:$version\"" "$script"
            grep --fixed-strings "framescore-android-lite:$version\"" "$script"
          done
      - uses: ./.github/actions/android
      - name: Publish to GitHub Packages
        if: vars.MAVEN_URL == ''
        env:
          ORG_GRADLE_PROJECT_releaseUsername: ${{ github.actor }}
          ORG_GRADLE_PROJECT_releasePassword: ${{ github.token }}
        run: cargo xtask upload-aar "https://maven.pkg.github.com/${GITHUB_REPOSITORY,,}"
      - name: Publish to the repository that is named
        if: vars.MAVEN_URL != ''
        env:
          MAVEN_URL: ${{ vars.MAVEN_URL }}
          ORG_GRADLE_PROJECT_releaseUsername: ${{ secrets.MAVEN_USERNAME }}
          ORG_GRADLE_PROJECT_releasePassword: ${{ secrets.MAVEN_PASSWORD }}
          ORG_GRADLE_PROJECT_signingKey: ${{ secrets.SIGNING_KEY }}
          ORG_GRADLE_PROJECT_signingPassword: ${{ secrets.SIGNING_PASSWORD }}
        run: cargo xtask upload-aar "$MAVEN_URL"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: android-sample
          path: |
            android-sample/app/build/outputs/apk/*/release/*.apk
            android-sample/device-tests/build/reports/androidTests
