package dev.framescore

/** What a [FrameScorer] and a [FrameStream] have in common. Every member may be used from any thread. */
public interface Scoring : AutoCloseable {
    /** The options that it was opened with. */
    public val options: Options

    public val info: ModelInfo

    public val provider: Provider

    /** The counts so far. */
    public val stats: Stats

    /** Changes the cap on the rate at which `submit` scores, or with null removes it. */
    public fun setMaxFps(fps: Double?)

    /** The recording so far. */
    public fun summary(): Summary

    /** The picture of a best frame, of [captured] or of the latest pick, if [Options.thumbnails] asked for them. */
    public fun thumbnail(frame: BestFrame): Thumbnail?

    /** Arms the shutter again after it has fired. One with a preset first waits for a new scene. */
    public fun resetShutter()

    /** Arms the shutter again at once, even for the scene that it last took. */
    public fun retake()

    /** The best frame of the hold on which the shutter last fired. It and its [thumbnail] stay until the next. */
    public val captured: BestFrame?

    /**
     * Interrupts the model, waits for a call that is reading a frame, and hands all native memory back. Afterwards a
     * new frame is a [ClosedException], while the statistics, summary and thumbnails stay readable. Closing again
     * does nothing. One that is never closed is freed some time after it is garbage collected.
     */
    override fun close()
}
