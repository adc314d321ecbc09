package dev.framescore

import dev.framescore.internal.RealFrameScorer
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext

/** Scores on the caller's thread: for stills, files and tests. Calls from several threads take turns. */
public interface FrameScorer : Scoring {
    /** Scores one frame on the caller's thread. After an [InferenceException] the scorer stays usable. */
    public fun score(frame: Frame): Score

    /** Also writes the model's [ModelInfo.valueCount] values to the start of [values], which the caller reuses. */
    public fun score(frame: Frame, values: FloatArray): Score

    /**
     * Like [score], off the caller's thread. If it is cancelled it still waits for that one frame, so the pixels may
     * be released as soon as it returns or throws.
     */
    public suspend fun awaitScore(frame: Frame, values: FloatArray? = null): Score =
        withContext(Dispatchers.IO) { if (values == null) score(frame) else score(frame, values) }

    /**
     * Takes a file's next frame, and scores it if [Options.maxFps] allows. Motion, sizes and black, blank and still
     * stretches come from all frames. Returns the frame's sequence number.
     *
     * Its [Score] or [Failure] is an event. That may come only with the next frame or at [endAt], because a frame is
     * also scored if it turns out to stay on screen.
     */
    public fun submit(frame: Frame): Long

    /** Takes a timestamped frame into the motion and the black, blank and still stretches without scoring it. */
    public fun see(frame: Frame)

    /**
     * Every event that is not yet taken, oldest first. Only the latest of each kind are kept, and [stats] counts the
     * rest. The other `take` calls are filters of this: each leaves the other kinds where they are.
     */
    public fun takeEvents(): List<Event>

    /** The scores of [submit]. */
    public fun takeScores(): List<Score>

    /** Intervals as they started and ended, and the shutter. */
    public fun takeMoments(): List<Moment>

    /** What [Options.motion] has found. */
    public fun takeMotion(): List<MotionEvent>

    /** The frames that [Options.bestEveryMillis] has picked. */
    public fun takePicks(): List<BestFrame>

    /** Says when the recording ends, so that the last frame holds until then and open intervals end. */
    public fun endAt(timestampNanos: Long)

    /** Starts on another recording or still: forgets the last frame, the events and the summary, but not [stats]. */
    public fun restart()

    public companion object {
        /** Loads the model, runs it once and takes its memory. It blocks meanwhile, so keep it off the main thread. */
        @JvmStatic
        @JvmOverloads
        public fun open(options: Options = Options()): FrameScorer = RealFrameScorer(options)

        /** Like [open], off the caller's thread. If it is cancelled, nothing is left open. See also [closeWith]. */
        public suspend fun awaitOpen(options: Options = Options()): FrameScorer = opening { open(options) }
    }
}
