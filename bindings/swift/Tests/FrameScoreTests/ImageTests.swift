import Foundation
import XCTest

@testable import FrameScore

/// The decisions behind `UIImage`, `CIImage` and image files.
final class ImageTests: XCTestCase {
    func testUIKitsOrientationsKeepTheirNames() {
        // UIImage.h lists up, down, left, right, and then each of them mirrored.
        XCTAssertEqual((0...8).map { Orientation(uiKit: $0).rawValue }, [1, 3, 8, 6, 2, 4, 5, 7, 1])
    }

    func testAnImageWithoutAUsableOrientationIsUpright() {
        let tags: [Any?] = [NSNumber(value: 6), nil, NSNumber(value: 9), "6"]
        XCTAssertEqual(tags.map(Orientation.init(exif:)), [.right, .up, .up, .up])
    }

    func testAnExtentIsItsWholePixels() throws {
        XCTAssertEqual(
            try CGRect(x: -10.5, y: 3, width: 100, height: 20.5).wholePixels(),
            CGRect(x: -10, y: 3, width: 99, height: 20))
        for extent in [CGRect.infinite, .null, .zero, CGRect(x: 0, y: 0, width: 65_536, height: 1)] {
            assertThrows(FrameScoreError.invalidFrame, containing: "cropped(to:)") {
                try extent.wholePixels()
            }
        }
    }

    func testAFileThatGivesNoImageSaysWhy() throws {
        let cases = try [
            (XCTUnwrap(URL(string: "photos:1.heic")), "not a file URL"), (fixture("absent.heic"), "missing"),
            (fixture("mean.onnx"), "not an image"),
        ]
        for (url, cause) in cases {
            assertThrows(FrameScoreError.invalidFrame, containing: cause) { try Frame(file: url) { nil } }
        }
    }

    func testADrawnImageIsTurnedAndStamped() throws {
        // White on the left, which a clockwise turn brings to the top.
        var frame = Frame(size: Size(width: 64, height: 32), orientation: .right, timestamp: 3) { bytes in
            for index in bytes.indices where index / 4 % 64 < 32 { bytes[index] = 255 }
        }
        frame.region = Region(x: 0, y: 0, width: 1, height: 0.4)
        let score = try FrameScorer(.model("mean")).score(frame)
        XCTAssertEqual(try XCTUnwrap(score.quality), 1, accuracy: 1e-5)
        XCTAssertEqual(score.timestamp, 3)
    }
}
