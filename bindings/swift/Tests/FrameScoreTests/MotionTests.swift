import Foundation
import FrameScore
import XCTest

final class MotionTests: XCTestCase {
    private static let width: Int = 320
    private static let height: Int = 180
    private static let rate: Double = 20

    /// A page of blocks of unrelated greys, tall enough to scroll through.
    private static let page: [UInt8] = (0..<width * 520).map(grey)

    private static func grey(at index: Int) -> UInt8 {
        let (row, column): (Int, Int) = index.quotientAndRemainder(dividingBy: width)
        let block: Int = row / 20 * 16 + column / 20
        var mixed = UInt32(block)
        mixed &*= 0x9e37_79b9
        mixed ^= mixed >> 15
        mixed &*= 0x85eb_ca6b
        return UInt8(mixed >> 25) + 64
    }

    /// The page scrolls for 4 s, except that it hangs from 2 s to 2.5 s. Then it rests until 8 s.
    private func recording() -> [Frame] {
        (0..<160).map { (index: Int) -> Frame in
            let shown: Int = (41..<50).contains(index) ? 40 : min(index, 80)
            let start: Int = shown * 4 * Self.width
            let end: Int = start + Self.width * Self.height
            return Frame(
                Self.page[start..<end], format: .gray, width: Self.width,
                height: Self.height, timestamp: Double(index) / Self.rate)
        }
    }

    private func summary(_ adjust: (inout Options) -> Void) throws -> Summary {
        let scorer = try FrameScorer(.model("mean", adjust))
        for (index, frame) in recording().enumerated() {
            if index.isMultiple(of: 10) { _ = try scorer.score(frame) } else { try scorer.see(frame) }
        }
        try scorer.end(at: 8)
        let freezes = scorer.takeMotion().filter { $0.kind == .freeze }
        XCTAssertEqual(freezes.map(\.start), scorer.summary.motion?.freezes.map(\.start) ?? [])
        return scorer.summary
    }

    private func assertSpans(
        _ found: [(TimeInterval, TimeInterval)], _ expected: [Float], line: UInt = #line
    ) {
        assertNear(
            found.flatMap { [Float($0), Float($1)] }, expected, within: Float(2 / Self.rate), line: line)
    }

    func testASummaryHasTheRateTheFreezeAndTheIdleStretch() throws {
        XCTAssertNil(try summary { _ in }.motion)
        let motion = try XCTUnwrap(summary { $0.motion = MotionOptions() }.motion)
        XCTAssertEqual(try XCTUnwrap(motion.fps), Self.rate, accuracy: 1)
        assertSpans(motion.freezes.map { ($0.start, $0.end) }, [2, 2.5])
        assertSpans(motion.idle.map { ($0.start, $0.end) }, [4, 8])
        XCTAssertEqual((motion.freezes + motion.idle).map(\.kind), [.freeze, .idle])
        XCTAssertEqual(motion.frozen, 0.5, accuracy: 2 / Self.rate)
    }

    func testLimitsOnMotionNeedItAndSayWhereTheyWereBroken() throws {
        let limits = Limits(minFPS: 25, maxFrozen: 0.2)
        let broken = try summary { $0.motion = MotionOptions() }.check(limits)
        XCTAssertEqual(broken.map(\.limit), [.minFPS, .maxFrozen])
        XCTAssertEqual(broken.map { Set($0.intervals.map(\.kind)) }, [[.slow], [.freeze]])
        XCTAssertEqual(
            try summary { $0.motion = MotionOptions() }.check(Limits(minFPS: 15, maxFrozen: 1)), [])
        XCTAssertEqual(try summary { _ in }.check(limits).map(\.limit), [.minFPS, .maxFrozen])
    }

    func testTheOptionsReachTheCore() throws {
        let lenient = try XCTUnwrap(summary { $0.motion = MotionOptions(minFreeze: 1, minIdle: 5) }.motion)
        XCTAssertEqual(lenient.freezes + lenient.idle, [])
        assertThrows(FrameScoreError.invalidArgument, containing: "sensitivity") {
            try FrameScorer(.model("mean") { $0.motion = MotionOptions(sensitivity: 2) })
        }
    }

    func testAPictureThatStopsForGoodIsAFrozenCameraOrARestingScreen() throws {
        let camera = try summary { ($0.motion, $0.content) = (.init(), .camera) }
        let screen = try summary { ($0.motion, $0.content) = (.init(), .screen) }
        XCTAssertEqual([camera.content, screen.content], [.camera, .screen])
        assertSpans(try XCTUnwrap(camera.motion).freezes.map { ($0.start, $0.end) }, [2, 2.5, 4, 8])
        assertSpans(try XCTUnwrap(screen.motion).freezes.map { ($0.start, $0.end) }, [2, 2.5])
        XCTAssertEqual([camera.motion?.idle.count, screen.motion?.idle.count], [0, 1])
    }

    func testACamerasFreezeIsToldOfWithinASecondOfItsStartAndAgainAtItsEnd() throws {
        let scorer = try FrameScorer(.model("mean") { ($0.motion, $0.content) = (.init(), .camera) })
        func freezes(after frames: ArraySlice<Frame>) throws -> [MotionEvent] {
            for frame in frames { _ = try scorer.score(frame) }
            return scorer.takeMotion().filter { [.freezeStarted, .freeze].contains($0.kind) }
        }
        let frames = recording()
        let started = try freezes(after: frames[50..<100])
        XCTAssertEqual(started.map(\.kind), [.freezeStarted])
        XCTAssertEqual(started.map(\.start), [4])
        XCTAssertEqual(try freezes(after: frames[100...]), [])
        try scorer.end(at: 8)
        XCTAssertEqual(try freezes(after: []), [MotionEvent(kind: .freeze, start: 4, end: 8)])
    }

    func testAnIgnoredPartDoesNotMove() throws {
        let scorer = try FrameScorer(
            .model("mean") { ($0.motion, $0.ignore) = (.init(), [Region(x: 0, y: 0, width: 1, height: 0.6)]) }
        )
        let half = Self.width * Self.height / 2
        for index in 0..<60 {
            let start = index * 4 * Self.width
            var bytes = [UInt8](Self.page[start...].prefix(half))
            bytes += Self.page.prefix(half)
            _ = try scorer.score(
                Frame(
                    bytes, format: .gray, width: Self.width, height: Self.height,
                    timestamp: Double(index) / Self.rate))
        }
        XCTAssertNil(try XCTUnwrap(scorer.summary.motion).fps)
    }

    func testAStreamTellsOfFramesThatItDoesNotScore() async throws {
        let stream = try FrameStream(
            .model("mean") {
                ($0.motion, $0.admission, $0.maxFPS, $0.isLive) = (.init(), .dropNew, 0.001, false)
            })
        for frame in recording() {
            try stream.submit(frame)
        }
        try stream.submit(.flat(128, at: 8))
        try stream.finish(at: 8.05)
        let events = await stream.motion().all()
        func spans(_ kind: MotionEvent.Kind) -> [(TimeInterval, TimeInterval)] {
            events.filter { $0.kind == kind }.map { ($0.start, $0.end) }
        }
        XCTAssertEqual(stream.stats.scored, 1)
        assertSpans(spans(.freeze), [2, 2.5])
        assertSpans(spans(.idleEnded), [4, 8])
        XCTAssertEqual(spans(.idleStarted).count, 1)
        XCTAssertEqual(try XCTUnwrap(events.first { $0.kind == .rate }?.fps), Self.rate, accuracy: 1.5)
        XCTAssertEqual(events.filter { $0.kind == .resized }.map(\.size), [Size(width: 32, height: 32)])
    }
}
