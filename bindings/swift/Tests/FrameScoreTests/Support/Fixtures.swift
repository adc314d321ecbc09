import Foundation
import FrameScore
import XCTest

/// A file that `cargo xtask vectors` wrote.
func fixture(_ name: String) throws -> URL {
    let folder = ProcessInfo.processInfo.environment["FRAMESCORE_VECTORS"]
    return try URL(fileURLWithPath: XCTUnwrap(folder, "run the tests with `cargo xtask test swift`"))
        .appendingPathComponent(name)
}

extension Options {
    /// For a test model. `mean` gives the mean level of the frame, from 0 to 1.
    static func model(_ name: String, _ adjust: (inout Options) -> Void = { _ in }) throws -> Options {
        var options = try Options(model: .file(fixture("\(name).onnx")))
        options.followsDeviceState = false
        adjust(&options)
        return options
    }
}

extension Frame {
    static func flat(_ level: UInt8, at timestamp: TimeInterval? = nil) -> Frame {
        let bytes = [UInt8](repeating: level, count: 32 * 32)
        return Frame(bytes, format: .gray, width: 32, height: 32, timestamp: timestamp)
    }

    /// Squares of 16 pixels, pure red and pure blue, with red at the top left.
    static func checks(at timestamp: TimeInterval? = nil) -> Frame {
        let bytes = (0..<256 * 128).flatMap { index -> [UInt8] in
            (index % 256 / 16 + index / 256 / 16).isMultiple(of: 2) ? [255, 0, 0] : [0, 0, 255]
        }
        return Frame(bytes, format: .rgb, width: 256, height: 128, timestamp: timestamp)
    }
}
