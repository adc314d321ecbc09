import Foundation
import XCTest

@testable import FrameScore

/// The one file that the command line and Kotlin must score alike. See `testkit/src/bin/vectors.rs`.
final class RecordingVectorTests: XCTestCase {
    private struct Vector: Decodable {
        struct Stretch: Decodable {
            let kind: String
            let startS, endS, coveredS, longestS: Double
            let parts: Int
        }

        struct Scored: Decodable {
            let sequence: Int
            let quality: Float
        }

        struct Moved: Decodable {
            let fps: Double?
            let freezes, idle: [Stretch]
            let frozenS: Double
            let flashes, flickers: Int
        }

        struct Expected: Decodable {
            let frames: Int
            let durationS: Double
            let quality: [String: Float]
            let defectsS: [String: Double]
            let intervals: [Stretch]
            let best: [[String: Double]]
            let modelVersion: String?
            let sizes: [[String: Double]]
            let motion: Moved
            let content: String
        }

        struct Given: Decodable {
            let maxBlankS, maxStillS: Double
            let minHeight: Int
        }

        struct Broken: Decodable {
            let limit: String?
            let message: String
            let intervals: [Stretch]
        }

        let file: String
        let width, height: Int
        let maxFps: Double
        let timesUs: [Int64]
        let endUs: Int64
        let limits: Given
        let scored: [Scored]
        let summary: Expected
        let violations: [Broken]
    }

    private struct Track: VideoTrack {
        let vector: Vector
        let bytes: [UInt8]
        let start: TimeInterval? = 0
        var end: TimeInterval? { Double(vector.endUs) / 1e6 }
        let orientation = Orientation.up
        let taken = Locked(0)

        func next() -> VideoSample? {
            let index = taken.withLock { count in
                defer { count += 1 }
                return count
            }
            guard index < vector.timesUs.count else { return nil }
            var offset: Int = index * vector.width * vector.height * 3 / 2
            let planes = [1, 2, 2].map { (step: Int) -> [[UInt8]] in
                (0..<vector.height / step).map { _ in
                    defer { offset += vector.width / step }
                    return Array(bytes[offset...].prefix(vector.width / step))
                }
            }
            return VideoSample(
                buffer: FakeBuffer(Code.planarVideo, width: vector.width, planes: planes),
                time: .init(value: vector.timesUs[index], timescale: 1_000_000, isNumeric: true))
        }

        func stop() {}
    }

    func testATrackGivesTheFramesTheSummaryAndTheViolationsOfTheCore() async throws {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        let vector = try decoder.decode(Vector.self, from: Data(contentsOf: fixture("recording.json")))
        var options = Options()
        options.motion = MotionOptions()
        let (scorer, scores) = (try FrameScorer(options), Locked([Score]()))
        let summary = try await scorer.score(
            track: Track(vector: vector, bytes: Array(Data(contentsOf: fixture(vector.file)))),
            maxFPS: vector.maxFps, progress: { _ in },
            onScore: { score in scores.withLock { $0.append(score) } })

        XCTAssertEqual(scores.withLock { $0.map(\.sequence) }, vector.scored.map(\.sequence))
        assertNear(scores.withLock { $0.compactMap(\.quality) }, vector.scored.map(\.quality), within: 1e-5)
        try assert(summary, is: vector.summary)

        let given = vector.limits
        let violations = summary.check(
            Limits(maxBlank: given.maxBlankS, maxStill: given.maxStillS, minHeight: given.minHeight))
        XCTAssertEqual(violations.map(\.limit?.rawValue), vector.violations.map(\.limit))
        XCTAssertEqual(violations.map(\.message), vector.violations.map(\.message))
        XCTAssertEqual(violations.map(\.intervals), vector.violations.map { $0.intervals.map(interval) })

        // Scores were passed on, and the rest is left for the app.
        let left = scorer.takeEvents()
        XCTAssertEqual(left.compactMap(\.score), [])
        XCTAssert(left.contains { $0.moment != nil } && left.contains { $0.motion != nil })
    }

    private func assert(_ summary: Summary, is expected: Vector.Expected) throws {
        XCTAssertEqual(summary.frames, expected.frames)
        XCTAssertEqual(summary.duration, expected.durationS)
        XCTAssertEqual(summary.modelVersion, expected.modelVersion)
        XCTAssertEqual(summary.content.rawValue, expected.content)
        let spread = try XCTUnwrap(summary.quality)
        assertNear(
            [spread.min, spread.p10, spread.p50, spread.p90, spread.max, spread.mean],
            ["min", "p10", "p50", "p90", "max", "mean"].compactMap { expected.quality[$0] }, within: 1e-5)
        for (name, time) in expected.defectsS {
            XCTAssertEqual(summary.defects[Defect(rawValue: name)], time, name)
        }
        XCTAssertEqual(summary.intervals, expected.intervals.map(interval))
        XCTAssertEqual(summary.best.map { Double($0.sequence) }, expected.best.map { $0["frame"] })
        XCTAssertEqual(
            summary.sizes.map {
                [$0.start, Double($0.size.width), Double($0.size.height), Double($0.parts)]
            },
            expected.sizes.map { size in ["start_s", "width", "height", "parts"].compactMap { size[$0] } })
        let motion = try XCTUnwrap(summary.motion)
        XCTAssertEqual([motion.fps, motion.frozen], [expected.motion.fps, expected.motion.frozenS])
        XCTAssertEqual(
            [motion.flashes, motion.flickers], [expected.motion.flashes, expected.motion.flickers])
        XCTAssertEqual(motion.freezes, expected.motion.freezes.map(interval))
        XCTAssertEqual(motion.idle, expected.motion.idle.map(interval))
    }

    private func interval(_ stretch: Vector.Stretch) -> Interval {
        var interval = Interval(kind: .init(rawValue: stretch.kind), start: stretch.startS, end: stretch.endS)
        (interval.parts, interval.covered, interval.longest) = (
            stretch.parts, stretch.coveredS, stretch.longestS
        )
        return interval
    }
}
