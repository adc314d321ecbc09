package dev.framescore

import dev.framescore.internal.ffi.NativeScore

/** One frame's result. Every number in it is finite. */
public class Score @JvmOverloads constructor(
    /**
     * With the default model, 0 to 1, and higher is better. With an own model, the value that [ModelSettings.index]
     * names, or else its only value, or else null.
     */
    public val quality: Float?,
    /** What is wrong with the frame. Default model only. */
    public val defects: Defects? = null,
    /** The worst fault, of the whole picture or of a part, if it is plainly present. */
    public val mainDefect: Defect? = null,
    /** 0 to 1: how much the picture differs from the one scored before. Null for the first. */
    public val change: Float? = null,
    /** There is nothing to see, and [quality] is 0. Default model only. */
    public val isBlank: Boolean = false,
    /** The model's view is byte for byte the one last inferred, so the model was not run again. */
    public val isUnchanged: Boolean = false,
    /**
     * An own model's output after post-processing, flat. A dense output, such as a depth map, is here only after
     * [FrameScorer.submit]; otherwise read it into an array with [FrameScorer.score] or [FrameStream.readValues].
     */
    public val values: List<Float> = emptyList(),
    /** The shape of an own model's output. */
    public val shape: List<Int> = emptyList(),
    /** The frame's place among all submitted frames, from 0. Gaps are frames that were not scored. */
    public val sequence: Long = 0,
    /** The frame's timestamp; zero for a still. */
    public val timestampNanos: Long = 0,
    /** How much of the picture is soft, under glare or broken, without bars and ignored parts. Default model only. */
    public val areas: Areas? = null,
    /** Where those areas lie, if [Options.tiles] asked for it. */
    public val tiles: Tiles? = null,
    /** With a [Shutter]: what the user should put right first, if anything. It is steady enough to show as it is. */
    public val hint: Hint? = null,
    /** With a [Shutter]: from 0 to 1 through the hold. It is 0 while there is a hint, and 1 from firing to a reset. */
    public val progress: Float? = null,
    /** The shutter was reset, and still sees what it last took. */
    public val awaitsNewScene: Boolean = false,
) : Value(),
    Event {
    internal fun placed(sequence: Long, timestampNanos: Long) = Score(
        quality, defects, mainDefect, change, isBlank, isUnchanged, values, shape, sequence, timestampNanos, areas,
        tiles, hint, progress, awaitsNewScene,
    )
}

/** A kind of fault that the default model looks for. Later versions may add kinds, so a `when` needs an `else`. */
public class Defect internal constructor(name: String) : Named(name.uppercase()) {
    public companion object {
        /** Out of focus, shaken or upscaled. */
        @JvmField
        public val BLUR: Defect = Defect("blur")

        /** Sensor grain. */
        @JvmField
        public val NOISE: Defect = Defect("noise")

        /** Blocks, ringing and smearing from an encoder. */
        @JvmField
        public val COMPRESSION: Defect = Defect("compression")

        /** Too dark. */
        @JvmField
        public val UNDEREXPOSURE: Defect = Defect("underexposure")

        /** Too bright. */
        @JvmField
        public val OVEREXPOSURE: Defect = Defect("overexposure")

        /** Much of the picture is [soft][Areas.soft]. */
        @JvmField
        public val SOFT: Defect = Defect("soft")

        /** A part of it is under [glare][Areas.glare]. */
        @JvmField
        public val GLARE: Defect = Defect("glare")

        /** A part of it is [broken][Areas.broken]. */
        @JvmField
        public val BROKEN: Defect = Defect("broken")
    }
}

/** Each defect of the whole picture, from 0 (absent) to 1 (severe). */
public class Defects(
    public val blur: Float = 0f,
    public val noise: Float = 0f,
    public val compression: Float = 0f,
    public val underexposure: Float = 0f,
    public val overexposure: Float = 0f,
) : Value()

internal fun NativeScore.toPublic(shape: List<Int>) = Score(
    quality = quality,
    defects = defects?.run { Defects(blur, noise, compression, underexposure, overexposure) },
    mainDefect = mainDefect?.let(::Defect),
    change = change,
    isBlank = blank,
    isUnchanged = unchanged,
    values = values,
    shape = shape,
    sequence = sequence,
    timestampNanos = timestamp,
    areas = areas?.toPublic(),
    tiles = tiles?.toPublic(),
    hint = hint?.let(::Hint),
    progress = progress,
    awaitsNewScene = awaitsNewScene,
)
