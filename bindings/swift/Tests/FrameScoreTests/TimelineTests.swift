import Foundation
import FrameScore
import XCTest

final class TimelineTests: XCTestCase {
    /// The default model, with no verdict depending on what it thinks of a test pattern.
    private var options: Options {
        var options = Options()
        options.thresholds = Thresholds(poorQuality: -1, minStill: 1000)
        options.thumbnails = Size(width: 64, height: 64)
        return options
    }

    func testAScorerSumsUpARecording() throws {
        let scorer = try FrameScorer(options)
        let good = try XCTUnwrap(scorer.score(.checks(at: 0)).quality)
        _ = try scorer.score(.flat(0, at: 4))
        _ = try scorer.score(.flat(200, at: 5))
        try scorer.end(at: 7)
        let (black, blank) = (
            Interval(kind: .black, start: 4, end: 5), Interval(kind: .blank, start: 5, end: 7)
        )
        let summary = scorer.summary
        XCTAssertEqual([Double(summary.frames), summary.duration], [3, 7])
        XCTAssertEqual(summary.intervals, [black, blank])
        XCTAssertEqual(try XCTUnwrap(summary.modelVersion), scorer.info.version)
        XCTAssertEqual(
            summary.sizes,
            [
                .init(start: 0, size: Size(width: 256, height: 128)),
                .init(start: 4, size: Size(width: 32, height: 32)),
            ])
        XCTAssertEqual(try XCTUnwrap(summary.quality).mean, good * 4 / 7, accuracy: 1e-5)
        XCTAssertEqual(summary.best, [BestFrame(sequence: 0, timestamp: 0, quality: good)])
        let moments = scorer.takeMoments()
        XCTAssertEqual(moments.first, .intervalStarted(kind: .black, start: 4))
        XCTAssertEqual(moments.last, .intervalEnded(blank))
        XCTAssertEqual(scorer.takeMoments(), [])
    }

    func testAScorersFiltersTakeOnlyTheirOwnEvents() throws {
        var options = options
        options.bestEvery = 1
        let scorer = try FrameScorer(options)
        _ = try [scorer.score(.checks(at: 0)), scorer.score(.flat(0, at: 4))]
        try scorer.end(at: 7)
        XCTAssertEqual(scorer.takePicks().map(\.sequence), [0])
        let moments: [Moment] = [
            .intervalStarted(kind: .black, start: 4),
            .intervalEnded(Interval(kind: .black, start: 4, end: 7)),
        ]
        XCTAssertEqual(scorer.takeEvents(), moments.map { Event(moment: $0) })
        XCTAssertEqual(scorer.takeMoments(), [])
    }

    func testEachLimitReachesTheCoreAndWhatCannotBeCheckedDoesNotPass() throws {
        let scorer = try FrameScorer(options)
        XCTAssertEqual(scorer.summary.check(Limits()).map(\.message), ["it has no frames"])
        _ = try [scorer.score(.checks(at: 0)), scorer.score(.flat(0, at: 4))]
        try scorer.end(at: 7)
        let summary = scorer.summary
        XCTAssertEqual(summary.check(Limits(minQuality: 0, maxBlank: 3, maxStill: 4, minHeight: 32)), [])
        let broken = summary.check(Limits(minQuality: 1, maxBlank: 2, maxStill: 3, minHeight: 33))
        XCTAssertEqual(broken.map(\.limit), [.minQuality, .maxBlank, .maxStill, .minHeight])
        XCTAssertEqual(broken.last?.intervals, [Interval(kind: .small, start: 4, end: 7)])
        XCTAssertEqual(summary.check(Limits(maxPoor: 2)).map(\.limit), [.maxPoor])

        var (handMade, changed) = (Summary(), summary)
        (handMade.frames, changed.intervals) = (10, [])
        let refused = [
            (handMade.check(Limits()), "by hand"), (changed.check(Limits()), "by hand"),
            (summary.check(Limits(maxBlank: .nan)), "maxBlank"),
            (summary.check(Limits(minHeight: -1)), "minHeight"),
        ]
        for (violations, cause) in refused {
            XCTAssertEqual(violations.map { $0.message.contains(cause) }, [true], "\(violations)")
        }
    }

    func testABestFramesThumbnailIsUprightAndOutlivesTheStream() async throws {
        let stream = try FrameStream(options)
        var frame = Frame.checks(at: 10)
        frame.rotation = .clockwise90
        try stream.submit(frame)
        try stream.finish(at: 12)
        XCTAssertEqual(stream.summary.duration, 2)
        let thumbnail = try XCTUnwrap(stream.summary.best.first.flatMap(stream.thumbnail))
        XCTAssertEqual([thumbnail.width, thumbnail.height, thumbnail.rgba.count], [32, 64, 32 * 64 * 4])
        // The turn brings the bottom left square, which is blue, to the top left.
        XCTAssertEqual(Array(thumbnail.rgba.prefix(4)), [0, 0, 255, 255])
        XCTAssertNil(stream.thumbnail(of: BestFrame(sequence: 5, timestamp: 0, quality: 0)))
    }

    func testOneBlackFrameAndThenSilenceRaisesItsEvents() async throws {
        var options = options
        options.thresholds.minDuration = 0.01
        let stream = try FrameStream(options)
        var moments = stream.moments().makeAsyncIterator()
        try stream.submit(.flat(0, at: 3))
        let started = await moments.next()
        XCTAssertEqual(started, .intervalStarted(kind: .black, start: 3))
        try stream.finish(at: 900)
        let ended = await moments.next()
        XCTAssertEqual(ended, .intervalEnded(Interval(kind: .black, start: 3, end: 900)))
    }

    func testTheShutterFiresOnceAndAgainAfterAReset() throws {
        var options = options
        options.shutter = Shutter(hold: 1, minQuality: 0, maxBlur: 1)
        let scorer = try FrameScorer(options)
        func fired(at times: TimeInterval...) throws -> Int {
            for time in times {
                _ = try scorer.score(.checks(at: time))
            }
            return scorer.takeMoments().count { if case .shutter = $0 { true } else { false } }
        }
        XCTAssertEqual(try [fired(at: 0, 0.9), fired(at: 1.1), fired(at: 2, 4)], [0, 1, 0])
        scorer.resetShutter()
        XCTAssertEqual(try fired(at: 5, 6.1), 1)
    }

    func testALiveShutterNamesItsFrame() async throws {
        var options = options
        options.shutter = Shutter(hold: 0.01, minQuality: 0, maxBlur: 1)
        let stream = try FrameStream(options)
        var moments = stream.moments().makeAsyncIterator()
        for sequence in 0..<2 {
            let time = Double(sequence) * 100
            stream.resetShutter()
            try stream.submit(.checks(at: time))
            let moment = await moments.next()
            XCTAssertEqual(moment, .shutter(sequence: sequence, timestamp: time))
        }
    }
}
