package dev.framescore.bench

import java.util.Locale

fun String.with(vararg values: Any) = format(Locale.ROOT, *values)

/** Prints rows of docs/benchmarks.md as they come, and remembers whether any broke its limit. */
class Table(title: String) {
    var passed = true
        private set

    init {
        println("| $title | measured | limit |\n|---|---|---|")
    }

    fun row(what: String, measured: String, limit: String = "none", met: Boolean = true) {
        passed = passed && met
        println("| $what | $measured | $limit${if (met) "" else ", **missed**"} |")
    }

    fun garbage(what: String, bytes: Long) = row(what, "%,d bytes".with(bytes), "4,000 bytes", bytes <= 4000)

    /** Any change in the number of threads is a miss too. */
    fun growth(what: String, mib: Double, threads: Long) {
        val measured = "%+.1f MiB".with(mib) + if (threads == 0L) "" else ", a change of $threads threads"
        row(what, measured, "4 MiB", mib <= 4 && threads == 0L)
    }
}
