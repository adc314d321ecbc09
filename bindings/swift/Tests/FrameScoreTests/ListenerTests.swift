import Foundation
import XCTest

@testable import FrameScore

final class ListenerTests: XCTestCase {
    func testAListenerThatNeverReadsKeepsTheNewestAndHoldsNobodyUp() async throws {
        let stream = try FrameStream(.model("mean"))
        let (slow, quick) = (stream.scores(buffering: 3), stream.scores())
        var iterator = quick.makeAsyncIterator()
        for level in UInt8(0)..<100 {
            try stream.submit(.flat(level))
            let score = await iterator.next()
            XCTAssertEqual(score?.sequence, Int(level))
        }
        stream.close()
        let kept = await slow.all()
        XCTAssertEqual(kept.map(\.sequence), [97, 98, 99])
        XCTAssertEqual(stream.stats.overwritten, 97)
    }

    func testACancelledListenerEndsAndTheNextOneStillHears() async throws {
        let stream = try FrameStream(.model("mean"))
        for level in UInt8(0)..<50 {
            let scores = stream.scores()
            let listening = Task { await scores.all() }
            listening.cancel()
            let heard = await listening.value
            XCTAssertEqual(heard, [])

            var next = stream.scores().makeAsyncIterator()
            try stream.submit(.flat(level))
            let score = await next.next()
            XCTAssertEqual(score?.sequence, Int(level))
        }
    }

    func testWhatAnAbandonedListenerLeftUnreadGoesToTheNext() async throws {
        let stream = try FrameStream(.model("mean"))
        var abandoned: AsyncStream<Score>? = stream.scores()
        for level in UInt8(0)..<3 {
            try await stream.feed(.flat(level))
        }
        let first = await abandoned?.first { _ in true }
        abandoned = nil
        await stream.finish()
        let rest = await stream.scores().all()
        XCTAssertEqual(([first] + rest).map { $0?.sequence }, [0, 1, 2])
    }

    func testAKindThatNobodyListensToYetIsKept() async throws {
        let stream = try FrameStream(.model("nan-when-bright"))
        let scores = stream.scores()
        let listening = Task { await scores.all() }
        try await stream.feed(.flat(255, at: 0))
        try await stream.feed(.flat(0, at: 1))
        try stream.finish(at: 9)
        let (scored, failed, moments) = await (
            listening.value, stream.failures().all(), stream.moments().all()
        )
        XCTAssertEqual([scored.map(\.sequence), failed.map(\.sequence)], [[1], [0]])
        XCTAssert(moments.contains(.intervalEnded(Interval(kind: .black, start: 1, end: 9))), "\(moments)")
    }

    func testWaitingListenersLeaveSwiftsThreadsFreeAndEachHears() async throws {
        let stream = try FrameStream(.model("mean"))
        let waiting = Locked(0)
        // More than the pool has threads, so that blocking them would stop this test too.
        let listeners = (0..<ProcessInfo.processInfo.activeProcessorCount + 8).map { _ in
            Task { [scores = stream.scores(buffering: .max)] in
                waiting.withLock { $0 += 1 }
                return await scores.all().map(\.sequence)
            }
        }
        try await eventually { waiting.withLock { $0 } == listeners.count }
        listeners[0].cancel()
        let cancelled = await listeners[0].value
        XCTAssertEqual(cancelled, [])
        try stream.submit(.flat(9))
        await stream.finish()
        for listener in listeners.dropFirst() {
            let heard = await listener.value
            XCTAssertEqual(heard, [0])
        }
    }

    func testTheLastReleaseClosesAStreamThatIsBusyAndListenedTo() async throws {
        var stream: FrameStream? = try FrameStream(.model("slow-when-bright"))
        weak var released = stream
        let scores = try XCTUnwrap(stream?.scores())
        let listening = Task { await scores.all() }
        try stream?.submit(.flat(255))
        stream = nil
        XCTAssertNil(released)
        let heard = await listening.value
        XCTAssertEqual(heard, [])
    }

    #if os(Linux)
    func testIdleListenersTakeNoThreadAndTheScoringThreadEndsWithTheStream() async throws {
        func threads() throws -> [String] {
            try FileManager.default.contentsOfDirectory(atPath: "/proc/self/task")
                .compactMap { FileHandle(forReadingAtPath: "/proc/self/task/\($0)/comm") }
                .compactMap { try? $0.readToEnd() }
                .map { String(decoding: $0.dropLast(), as: UTF8.self) }
        }
        var stream: FrameStream? = try FrameStream(.model("mean"))
        try await eventually { try threads().contains("framescore") }
        let before = try threads().count
        let listeners = (0..<100).map { _ in stream?.scores() }
        // There is room for Swift's own pool to grow meanwhile.
        XCTAssertLessThan(try threads().count, before + 10)
        stream = nil
        try await eventually { try !threads().contains("framescore") }
        withExtendedLifetime(listeners) {}
    }
    #endif
}
