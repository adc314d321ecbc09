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
        try await eventually { !stream.listeners.isReading }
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
            try await eventually { !stream.listeners.isReading }

            var next = stream.scores().makeAsyncIterator()
            try stream.submit(.flat(level))
            let score = await next.next()
            XCTAssertEqual(score?.sequence, Int(level))
        }
    }

    func testAnAbandonedListenerStopsTheReader() throws {
        let stream = try FrameStream(.model("mean"))
        withExtendedLifetime(stream.scores()) { XCTAssert(stream.listeners.isReading) }
        XCTAssertFalse(stream.listeners.isReading)
    }

    func testTheLastReleaseClosesAStreamThatIsBusyAndListenedTo() async throws {
        var stream: FrameStream? = try FrameStream(.model("slow-when-bright"))
        weak var released = stream
        weak var listeners = stream?.listeners
        let scores = try XCTUnwrap(stream?.scores())
        let listening = Task { await scores.all() }
        try stream?.submit(.flat(255))
        stream = nil
        XCTAssertNil(released)
        let heard = await listening.value
        XCTAssertEqual(heard, [])
        try await eventually { listeners == nil }
    }

    #if os(Linux)
    func testListenersShareAThreadAndTheScoringThreadEndsWithTheStream() async throws {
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
        // One for the listeners, and room for Swift's own pool to grow meanwhile.
        XCTAssertLessThan(try threads().count, before + 10)
        stream = nil
        try await eventually { try !threads().contains("framescore") }
        withExtendedLifetime(listeners) {}
    }
    #endif
}
