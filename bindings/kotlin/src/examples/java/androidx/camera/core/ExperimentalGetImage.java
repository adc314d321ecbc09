package androidx.camera.core;

/** The members of CameraX's type that the docs use, so that they compile without Google's build tools. */
public @interface ExperimentalGetImage {}
