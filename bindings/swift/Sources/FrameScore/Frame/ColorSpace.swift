/// The colour space of a YUV frame; RGB and grey frames ignore it.
public struct ColorSpace: Sendable, Hashable {
    /// The matrix that made YUV from RGB.
    public struct Matrix: Choice {
        /// Standard-definition video and JPEG.
        public static let bt601 = Self(code: 0)
        /// High-definition video.
        public static let bt709 = Self(code: 1)
        /// Ultra-high-definition and HDR video.
        public static let bt2020 = Self(code: 2)

        let code: Int32
        public var rawValue: String { ["bt601", "bt709", "bt2020"][Int(code)] }
    }

    /// Which sample values are black and white.
    public enum Range: String, Sendable {
        /// Luma 16 to 235, which Apple calls video range.
        case limited
        /// Luma 0 to 255.
        case full
    }

    /// How samples encode light. HDR is tone-mapped to SDR before a model sees it.
    public struct Transfer: Choice {
        /// Ordinary gamma: sRGB, BT.601 or BT.709.
        public static let sdr = Self(code: 0)
        /// Hybrid log-gamma, which iPhone cameras use for HDR.
        public static let hlg = Self(code: 1)
        /// The perceptual quantiser of HDR10.
        public static let pq = Self(code: 2)

        let code: Int32
        public var rawValue: String { ["sdr", "hlg", "pq"][Int(code)] }
    }

    /// The matrix.
    public var matrix: Matrix
    /// The range.
    public var range: Range
    /// The transfer function.
    public var transfer: Transfer

    /// The default is limited-range BT.709.
    public init(matrix: Matrix = .bt709, range: Range = .limited, transfer: Transfer = .sdr) {
        self.matrix = matrix
        self.range = range
        self.transfer = transfer
    }
}
