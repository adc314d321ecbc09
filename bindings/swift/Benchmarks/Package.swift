// swift-tools-version: 6.0

import PackageDescription

// Run it with `cargo xtask bench swift`, on Linux.
let package = Package(
    name: "Benchmarks",
    dependencies: [.package(name: "FrameScore", path: "../../..")],
    targets: [.executableTarget(name: "Benchmarks", dependencies: ["FrameScore"], path: "Sources")]
)
