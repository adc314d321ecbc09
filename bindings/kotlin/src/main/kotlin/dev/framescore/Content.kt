package dev.framescore

/** What is recorded. A camera that stops is frozen, and a screen that stops is resting. */
public enum class Content {
    /** What a tap or an adapter says. Otherwise it is decided from what the default model sees and from the motion. */
    AUTO,

    /** A camera or a call. */
    CAMERA,

    /** A screen. */
    SCREEN,
}
