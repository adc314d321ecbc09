package dev.framescore

import dev.framescore.internal.coreName
import dev.framescore.internal.ffi.NativeModel
import dev.framescore.internal.ffi.NativeOptions
import dev.framescore.internal.ffi.NativeRegion
import java.util.concurrent.TimeUnit.MILLISECONDS

/** How to open a [FrameScorer] or [FrameStream]. What is null keeps the core's default. */
public class Options(
    /** An own model, in place of the embedded one. */
    public val model: Model = Model.DEFAULT,
    /** How to feed and read an own model. Each one that is set overrides the model's metadata. */
    public val settings: ModelSettings? = null,
    /** If it is absent or fails, the CPU is used and [Scoring.provider] says why. */
    public val accelerator: Accelerator? = null,
    /** Threads that one inference may use. They never spin. */
    public val threads: Int? = null,
    /** The ONNX Runtime library to load. A process loads only one, so the first to load stays. */
    public val runtimePath: String? = null,
    /** Refuses to open if [ModelInfo.memoryBytes] would pass this. */
    public val memoryBudgetBytes: Long? = null,
    /** Streams only: what happens to a frame while another is waiting. */
    public val admission: Admission? = null,
    /** Scores at most this many frames a second, of those given to `submit`. */
    public val maxFps: Double? = null,
    /** How many unread scores, and how many frames' dense values, are kept before the oldest is overwritten. */
    public val resultCapacity: Int? = null,
    /** Streams only: the timeline that scores, intervals and best frames are reported on. */
    public val timebase: Timebase? = null,
    /** When a stretch counts as an interval. */
    public val thresholds: Thresholds = Thresholds(),
    /** How many best frames the summary names. */
    public val bestFrames: Int? = null,
    /**
     * Keeps a picture of each best frame, shrunk to fit this size. Every accepted frame is then read whole, which
     * makes `submit` several times dearer.
     */
    public val thumbnails: Size? = null,
    /** Arms a shutter for auto-capture. */
    public val shutter: Shutter? = null,
    /** Measures smoothness, freezes and idle time. A little of every frame is then read, even of one that is dropped. */
    public val motion: MotionOptions? = null,
    /**
     * Parts of the picture, such as a clock, to leave out of the default model's score, and of motion, still and
     * black. An own model still sees them, and a warning says so.
     */
    public val ignore: List<Region> = emptyList(),
    /** Streams only: false for a source that does not run in real time, so that time comes from timestamps alone. */
    public val isLive: Boolean? = null,
    /**
     * Scores the picture as it looks when fitted into this size, so that a small frame pays for being enlarged. Without
     * it a frame is scored at its own size, or like a smaller copy if it is very large. Default model only.
     */
    public val display: Size? = null,
    /** Whether each score has [Score.tiles]. Default model only. */
    public val tiles: Boolean? = null,
    /** Insists on one engine. Null takes ONNX Runtime if it is there, and else the built-in engine. */
    public val engine: Engine? = null,
    /** Also picks the sharpest frame of each stretch of this length: [FrameStream.picks], [FrameScorer.takePicks]. */
    public val bestEveryMillis: Long? = null,
    /** What is recorded, which decides whether a picture that stops is frozen or resting. The default finds out. */
    public val content: Content? = null,
) : Value() {
    internal fun copy(
        model: Model = this.model,
        settings: ModelSettings? = this.settings,
        accelerator: Accelerator? = this.accelerator,
        threads: Int? = this.threads,
        runtimePath: String? = this.runtimePath,
        memoryBudgetBytes: Long? = this.memoryBudgetBytes,
        admission: Admission? = this.admission,
        maxFps: Double? = this.maxFps,
        resultCapacity: Int? = this.resultCapacity,
        timebase: Timebase? = this.timebase,
        thresholds: Thresholds = this.thresholds,
        bestFrames: Int? = this.bestFrames,
        thumbnails: Size? = this.thumbnails,
        shutter: Shutter? = this.shutter,
        motion: MotionOptions? = this.motion,
        ignore: List<Region> = this.ignore,
        isLive: Boolean? = this.isLive,
        display: Size? = this.display,
        tiles: Boolean? = this.tiles,
        engine: Engine? = this.engine,
        bestEveryMillis: Long? = this.bestEveryMillis,
        content: Content? = this.content,
    ) = Options(
        model, settings, accelerator, threads, runtimePath, memoryBudgetBytes, admission, maxFps, resultCapacity,
        timebase, thresholds, bestFrames, thumbnails, shutter, motion, ignore, isLive, display, tiles, engine,
        bestEveryMillis, content,
    )

    /** For Java, and for options that start from others. Each method sets the property of its name. */
    public class Builder @JvmOverloads constructor(private var built: Options = Options()) {
        public fun model(value: Model): Builder = apply { built = built.copy(model = value) }

        public fun settings(value: ModelSettings?): Builder = apply { built = built.copy(settings = value) }

        public fun accelerator(value: Accelerator?): Builder = apply { built = built.copy(accelerator = value) }

        public fun threads(value: Int?): Builder = apply { built = built.copy(threads = value) }

        public fun runtimePath(value: String?): Builder = apply { built = built.copy(runtimePath = value) }

        public fun memoryBudgetBytes(value: Long?): Builder = apply { built = built.copy(memoryBudgetBytes = value) }

        public fun admission(value: Admission?): Builder = apply { built = built.copy(admission = value) }

        public fun maxFps(value: Double?): Builder = apply { built = built.copy(maxFps = value) }

        public fun resultCapacity(value: Int?): Builder = apply { built = built.copy(resultCapacity = value) }

        public fun timebase(value: Timebase?): Builder = apply { built = built.copy(timebase = value) }

        public fun thresholds(value: Thresholds): Builder = apply { built = built.copy(thresholds = value) }

        public fun bestFrames(value: Int?): Builder = apply { built = built.copy(bestFrames = value) }

        public fun thumbnails(value: Size?): Builder = apply { built = built.copy(thumbnails = value) }

        public fun shutter(value: Shutter?): Builder = apply { built = built.copy(shutter = value) }

        public fun motion(value: MotionOptions?): Builder = apply { built = built.copy(motion = value) }

        public fun ignore(value: List<Region>): Builder = apply { built = built.copy(ignore = value) }

        public fun isLive(value: Boolean?): Builder = apply { built = built.copy(isLive = value) }

        public fun display(value: Size?): Builder = apply { built = built.copy(display = value) }

        public fun tiles(value: Boolean?): Builder = apply { built = built.copy(tiles = value) }

        public fun engine(value: Engine?): Builder = apply { built = built.copy(engine = value) }

        public fun bestEveryMillis(value: Long?): Builder = apply { built = built.copy(bestEveryMillis = value) }

        public fun content(value: Content?): Builder = apply { built = built.copy(content = value) }

        public fun build(): Options = built
    }
}

/** Where the model runs. [CORE_ML] exists only on a Mac. */
public enum class Accelerator { CPU, XNNPACK, NNAPI, CORE_ML }

/** What a [FrameStream] does with a frame while another is waiting. */
public enum class Admission {
    /** The new frame replaces the waiting one, so the last frame sent is always scored. For screens. */
    KEEP_LATEST,

    /** The new frame is refused before it is sampled, so a rate cap also spares the capture thread. For cameras. */
    DROP_NEW,
}

/** The timeline that a [FrameStream] reports on. */
public enum class Timebase {
    /** The frames' own timestamps. */
    CAPTURE,

    /** A recording's: zero at the first frame, with pauses cut out. */
    RECORDING,
}

/** When a stretch counts as an [Interval]. What is null keeps its default. */
public class Thresholds @JvmOverloads constructor(
    /** A poor stretch starts below this quality, and ends a little above it. */
    public val poorQuality: Float? = null,
    /** The shortest black, blank or poor interval. */
    public val minDurationMillis: Long? = null,
    /** The shortest still interval. */
    public val minStillMillis: Long? = null,
) : Value()

internal fun Options.toNative(runtimePath: String?) = NativeOptions(
    model = when {
        model.path != null -> NativeModel.Path(model.path)
        model.read != null -> NativeModel.Bytes
        else -> NativeModel.Embedded
    },
    settings = settings?.toNative(),
    accelerator = accelerator?.coreName,
    threads = threads,
    runtimePath = runtimePath,
    memoryBudget = memoryBudgetBytes,
    admission = admission?.coreName,
    maxFps = maxFps,
    resultCapacity = resultCapacity,
    timebase = timebase?.coreName,
    poorQuality = thresholds.poorQuality,
    minDuration = thresholds.minDurationMillis?.let(MILLISECONDS::toNanos),
    minStill = thresholds.minStillMillis?.let(MILLISECONDS::toNanos),
    bestFrames = bestFrames,
    thumbnails = thumbnails?.toNative(),
    shutter = shutter?.toNative(),
    motion = motion?.toNative(),
    ignore = ignore.map { NativeRegion(it.x, it.y, it.width, it.height) },
    live = isLive,
    display = display?.toNative(),
    tiles = tiles,
    engine = engine?.name,
    bestEvery = bestEveryMillis?.let(MILLISECONDS::toNanos),
    content = content?.coreName,
)
