import Foundation
import XCTest

@testable import FrameScore

/// The decisions behind scoring an `AVAsset`.
final class VideoTrackTests: XCTestCase {
    /// One flat frame a second from 10 s, where `nil` is a sample without pixels.
    private final class Track: VideoTrack {
        struct Broken: Error {}

        let start: TimeInterval? = 10
        let end: TimeInterval?
        let orientation = Orientation.up
        let (taken, isStopped) = (Locked(0), Locked(false))
        private let levels: [UInt8?]
        private let breaksOff: Bool

        init(_ levels: [UInt8?], breaksOff: Bool = false) {
            (self.levels, self.breaksOff, end) = (levels, breaksOff, Double(10 + levels.count))
        }

        func next() throws -> VideoSample? {
            try taken.withLock { index in
                if index == levels.count && breaksOff { throw Broken() }
                guard index < levels.count else { return nil }
                defer { index += 1 }
                return VideoSample(
                    levels[index].map { FakeBuffer(Code.gray, pixel: [$0]) }, seconds: Int64(10 + index))
            }
        }

        func stop() {
            isStopped.withLock { $0 = true }
        }
    }

    func testEachVideoIsOneRecordingWithScoresAndProgress() async throws {
        let scorer = try FrameScorer(.model("mean"))
        for _ in 0..<2 {
            let (shares, scores) = (Locked([Double]()), Locked([Score]()))
            let summary = try await scorer.score(
                track: Track([51, nil, 102, 255]),
                progress: { share in shares.withLock { $0.append(share) } },
                onScore: { score in scores.withLock { $0.append(score) } })
            XCTAssertEqual(shares.withLock { $0 }, [0, 0.5, 0.75, 1])
            XCTAssertEqual(scores.withLock { $0.map(\.timestamp) }, [10, 12, 13])
            XCTAssertEqual([Double(summary.frames), summary.duration], [3, 4])
            XCTAssertEqual(try XCTUnwrap(summary.quality).mean, (0.2 * 2 + 0.4 + 1) / 4, accuracy: 1e-4)
        }
    }

    func testUnderACapAFrameThatStaysOnIsScoredEvenIfItIsTheLast() async throws {
        let (scorer, times) = (
            try FrameScorer(.model("mean") { $0.resultCapacity = 1 }), Locked([TimeInterval]())
        )
        // The frames at 11 and 17 are not the first of their four seconds, but each stays on for five.
        let track = Track([1, 2, nil, nil, nil, nil, 3, 4, nil, nil, nil, nil])
        let summary = try await scorer.score(
            track: track, maxFPS: 0.25, progress: { _ in },
            onScore: { score in times.withLock { $0.append(score.timestamp) } })
        XCTAssertEqual(times.withLock { $0 }, [10, 11, 16, 17])
        XCTAssertEqual(summary.duration, 12)
        do {
            _ = try await scorer.score(track: track, maxFPS: .nan, progress: { _ in }, onScore: { _ in })
            XCTFail("the cap was taken")
        } catch FrameScoreError.invalidArgument(let cause) {
            XCTAssert(cause.contains("max_fps"), cause)
        }
    }

    func testCancellingStopsAtTheNextFrameAndKeepsWhatWasScored() async throws {
        let (scorer, track) = (try FrameScorer(.model("mean")), Track([1, 2, 3, 4, 5, 6, 7]))
        let (reached, cancelled) = (Locked(false), DispatchSemaphore(value: 0))
        let scoring = Task {
            try await scorer.score(
                track: track, progress: { _ in },
                onScore: { score in
                    guard score.sequence == 1 else { return }
                    reached.withLock { $0 = true }
                    cancelled.wait()
                })
        }
        try await eventually { reached.withLock { $0 } }
        scoring.cancel()
        cancelled.signal()
        guard case .failure(is CancellationError) = await scoring.result else { return XCTFail("it went on") }
        XCTAssertEqual([Double(scorer.summary.frames), scorer.summary.duration], [2, 1])
        XCTAssertLessThan(track.taken.withLock { $0 }, 5)
        XCTAssert(track.isStopped.withLock { $0 })
    }

    func testWhatCannotBeScoredIsPassedOverUnlessThatIsEverything() async throws {
        let scorer = try FrameScorer(.model("nan-when-bright"))
        func outcome(_ track: Track) async -> String {
            do {
                return try await
                    "\(scorer.score(track: track, progress: { _ in }, onScore: { _ in }).frames) scored"
            } catch FrameScoreError.inference {
                return "the model failed"
            } catch {
                return "\(error), after \(scorer.summary.frames)"
            }
        }
        let cases = [
            (Track([0, 255, 1]), "2 scored"), (Track([255]), "the model failed"), (Track([nil]), "no frames"),
            (Track([0, 1], breaksOff: true), "Broken(), after 2"),
        ]
        for (track, expected) in cases {
            let found = await outcome(track)
            XCTAssert(found.contains(expected), found)
        }
    }

    func testATracksTransformTurnsAsItsOrientationDoes() throws {
        // A corner that no turn or mirror leaves in place, as offsets from the centre.
        let (x, y): (CGFloat, CGFloat) = (0.25, 0.125)
        let spot = CGRect(x: 0.5 + x, y: 0.5 + y, width: 0, height: 0).insetBy(dx: -0.0625, dy: -0.0625)
        let signs: [(CGFloat, CGFloat)] = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
        for (a, b, c, d) in signs.map({ ($0, CGFloat(0), CGFloat(0), $1) }) + signs.map({ (0, $0, $1, 0) }) {
            let lie = Orientation(a: 2 * a + 1e-9, b: 2 * b, c: 2 * c, d: 2 * d)
            let shown = try XCTUnwrap(Region(bufferRect: spot, rotation: lie.rotation, mirror: lie.mirror))
                .cgRect
            let expected: [CGFloat] = [a * x + c * y, b * x + d * y]
            XCTAssertEqual([shown.midX - 0.5, shown.midY - 0.5], expected, "\(lie)")
        }
    }

    func testHDRIsDecodedToTenBits() {
        XCTAssertEqual([false, true].map(VideoFormat.decoded), [Code.nv12Video, Code.tenBitVideo])
    }
}
