package androidx.camera.core;

/** The members of CameraX's type that the docs use, so that they compile without Google's build tools. */
public interface ImageProxy extends AutoCloseable {
    android.media.Image getImage();

    android.graphics.Rect getCropRect();

    ImageInfo getImageInfo();

    @Override
    void close();
}
