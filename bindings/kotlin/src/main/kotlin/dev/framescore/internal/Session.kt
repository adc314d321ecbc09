package dev.framescore.internal

import dev.framescore.BestFrame
import dev.framescore.ClosedException
import dev.framescore.Options
import dev.framescore.Scoring
import dev.framescore.internal.ffi.NativeSession
import dev.framescore.toPublic
import dev.framescore.translating

/** What a scorer and a stream share: a native session, which one thread may release while others call it. */
internal abstract class Session(final override val options: Options, isStream: Boolean) : Scoring {
    /** What stays readable after `close`, on the Java heap, so that no native memory waits for a collection. */
    protected class Remains(native: NativeSession, shape: List<Int>) {
        val provider = native.provider().toPublic()
        val stats = native.stats().toPublic()
        val summary = native.summary().toPublic()
        val captured = native.captured()?.toPublic()
        val latest = native.latest()?.toPublic(shape)
        val thumbnails = native.contenders().associateWith { native.thumbnail(it)?.toPublic() }
    }

    protected val native = openNative(options, isStream)
    private val closing = Any()

    /** Set before [native] is released. */
    @Volatile
    protected var remains: Remains? = null

    final override val info = whileOpen { info().toPublic() }
    protected val staging = Staging()
    protected val output = ModelOutput(info.valueCount)

    override val provider get() = read({ it.provider }) { provider().toPublic() }
    override val captured get() = read({ it.captured }) { captured()?.toPublic() }
    override val stats get() = read({ it.stats }) { stats().toPublic() }

    override fun setMaxFps(fps: Double?) = ifOpen { setMaxFps(fps) }

    override fun resetShutter() = ifOpen { resetShutter() }

    override fun retake() = ifOpen { retake() }

    override fun summary() = read({ it.summary }) { summary().toPublic() }

    override fun thumbnail(frame: BestFrame) =
        read({ it.thumbnails[frame.sequence] }) { thumbnail(frame.sequence)?.toPublic() }

    /** A second caller returns only when the first is done. */
    override fun close(): Unit = synchronized(closing) {
        if (remains != null) return
        translating {
            native.shutDown()
            staging.close()
            output.close()
            beforeRelease()
            remains = Remains(native, info.shape)
        }
        native.destroy()
    }

    protected open fun beforeRelease() {}

    protected inline fun <T> read(closed: (Remains) -> T, call: NativeSession.() -> T): T = try {
        translating { native.call() }
    } catch (released: IllegalStateException) {
        closed(remains ?: throw released)
    }

    /** For a call that is an error after `close`. */
    protected inline fun <T> whileOpen(call: NativeSession.() -> T): T = read({ throw ClosedException() }, call)

    /** For a call that means nothing after `close`. */
    protected inline fun ifOpen(call: NativeSession.() -> Unit) = read({}, call)
}
