package dev.framescore

import dev.framescore.internal.RealFrameScorer
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext

/** Scores every frame it is given: for stills, files and tests. Calls from several threads take turns. */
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

    /** The interval and shutter events not yet taken, oldest first. The latest 64 are kept. */
    public fun takeMoments(): List<Moment>

    /** What [Options.motion] has found and is not yet taken, oldest first. The latest 64 are kept. */
    public fun takeMotion(): List<MotionEvent> = emptyList()

    /** The frames that [Options.bestEveryMillis] has picked and are not yet taken. The latest 64 are kept. */
    public fun takePicks(): List<BestFrame> = emptyList()

    /** Takes a timestamped frame into the motion and the black, blank and still stretches without scoring it. */
    public fun see(frame: Frame) {}

    /** Says when the recording ends, so that the last frame holds until then and open intervals end. */
    public fun endAt(timestampNanos: Long)

    /** Starts on another recording or still: forgets the last frame and the summary. The statistics go on. */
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
