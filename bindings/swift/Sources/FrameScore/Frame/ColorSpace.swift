/// The colour space of a YUV frame; RGB and grey frames ignore it.
public struct ColorSpace: Sendable, Hashable {
    /// The matrix that made YUV from RGB.
    public enum Matrix: String, Sendable {
        /// Standard-definition video and JPEG.
        case bt601
        /// High-definition video.
        case bt709
        /// Ultra-high-definition and HDR video.
        case bt2020
    }

    /// Which sample values are black and white.
    public enum Range: String, Sendable {
        /// Luma 16 to 235, which Apple calls video range.
        case limited
        /// Luma 0 to 255.
        case full
    }

    /// How samples encode light. HDR is tone-mapped to SDR before a model sees it.
    public enum Transfer: String, Sendable {
        /// Ordinary gamma: sRGB, BT.601 or BT.709.
        case sdr
        /// Hybrid log-gamma, which iPhone cameras use for HDR.
        case hlg
        /// The perceptual quantiser of HDR10.
        case pq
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
