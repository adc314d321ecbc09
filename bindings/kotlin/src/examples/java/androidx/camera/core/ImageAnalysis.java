package androidx.camera.core;

/** The members of CameraX's type that the docs use, so that they compile without Google's build tools. */
public abstract class ImageAnalysis {
    public abstract void setAnalyzer(java.util.concurrent.Executor executor, Analyzer analyzer);

    public interface Analyzer {
        void analyze(ImageProxy image);
    }
}
