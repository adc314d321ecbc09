import dev.framescore.Admission;
import dev.framescore.Frame;
import dev.framescore.FrameStream;
import dev.framescore.Options;
import dev.framescore.Score;
import dev.framescore.Subscription;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

public final class FromJava {
    public static Score score(Frame frame) throws Exception {
        CompletableFuture<Score> first = new CompletableFuture<>();
        Options options = new Options.Builder().maxFps(15.0).admission(Admission.DROP_NEW).build();
        try (FrameStream stream = FrameStream.open(options);
                Subscription listening = stream.listen(Runnable::run, first::complete)) {
            stream.submit(frame.withRotation(0));
            return first.get(2, TimeUnit.MINUTES);
        }
    }
}
