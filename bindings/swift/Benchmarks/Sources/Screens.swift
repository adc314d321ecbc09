import FrameScore

/// Pictures that all differ, so that the model runs for each.
struct Screens {
    let format: PixelFormat
    let width: Int
    let height: Int
    let pictures: [[UInt8]]

    /// Bands of fine grain, like lines of text, between flat ones. `format` is NV12 or has four bytes a pixel.
    init(_ format: PixelFormat, width: Int = 1080, height: Int = 2400, count: Int = 8) {
        (self.format, self.width, self.height) = (format, width, height)
        let (row, rows) = format == .nv12 ? (width, height * 3 / 2) : (width * 4, height)
        pictures = (0..<count).map { seed in
            var state = UInt32(seed + 1)
            return (0..<row * rows).map { index in
                state = state &* 1_664_525 &+ 1_013_904_223
                return (index / row + seed * 17) % 120 < 40 ? UInt8(state >> 24) : UInt8(230 - seed * 9)
            }
        }
    }

    subscript(index: Int) -> Frame {
        Frame(pictures[index % pictures.count], format: format, width: width, height: height)
    }
}
