import Foundation
import XCTest

@testable import FrameScore

final class StreamTests: XCTestCase {
    func testFinishScoresTheLastFrameWhateverTheCap() async throws {
        let stream = try await FrameStream.open(.model("mean") { $0.maxFPS = 0.001 })
        try await stream.feed(.flat(0))
        for level in UInt8(1)...51 {
            XCTAssertEqual(try stream.submit(.flat(level)), .accepted(sequence: Int(level)))
        }
        await stream.finish()
        let scores = await stream.scores().all()
        XCTAssertEqual(scores.map(\.sequence), [0, 51])
        XCTAssertEqual(stream.latest, scores.last)
        XCTAssertEqual(try XCTUnwrap(stream.latest?.quality), 0.2, accuracy: 1e-5)
        let stats = stream.stats
        XCTAssertEqual(
            [stats.submitted, stats.scored, stats.dropped, stats.drops.replaced], [52, 2, 50, 50])
        XCTAssertGreaterThan(stats.inference.max, 0)
        assertClosed { try stream.submit(.flat(0)) }
    }

    func testARefusedFrameSaysWhy() async throws {
        let stream = try FrameStream(
            .model("slow-when-bright") { ($0.admission, $0.maxFPS) = (.dropNew, 0.001) })
        try stream.submit(.flat(255))
        XCTAssertEqual(try stream.submit(.flat(255)), .dropped(.rateCap))
        try stream.setMaxFPS(nil)
        try await eventually { try stream.submit(.flat(255)) != .dropped(.busy) }
        XCTAssertEqual(try stream.submit(.flat(255)), .dropped(.busy))
        stream.pause()
        XCTAssertEqual(try stream.submit(.flat(255)), .dropped(.paused))
        XCTAssert(stream.stats.backOff.isPaused)
        stream.close()
        let stats = stream.stats
        XCTAssertEqual(
            [stats.drops.rateCap, stats.drops.paused, stats.drops.closed, stats.inFlight], [1, 1, 2, 0])
    }

    func testAFailureIsReportedAndTheStreamGoesOn() async throws {
        let stream = try FrameStream(.model("nan-when-bright"))
        let (scores, failures) = (stream.scores(), stream.failures())
        try await stream.feed(.flat(255, at: 3))
        try await stream.feed(.flat(0, at: 4))
        stream.close()
        let (scored, failed) = await (scores.all(), failures.all())
        XCTAssertEqual(scored.map(\.sequence), [1])
        XCTAssertEqual(failed.map(\.timestamp), [3])
        XCTAssertEqual(failed.map(\.error), failed.map { .inference($0.error.description) })
    }

    func testDenseValuesCanBeCopiedUntilTheyAreOverwritten() async throws {
        let stream = try FrameStream(.model("depth") { $0.resultCapacity = 1 })
        var (values, expected) = ([Float](repeating: .nan, count: 1024), [Float](repeating: 0, count: 1024))
        _ = try FrameScorer(.model("depth")).score(.checks(), values: &expected)
        try await stream.feed(.checks())
        try await eventually { stream.latest != nil }
        let score = try XCTUnwrap(stream.latest)
        XCTAssert(try stream.copyValues(of: score, into: &values))
        XCTAssertEqual(values, expected)
        try stream.submit(.flat(9))
        await stream.finish()
        XCTAssertFalse(try stream.copyValues(of: score, into: &values))
    }

    func testCancellingFinishInterruptsTheModel() async throws {
        let stream = try FrameStream(.model("slow-when-bright"))
        try stream.submit(.flat(255))
        let finishing = Task { await stream.finish() }
        finishing.cancel()
        await finishing.value
        XCTAssertEqual([stream.stats.scored, stream.stats.drops.closed], [0, 1])
    }

    func testClosingWhileOthersSubmitAccountsForEveryFrame() throws {
        let stream = try FrameStream(.model("mean"))
        let taken = Locked(0)
        DispatchQueue.concurrentPerform(iterations: 4) { _ in
            do {
                while true {
                    try stream.submit(.flat(.random(in: 0...255)))
                    let count = taken.withLock { count in
                        count += 1
                        return count
                    }
                    if count == 500 { stream.close() }
                }
            } catch {
                XCTAssertEqual(error as? FrameScoreError, .closed)
            }
        }
        let stats = stream.stats
        XCTAssertEqual(stats.submitted, taken.withLock { $0 })
        XCTAssertEqual(stats.submitted, stats.scored + stats.dropped)
    }
}
