import Foundation
import FrameScore
import XCTest

final class ScorerTests: XCTestCase {
    func testTheBlockingCallGivesTheModelsAnswer() throws {
        let scorer = try FrameScorer(.model("mean"))
        let first = try scorer.score(.flat(51, at: 1.25))
        XCTAssertEqual(try XCTUnwrap(first.quality), 0.2, accuracy: 1e-5)
        XCTAssertEqual(first.timestamp, 1.25)
        let second = try scorer.score(.flat(51, at: 2))
        XCTAssertEqual([second.sequence, scorer.stats.scored, scorer.stats.inferences], [1, 2, 1])
        XCTAssert(second.isUnchanged)
        scorer.restart()
        XCTAssertEqual(try scorer.score(.flat(51)).sequence, 0)
    }

    func testConcurrentTasksEachGetTheirOwnFramesScore() async throws {
        let scorer = try await FrameScorer.open(.model("mean"))
        try await withThrowingTaskGroup(of: Void.self) { group in
            for level in UInt8(0)..<64 {
                group.addTask {
                    let score = try await scorer.score(.flat(level))
                    XCTAssertEqual(try XCTUnwrap(score.quality), Float(level) / 255, accuracy: 1e-5)
                }
            }
            try await group.waitForAll()
        }
        XCTAssertEqual(scorer.stats.scored, 64)
    }

    func testWaitingCallsHoldNoCooperativeThreadAndCloseEndsThem() async throws {
        let scorer = try await FrameScorer.open(.model("slow-when-bright"))
        let (begun, begin) = AsyncStream<Void>.makeStream()
        let count = 4 * ProcessInfo.processInfo.activeProcessorCount
        let calls = (0..<count).map { _ in
            Task {
                begin.yield()
                return try await scorer.score(.flat(255))
            }
        }
        // Were each call to hold a thread, the pool would run dry before all of them began.
        for await _ in begun.prefix(count) {}
        scorer.close()
        for call in calls {
            let result = await call.result
            XCTAssertThrowsError(try result.get()) { XCTAssertEqual($0 as? FrameScoreError, .closed) }
        }
    }

    func testACancelledTaskScoresNothing() async throws {
        let scorer = try await FrameScorer.open(.model("mean"))
        let result = await Task {
            withUnsafeCurrentTask { $0?.cancel() }
            return try await scorer.score(.flat(1))
        }.result
        XCTAssertThrowsError(try result.get()) { XCTAssert($0 is CancellationError) }
        XCTAssertEqual(scorer.stats.submitted, 0)
    }

    func testDenseValuesGoIntoTheCallersBufferInPlace() throws {
        let scorer = try FrameScorer(.model("depth"))
        var values = [Float](repeating: -7, count: 32 * 32 + 1)
        let address = values.withUnsafeBytes { Int(bitPattern: $0.baseAddress) }
        let score = try scorer.score(.checks(), values: &values)
        XCTAssertEqual(score.shape, [1, 1, 32, 32])
        XCTAssertEqual([values.dropLast().min(), values.dropLast().max(), values.last], [0, 1, -7])
        XCTAssertEqual(values.withUnsafeBytes { Int(bitPattern: $0.baseAddress) }, address)

        var short = [Float](repeating: 0, count: 1023)
        assertThrows(FrameScoreError.invalidArgument, containing: "1023 values but the model gives 1024") {
            try scorer.score(.checks(), values: &short)
        }
        XCTAssertEqual(scorer.stats.submitted, 1)
    }

    func testAFailedFrameLeavesTheScorerUsableAndAClosedOneDoesNot() throws {
        let scorer = try FrameScorer(.model("nan-when-bright"))
        assertThrows(FrameScoreError.inference, containing: "NaN") { try scorer.score(.flat(255)) }
        XCTAssertEqual(try XCTUnwrap(scorer.score(.flat(0)).quality), Float(0.5).squareRoot(), accuracy: 1e-5)
        scorer.close()
        scorer.close()
        assertClosed { try scorer.score(.flat(0)) }
        XCTAssertEqual([scorer.stats.scored, scorer.stats.failed], [1, 1])
    }
}
