import Foundation
import XCTest

@testable import FrameScore

final class RecorderTapTests: XCTestCase {
    private let picture = FakeBuffer(Code.nv12Full, pixel: [51], [128, 128])

    func testOnlyNewPicturesDuringTheRecordingAreRead() throws {
        let tap = try RecorderTap(.model("mean"))
        XCTAssertNil(try tap.append(sample: VideoSample(picture)))
        tap.start()
        XCTAssertNil(try tap.append(sample: VideoSample(nil)))
        // Idle, stopped, and one that a later system may add.
        for status in [1, 5, 6] {
            XCTAssertNil(try tap.append(sample: VideoSample(picture, status: status)))
        }
        XCTAssertEqual(picture.locks, 0)
        for (sequence, status) in [4, 0, nil].enumerated() {
            XCTAssertEqual(
                try tap.append(sample: VideoSample(picture, status: status)), .accepted(sequence: sequence))
        }
        tap.stop()
        tap.start()
        XCTAssertNil(try tap.append(sample: VideoSample(picture)))
        XCTAssertEqual([tap.stream.stats.submitted, picture.locks], [3, 3])
    }

    func testTimesAreTheRecordingsWithPausesCutOut() async throws {
        let tap = try RecorderTap(.model("mean"))
        func append(at seconds: Int64) async throws {
            _ = try tap.append(sample: VideoSample(picture, seconds: seconds))
            try await eventually { tap.stream.stats.inFlight == 0 }
        }
        try await append(at: 4990)
        tap.start()
        try await append(at: 5000)
        try await append(at: 5002)

        // The pause lasts at least from `paused` to `resuming`, and at most from `pausing` to `resumed`.
        func now() -> Double { Double(DispatchTime.now().uptimeNanoseconds) / 1e9 }
        let pausing = now()
        tap.pause()
        let paused = now()
        XCTAssertEqual(try tap.append(sample: VideoSample(picture, seconds: 5003)), .dropped(.paused))
        try await Task.sleep(nanoseconds: 20_000_000)
        let resuming = now()
        tap.resume()
        let resumed = now()

        try await append(at: 6000)
        let summary = await tap.stop()
        let times = await tap.stream.scores().all().map(\.timestamp)
        XCTAssertEqual(Array(times.dropLast()), [0, 2])
        let cut = try 1000 - XCTUnwrap(times.last)
        XCTAssert((resuming - paused - 1e-6...resumed - pausing + 1e-6).contains(cut), "\(cut)")
        XCTAssertEqual(summary.frames, 3)
    }

    func testTheLastFrameIsScoredEvenIfTheOptionsWouldDropIt() throws {
        let tap = try RecorderTap(.model("mean") { ($0.admission, $0.maxFPS) = (.dropNew, 0.001) })
        tap.start()
        for level in UInt8(0)...51 {
            try tap.append(.flat(level))
        }
        tap.stop()
        XCTAssertEqual(try XCTUnwrap(tap.stream.latest?.quality), 0.2, accuracy: 1e-5)
    }

    func testTheContentIsAScreenUnlessTheOptionsSayOtherwise() throws {
        func taken(_ given: ContentKind?) throws -> ContentKind {
            let tap = try RecorderTap(.model("mean") { $0.content = given })
            // A stream that knows nothing is a screen's too, but would take this word.
            try tap.stream.native.assumeContent(content: "camera")
            return tap.stop().content
        }
        XCTAssertEqual(try [nil, .auto, .camera].map(taken), [.screen, .screen, .camera])
    }

    func testABadFrameDoesNotEndTheRecording() throws {
        let tap = try RecorderTap(.model("mean"))
        tap.start()
        let protected = FakeBuffer(Code.gray, pixel: [0])
        protected.lockStatus = -6660
        for bad in [protected, FakeBuffer(Code.losslessNV12, pixel: [0])] {
            XCTAssertThrowsError(try tap.append(sample: VideoSample(bad)))
        }
        XCTAssertEqual(try tap.append(sample: VideoSample(picture)), .accepted(sequence: 0))
        XCTAssertEqual(tap.stop().frames, 1)
    }

    func testABusyModelNeverHoldsTheRecorderUp() throws {
        let tap = try RecorderTap(.model("slow-when-bright"))
        tap.start()
        for sequence in 0..<100 {
            XCTAssertEqual(try tap.append(.flat(255)), .accepted(sequence: sequence))
        }
        XCTAssertEqual(tap.stream.stats.scored, 0)
        tap.stream.close()
        XCTAssertNil(try tap.append(.flat(255)))
    }
}
