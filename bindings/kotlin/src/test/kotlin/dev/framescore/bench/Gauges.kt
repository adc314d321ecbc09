package dev.framescore.bench

import com.sun.management.ThreadMXBean
import java.io.File
import java.lang.management.ManagementFactory

private fun status(field: String) =
    File("/proc/self/status").readLines().first { it.startsWith("$field:") }.filter(Char::isDigit).toLong()

fun residentMiB() = status("VmRSS") / 1024.0

/** Without mapped code, which a machine that is short of memory takes back over a long run, and so hides growth. */
fun anonymousMiB() = (status("RssAnon") + status("VmSwap")) / 1024.0

/** Java's and native ones alike, but for the one that lingers for a minute after JNA has run `ldconfig`. */
fun threadCount() = File("/proc/self/task").listFiles().orEmpty().count { task ->
    runCatching { task.resolve("comm").readText().trim() != "process reaper" }.getOrDefault(false)
}.toLong()

/** By all of the JVM's live threads. */
fun allocatedBytes() = with(ManagementFactory.getThreadMXBean() as ThreadMXBean) {
    getThreadAllocatedBytes(allThreadIds).filter { it > 0 }.sum()
}
