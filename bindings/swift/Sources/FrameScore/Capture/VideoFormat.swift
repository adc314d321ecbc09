/// What a Core Video pixel format code means.
struct VideoFormat {
    /// How the core gets at the pixels.
    enum Access {
        case inPlace
        /// 4:4:4, of which every second chroma sample of every second row is 4:2:0, with no copy.
        case everySecondChroma
        /// Core Image draws them, because the core reads no RGB that is deeper than 8 bits.
        case drawn
    }

    let pixels: PixelFormat
    let range: ColorSpace.Range
    private(set) var access = Access.inPlace

    init(code: UInt32) throws {
        switch code {
        case Self.code("BGRA"): (pixels, range) = (.bgra, .full)
        case Self.code("420f"): (pixels, range) = (.nv12, .full)
        case Self.code("420v"): (pixels, range) = (.nv12, .limited)
        case Self.code("xf20"): (pixels, range) = (.p010, .full)
        case Self.code("x420"): (pixels, range) = (.p010, .limited)
        case Self.code("xf44"): (pixels, range, access) = (.p010, .full, .everySecondChroma)
        case Self.code("x444"): (pixels, range, access) = (.p010, .limited, .everySecondChroma)
        case Self.code("l10r"), Self.code("RGhA"): (pixels, range, access) = (.bgra, .full, .drawn)
        case Self.code("f420"): (pixels, range) = (.i420, .full)
        case Self.code("y420"): (pixels, range) = (.i420, .limited)
        case Self.code("RGBA"): (pixels, range) = (.rgba, .full)
        case 24: (pixels, range) = (.rgb, .full)
        case Self.code("L008"): (pixels, range) = (.gray, .full)
        case Self.code("L016"): (pixels, range) = (.gray16, .full)
        case Self.code("L00f"): (pixels, range) = (.grayF32, .full)
        default:
            throw FrameScoreError.invalidFrame(
                "the pixel format \(Self.name(code)) cannot be read; ask the capture for uncompressed "
                    + "'420f', '420v', 'x420' or 'BGRA' with kCVPixelBufferPixelFormatTypeKey")
        }
    }

    /// What to ask a decoder for: its own layout, with HDR left for the core to tone-map.
    static func decoded(isHDR: Bool) -> UInt32 {
        code(isHDR ? "x420" : "420v")
    }

    private static func code(_ name: String) -> UInt32 {
        name.utf8.reduce(0) { $0 << 8 | UInt32($1) }
    }

    private static func name(_ code: UInt32) -> String {
        let bytes = withUnsafeBytes(of: code.bigEndian) { Array($0) }
        let printable = bytes.allSatisfy { (0x20...0x7e).contains($0) }
        return printable ? "'\(String(decoding: bytes, as: UTF8.self))'" : String(code)
    }
}

extension ColorSpace.Matrix {
    /// From the value of a `kCVImageBufferYCbCrMatrix_` constant.
    init?(attachment: String) {
        switch attachment {
        case "ITU_R_601_4": self = .bt601
        // SMPTE 240M's weights are within 0.015 of BT.709's.
        case "ITU_R_709_2", "SMPTE_240M_1995": self = .bt709
        case "ITU_R_2020": self = .bt2020
        default: return nil
        }
    }
}

extension ColorSpace.Transfer {
    /// From the value of a `kCVImageBufferTransferFunction_` constant.
    init(attachment: String) {
        switch attachment {
        case "ITU_R_2100_HLG": self = .hlg
        case "SMPTE_ST_2084_PQ": self = .pq
        default: self = .sdr
        }
    }
}
