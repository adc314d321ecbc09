import XCTest

@testable import FrameScore

final class RuntimeTests: XCTestCase {
    func testTheRuntimeIsOursWhetherOrNotItWasLoaded() {
        let apps = "/App/Frameworks/onnxruntime.framework/onnxruntime"
        let native = "/App/Frameworks/FrameScoreNative.framework/Versions/A/FrameScoreNative"
        let loaded = "/Build/FrameScoreRuntime.framework/FrameScoreRuntime"
        XCTAssertEqual(LinkedRuntime.path(among: [apps, native, loaded]), loaded)
        XCTAssertEqual(
            LinkedRuntime.path(among: [apps, native]),
            "/App/Frameworks/FrameScoreRuntime.framework/Versions/A/FrameScoreRuntime")
        XCTAssertNil(LinkedRuntime.path(among: [apps]))
    }
}
