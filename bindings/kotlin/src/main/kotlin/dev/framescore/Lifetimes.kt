@file:JvmName("Lifetimes")

package dev.framescore

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.asExecutor
import kotlinx.coroutines.withContext

/**
 * Closes this when [scope] ends, such as a `lifecycleScope` or a `viewModelScope`, and returns it. It is closed on a
 * background thread, after the scope's coroutines have finished with it.
 */
public fun <T : Scoring> T.closeWith(scope: CoroutineScope): T = apply {
    val job = scope.coroutineContext[Job]
        ?: throw InvalidArgumentException("$scope has no Job, so it never ends; give a scope that can be cancelled")
    job.invokeOnCompletion { Dispatchers.IO.asExecutor().execute(::close) }
}

/** Runs [open] off the caller's thread. A caller that is cancelled never gets the result, so it is closed here. */
internal suspend fun <T : AutoCloseable> opening(open: () -> T): T {
    var opened: T? = null
    try {
        return withContext(Dispatchers.IO) { open().also { opened = it } }
    } catch (cause: Throwable) {
        opened?.close()
        throw cause
    }
}
