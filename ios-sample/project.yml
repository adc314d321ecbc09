# `xcodegen` makes the Xcode project from this file. See README.md.
name: FrameScoreSample
options:
  deploymentTarget:
    iOS: "17.0"
settings:
  base:
    # To run on a device, set these two to your own. The app group and both bundle IDs follow from them.
    DEVELOPMENT_TEAM: ""
    SAMPLE_BUNDLE_ID: com.example.framescore
    SAMPLE_APP_GROUP: group.$(SAMPLE_BUNDLE_ID)
    SWIFT_VERSION: "6.0"
    MARKETING_VERSION: "1.0"
    CURRENT_PROJECT_VERSION: "1"
packages:
  FrameScore:
    path: ..
targets:
  FrameScoreSample:
    type: application
    platform: iOS
    sources: [App, Shared]
    dependencies:
      - package: FrameScore
      - target: Broadcast
    settings:
      base:
        PRODUCT_BUNDLE_IDENTIFIER: $(SAMPLE_BUNDLE_ID)
        INFOPLIST_FILE: App/Info.plist
        CODE_SIGN_ENTITLEMENTS: App/App.entitlements
        ASSETCATALOG_COMPILER_APPICON_NAME: ""
        TARGETED_DEVICE_FAMILY: "1"
    scheme: {}
  Broadcast:
    type: app-extension
    platform: iOS
    sources: [Broadcast, Shared]
    dependencies:
      - package: FrameScore
        product: FrameScoreLite
      - sdk: ReplayKit.framework
    settings:
      base:
        PRODUCT_BUNDLE_IDENTIFIER: $(SAMPLE_BUNDLE_ID).broadcast
        INFOPLIST_FILE: Broadcast/Info.plist
        # The frameworks are embedded in the app alone.
        LD_RUNPATH_SEARCH_PATHS: $(inherited) @executable_path/../../Frameworks
        CODE_SIGN_ENTITLEMENTS: Broadcast/Broadcast.entitlements
        TARGETED_DEVICE_FAMILY: "1"
