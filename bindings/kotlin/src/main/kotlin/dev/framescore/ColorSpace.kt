package dev.framescore

/** What YUV samples mean. RGB and grey frames ignore it. */
public class ColorSpace @JvmOverloads constructor(
    public val matrix: Matrix,
    public val range: Range,
    public val transfer: Transfer = Transfer.SDR,
) : Value() {
    /** The matrix that made YUV from RGB. */
    public enum class Matrix(internal val code: Int) { BT601(0), BT709(1), BT2020(2) }

    /** Whether luma runs from 16 to 235 or from 0 to 255. */
    public enum class Range { LIMITED, FULL }

    /** How samples encode light. HDR is tone-mapped before a model sees it. */
    public enum class Transfer(internal val code: Int) { SDR(0), HLG(1), PQ(2) }

    public companion object {
        /** Limited-range BT.709, as in HD video. */
        @JvmField
        public val VIDEO: ColorSpace = ColorSpace(Matrix.BT709, Range.LIMITED)

        /** Full-range BT.601, as from an Android camera. */
        @JvmField
        public val CAMERA: ColorSpace = ColorSpace(Matrix.BT601, Range.FULL)

        /** Limited-range BT.2020 with hybrid log-gamma, as in the HDR video that phones record. */
        @JvmField
        public val HLG_VIDEO: ColorSpace = ColorSpace(Matrix.BT2020, Range.LIMITED, Transfer.HLG)
    }
}
