import Foundation
import XCTest

@testable import FrameScore

/// What is made of ScreenCaptureKit's attachments.
final class ScreenCaptureTests: XCTestCase {
    private let (complete, idle, blank, suspended) = (0, 1, 2, 3)

    /// 64×48 and black, with a white window of 20×10 at (6, 4).
    private let window = FakeBuffer(
        Code.gray, width: 64,
        planes: [
            (0..<48).map { y in (0..<64).map { (6..<26).contains($0) && (4..<14).contains(y) ? 255 : 0 } }
        ])

    private func frame(_ attached: [String: Any]) throws -> Frame {
        try Frame(
            sample: VideoSample(window, status: complete, attached: attached), orientation: .down,
            fallback: ColorSpace())
    }

    private func content(_ points: [Double], scale: Double) -> [String: Any] {
        let rect = Dictionary(
            uniqueKeysWithValues: zip(["X", "Y", "Width", "Height"], points.map { NSNumber(value: $0) }))
        return ["SCStreamFrameInfoContentRect": rect, "SCStreamFrameInfoScaleFactor": NSNumber(value: scale)]
    }

    func testOnlyTheContentIsScored() throws {
        let score = try FrameScorer(.model("mean")).score(frame(content([3, 2, 10, 5], scale: 2)))
        XCTAssertEqual(try XCTUnwrap(score.quality), 1, accuracy: 1e-5)
    }

    func testTheCropIsTheWholePixelsOfContentInsideTheBuffer() throws {
        let cases: [([Double], Double, Rect?)] = [
            ([0.33334, 0, 6.3333, 4], 3, Rect(x: 1, y: 0, width: 19, height: 12)),
            ([0.5, 0.5, 10, 10], 1, Rect(x: 1, y: 1, width: 9, height: 9)),
            ([-4, 20, 1e30, 100], 2, Rect(x: 0, y: 40, width: 64, height: 8)),
            ([0, 0, 0, 0], 2, nil), ([0.2, 0.2, 0.5, 9], 1, nil), ([99, 0, 5, 5], 1, nil),
            ([.infinity, .infinity, 0, 0], 2, nil), ([0, 0, 5, 5], .nan, nil), ([0, 0], 2, nil),
        ]
        for (points, scale, expected) in cases {
            XCTAssertEqual(try frame(content(points, scale: scale)).crop, expected, "\(points) × \(scale)")
        }
    }

    func testTheOrientationIsExifsAndWinsOverTheApps() throws {
        for (exif, expected) in [
            (1, Rotation.none), (6, .clockwise90), (8, .clockwise270), (0, .clockwise180),
        ] {
            XCTAssertEqual(
                try frame(["SCStreamFrameInfoVideoOrientation": NSNumber(value: exif)]).rotation, expected)
        }
    }

    func testABlankDisplayIsBlackAndNotStill() async throws {
        let tap = try RecorderTap(.model("mean") { $0.thresholds.minStill = 1000 })
        tap.start()
        XCTAssertNil(try tap.append(sample: VideoSample(nil, seconds: 90, status: blank)))
        let bright = FakeBuffer(Code.gray, pixel: [200])
        for (seconds, status) in [(100, complete), (102, blank), (103, blank), (104, idle), (107, complete)] {
            _ = try tap.append(
                sample: VideoSample(
                    status == complete ? bright : nil, seconds: Int64(seconds), status: status))
            try await eventually { tap.stream.stats.inFlight == 0 }
        }
        let summary = await tap.stop()
        XCTAssertEqual(summary.frames, 3)
        XCTAssertEqual(summary.sizes.map(\.size), [bright.size])
        XCTAssertEqual(
            summary.intervals.filter { $0.kind == .black }, [Interval(kind: .black, start: 2, end: 7)])
    }

    func testASuspensionIsAPauseBesideTheApps() throws {
        let tap = try RecorderTap(.model("mean"))
        tap.start()
        func isPaused(after status: Int) throws -> Bool {
            _ = try tap.append(sample: VideoSample(status == complete ? window : nil, status: status))
            return tap.stream.stats.backOff.isPaused
        }
        XCTAssertEqual(try [complete, suspended, idle, complete].map(isPaused), [false, true, true, false])
        XCTAssert(try isPaused(after: suspended))
        tap.pause()
        tap.resume()
        XCTAssert(tap.isSuspended && tap.stream.stats.backOff.isPaused)
        tap.pause()
        XCTAssert(try isPaused(after: complete))
        tap.resume()
        XCTAssertFalse(tap.isSuspended || tap.stream.stats.backOff.isPaused)
    }
}
