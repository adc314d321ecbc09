import Foundation
import XCTest

@testable import FrameScore

final class FrameTests: XCTestCase {
    func testRowPaddingIsNotPicture() throws {
        let rows = Data([102, 102, 255, 255, 102, 102])
        let score = try FrameScorer(.model("mean")).score(
            Frame(rows, format: .gray, width: 2, height: 2, rowStride: 4))
        XCTAssertEqual(try XCTUnwrap(score.quality), 0.4, accuracy: 1e-5)
    }

    func testABadFrameIsAnErrorThatNamesTheCauseAndNeverATrap() throws {
        let scorer = try FrameScorer(.model("mean"))
        let bytes = [UInt8](repeating: 0, count: 16)
        let none = Frame.Plane(.init(start: nil, count: 0), rowStride: 4)
        func changed(_ change: (inout Frame) -> Void) -> Frame {
            var frame = Frame.flat(0)
            change(&frame)
            return frame
        }
        let cases: [(Frame, String)] = [
            (Frame(bytes, format: .gray, width: 4, height: 5), "has 16 bytes"),
            (Frame(Data(), format: .gray, width: 4, height: 4), "has 0 bytes"),
            (Frame(bytes, format: .gray, width: 0, height: 4), "0×4"),
            (Frame(bytes, format: .gray, width: .max, height: .min), "from 1 to 65,535"),
            (Frame(bytes, format: .gray, width: 4, height: 4, rowStride: -4), "stride cannot be -4"),
            (Frame(bytes, format: .gray, width: 4, height: 4, rowStride: .max), "too large"),
            (Frame(planes: [], format: .nv12, width: 4, height: 4), "no planes"),
            (Frame(planes: [none], format: .nv12, width: 4, height: 4), "2 plane(s) but 1"),
            (Frame(planes: [none], format: .gray, width: 4, height: 4), "has 0 bytes"),
            (Frame(planes: [none, none, none, none], format: .i420, width: 4, height: 4), "4 planes"),
            (changed { $0.crop = Rect(x: 0, y: 0, width: -1, height: 4) }, "width cannot be -1"),
            (changed { $0.crop = Rect(x: 30, y: 0, width: 4, height: 4) }, "outside the 32×32"),
            (changed { $0.region = Region(x: 0, y: 0, width: -1, height: 1) }, "width cannot be -1"),
            (changed { $0.region = Region(x: .nan, y: 0, width: 1, height: 1) }, "fractions"),
            (.flat(0, at: -1e-9), "timestamp"),
            (.flat(0, at: .nan), "timestamp"),
            (.flat(0, at: .infinity), "timestamp"),
        ]
        for (frame, cause) in cases {
            assertThrows(FrameScoreError.invalidFrame, containing: cause) { try scorer.score(frame) }
        }
        XCTAssertEqual(scorer.stats.submitted, 0)
    }

    func testDrawnPicturesShareOneBufferThatStartsBlack() throws {
        let scorer = try FrameScorer(.model("mean"))
        var addresses = Set<Int>()
        func drawn(_ level: UInt8?, side: Int) throws -> Float {
            let pixels = Pixels.drawn { bytes in
                XCTAssertEqual(bytes.count, side * side * 4)
                addresses.insert(Int(bitPattern: bytes.baseAddress))
                if let level { bytes.initializeMemory(as: UInt8.self, repeating: level) }
            }
            return try XCTUnwrap(scorer.score(Frame(pixels: pixels, .bgra, side, side)).quality)
        }
        assertNear(
            try [drawn(255, side: 64), drawn(nil, side: 64), drawn(51, side: 8)], [1, 0, 0.2], within: 1e-5)
        XCTAssertEqual(addresses.count, 1)
    }
}
