package dev.framescore

/** What a [FrameScorer] and a [FrameStream] have in common. Every member may be used from any thread. */
public interface Scoring : AutoCloseable {
    /** The options that it was opened with. */
    public val options: Options

    public val info: ModelInfo

    public val provider: Provider

    /** The counts so far. */
    public val stats: Stats

    /** The recording so far. */
    public fun summary(): Summary

    /** The picture of one of the summary's best frames, if [Options.thumbnails] asked for them. */
    public fun thumbnail(frame: BestFrame): Thumbnail?

    /** Arms the shutter again after it has fired. */
    public fun resetShutter()

    /**
     * Interrupts the model, waits for a call that is reading a frame, and hands all native memory back. Afterwards a
     * new frame is a [ClosedException], while the statistics, summary and thumbnails stay readable. Closing again
     * does nothing. One that is never closed is freed some time after it is garbage collected.
     */
    override fun close()
}
