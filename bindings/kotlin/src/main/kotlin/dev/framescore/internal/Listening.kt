package dev.framescore.internal

import dev.framescore.BestFrame
import dev.framescore.Event
import dev.framescore.Failure
import dev.framescore.FrameStream
import dev.framescore.Moment
import dev.framescore.MotionEvent
import dev.framescore.Score
import dev.framescore.Subscription
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.launch
import java.util.concurrent.Executor

/** The job holds the flow and not the stream, so that a forgotten stream can still be collected. */
internal fun deliver(events: Flow<Event>, executor: Executor, listener: FrameStream.Listener): Subscription {
    val job = CoroutineScope(executor.asCoroutineDispatcher()).launch {
        events.collect { event ->
            when (event) {
                is Score -> listener.onScore(event)
                is Moment -> listener.onMoment(event)
                is Failure -> listener.onFailure(event)
                is MotionEvent -> listener.onMotion(event)
                is BestFrame -> listener.onPick(event)
            }
        }
        listener.onEnd()
    }
    return Subscription { job.cancel() }
}
