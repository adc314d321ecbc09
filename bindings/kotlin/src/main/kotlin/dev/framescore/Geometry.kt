package dev.framescore

import dev.framescore.internal.ffi.NativeSize

/** A rectangle of pixels in buffer coordinates, before rotation. */
public data class Crop(val x: Int, val y: Int, val width: Int, val height: Int)

/** A part of the upright picture as an app draws it, in fractions from 0 to 1. */
public data class Region(val x: Float, val y: Float, val width: Float, val height: Float) {
    public companion object {
        /** As a frame's [subject][Frame.withSubject], it says that the app looked for one and found none. */
        @JvmField
        public val EMPTY: Region = Region(0f, 0f, 0f, 0f)
    }
}

/** A size in pixels. */
public data class Size(val width: Int, val height: Int)

internal fun Size.toNative() = NativeSize(width, height)
