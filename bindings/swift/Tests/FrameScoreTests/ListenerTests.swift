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

    func testEventsAreEverythingInOrderAndTheOtherSequencesAreItsParts() async throws {
        let stream = try FrameStream(
            .model("nan-when-bright") { ($0.isLive, $0.bestEvery, $0.motion) = (false, 1, .init()) })
        let (events, scores, failures) = (stream.events(), stream.scores(), stream.failures())
        let (moments, motion, picks) = (stream.moments(), stream.motion(), stream.picks())
        for frame in [Frame.checks(at: 0), .flat(255, at: 1), .flat(0, at: 2)] {
            try await stream.feed(frame)
        }
        try stream.finish(at: 9)
        let all = await events.all()
        XCTAssertEqual(all.compactMap { $0.score?.sequence ?? $0.failure?.sequence }, [0, 1, 2])
        let black = Event(moment: .intervalStarted(kind: .black, start: 2))
        XCTAssertLessThan(
            try XCTUnwrap(all.lastIndex { $0.failure != nil }), try XCTUnwrap(all.firstIndex(of: black)))
        let parts: [[Event]] = await [
            scores.all().map { Event(score: $0) }, failures.all().map { Event(failure: $0) },
            moments.all().map { Event(moment: $0) }, motion.all().map { Event(motion: $0) },
            picks.all().map { Event(pick: $0) },
        ]
        XCTAssertEqual(parts.joined().count, all.count)
        for part in parts {
            XCTAssertFalse(part.isEmpty, "\(parts.map(\.count))")
            XCTAssertEqual(all.filter(part.contains), part)
        }
    }

    func testEventsThatNobodyTookInTimeAreCounted() async throws {
        let stream = try FrameStream(
            .model("mean") { ($0.isLive, $0.bestEvery, $0.thresholds.minStill) = (false, 1, 1000) })
        let picks = stream.picks()
        for index in 0..<100 {
            try await stream.feed(.flat(index.isMultiple(of: 2) ? 150 : 250, at: Double(index)))
        }
        try stream.finish(at: 100)
        let kept = await picks.all()
        XCTAssertLessThan(kept.count, 100)
        XCTAssertEqual(kept.count + stream.stats.overwrittenEvents, 100)
    }

    func testTasksThatAreCancelledAsScoresComeLoseNoneBetweenThem() async throws {
        let stream = try FrameStream(.model("mean") { $0.resultCapacity = 1000 })
        var heard: [Score] = []
        for index in 0..<300 {
            let listening = Task { [scores = stream.scores()] in await scores.all() }
            try stream.submit(.flat(UInt8(index % 256)))
            try await Task.sleep(nanoseconds: .random(in: 0...300_000))
            listening.cancel()
            heard += await listening.value
        }
        await stream.finish()
        heard += await stream.scores().all()
        XCTAssertEqual(heard.count, stream.stats.scored)
        XCTAssertEqual(heard.map(\.sequence), Set(heard.map(\.sequence)).sorted())
    }

    func testAFakesEventsAreItsScoresAndMoments() async {
        struct Fake: FrameStreaming {
            let latest: Score? = nil
            let stats = Stats()
            let summary = Summary()

            func submit(_ frame: Frame) -> Submitted { .dropped(.busy) }
            func scores(buffering limit: Int) -> AsyncStream<Score> { only(Score()) }
            func moments() -> AsyncStream<Moment> { only(.shutter(sequence: 0, timestamp: 0)) }
            func close() {}

            private func only<Element: Sendable>(_ element: Element) -> AsyncStream<Element> {
                AsyncStream {
                    $0.yield(element)
                    $0.finish()
                }
            }
        }
        let events = await Fake().events().all()
        XCTAssertEqual(
            Set(events), [Event(score: Score()), Event(moment: .shutter(sequence: 0, timestamp: 0))])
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
    private func threads() throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: "/proc/self/task")
            .compactMap { FileHandle(forReadingAtPath: "/proc/self/task/\($0)/comm") }
            .compactMap { try? $0.readToEnd() }
            .map { String(decoding: $0.dropLast(), as: UTF8.self) }
    }

    func testHundredsOfWaitingListenersShareOneThreadAndEachHearsAll() async throws {
        let stream = try FrameStream(.model("mean"))
        let before = try threads().count
        let listeners = (0..<300).map { _ in
            Task { [events = stream.events()] in await events.all().compactMap(\.score?.sequence) }
        }
        for level in UInt8(0)..<5 {
            try await eventually { stream.listeners.waitingCount == listeners.count }
            // There is room for Swift's own pool to grow meanwhile.
            let room = ProcessInfo.processInfo.activeProcessorCount + 2
            XCTAssertLessThanOrEqual(try threads().count, before + room)
            try await stream.feed(.flat(level))
        }
        await stream.finish()
        for listener in listeners {
            let heard = await listener.value
            XCTAssertEqual(heard, [0, 1, 2, 3, 4])
        }
        XCTAssertFalse(stream.listeners.isBlocking)
    }

    func testTheWaitingThreadIsGivenBackOnceNobodyWaits() async throws {
        let stream = try FrameStream(.model("mean"))
        let scores = stream.scores()
        XCTAssertFalse(stream.listeners.isBlocking)
        let listening = Task { await scores.all() }
        try await eventually { stream.listeners.isBlocking }
        listening.cancel()
        _ = await listening.value
        XCTAssertEqual(stream.listeners.waitingCount, 0)
        try stream.submit(.flat(9))
        try await eventually { !stream.listeners.isBlocking }
    }

    func testIdleListenersTakeNoThreadAndTheScoringThreadEndsWithTheStream() async throws {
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
