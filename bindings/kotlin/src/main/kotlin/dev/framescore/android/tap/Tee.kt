package dev.framescore.android.tap

import dev.framescore.Frame

/** The GPU's share of a tap: one current picture, which goes two ways. Used on the tap's thread alone. */
internal interface Tee {
    /** Makes the display's next frame the current picture, and returns its time on the monotonic clock. */
    fun latch(): Long

    fun drawToEncoder(timestampNanos: Long)

    /** Begins to copy the current picture, without waiting. One copy exists at a time, until [endRead]. */
    fun startRead()

    fun isReadDone(): Boolean

    /** The copy, waiting for it if need be. Any thread may read it until [endRead]. */
    fun mapRead(): Frame

    fun endRead()
}
