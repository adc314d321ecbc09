package dev.framescore.android.mesa

import com.sun.jna.NativeLibrary
import com.sun.jna.Pointer
import java.util.concurrent.CopyOnWriteArrayList
import com.sun.jna.Function as NativeFunction

/** Mesa's software OpenGL ES and EGL, which the shadows here put behind Android's classes. Any call can be failed. */
object Mesa {
    val isAvailable = System.getProperty("os.name") == "Linux"

    /** The calls that the tap has made since [reset], without those that only ask for errors. */
    val calls = CopyOnWriteArrayList<String>()

    /** Given a call's name and the number of calls of that name before it. */
    @Volatile
    var fails: (name: String, before: Int) -> Boolean = { _, _ -> false }

    private val library by lazy { NativeLibrary.getInstance("libEGL.so.1") }
    private val functions = HashMap<String, NativeFunction>()

    fun reset() {
        calls.clear()
        fails = { _, _ -> false }
    }

    /** For the test's own calls, which never fail. */
    @Synchronized
    fun function(name: String): NativeFunction = functions.getOrPut(name) {
        NativeFunction.getFunction(library.getFunction("eglGetProcAddress").invokePointer(arrayOf(name)))
    }

    fun direct(name: String, vararg arguments: Any?): Long = function(name).invokeLong(arguments)

    fun isFailed(name: String) = fails(name, calls.count { it == name }).also { calls += name }

    /** A failed call does nothing but raise a real error flag, and returns 0. */
    fun gl(name: String, vararg arguments: Any?): Long {
        if (!isFailed(name)) return direct(name, *arguments)
        direct("glEnable", 0)
        return 0
    }

    fun egl(name: String, vararg arguments: Any?): Long = if (isFailed(name)) 0 else direct(name, *arguments)

    fun text(name: String, id: Int) =
        ByteArray(1024).also { direct(name, id, it.size, Pointer.NULL, it) }.decodeToString().trimEnd('\u0000')
}
