import FrameScore
import XCTest

final class ShutterTests: XCTestCase {
    /// Lines of glyphs, whose right half lies in deep shadow. The subject is one half.
    private func page(lit: Bool, at timestamp: TimeInterval? = nil, lightPercent: Int = 100) -> Frame {
        let bytes = (0..<448 * 448).map { index -> UInt8 in
            let (y, x) = index.quotientAndRemainder(dividingBy: 448)
            let (column, across) = (x / 2).quotientAndRemainder(dividingBy: 7)
            let (line, down) = (y / 2).quotientAndRemainder(dividingBy: 16)
            let glyph: Int = (column * (7 + line) + line * 13) % 5
            let isOnStroke: Bool = across == glyph || down == 2 * glyph
            let level: Int = across < 5 && down < 8 && isOnStroke ? 40 : 180
            let shaded: Int = level * min(max(300 - x, 25), 150) / 150
            return UInt8(shaded * lightPercent / 100)
        }
        var frame = Frame(bytes, format: .gray, width: 448, height: 448, timestamp: timestamp)
        frame.subject = Region(x: lit ? -0.1 : 0.55, y: 0, width: 0.55, height: 1)
        return frame
    }

    func testAPresetLooksAtTheSubjectAndThenWaitsForANewSceneOrARetake() throws {
        var options = Options(shutter: .page)
        options.thumbnails = Size(width: 64, height: 64)
        let scorer = try FrameScorer(options)
        func show(_ quarters: ClosedRange<Int>) throws -> [Score] {
            try quarters.map { try scorer.score(page(lit: true, at: Double($0) / 4)) }
        }
        XCTAssertEqual(try scorer.score(page(lit: false)).hint, .tooDark)
        XCTAssertEqual(try show(0...2).map(\.progress), [0, 0.5, 1])
        XCTAssertEqual(try scorer.thumbnail(of: XCTUnwrap(scorer.captured))?.width, 64)
        scorer.resetShutter()
        XCTAssertEqual(try show(3...6).map(\.awaitsNewScene), [true, true, true, true])
        scorer.retake()
        XCTAssertEqual(try show(7...9).last?.progress, 1)
        XCTAssertEqual(scorer.captured?.sequence, 8)
    }

    func testAPresetWaitsWhileTheAppFindsNoSubject() throws {
        let scorer = try FrameScorer(Options(shutter: .page))
        for quarter in 0...3 {
            var frame = page(lit: true, at: Double(quarter) / 4)
            frame.subject = .empty
            XCTAssertEqual(try scorer.score(frame).hint, .noSubject)
        }
        XCTAssertNil(scorer.captured)
    }

    func testAPresetSaysWhenTheLightFlickers() throws {
        let scorer = try FrameScorer(Options(shutter: .page))
        let hints = try (0..<12).map { (index: Int) -> Hint? in
            let light: Int = index.isMultiple(of: 2) ? 100 : 80
            return try scorer.score(page(lit: true, at: Double(index) / 25, lightPercent: light)).hint
        }
        XCTAssertEqual(hints.last, .flicker)
    }

    func testAPresetsLimitsReachTheCore() throws {
        var shutter = Shutter.page
        shutter.minBrightness = 0.9
        XCTAssertEqual(try FrameScorer(Options(shutter: shutter)).score(page(lit: true)).hint, .tooDark)
    }

    func testEachStretchHasAPick() throws {
        let scorer = try FrameScorer(.model("mean") { $0.bestEvery = 1 })
        for (index, level) in [90, 200, 120, 60].enumerated() {
            _ = try scorer.score(.flat(UInt8(level), at: Double(index) / 2))
        }
        try scorer.end(at: 2)
        XCTAssertEqual(scorer.takePicks().map(\.sequence), [1, 2])
    }

    func testAStreamGivesItsLastPickWhenItFinishes() async throws {
        let stream = try FrameStream(.model("mean") { $0.bestEvery = 1 })
        var picks = stream.picks().makeAsyncIterator()
        try stream.submit(.flat(200, at: 3))
        try stream.finish(at: 4)
        let pick = await picks.next()
        XCTAssertEqual(pick?.timestamp, 3)
    }
}
